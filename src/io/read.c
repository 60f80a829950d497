/* What reading is for every format: find the codec, guard the allocation, turn the result. */
#include "codec.h"

#include <inttypes.h>
#include <stdlib.h>

static pxf_status out_of_memory(const pxf_reader *reader)
{
    return pxf_set_error(PXF_ERROR_MEMORY, "%s: out of memory", reader->name);
}

pxf_status pxf_short_read(const pxf_reader *reader)
{
    if (ferror(reader->file))
        return pxf_system_error(reader->name, "read");
    return pxf_set_error(PXF_ERROR_FILE, "%s: the file is truncated", reader->name);
}

static pxf_status check_size(const pxf_reader *reader, int64_t width, int64_t height)
{
    if (width < 1 || height < 1 || width > PXF_MAX_SIDE || height > PXF_MAX_SIDE)
        return pxf_set_error(PXF_ERROR_FILE,
                             "%s: claims to be %" PRId64 "x%" PRId64
                             ", but a side must be from 1 to %d",
                             reader->name, width, height, PXF_MAX_SIDE);
    if (width * height > reader->options.max_pixels)
        return pxf_set_error(PXF_ERROR_FILE,
                             "%s: %" PRId64 "x%" PRId64 " is over the limit of %" PRId64
                             " pixels; raise the limit if you trust the file",
                             reader->name, width, height, reader->options.max_pixels);
    return PXF_OK;
}

pxf_status pxf_begin_picture(pxf_reader *reader, int64_t width, int64_t height, int channels,
                             pxf_dtype dtype)
{
    static const pxf_color colors[] = {PXF_COLOR_GRAY, PXF_COLOR_GRAY_ALPHA, PXF_COLOR_RGB,
                                       PXF_COLOR_RGBA};
    pxf_status status = check_size(reader, width, height);
    if (status != PXF_OK)
        return status;

    pxf_picture *picture = reader->picture;
    picture->shape = (pxf_shape){(int32_t)width, (int32_t)height, channels,
                                 dtype,          PXF_HWC,         colors[channels - 1]};
    if (__builtin_mul_overflow(width * height, channels * pxf_dtype_size(dtype), &picture->size))
        return out_of_memory(reader);
    if (reader->options.flags & PXF_READ_HEADER)
        return PXF_OK;
    picture->data = malloc(picture->size);
    return picture->data ? PXF_OK : out_of_memory(reader);
}

static pxf_status fill_picture(pxf_reader *reader)
{
    uint8_t head[PXF_SNIFF_SIZE] = {0};
    size_t size = fread(head, 1, sizeof head, reader->file);
    if (ferror(reader->file) || fseek(reader->file, 0, SEEK_SET) != 0)
        return pxf_system_error(reader->name, "read");
    if (size == 0)
        return pxf_set_error(PXF_ERROR_UNSUPPORTED, "%s: the file is empty", reader->name);

    pxf_status status = pxf_sniff(&reader->picture->format, head, reader->name);
    if (status == PXF_OK)
        status = pxf_codec_of(reader->picture->format)->read(reader);
    if (status != PXF_OK || (reader->options.flags & PXF_READ_AS_STORED))
        return status;
    return pxf_turn_upright(reader->picture, reader->orientation) ? PXF_OK : out_of_memory(reader);
}

/* Takes over `file`, which is null if it could not be opened. */
static pxf_status read_stream(pxf_picture **picture, FILE *file, const char *name,
                              const pxf_read_options *options)
{
    if (!file)
        return pxf_system_error(name, "open");
    pxf_reader reader = {.file = file,
                         .name = name,
                         .options = options ? *options : pxf_read_defaults(),
                         .picture = calloc(1, sizeof **picture),
                         .orientation = PXF_UPRIGHT};
    pxf_status status = reader.picture ? fill_picture(&reader) : out_of_memory(&reader);
    (void)fclose(file);
    if (status == PXF_OK)
        *picture = reader.picture;
    else
        pxf_picture_destroy(reader.picture);
    return status;
}

static pxf_status check_call(const char *function, pxf_picture **picture, const void *source,
                             const pxf_read_options *options)
{
    if (!picture)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: picture is null", function);
    *picture = NULL;
    if (!source)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: the source is null", function);
    if (!options)
        return PXF_OK;
    pxf_status status = pxf_check_options_size(options, sizeof *options, "pxf_read_defaults");
    if (status != PXF_OK)
        return status;
    if (options->flags & ~(uint32_t)(PXF_READ_HEADER | PXF_READ_AS_STORED))
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: flags 0x%" PRIx32 " has an unknown bit",
                             function, options->flags);
    return PXF_OK;
}

pxf_status pxf_read(pxf_picture **picture, const char *path, const pxf_read_options *options)
{
    pxf_status status = check_call("pxf_read", picture, path, options);
    return status == PXF_OK ? read_stream(picture, fopen(path, "rbe"), path, options) : status;
}

pxf_status pxf_decode(pxf_picture **picture, const void *bytes, size_t size,
                      const pxf_read_options *options)
{
    pxf_status status = check_call("pxf_decode", picture, bytes, options);
    if (status != PXF_OK)
        return status;
    return read_stream(picture, fmemopen((void *)bytes, size, "rb"), "pxf_decode", options);
}

void pxf_picture_destroy(pxf_picture *picture)
{
    if (picture)
        free(picture->data);
    free(picture);
}

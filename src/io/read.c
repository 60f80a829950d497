/* What reading is for every format: find the codec and guard the allocation. */
#include "codec.h"

#include <inttypes.h>
#include <stdlib.h>

pxf_status pxf_reader_out_of_memory(const pxf_reader *reader)
{
    return pxf_set_error(PXF_ERROR_MEMORY, "%s: out of memory", reader->name);
}

pxf_status pxf_cannot_decode(const pxf_reader *reader, const char *reason)
{
    if (pxf_memory_is_to_blame())
        return pxf_reader_out_of_memory(reader);
    return pxf_set_error(PXF_ERROR_FILE, "%s: cannot decode %s: %s", reader->name,
                         pxf_codec_of(reader->picture->format)->title, reason);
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

static pxf_status find_region(const pxf_reader *reader, pxf_box *stored)
{
    pxf_box asked = reader->options.region;
    pxf_box all = pxf_box_upright(reader->whole, reader->whole, reader->orientation);
    if (!asked.x && !asked.y && !asked.width && !asked.height)
        asked = all;
    if (asked.x < 0 || asked.y < 0 || asked.width < 1 || asked.height < 1 ||
        asked.width > all.width - asked.x || asked.height > all.height - asked.y)
        return pxf_set_error(
            PXF_ERROR_ARGUMENT,
            "%s: the region (x=%d, y=%d, width=%d, height=%d) is empty or leaves the %dx%d image",
            reader->name, asked.x, asked.y, asked.width, asked.height, all.width, all.height);
    *stored = pxf_box_as_stored(asked, reader->whole, reader->orientation);
    return PXF_OK;
}

/* Widens a span to multiples of `shrink`, or to the image's end, and gives it in shrunk pixels. */
static void shrink_span(int32_t *start, int32_t *length, int32_t whole, int32_t shrink,
                        int32_t *shrunk_start, int32_t *shrunk_length)
{
    *shrunk_start = *start / shrink;
    *shrunk_length = (*start + *length + shrink - 1) / shrink - *shrunk_start;
    *start = *shrunk_start * shrink;
    *length = *shrunk_length * shrink < whole - *start ? *shrunk_length * shrink : whole - *start;
}

pxf_status pxf_describe_picture(pxf_reader *reader, int64_t width, int64_t height, int channels,
                                pxf_dtype dtype)
{
    pxf_picture *picture = reader->picture;
    picture->orientation = reader->orientation;
    if (reader->options.flags & PXF_READ_AS_STORED)
        reader->orientation = PXF_UPRIGHT;
    pxf_status status = check_size(reader, width, height);
    if (status != PXF_OK)
        return status;
    if (reader->options.index >= picture->count)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: there is no image %d among its %d",
                             reader->name, reader->options.index, picture->count);
    reader->whole = (pxf_box){0, 0, (int32_t)width, (int32_t)height};
    pxf_box region = {0};
    pxf_box *wanted = &reader->wanted;
    if ((status = find_region(reader, &region)) != PXF_OK)
        return status;
    shrink_span(&region.x, &region.width, (int32_t)width, picture->shrink, &wanted->x,
                &wanted->width);
    shrink_span(&region.y, &region.height, (int32_t)height, picture->shrink, &wanted->y,
                &wanted->height);
    picture->region = pxf_box_upright(region, reader->whole, reader->orientation);
    picture->shape = (pxf_shape){0, 0, channels, dtype, PXF_HWC, pxf_color_of_file(channels)};
    return PXF_OK;
}

pxf_status pxf_allocate_picture(pxf_reader *reader, pxf_box part)
{
    pxf_picture *picture = reader->picture;
    bool wants_pixels = !(reader->options.flags & PXF_READ_HEADER);
    reader->held = part;
    picture->shape.width = part.width;
    picture->shape.height = part.height;
    picture->size = pxf_shape_size(&picture->shape);
    picture->data = wants_pixels && picture->size <= PTRDIFF_MAX ? malloc(picture->size) : NULL;
    reader->stored = pxf_picture_batch(picture);
    return picture->data || (!wants_pixels && picture->size <= PTRDIFF_MAX)
               ? PXF_OK
               : pxf_reader_out_of_memory(reader);
}

pxf_status pxf_begin_picture(pxf_reader *reader, int64_t width, int64_t height, int channels,
                             pxf_dtype dtype)
{
    pxf_status status = pxf_describe_picture(reader, width, height, channels, dtype);
    return status == PXF_OK ? pxf_allocate_picture(reader, reader->whole) : status;
}

pxf_status pxf_keep_profile(const pxf_reader *reader, const void *profile, size_t size)
{
    pxf_picture *picture = reader->picture;
    if (size == 0 || reader->options.flags & PXF_READ_HEADER)
        return PXF_OK;
    if (!(picture->profile = malloc(size)))
        return pxf_reader_out_of_memory(reader);
    memcpy(picture->profile, profile, picture->profile_size = size);
    return PXF_OK;
}

static pxf_status fill_picture(pxf_reader *reader)
{
    FILE *file = reader->file;
    uint8_t head[PXF_SNIFF_SIZE] = {0};
    size_t size = fread(head, 1, sizeof head, file);
    if (ferror(file) || fseeko(file, 0, SEEK_END) != 0 || (reader->file_size = ftello(file)) < 0 ||
        fseeko(file, 0, SEEK_SET) != 0)
        return pxf_system_error(reader->name, "read");
    if (size == 0)
        return pxf_set_error(PXF_ERROR_UNSUPPORTED, "%s: the file is empty", reader->name);

    reader->picture->count = reader->picture->shrink = 1;
    pxf_status status = pxf_sniff(&reader->picture->format, head, reader->name);
    errno = 0;
    if (status == PXF_OK)
        status = pxf_codec_of(reader->picture->format)->read(reader);
    if (reader->lacked_memory)
        return pxf_reader_out_of_memory(reader);
    return status == PXF_OK ? pxf_present(reader) : status;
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
    pxf_status status = reader.picture ? fill_picture(&reader) : pxf_reader_out_of_memory(&reader);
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
    if (options->channels < 0 || options->channels > 4)
        return pxf_set_error(PXF_ERROR_ARGUMENT,
                             "%s: channels must be from 1 to 4, or 0 for the file's own, not %d",
                             function, options->channels);
    if (options->index < 0 || options->max_shrink < 0)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: index and max_shrink cannot be negative",
                             function);
    return PXF_OK;
}

pxf_status pxf_read(pxf_picture **picture, const char *path, const pxf_read_options *options)
{
    pxf_status status = check_call("pxf_read", picture, path, options);
    return status == PXF_OK ? read_stream(picture, fopen(path, "rbe"), path, options) : status;
}

pxf_status pxf_read_bytes(pxf_picture **picture, const void *bytes, size_t size,
                          const pxf_read_options *options)
{
    pxf_status status = check_call("pxf_read_bytes", picture, bytes, options);
    if (status != PXF_OK)
        return status;
    return read_stream(picture, fmemopen((void *)bytes, size, "rb"), "pxf_read_bytes", options);
}

void pxf_picture_destroy(pxf_picture *picture)
{
    if (!picture)
        return;
    free(picture->data);
    free(picture->profile);
    free(picture);
}

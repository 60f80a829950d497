/* Writing NumPy's format, version 1.0: a Python dict that gives the type and shape, then the
 * samples. */
#include "codec.h"

#include <inttypes.h>
#include <stdlib.h>

/* Room for the longest shape, so that the count can be filled in last. A multiple of 64. */
enum {
    HEADER_SIZE = 128,
    PREAMBLE_SIZE = 10
};

struct pxf_npy_writer {
    pxf_output output;
    pxf_output list; /* opened by its first line */
    pxf_shape shape;
    int64_t count;
};

static const char *const type_codes[] = {
    [PXF_U8] = "u1",  [PXF_I8] = "i1",  [PXF_U16] = "u2", [PXF_I16] = "i2", [PXF_F16] = "f2",
    [PXF_F32] = "f4", [PXF_I32] = "i4", [PXF_I64] = "i8", [PXF_F64] = "f8",
};

const char *pxf_npy_type_code(pxf_dtype dtype)
{
    return (size_t)dtype < sizeof type_codes / sizeof *type_codes ? type_codes[dtype] : NULL;
}

static bool put_header(const pxf_npy_writer *writer)
{
    static const uint8_t preamble[PREAMBLE_SIZE] = {
        0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_SIZE - PREAMBLE_SIZE, 0};
    const pxf_shape *shape = &writer->shape;
    const int32_t packed[] = {shape->height, shape->width, shape->channels};
    const int32_t planar[] = {shape->channels, shape->height, shape->width};
    const int32_t *sides = shape->layout == PXF_HWC ? packed : planar;

    char dict[HEADER_SIZE];
    (void)snprintf(dict, sizeof dict,
                   "{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRId64 ", %d, %d, %d)}",
                   PXF_LITTLE_ENDIAN ? '<' : '>', pxf_npy_type_code(shape->dtype), writer->count,
                   sides[0], sides[1], sides[2]);
    FILE *file = writer->output.file;
    return fseek(file, 0, SEEK_SET) == 0 && fwrite(preamble, sizeof preamble, 1, file) == 1 &&
           fprintf(file, "%-*s\n", HEADER_SIZE - PREAMBLE_SIZE - 1, dict) > 0;
}

/* For a writer whose header could not be written. */
static pxf_status give_up(pxf_npy_writer *writer)
{
    pxf_status status = pxf_system_error(writer->output.path, "write");
    pxf_npy_discard(writer);
    return status;
}

pxf_status pxf_npy_create(pxf_npy_writer **writer, const char *path, const pxf_shape *shape)
{
    if (!writer || !path || !shape)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "pxf_npy_create: writer, path or shape is null");
    *writer = NULL;
    pxf_status status = pxf_check_written_shape(shape, path);
    if (status != PXF_OK)
        return status;
    if (!pxf_npy_type_code(shape->dtype))
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: NumPy has no %s; use f16 or f32", path,
                             pxf_dtype_name(shape->dtype));

    pxf_npy_writer *created = calloc(1, sizeof *created);
    if (!created)
        return pxf_system_error(path, "create");
    created->shape = *shape;
    status = pxf_output_open(&created->output, path);
    if (status != PXF_OK) {
        free(created);
        return status;
    }
    if (!put_header(created))
        return give_up(created);
    *writer = created;
    return PXF_OK;
}

static pxf_status fitting_raster(pxf_raster *raster, const pxf_npy_writer *writer,
                                 const pxf_batch *images, int32_t index)
{
    pxf_status status = pxf_raster_of(raster, images, index, writer->output.path);
    if (status != PXF_OK)
        return status;
    const pxf_shape *is = &raster->shape;
    const pxf_shape *wanted = &writer->shape;
    if (is->width == wanted->width && is->height == wanted->height &&
        is->channels == wanted->channels && is->dtype == wanted->dtype &&
        is->layout == wanted->layout)
        return PXF_OK;
    return pxf_set_error(
        PXF_ERROR_ARGUMENT, "%s: image %d is %dx%dx%d %s %s, but the file holds %dx%dx%d %s %s",
        writer->output.path, index, is->width, is->height, is->channels, pxf_dtype_name(is->dtype),
        pxf_layout_name(is->layout), wanted->width, wanted->height, wanted->channels,
        pxf_dtype_name(wanted->dtype), pxf_layout_name(wanted->layout));
}

pxf_status pxf_npy_append(pxf_npy_writer *writer, const pxf_batch *images)
{
    if (!writer)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "pxf_npy_append: writer is null");
    pxf_raster raster;
    pxf_status status = pxf_check_written_batch(images, writer->output.path);
    /* All are checked first, so that a batch which is refused leaves the file as it was. */
    for (int32_t i = 0; status == PXF_OK && i < images->count; i++)
        status = fitting_raster(&raster, writer, images, i);

    for (int32_t i = 0; status == PXF_OK && i < images->count; i++) {
        status = fitting_raster(&raster, writer, images, i);
        if (status == PXF_OK && !pxf_put_raster(writer->output.file, &raster))
            status = pxf_system_error(writer->output.path, "write");
        writer->count++;
    }
    return status;
}

static pxf_status open_list(pxf_npy_writer *writer)
{
    size_t size = strlen(writer->output.path) + sizeof ".txt";
    char *path = malloc(size);
    if (!path)
        return pxf_system_error(writer->output.path, "list its images");
    (void)snprintf(path, size, "%s.txt", writer->output.path);
    pxf_status status = pxf_output_open(&writer->list, path);
    free(path);
    return status;
}

pxf_status pxf_npy_list(pxf_npy_writer *writer, const char *name)
{
    if (!writer || !name)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "pxf_npy_list: writer or name is null");
    pxf_status status = writer->list.file ? PXF_OK : open_list(writer);
    if (status != PXF_OK)
        return status;
    FILE *file = writer->list.file;
    for (; *name; name++) {
        if (*name == '\n' || *name == '\\')
            (void)putc('\\', file);
        (void)putc(*name == '\n' ? 'n' : *name, file);
    }
    return putc('\n', file) != EOF && !ferror(file) ? PXF_OK
                                                    : pxf_system_error(writer->list.path, "write");
}

pxf_status pxf_npy_finish(pxf_npy_writer *writer)
{
    if (!writer)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "pxf_npy_finish: writer is null");
    if (!put_header(writer) || fflush(writer->output.file) != 0)
        return give_up(writer);
    /* The list comes first, so that a new file never stands beside an old list. */
    pxf_status status = writer->list.file ? pxf_output_commit(&writer->list) : PXF_OK;
    if (status == PXF_OK)
        status = pxf_output_commit(&writer->output);
    pxf_npy_discard(writer);
    return status;
}

void pxf_npy_discard(pxf_npy_writer *writer)
{
    if (!writer)
        return;
    pxf_output_discard(&writer->output);
    pxf_output_discard(&writer->list);
    free(writer);
}

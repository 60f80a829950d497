/* Reading NumPy's format, versions 1 to 3, in either order of axes and of bytes. */
#include "codec.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MAX_HEADER_SIZE = 4096,
    MAX_AXES = 4,
    FEW_CHANNELS = 4,
    PIECE = 512 /* samples that are converted at once */
};

typedef enum axis {
    IMAGES,
    ROWS,
    COLUMNS,
    CHANNELS
} axis;

typedef struct npy_array {
    char code[3];
    bool is_swapped, is_fortran;
    pxf_dtype dtype;
    int size; /* of a sample in the file */
    int axis_count;
    int64_t shape[MAX_AXES];
    int64_t sizes[MAX_AXES], strides[MAX_AXES]; /* by `axis`, in samples */
} npy_array;

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static bool is_quote(char c)
{
    return c == '\'' || c == '"';
}

/* What follows the key in the header's dict; empty if it has none. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found || !is_quote(found[strlen(key)]))
        return "";
    found = skip_blanks(found + strlen(key) + 1);
    return *found == ':' ? skip_blanks(found + 1) : "";
}

static bool has_code(const npy_array *array, const char *code)
{
    return strcmp(array->code, code) == 0;
}

/* Truth values become black and white, and doubles floats. */
static bool parse_type(npy_array *array, const char *text)
{
    if (strnlen(text, 5) < 5 || !is_quote(text[0]) || !strchr("<>|=", text[1]) ||
        !is_quote(text[4]))
        return false;
    memcpy(array->code, text + 2, 2);
    array->is_swapped = text[1] == (PXF_LITTLE_ENDIAN ? '>' : '<');
    array->size = text[3] - '0';
    array->dtype = has_code(array, "f8") ? PXF_F32 : PXF_U8;
    for (pxf_dtype dtype = PXF_U8; dtype <= PXF_F32; dtype++) {
        if (pxf_npy_type_code(dtype) && has_code(array, pxf_npy_type_code(dtype))) {
            array->dtype = dtype;
            return true;
        }
    }
    return has_code(array, "f8") || has_code(array, "b1");
}

/* An array of too many axes gets none. */
static bool parse_shape(npy_array *array, const char *text)
{
    if (*text != '(')
        return false;
    int count = 0;
    for (text = skip_blanks(text + 1); *text != ')'; count++) {
        char *end = NULL;
        errno = 0;
        int64_t size = *text >= '0' && *text <= '9' ? strtoll(text, &end, 10) : -1;
        if (size < 0 || errno)
            return false;
        array->shape[count % MAX_AXES] = size;
        text = skip_blanks(end + (*end == 'L')); /* as Python 2 wrote it */
        if (*text != ',' && *text != ')')
            return false;
        text = skip_blanks(text + (*text == ','));
    }
    array->axis_count = count <= MAX_AXES ? count : 0;
    return true;
}

static pxf_status read_header_text(const pxf_reader *reader, char text[MAX_HEADER_SIZE + 1])
{
    uint8_t start[8];
    uint8_t length[4];
    if (fread(start, sizeof start, 1, reader->file) != 1)
        return pxf_short_read(reader);
    if (start[6] < 1 || start[6] > 3)
        return pxf_cannot_decode(reader, "its version is not 1, 2 or 3");
    int length_size = start[6] == 1 ? 2 : 4;
    if (fread(length, (size_t)length_size, 1, reader->file) != 1)
        return pxf_short_read(reader);
    size_t size = pxf_number_at(length, length_size, false);
    if (size > MAX_HEADER_SIZE)
        return pxf_set_error(PXF_ERROR_UNSUPPORTED, "%s: the header is too long for an image's",
                             reader->name);
    text[size] = '\0';
    return fread(text, 1, size, reader->file) == size ? PXF_OK : pxf_short_read(reader);
}

static pxf_status read_header(const pxf_reader *reader, npy_array *array)
{
    char text[MAX_HEADER_SIZE + 1] = "";
    pxf_status status = read_header_text(reader, text);
    if (status != PXF_OK)
        return status;
    const char *order = value_of(text, "fortran_order");
    array->is_fortran = *order == 'T';
    if ((*order != 'T' && *order != 'F') || !parse_shape(array, value_of(text, "shape")))
        return pxf_cannot_decode(reader, "the header is damaged");
    if (array->axis_count < 2)
        return pxf_set_error(PXF_ERROR_UNSUPPORTED,
                             "%s: images have 2 to 4 axes, and this array has not", reader->name);
    if (!parse_type(array, value_of(text, "descr")))
        return pxf_set_error(PXF_ERROR_UNSUPPORTED,
                             "%s: the samples must be bool, floats, or integers of 8 or 16 bits; "
                             "convert them with astype",
                             reader->name);
    return PXF_OK;
}

/* Channels are last, unless only the other place for them has few. */
static const axis *meanings_of(const npy_array *array)
{
    static const axis packed[] = {IMAGES, ROWS, COLUMNS, CHANNELS};
    static const axis planar[] = {IMAGES, CHANNELS, ROWS, COLUMNS};
    int count = array->axis_count;
    if (count == 2)
        return packed + 1;
    if (array->shape[count - 1] <= FEW_CHANNELS)
        return packed + MAX_AXES - count;
    return array->shape[count - 3] <= FEW_CHANNELS ? planar + MAX_AXES - count : packed;
}

/* Gives the number of samples, or -1 if that overflows. */
static int64_t lay_out(npy_array *array)
{
    const axis *meanings = meanings_of(array);
    int64_t samples = 1;
    for (int k = 0; k < MAX_AXES; k++)
        array->sizes[k] = array->strides[k] = 1;
    for (int i = 0; i < array->axis_count; i++) {
        int k = array->is_fortran ? i : array->axis_count - 1 - i;
        array->sizes[meanings[k]] = array->shape[k];
        array->strides[meanings[k]] = samples;
        if (__builtin_mul_overflow(samples, array->shape[k], &samples))
            return -1;
    }
    return samples;
}

static void convert_sample(const npy_array *array, uint8_t *to, const uint8_t *from)
{
    uint8_t bytes[sizeof(double)];
    for (int k = 0; k < array->size; k++)
        bytes[k] = from[array->is_swapped ? array->size - 1 - k : k];
    if (array->size == sizeof(double)) {
        double wide = 0;
        memcpy(&wide, bytes, sizeof wide);
        memcpy(to, &(float){(float)wide}, sizeof(float));
    } else if (array->code[0] == 'b') {
        *to = *from ? UINT8_MAX : 0;
    } else {
        memcpy(to, bytes, (size_t)array->size);
    }
}

/* In Fortran's order, the images of a batch take turns sample by sample. */
static bool read_samples(const pxf_reader *reader, const npy_array *array)
{
    FILE *file = reader->file;
    uint8_t *to = reader->picture->data;
    size_t size = pxf_dtype_size(array->dtype);
    size_t turn = array->is_fortran ? (size_t)array->sizes[IMAGES] : 1;
    if (fseeko(file, reader->options.index * array->strides[IMAGES] * array->size, SEEK_CUR) != 0)
        return false;
    if (turn == 1 && !array->is_swapped && has_code(array, pxf_npy_type_code(array->dtype)))
        return fread(to, reader->picture->size, 1, file) == 1;
    uint8_t piece[PIECE * sizeof(double)];
    size_t count = (reader->picture->size / size - 1) * turn + 1;
    for (size_t done = 0, next = 0; done < count; done += PIECE) {
        size_t length = count - done < PIECE ? count - done : PIECE;
        if (fread(piece, (size_t)array->size, length, file) != length)
            return false;
        for (; next < done + length; next += turn, to += size)
            convert_sample(array, to, piece + (next - done) * (size_t)array->size);
    }
    return true;
}

static void describe_strides(pxf_reader *reader, const npy_array *array)
{
    int64_t turn = array->is_fortran ? array->sizes[IMAGES] : 1;
    int64_t size = (int64_t)pxf_dtype_size(array->dtype);
    pxf_image *image = &reader->stored.first;
    if (!array->is_fortran && array->strides[COLUMNS] == array->sizes[CHANNELS])
        return;
    image->planes[0].row_stride = array->strides[ROWS] / turn * size;
    image->pixel_stride = array->strides[COLUMNS] / turn * size;
    image->channel_stride = array->strides[CHANNELS] / turn * size;
}

pxf_status pxf_read_npy(pxf_reader *reader)
{
    npy_array array = {0};
    pxf_status status = read_header(reader, &array);
    if (status != PXF_OK)
        return status;
    int64_t samples = lay_out(&array);
    if (samples <= 0 || array.sizes[CHANNELS] > PXF_MAX_CHANNELS || array.sizes[IMAGES] > INT32_MAX)
        return pxf_cannot_decode(reader, "the array is empty, or has too many images or channels");
    reader->picture->count = (int32_t)array.sizes[IMAGES];
    status = pxf_describe_picture(reader, array.sizes[COLUMNS], array.sizes[ROWS],
                                  (int)array.sizes[CHANNELS], array.dtype);
    if (status != PXF_OK)
        return status;
    if (samples > (reader->file_size - ftello(reader->file)) / array.size)
        return pxf_short_read(reader);
    status = pxf_allocate_picture(reader, reader->whole);
    if (!reader->picture->data)
        return status;
    describe_strides(reader, &array);
    return read_samples(reader, &array) ? PXF_OK : pxf_short_read(reader);
}

/* What the codecs share. Each is a row of the table in formats.c. */
#ifndef PXF_IO_CODEC_H
#define PXF_IO_CODEC_H

#include <pixfuse/io.h>

#include <errno.h>
#include <stdio.h>

enum {
    PXF_SNIFF_SIZE = 20,
    PXF_UPRIGHT = 1 /* the EXIF orientation that changes nothing */
};

#define PXF_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef struct pxf_reader {
    FILE *file; /* at its start */
    int64_t file_size;
    const char *name;
    pxf_read_options options;
    pxf_picture *picture; /* until the codec returns, its pixels are as `stored` says */
    int orientation;
    pxf_batch stored;
    /* These three are as the file stores the image. The last two count shrunk pixels. */
    pxf_box whole, wanted, held;
    bool lacked_memory; /* overrules the codec's status, since a library may go on without a tag */
} pxf_reader;

/* One image to be written. The rows of a planar one run on from plane to plane. */
typedef struct pxf_raster {
    pxf_shape shape;
    const uint8_t *data;
    int64_t row_stride;
    int64_t row_count;
    size_t row_size;
} pxf_raster;

/* A file that has no name, or else a temporary one, until it is committed. */
typedef struct pxf_output {
    FILE *file;
    char *path;
    char *temporary;
    bool is_named;
    bool lacked_memory; /* as in pxf_reader */
} pxf_output;

typedef pxf_status pxf_read_function(pxf_reader *reader);
typedef pxf_status pxf_write_function(pxf_output *output, const pxf_raster *raster,
                                      const pxf_write_options *options);

pxf_read_function pxf_read_bmp, pxf_read_jpeg, pxf_read_npy, pxf_read_png, pxf_read_pnm,
    pxf_read_tiff, pxf_read_webp;
pxf_write_function pxf_write_bmp, pxf_write_jpeg, pxf_write_png, pxf_write_pnm, pxf_write_tiff,
    pxf_write_webp;

/*
 * Whether a library's failure or warning comes of a failed allocation, which few of them tell from
 * damage. errno is cleared before a codec starts. Alone it proves nothing: malloc may set it and
 * still succeed.
 */
static inline bool pxf_memory_is_to_blame(void)
{
    return errno == ENOMEM;
}

bool pxf_starts_like_pnm(const uint8_t *head);

typedef struct pxf_codec {
    const char *title;
    const char *extensions[5]; /* the usual one first; ends with null */
    unsigned dtypes;           /* that it holds, a bit for each */
    bool holds_alpha;
    const char *library;
    pxf_read_function *read; /* null if the library was absent */
    pxf_write_function *write;
} pxf_codec;

/* formats.c */

/* Null for a format that is unknown. */
const pxf_codec *pxf_codec_of(pxf_file_format format);
/* Finds the format from PXF_SNIFF_SIZE bytes, padded with zeros, or says what it is instead. */
pxf_status pxf_sniff(pxf_file_format *format, const uint8_t *head, const char *name);
/* Refuses a format whose library was absent. */
pxf_status pxf_require_codec(const pxf_codec *codec, const char *name);
/* Accepts the options of a later version too, unless they set a field that this one lacks. */
pxf_status pxf_check_options_size(const void *options, size_t known_size, const char *maker);
/* Reports errno. `action` is a verb. */
pxf_status pxf_system_error(const char *name, const char *action);

/* read.c */

/* A codec calls this once it has read the header, and set any orientation and shrink. */
pxf_status pxf_describe_picture(pxf_reader *reader, int64_t width, int64_t height, int channels,
                                pxf_dtype dtype);
/*
 * Then this, with the part that it will decode. If the picture then has no data, because that
 * failed or only the header is wanted, the codec returns this status without decoding.
 */
pxf_status pxf_allocate_picture(pxf_reader *reader, pxf_box part);
/* Both, for the whole image. */
pxf_status pxf_begin_picture(pxf_reader *reader, int64_t width, int64_t height, int channels,
                             pxf_dtype dtype);
/* Copies it, unless only the header is wanted. */
pxf_status pxf_keep_profile(const pxf_reader *reader, const void *profile, size_t size);
pxf_status pxf_reader_out_of_memory(const pxf_reader *reader);
/* Reports that the file is damaged, or is not what the codec expects, unless memory is to blame. */
pxf_status pxf_cannot_decode(const pxf_reader *reader, const char *reason);
/* Blames the disk or the file's end, whichever stopped a read. */
pxf_status pxf_short_read(const pxf_reader *reader);

static inline pxf_color pxf_color_of_file(int32_t channels)
{
    static const pxf_color colors[] = {PXF_COLOR_GRAY, PXF_COLOR_GRAY_ALPHA, PXF_COLOR_RGB,
                                       PXF_COLOR_RGBA};
    return channels <= 4 ? colors[channels - 1] : PXF_COLOR_ANY;
}

static inline uint8_t *pxf_picture_row(const pxf_picture *picture, size_t y)
{
    return (uint8_t *)picture->data + y * (picture->size / (size_t)picture->shape.height);
}

static inline uint32_t pxf_number_at(const uint8_t *bytes, int size, bool big_endian)
{
    uint32_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    return number;
}

/* orientation.c */

/* From 1 to 8. EXIF data that is damaged gives PXF_UPRIGHT. */
int pxf_exif_orientation(const uint8_t *tiff, size_t size);
/* `whole` is the image as it is stored. */
pxf_box pxf_box_as_stored(pxf_box upright, pxf_box whole, int orientation);
pxf_box pxf_box_upright(pxf_box stored, pxf_box whole, int orientation);
/* For any orientation but PXF_UPRIGHT. */
pxf_op pxf_turn_upright(int orientation);

/* present.c */

/* Makes what the codec has stored into the picture that was asked for. */
pxf_status pxf_present(pxf_reader *reader);

/* npy_write.c */

#define PXF_NPY_MAGIC "\x93NUMPY"

/* Such as "u2"; null for a type that NumPy lacks. */
const char *pxf_npy_type_code(pxf_dtype dtype);

/* raster.c */

pxf_status pxf_check_written_batch(const pxf_batch *batch, const char *path);
pxf_status pxf_check_written_shape(const pxf_shape *shape, const char *path);
/* Image `index` of a batch that has passed pxf_check_written_batch. */
pxf_status pxf_raster_of(pxf_raster *raster, const pxf_batch *batch, int32_t index,
                         const char *path);

static inline const uint8_t *pxf_raster_row(const pxf_raster *raster, int64_t y)
{
    return raster->data + y * raster->row_stride;
}

/* False if the stream failed. */
bool pxf_put_raster(FILE *file, const pxf_raster *raster);

/* output.c */

pxf_status pxf_output_open(pxf_output *output, const char *path);
/* Each of these closes the file, and leaves no temporary one behind. */
pxf_status pxf_output_commit(pxf_output *output);
void pxf_output_discard(pxf_output *output);

#endif

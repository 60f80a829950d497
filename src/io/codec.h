/* What the codecs share. Each is a row of the table in formats.c. */
#ifndef PXF_IO_CODEC_H
#define PXF_IO_CODEC_H

#include <pixfuse/io.h>

#include <stdio.h>

enum {
    PXF_SNIFF_SIZE = 16,
    PXF_UPRIGHT = 1 /* the EXIF orientation that changes nothing */
};

#define PXF_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

typedef struct pxf_reader {
    FILE *file; /* at its start */
    const char *name;
    pxf_read_options options;
    pxf_picture *picture;
    int orientation;
} pxf_reader;

/* One image to be written. The rows of a planar one run on from plane to plane. */
typedef struct pxf_raster {
    pxf_shape shape;
    const uint8_t *data;
    int64_t row_stride;
    int64_t row_count;
    size_t row_size;
} pxf_raster;

/* A file that has a temporary name until it is committed. */
typedef struct pxf_output {
    FILE *file;
    char *path;
    char *temporary;
} pxf_output;

typedef struct pxf_codec {
    const char *title;
    const char *extensions[5]; /* the usual one first; ends with null */
    bool holds_alpha;
    bool holds_u16;
    /* `head` is the file's first PXF_SNIFF_SIZE bytes, padded with zeros. */
    bool (*matches)(const uint8_t *head);
    pxf_status (*read)(pxf_reader *reader);
    pxf_status (*write)(pxf_output *output, const pxf_raster *raster,
                        const pxf_write_options *options);
} pxf_codec;

extern const pxf_codec pxf_jpeg_codec;
extern const pxf_codec pxf_png_codec;
extern const pxf_codec pxf_pnm_codec;

/* formats.c */

/* Null for a format that is unknown. */
const pxf_codec *pxf_codec_of(pxf_file_format format);
/* Finds the format of a file that starts with `head`, or says what it is instead. */
pxf_status pxf_sniff(pxf_file_format *format, const uint8_t *head, const char *name);
/* Accepts the options of a later version too, unless they set a field that this one lacks. */
pxf_status pxf_check_options_size(const void *options, size_t known_size, const char *maker);
/* Reports errno. `action` is a verb. */
pxf_status pxf_system_error(const char *name, const char *action);

/* read.c */

/*
 * A codec calls this once it has read the header. If the picture then has no data, because that
 * failed or only the header is wanted, the codec returns this status without decoding.
 */
pxf_status pxf_begin_picture(pxf_reader *reader, int64_t width, int64_t height, int channels,
                             pxf_dtype dtype);
/* Blames the disk or the file's end, whichever stopped a read. */
pxf_status pxf_short_read(const pxf_reader *reader);

static inline uint8_t *pxf_picture_row(const pxf_picture *picture, size_t y)
{
    return (uint8_t *)picture->data + y * (picture->size / (size_t)picture->shape.height);
}

/* orientation.c */

/* From 1 to 8. `tiff` is EXIF data from its byte order mark on; if damaged it gives PXF_UPRIGHT. */
int pxf_exif_orientation(const uint8_t *tiff, size_t size);
/* False if there is not enough memory. */
bool pxf_turn_upright(pxf_picture *picture, int orientation);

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

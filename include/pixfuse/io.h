/*
 * libpixfuse_io: JPEG, PNG, PNM, BMP, WebP, TIFF and NumPy's .npy files, in and out. All pixels are
 * in host memory. A failure leaves a message that names the file in pxf_last_error. Any number of
 * threads may read and write at once.
 */
#ifndef PIXFUSE_IO_H
#define PIXFUSE_IO_H

#include <pixfuse/pixfuse.h>

typedef enum pxf_file_format {
    PXF_FILE_UNKNOWN,
    PXF_FILE_JPEG,
    PXF_FILE_PNG,
    PXF_FILE_PNM,
    PXF_FILE_NPY,
    PXF_FILE_BMP,
    PXF_FILE_WEBP,
    PXF_FILE_TIFF
} pxf_file_format;

/* The usual extension without its dot, such as "jpg"; null for a format that is unknown. */
PXF_API const char *pxf_file_format_name(pxf_file_format format);
/* The format that a path's extension stands for, in either case. The file is not opened. */
PXF_API pxf_file_format pxf_file_format_of(const char *path);
/* Null if the format can be read and written; else the library that this build lacks. */
PXF_API const char *pxf_file_format_lacks(pxf_file_format format);
/*
 * Whether a path's extension is a picture's, even of a format that cannot be read. In a folder,
 * such a file that fails is an error, and any other is no picture. False for .npy.
 */
PXF_API bool pxf_is_named_like_a_picture(const char *path);

/* Reading. */

/* The library owns this struct, and a later version may add fields at its end. */
typedef struct pxf_picture {
    pxf_file_format format;
    /* Packed; grey or RGB, with alpha if the file has any. u8 or u16, but for TIFF and .npy. */
    pxf_shape shape;
    void *data;          /* dense and upright; null under PXF_READ_HEADER */
    size_t size;         /* of the pixels, in bytes */
    pxf_box region;      /* the part of the whole image that the pixels show */
    int32_t shrink;      /* a pixel stands for this many by this many of the region's */
    int32_t orientation; /* the file's, from 1 to 8 as in EXIF */
    int32_t count;       /* the images in the file: 1, but for a .npy batch */
    void *profile;       /* the file's ICC colour profile, which is not applied; or null */
    size_t profile_size;
} pxf_picture;

enum {
    PXF_READ_HEADER = 1,   /* find the shape, but decode no pixel */
    PXF_READ_AS_STORED = 2 /* do not apply the EXIF orientation */
};

#define PXF_DEFAULT_MAX_PIXELS (1 << 28)

typedef struct pxf_read_options {
    size_t struct_size;
    uint32_t flags;
    int64_t max_pixels; /* a file that claims more is refused before its pixels are allocated */
    int32_t channels;   /* 1 to 4 for grey, grey and alpha, RGB or RGBA; 0 for the file's own */
    int32_t index;      /* of the image in a .npy batch */
    /* Only this part, in the whole image's pixels; all zeros for all. JPEG decodes little else. */
    pxf_box region;
    /*
     * Lets JPEG decode at 1/2, 1/4 or 1/8 of the size, if this is as large. That is quicker, and
     * gives other pixels than a resize would. The region widens to multiples of the shrink.
     */
    int32_t max_shrink;
} pxf_read_options;

static inline pxf_read_options pxf_read_defaults(void)
{
    pxf_read_options options = PXF_ZEROED;
    options.struct_size = sizeof options;
    options.max_pixels = PXF_DEFAULT_MAX_PIXELS;
    return options;
}

/*
 * The format is found from the content. Gives PXF_ERROR_UNSUPPORTED if that is nothing which
 * this library reads, and PXF_ERROR_FILE if the file is damaged, cut short, over the limit or not
 * there. `options` may be null.
 */
PXF_API pxf_status pxf_read(pxf_picture **picture, const char *path,
                            const pxf_read_options *options);
/* The same, for a file's bytes in memory. */
PXF_API pxf_status pxf_read_bytes(pxf_picture **picture, const void *bytes, size_t size,
                                  const pxf_read_options *options);
PXF_API void pxf_picture_destroy(pxf_picture *picture);

/* A batch of one image that declares the picture's colour. It does not outlive the picture. */
static inline pxf_batch pxf_picture_batch(const pxf_picture *picture)
{
    return pxf_tensor_of(picture->data, 1, &picture->shape);
}

/* Writing. A file appears whole or not at all: it is written under another name, then renamed. */

#define PXF_DEFAULT_QUALITY 95

typedef struct pxf_write_options {
    size_t struct_size;
    pxf_file_format format; /* PXF_FILE_UNKNOWN to go by the path's extension */
    /* From 1 to 100. From 90 up JPEG's chroma is not subsampled, and at 100 WebP is lossless. */
    int32_t quality;
    /* An ICC profile. It is left out of PNM and .npy, and where it is not one for the channels. */
    const void *profile;
    size_t profile_size;
} pxf_write_options;

static inline pxf_write_options pxf_write_defaults(void)
{
    pxf_write_options options = PXF_ZEROED;
    options.struct_size = sizeof options;
    options.quality = PXF_DEFAULT_QUALITY;
    return options;
}

/* Whether a file of the format can hold such pixels. */
PXF_API bool pxf_file_format_holds(pxf_file_format format, pxf_dtype dtype, int32_t channels);

/*
 * Nothing is converted here; that is pxf_run's job. Packed rows may have any stride, and all else
 * must be dense. `options` may be null.
 *
 *   JPEG       one packed image: u8; grey or RGB
 *   PNM        one packed image: u8 or u16; grey or RGB
 *   BMP, WebP  one packed image: u8; grey or RGB, with or without alpha
 *   PNG        the same, of u8 or u16
 *   TIFF       the same, of u8, u16 or f32
 *   .npy       any number of images of one shape, as NHWC or NCHW: any type but bf16
 */
PXF_API pxf_status pxf_write(const char *path, const pxf_batch *images,
                             const pxf_write_options *options);

/* A .npy file that is written a batch at a time, for a tensor that need not fit in memory. */
typedef struct pxf_npy_writer pxf_npy_writer;

/* `shape` is that of every image. */
PXF_API pxf_status pxf_npy_create(pxf_npy_writer **writer, const char *path,
                                  const pxf_shape *shape);
PXF_API pxf_status pxf_npy_append(pxf_npy_writer *writer, const pxf_batch *images);
/*
 * Adds a line to a list of where the images came from, which appears with the file, under its name
 * plus ".txt". A line feed in `name` is written as \n, and a backslash is doubled.
 */
PXF_API pxf_status pxf_npy_list(pxf_npy_writer *writer, const char *name);
/* Each of these frees the writer. The file appears only if pxf_npy_finish succeeds. */
PXF_API pxf_status pxf_npy_finish(pxf_npy_writer *writer);
PXF_API void pxf_npy_discard(pxf_npy_writer *writer);

#endif

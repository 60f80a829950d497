/*
 * Reading the first page of a TIFF. Grey and RGB samples keep their type; libtiff turns all other
 * kinds, such as palettes, inks and single bits, into bytes.
 */
#include "tiff_stream.h"

#include <stdlib.h>

enum {
    LARGEST_PIXEL = 16,       /* in bytes: four floats */
    LEAST_ALLOWANCE = 1 << 26 /* bytes, since a small image may lie in a large tile */
};

typedef struct page {
    TIFF *tiff;
    uint32_t width, height;
    uint16_t bits, channels, sample_format, photometric, planar, orientation;
    bool is_premultiplied;
    int64_t most_bytes;
} page;

/* False if libtiff had no memory for the extra samples' kinds, of which it says nothing. */
static bool read_tags(page *p)
{
    uint16_t extra_count = 0;
    const uint16_t *extras = NULL;
    TIFFGetField(p->tiff, TIFFTAG_IMAGEWIDTH, &p->width);
    TIFFGetField(p->tiff, TIFFTAG_IMAGELENGTH, &p->height);
    TIFFGetFieldDefaulted(p->tiff, TIFFTAG_BITSPERSAMPLE, &p->bits);
    TIFFGetFieldDefaulted(p->tiff, TIFFTAG_SAMPLESPERPIXEL, &p->channels);
    TIFFGetFieldDefaulted(p->tiff, TIFFTAG_SAMPLEFORMAT, &p->sample_format);
    TIFFGetFieldDefaulted(p->tiff, TIFFTAG_PLANARCONFIG, &p->planar);
    TIFFGetFieldDefaulted(p->tiff, TIFFTAG_ORIENTATION, &p->orientation);
    TIFFGetFieldDefaulted(p->tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    if (!TIFFGetField(p->tiff, TIFFTAG_PHOTOMETRIC, &p->photometric))
        p->photometric = PHOTOMETRIC_MINISBLACK;
    p->is_premultiplied =
        extra_count == 1 && extras && extras[0] == EXTRASAMPLE_ASSOCALPHA && p->channels > 1;
    return extra_count == 0 || extras;
}

static bool is_gray(const page *p)
{
    return p->photometric == PHOTOMETRIC_MINISBLACK || p->photometric == PHOTOMETRIC_MINISWHITE;
}

/* False if the samples cannot be taken as they are. */
static bool find_dtype(const page *p, pxf_dtype *dtype)
{
    static const struct {
        uint16_t sample_format, bits;
        pxf_dtype dtype;
    } types[] = {{SAMPLEFORMAT_UINT, 8, PXF_U8},     {SAMPLEFORMAT_UINT, 16, PXF_U16},
                 {SAMPLEFORMAT_INT, 8, PXF_I8},      {SAMPLEFORMAT_INT, 16, PXF_I16},
                 {SAMPLEFORMAT_IEEEFP, 16, PXF_F16}, {SAMPLEFORMAT_IEEEFP, 32, PXF_F32}};
    bool can_invert = p->channels == 1 && p->sample_format == SAMPLEFORMAT_UINT;
    if (p->photometric != PHOTOMETRIC_MINISBLACK && p->photometric != PHOTOMETRIC_RGB &&
        !(is_gray(p) && can_invert))
        return false;
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        *dtype = types[i].dtype;
        if (types[i].sample_format == p->sample_format && types[i].bits == p->bits)
            return p->channels > 0;
    }
    return false;
}

/* A strip is a tile as wide as the image. */
typedef struct blocks {
    bool are_tiles;
    uint32_t width, height;
    size_t pixel_size;
    uint8_t *buffer;
} blocks;

static bool read_block(const page *p, const blocks *b, uint8_t *plane, uint16_t channel, uint32_t x,
                       uint32_t y)
{
    size_t rows = p->height - y < b->height ? p->height - y : b->height;
    size_t columns = p->width - x < b->width ? p->width - x : b->width;
    size_t row_size = b->width * b->pixel_size;
    uint8_t *to = plane + ((size_t)y * p->width + x) * b->pixel_size;
    tmsize_t size = (tmsize_t)(rows * row_size);
    if (!b->are_tiles)
        return TIFFReadEncodedStrip(p->tiff, TIFFComputeStrip(p->tiff, y, channel), to, size) ==
               size;
    size = (tmsize_t)(b->height * row_size);
    if (TIFFReadEncodedTile(p->tiff, TIFFComputeTile(p->tiff, x, y, 0, channel), b->buffer, size) !=
        size)
        return false;
    for (size_t j = 0; j < rows; j++)
        memcpy(to + j * p->width * b->pixel_size, b->buffer + j * row_size,
               columns * b->pixel_size);
    return true;
}

static bool find_blocks(const page *p, blocks *b)
{
    *b = (blocks){TIFFIsTiled(p->tiff), p->width, 0,
                  (size_t)p->bits / 8 * (p->planar == PLANARCONFIG_SEPARATE ? 1 : p->channels),
                  NULL};
    if (!b->are_tiles)
        return TIFFGetFieldDefaulted(p->tiff, TIFFTAG_ROWSPERSTRIP, &b->height) && b->height > 0;
    TIFFGetField(p->tiff, TIFFTAG_TILEWIDTH, &b->width);
    TIFFGetField(p->tiff, TIFFTAG_TILELENGTH, &b->height);
    uint64_t pixels = (uint64_t)b->width * b->height;
    if (pixels > 0 && pixels <= (uint64_t)p->most_bytes / b->pixel_size)
        b->buffer = malloc(pixels * b->pixel_size);
    return b->buffer;
}

static bool read_samples(pxf_reader *reader, const page *p)
{
    uint16_t planes = p->planar == PLANARCONFIG_SEPARATE ? p->channels : 1;
    reader->stored.layout = planes > 1 ? PXF_CHW : PXF_HWC;
    blocks b;
    bool ok = find_blocks(p, &b);
    for (uint16_t c = 0; c < planes; c++) {
        uint8_t *plane = (uint8_t *)reader->picture->data + reader->picture->size / planes * c;
        for (uint64_t y = 0; ok && y < p->height; y += b.height)
            for (uint64_t x = 0; ok && x < p->width; x += b.width)
                ok = read_block(p, &b, plane, c, (uint32_t)x, (uint32_t)y);
    }
    free(b.buffer);
    return ok;
}

static void divide_sample(const pxf_picture *picture, size_t color, size_t alpha)
{
    uint8_t *bytes = picture->data;
    uint16_t *words = picture->data;
    float *floats = picture->data;
    pxf_dtype dtype = picture->shape.dtype;
    if (dtype == PXF_U8 && bytes[alpha])
        bytes[color] = bytes[color] < bytes[alpha]
                           ? (bytes[color] * UINT8_MAX + bytes[alpha] / 2) / bytes[alpha]
                           : UINT8_MAX;
    else if (dtype == PXF_U16 && words[alpha])
        words[color] = words[color] < words[alpha]
                           ? ((uint32_t)words[color] * UINT16_MAX + words[alpha] / 2) / words[alpha]
                           : UINT16_MAX;
    else if (dtype == PXF_F32 && floats[alpha] != 0)
        floats[color] /= floats[alpha];
}

static void mend_samples(const pxf_reader *reader, const page *p)
{
    const pxf_picture *picture = reader->picture;
    for (size_t i = 0; p->photometric == PHOTOMETRIC_MINISWHITE && i < picture->size; i++)
        ((uint8_t *)picture->data)[i] ^= UINT8_MAX;
    size_t pixels = (size_t)p->width * p->height;
    size_t pixel_step = reader->stored.layout == PXF_CHW ? 1 : p->channels;
    size_t channel_step = reader->stored.layout == PXF_CHW ? pixels : 1;
    for (size_t i = 0; p->is_premultiplied && i < pixels; i++)
        for (size_t c = 0; c + 1 < p->channels; c++)
            divide_sample(picture, i * pixel_step + c * channel_step,
                          i * pixel_step + (p->channels - 1U) * channel_step);
}

/* Asking for the page's own orientation leaves its rows as they are stored. */
static bool read_as_bytes(const pxf_reader *reader, const page *p)
{
    size_t pixels = (size_t)p->width * p->height;
    size_t channels = (size_t)reader->picture->shape.channels;
    uint32_t *rgba = calloc(pixels, sizeof *rgba);
    bool ok =
        rgba && TIFFReadRGBAImageOriented(p->tiff, p->width, p->height, rgba, p->orientation, 1);
    for (size_t i = 0; ok && i < pixels; i++)
        for (size_t c = 0; c < channels; c++)
            ((uint8_t *)reader->picture->data)[i * channels + c] = (uint8_t)(rgba[i] >> 8 * c);
    free(rgba);
    return ok;
}

static pxf_status read_profile(const pxf_reader *reader, const page *p)
{
    uint32_t size = 0;
    const void *profile = NULL;
    if (p->photometric != PHOTOMETRIC_SEPARATED)
        TIFFGetField(p->tiff, TIFFTAG_ICCPROFILE, &size, &profile);
    return pxf_keep_profile(reader, profile, size);
}

static pxf_status report(const pxf_reader *reader, const pxf_tiff_stream *stream)
{
    if (feof(reader->file) || ferror(reader->file))
        return pxf_short_read(reader);
    return pxf_cannot_decode(reader, stream->reason[0]
                                         ? stream->reason
                                         : "its blocks are damaged, or too large for memory");
}

static pxf_status decode(pxf_reader *reader, page *p, pxf_tiff_stream *stream)
{
    if (!read_tags(p))
        return pxf_reader_out_of_memory(reader);
    reader->orientation = p->orientation >= 1 && p->orientation <= 8 ? p->orientation : PXF_UPRIGHT;
    pxf_dtype dtype = PXF_U8;
    bool as_stored = find_dtype(p, &dtype);
    int channels = as_stored ? p->channels : is_gray(p) ? 1 : 3;
    pxf_status status =
        pxf_describe_picture(reader, p->width, p->height, channels, as_stored ? dtype : PXF_U8);
    if (status != PXF_OK)
        return status;
    if (as_stored && (int64_t)p->width * p->height > p->most_bytes / (channels * p->bits / 8))
        return pxf_cannot_decode(
            reader,
            "with so many channels it is over the limit; raise the limit if you trust the file");
    status = pxf_allocate_picture(reader, reader->whole);
    if (!reader->picture->data)
        return status;
    stream->reason[0] = '\0';
    if (!(as_stored ? read_samples(reader, p) : read_as_bytes(reader, p)))
        return report(reader, stream);
    if (as_stored)
        mend_samples(reader, p);
    return read_profile(reader, p);
}

pxf_status pxf_read_tiff(pxf_reader *reader)
{
    pxf_tiff_stream stream = {reader->file, reader->file_size, &reader->lacked_memory, ""};
    int64_t most_pixels = reader->options.max_pixels;
    page p = {.most_bytes = most_pixels > INT64_MAX / LARGEST_PIXEL ? INT64_MAX
                            : most_pixels < LEAST_ALLOWANCE / LARGEST_PIXEL
                                ? LEAST_ALLOWANCE
                                : most_pixels * LARGEST_PIXEL};
    if (!(p.tiff = pxf_open_tiff(&stream, "rm", p.most_bytes)))
        return report(reader, &stream);
    pxf_status status = decode(reader, &p, &stream);
    TIFFClose(p.tiff);
    return status;
}

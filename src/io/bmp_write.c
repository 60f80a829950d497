/* Writing bitmaps: grey through a palette, RGB in 24 bits, and anything with alpha in 32. */
#include "bmp.h"

#include <stdlib.h>

enum {
    PERCEPTUAL_INTENT = 4
};

typedef struct bmp_layout {
    int bits;
    size_t header_size, pixels_at, row_size, pixels_size, profile_size;
} bmp_layout;

/* The plain header, which every program reads, unless alpha or a profile needs the longest. */
static bmp_layout lay_out(const pxf_shape *shape, const pxf_write_options *options)
{
    bmp_layout at = {.bits = shape->channels == 2 ? 32 : 8 * shape->channels,
                     .profile_size = options->profile ? options->profile_size : 0};
    at.header_size =
        at.bits == 32 || options->profile ? BMP_LONGEST_HEADER : BMP_INFO + BMP_PLAIN_INFO;
    at.pixels_at = at.header_size + (at.bits == 8 ? 4 * BMP_MOST_COLORS : 0);
    at.row_size = bmp_row_size(shape->width, at.bits);
    at.pixels_size = at.row_size * (size_t)shape->height;
    return at;
}

static bool put_header(FILE *file, const pxf_shape *shape, const bmp_layout *at)
{
    size_t end = at->pixels_at + at->pixels_size;
    bool masked = at->bits == 32;
    const size_t fields[][2] = {
        {BMP_FILE_SIZE, end + at->profile_size},
        {BMP_PIXELS_AT, at->pixels_at},
        {BMP_INFO, at->header_size - BMP_INFO},
        {BMP_WIDTH, (size_t)shape->width},
        {BMP_HEIGHT, (size_t)shape->height},
        {BMP_PLANES, 1 | (size_t)at->bits << 8 * (BMP_BITS - BMP_PLANES)},
        {BMP_COMPRESSION, masked ? BMP_MASKED : BMP_RAW},
        {BMP_PIXELS_SIZE, at->pixels_size},
        {BMP_MASKS, 0xFF0000},
        {BMP_MASKS + 4, 0xFF00},
        {BMP_MASKS + 8, 0xFF},
        {BMP_MASKS + 12, masked ? 0xFF000000 : 0},
        {BMP_COLOR_SPACE, at->profile_size ? BMP_EMBEDDED_PROFILE : BMP_SRGB},
        {BMP_INTENT, PERCEPTUAL_INTENT},
        {BMP_PROFILE_AT, at->profile_size ? end - BMP_INFO : 0},
        {BMP_PROFILE_SIZE, at->profile_size},
    };
    uint8_t header[BMP_LONGEST_HEADER] = "BM";
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        for (size_t k = 0; k < 4; k++)
            header[fields[i][0] + k] = (uint8_t)(fields[i][1] >> 8 * k);
    bool written = fwrite(header, at->header_size, 1, file) == 1;
    for (int level = 0; written && at->bits == 8 && level < BMP_MOST_COLORS; level++)
        written =
            fwrite((uint8_t[]){(uint8_t)level, (uint8_t)level, (uint8_t)level, 0}, 4, 1, file) == 1;
    return written;
}

static bool put_rows(FILE *file, const pxf_raster *raster, const bmp_layout *at, uint8_t *row)
{
    size_t channels = (size_t)raster->shape.channels;
    size_t size = (size_t)at->bits / 8;
    for (int64_t y = raster->row_count - 1; y >= 0; y--) {
        const uint8_t *from = pxf_raster_row(raster, y);
        for (size_t x = 0; x < (size_t)raster->shape.width; x++, from += channels)
            for (size_t c = 0; c < size; c++)
                row[x * size + c] = from[c == 3 ? channels - 1 : channels > 2 ? 2 - c : 0];
        if (fwrite(row, at->row_size, 1, file) != 1)
            return false;
    }
    return true;
}

pxf_status pxf_write_bmp(pxf_output *output, const pxf_raster *raster,
                         const pxf_write_options *options)
{
    bmp_layout at = lay_out(&raster->shape, options);
    if (at.pixels_at + at.pixels_size + at.profile_size > UINT32_MAX)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: BMP cannot hold over 4 GB; write PNG or TIFF",
                             output->path);
    uint8_t *row = calloc(at.row_size, 1);
    bool written =
        row && put_header(output->file, &raster->shape, &at) &&
        put_rows(output->file, raster, &at, row) &&
        (!at.profile_size || fwrite(options->profile, at.profile_size, 1, output->file) == 1);
    pxf_status status = written ? PXF_OK : pxf_system_error(output->path, "write");
    free(row);
    return status;
}

/* Writing TIFF, in strips that are deflated. */
#include "tiff_stream.h"

#include <stdlib.h>

enum {
    STRIP_SIZE = 1 << 16,
    ZLIB_LEVEL = 3
};

/* Beyond this a file may outgrow the offsets of 32 bits, which more programs read. */
static const int64_t most_for_classic = INT64_C(3) << 30;

static bool set_tags(TIFF *tiff, const pxf_raster *raster, const pxf_write_options *options)
{
    const pxf_shape *shape = &raster->shape;
    bool floats = shape->dtype == PXF_F32;
    const uint32_t tags[][2] = {
        {TIFFTAG_IMAGEWIDTH, (uint32_t)shape->width},
        {TIFFTAG_IMAGELENGTH, (uint32_t)shape->height},
        {TIFFTAG_SAMPLESPERPIXEL, (uint32_t)shape->channels},
        {TIFFTAG_BITSPERSAMPLE, 8 * (uint32_t)pxf_dtype_size(shape->dtype)},
        {TIFFTAG_SAMPLEFORMAT, floats ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT},
        {TIFFTAG_PHOTOMETRIC, shape->channels > 2 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
        {TIFFTAG_ROWSPERSTRIP, (uint32_t)(STRIP_SIZE / raster->row_size + 1)},
        {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
        {TIFFTAG_ZIPQUALITY, ZLIB_LEVEL},
        {TIFFTAG_PREDICTOR, floats ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL},
    };
    for (size_t i = 0; i < sizeof tags / sizeof *tags; i++)
        if (!TIFFSetField(tiff, tags[i][0], tags[i][1]))
            return false;
    return (shape->channels % 2 ||
            TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA})) &&
           (!options->profile || TIFFSetField(tiff, TIFFTAG_ICCPROFILE,
                                              (uint32_t)options->profile_size, options->profile));
}

/* The predictor changes the row that it is given. */
static bool put_rows(TIFF *tiff, const pxf_raster *raster)
{
    uint8_t *row = malloc(raster->row_size);
    bool ok = row;
    for (int64_t y = 0; ok && y < raster->row_count; y++)
        ok = TIFFWriteScanline(tiff, memcpy(row, pxf_raster_row(raster, y), raster->row_size),
                               (uint32_t)y, 0) == 1;
    free(row);
    return ok;
}

pxf_status pxf_write_tiff(pxf_output *output, const pxf_raster *raster,
                          const pxf_write_options *options)
{
    pxf_tiff_stream stream = {output->file, 0, &output->lacked_memory, ""};
    bool is_big = raster->row_count * (int64_t)raster->row_size > most_for_classic;
    TIFF *tiff = pxf_open_tiff(&stream, is_big ? "w8" : "w", 0);
    pxf_status status = PXF_OK;
    if (!tiff || !set_tags(tiff, raster, options) || !put_rows(tiff, raster) || !TIFFFlush(tiff))
        status = ferror(output->file) || !stream.reason[0]
                     ? pxf_system_error(output->path, "write")
                     : pxf_set_error(PXF_ERROR_FILE, "%s: cannot encode TIFF: %s", output->path,
                                     stream.reason);
    if (tiff)
        TIFFClose(tiff);
    return status;
}

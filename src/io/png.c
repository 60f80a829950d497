/*
 * PNG through libpng, whose errors arrive by longjmp. Samples are as stored: no gamma is applied.
 */
#include "codec.h"

#include <png.h>

enum {
    ZLIB_LEVEL = 3 /* on photos, half the default's time and no larger */
};

/* In the frame above the one that calls setjmp, so that longjmp cannot lose it. */
typedef struct png_state {
    png_structp png;
    png_infop info;
    char reason[160];
    bool *lacked_memory;
} png_state;

static _Noreturn void on_error(png_structp png, png_const_charp reason)
{
    png_state *state = png_get_error_ptr(png);
    (void)snprintf(state->reason, sizeof state->reason, "%s", reason);
    png_longjmp(png, 1);
}

/* With no memory for a profile or an orientation, libpng only warns, and goes on without it. */
static void on_warning(png_structp png, png_const_charp warning)
{
    png_state *state = png_get_error_ptr(png);
    (void)warning;
    *state->lacked_memory |= pxf_memory_is_to_blame();
}

static int orientation_of(png_structp png, png_infop info)
{
    png_uint_32 size = 0;
    png_bytep exif = NULL;
    return png_get_eXIf_1(png, info, &size, &exif) ? pxf_exif_orientation(exif, size) : PXF_UPRIGHT;
}

static pxf_status read_profile(png_structp png, png_infop info, const pxf_reader *reader)
{
    png_charp name = NULL;
    int compression = 0;
    png_bytep profile = NULL;
    png_uint_32 size = 0;
    png_get_iCCP(png, info, &name, &compression, &profile, &size);
    return pxf_keep_profile(reader, profile, size);
}

static pxf_status decode(png_structp png, png_infop info, pxf_reader *reader)
{
    png_init_io(png, reader->file);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* the caller's limit rules */
    png_read_info(png, info);
    reader->orientation = orientation_of(png, info);

    /* Worked out here, because asking libpng would allocate rows before the limit is checked. */
    int type = png_get_color_type(png, info);
    bool has_alpha = (type & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, info, PNG_INFO_tRNS);
    int channels = (type & PNG_COLOR_MASK_COLOR ? 3 : 1) + has_alpha;
    pxf_dtype dtype = png_get_bit_depth(png, info) == 16 ? PXF_U16 : PXF_U8;
    png_uint_32 height = png_get_image_height(png, info);
    pxf_status status =
        pxf_begin_picture(reader, png_get_image_width(png, info), height, channels, dtype);
    if (!reader->picture->data)
        return status;

    png_set_expand(png);
    if (PXF_LITTLE_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (png_get_rowbytes(png, info) != reader->picture->size / height)
        png_error(png, "the rows are not of the size that the header gives");
    for (int pass = 0; pass < passes; pass++)
        for (png_uint_32 y = 0; y < height; y++)
            png_read_row(png, pxf_picture_row(reader->picture, y), NULL);
    png_read_end(png, NULL);
    return read_profile(png, info, reader);
}

static pxf_status try_decode(png_state *state, pxf_reader *reader)
{
    if (setjmp(png_jmpbuf(state->png)) == 0)
        return decode(state->png, state->info, reader);
    if (feof(reader->file) || ferror(reader->file))
        return pxf_short_read(reader);
    return pxf_cannot_decode(reader, state->reason);
}

pxf_status pxf_read_png(pxf_reader *reader)
{
    png_state state = {.lacked_memory = &reader->lacked_memory};
    state.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    state.info = png_create_info_struct(state.png);
    pxf_status status = state.info ? try_decode(&state, reader) : pxf_reader_out_of_memory(reader);
    png_destroy_read_struct(&state.png, &state.info, NULL);
    return status;
}

static void encode(png_structp png, png_infop info, FILE *file, const pxf_raster *raster,
                   const pxf_write_options *options)
{
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    const pxf_shape *shape = &raster->shape;
    png_init_io(png, file);
    png_set_user_limits(png, PXF_MAX_SIDE, PXF_MAX_SIDE);
    png_set_compression_level(png, ZLIB_LEVEL);
    png_set_IHDR(png, info, (png_uint_32)shape->width, (png_uint_32)shape->height,
                 shape->dtype == PXF_U16 ? 16 : 8, types[shape->channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_benign_errors(png, 1); /* a profile that libpng objects to is left out */
    if (options->profile)
        png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, options->profile,
                     (png_uint_32)options->profile_size);
    png_write_info(png, info);
    if (PXF_LITTLE_ENDIAN)
        png_set_swap(png);
    for (int64_t y = 0; y < raster->row_count; y++)
        png_write_row(png, pxf_raster_row(raster, y));
    png_write_end(png, NULL);
}

static pxf_status try_encode(png_state *state, const pxf_output *output, const pxf_raster *raster,
                             const pxf_write_options *options)
{
    if (setjmp(png_jmpbuf(state->png)) == 0) {
        encode(state->png, state->info, output->file, raster, options);
        return PXF_OK;
    }
    if (ferror(output->file) || pxf_memory_is_to_blame())
        return pxf_system_error(output->path, "write");
    return pxf_set_error(PXF_ERROR_FILE, "%s: cannot encode PNG: %s", output->path, state->reason);
}

pxf_status pxf_write_png(pxf_output *output, const pxf_raster *raster,
                         const pxf_write_options *options)
{
    png_state state = {.lacked_memory = &output->lacked_memory};
    state.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &state, on_error, on_warning);
    state.info = png_create_info_struct(state.png);
    output->lacked_memory |= !state.info;
    pxf_status status = state.info ? try_encode(&state, output, raster, options) : PXF_ERROR_MEMORY;
    png_destroy_write_struct(&state.png, &state.info);
    return status;
}

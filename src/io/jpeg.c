/* JPEG through libjpeg-turbo, whose errors arrive by longjmp. */
#include "codec.h"

#include <setjmp.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    MAX_MARKER_SIZE = 0xFFFF,
    FULL_CHROMA_QUALITY = 90
};

typedef struct error_handler {
    struct jpeg_error_mgr manager; /* first, since libjpeg hands back a pointer to it */
    jmp_buf escape;
} error_handler;

static _Noreturn void on_error(j_common_ptr codec)
{
    longjmp(((error_handler *)codec->err)->escape, 1);
}

/* libjpeg only warns when pixels are lost, and paints them grey. Its other warnings are harmless.
 */
static void on_message(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(codec);
}

static struct jpeg_error_mgr *init_handler(error_handler *handler)
{
    jpeg_std_error(&handler->manager);
    handler->manager.error_exit = on_error;
    handler->manager.emit_message = on_message;
    return &handler->manager;
}

static pxf_status report(j_common_ptr codec, const char *name, const char *action)
{
    char reason[JMSG_LENGTH_MAX];
    codec->err->format_message(codec, reason);
    bool no_memory = codec->err->msg_code == JERR_OUT_OF_MEMORY;
    return pxf_set_error(no_memory ? PXF_ERROR_MEMORY : PXF_ERROR_FILE, "%s: cannot %s JPEG: %s",
                         name, action, reason);
}

static bool matches(const uint8_t *head)
{
    return head[0] == 0xFF && head[1] == 0xD8 && head[2] == 0xFF;
}

static int orientation_of(const struct jpeg_decompress_struct *jpeg)
{
    static const char signature[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length >= sizeof signature &&
            memcmp(marker->data, signature, sizeof signature) == 0)
            return pxf_exif_orientation(marker->data + sizeof signature,
                                        marker->data_length - sizeof signature);
    return PXF_UPRIGHT;
}

/* CMYK files follow Photoshop, which stores inks inverted: 255 is bare paper. */
static void inks_to_rgb(uint8_t *rgb, const uint8_t *inks, size_t width)
{
    for (size_t x = 0; x < width; x++, inks += 4)
        for (int c = 0; c < 3; c++)
            *rgb++ = (uint8_t)((inks[c] * inks[3] + 127) / 255);
}

static void decode_rows(struct jpeg_decompress_struct *jpeg, const pxf_picture *picture)
{
    JSAMPARRAY inks = NULL;
    if (jpeg->out_color_space == JCS_CMYK)
        inks = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, jpeg->output_width * 4, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = pxf_picture_row(picture, jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(row, inks[0], jpeg->output_width);
    }
}

static pxf_status decode(struct jpeg_decompress_struct *jpeg, pxf_reader *reader)
{
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, reader->file);
    jpeg_save_markers(jpeg, EXIF_MARKER, MAX_MARKER_SIZE);
    jpeg_read_header(jpeg, TRUE);
    reader->orientation = orientation_of(jpeg);

    int channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    if (channels == 3 && jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_RGB; /* also makes libjpeg refuse a space that it cannot name */
    pxf_status status =
        pxf_begin_picture(reader, jpeg->image_width, jpeg->image_height, channels, PXF_U8);
    if (!reader->picture->data)
        return status;

    jpeg->dct_method = JDCT_ISLOW;
    jpeg_start_decompress(jpeg);
    decode_rows(jpeg, reader->picture);
    jpeg_finish_decompress(jpeg);
    return PXF_OK;
}

/* The state lives in the caller's frame: locals that change after setjmp are lost by longjmp. */
static pxf_status try_decode(struct jpeg_decompress_struct *jpeg, pxf_reader *reader)
{
    if (setjmp(((error_handler *)jpeg->err)->escape) == 0)
        return decode(jpeg, reader);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        return pxf_short_read(reader);
    return report((j_common_ptr)jpeg, reader->name, "decode");
}

static pxf_status read_jpeg(pxf_reader *reader)
{
    error_handler handler;
    struct jpeg_decompress_struct jpeg = {.err = init_handler(&handler)};
    pxf_status status = try_decode(&jpeg, reader);
    jpeg_destroy_decompress(&jpeg);
    return status;
}

static void encode(struct jpeg_compress_struct *jpeg, FILE *file, const pxf_raster *raster,
                   int quality)
{
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    jpeg->image_width = (JDIMENSION)raster->shape.width;
    jpeg->image_height = (JDIMENSION)raster->shape.height;
    jpeg->input_components = raster->shape.channels;
    jpeg->in_color_space = raster->shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    jpeg->dct_method = JDCT_ISLOW;
    if (quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;

    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = (JSAMPROW)pxf_raster_row(raster, jpeg->next_scanline);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
}

static pxf_status try_encode(struct jpeg_compress_struct *jpeg, const pxf_output *output,
                             const pxf_raster *raster, int quality)
{
    if (setjmp(((error_handler *)jpeg->err)->escape) == 0) {
        encode(jpeg, output->file, raster, quality);
        return PXF_OK;
    }
    if (ferror(output->file))
        return pxf_system_error(output->path, "write");
    return report((j_common_ptr)jpeg, output->path, "encode");
}

static pxf_status write_jpeg(pxf_output *output, const pxf_raster *raster,
                             const pxf_write_options *options)
{
    error_handler handler;
    struct jpeg_compress_struct jpeg = {.err = init_handler(&handler)};
    pxf_status status = try_encode(&jpeg, output, raster, options->quality);
    jpeg_destroy_compress(&jpeg);
    return status;
}

const pxf_codec pxf_jpeg_codec = {
    .title = "JPEG",
    .extensions = {"jpg", "jpeg", "jpe", "jfif"},
    .matches = matches,
    .read = read_jpeg,
    .write = write_jpeg,
};

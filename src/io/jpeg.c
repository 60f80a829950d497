/* JPEG through libjpeg-turbo, whose errors arrive by longjmp. */
#include "codec.h"

#include <setjmp.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    SMALL_PIECE = 504,
    LARGE_PIECE = 64 << 10,
    EXIF_MARKER = JPEG_APP0 + 1,
    PROFILE_MARKER = JPEG_APP0 + 2,
    MAX_MARKER_SIZE = 0xFFFF,
    MAX_SHRINK = 8,
    MAX_SCANS = 500, /* real files have a dozen; a crafted one can take hours */
    MARGIN =
        8, /* columns beside a region, so that its chroma is enlarged as the whole image's is */
    FULL_CHROMA_QUALITY = 90
};

typedef struct error_handler {
    struct jpeg_error_mgr manager; /* first, since libjpeg hands back a pointer to it */
    jmp_buf escape;
    struct jpeg_progress_mgr progress;
} error_handler;

static _Noreturn void on_error(j_common_ptr codec)
{
    longjmp(((error_handler *)codec->err)->escape, 1);
}

#if !defined(D_ARITH_CODING_SUPPORTED) && JPEG_LIB_VERSION < 70
#define JWRN_ARITH_BAD_CODE JWRN_HUFF_BAD_CODE
#endif

/* libjpeg only warns when pixels are lost, and paints them grey. Other warnings are harmless. */
static void on_message(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    if (level < 0 &&
        (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
         code == JWRN_ARITH_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(codec);
}

static void count_scans(j_common_ptr codec)
{
    if (((j_decompress_ptr)codec)->input_scan_number > MAX_SCANS)
        ERREXIT1(codec, JERR_BAD_SCAN_SCRIPT, MAX_SCANS);
}

static struct jpeg_error_mgr *init_handler(error_handler *handler)
{
    jpeg_std_error(&handler->manager);
    handler->manager.error_exit = on_error;
    handler->manager.emit_message = on_message;
    handler->progress.progress_monitor = count_scans;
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

/*
 * Wherever libjpeg-turbo has 512 bytes for each block of a unit, it takes a quick decoder that
 * reads an invalid code as zero and says nothing. Smaller pieces than that keep it out.
 */
typedef struct file_source {
    struct jpeg_source_mgr manager;
    FILE *file;
    JOCTET *piece;
    size_t size;
} file_source;

static boolean read_piece(j_decompress_ptr jpeg)
{
    file_source *source = (file_source *)jpeg->src;
    source->manager.next_input_byte = source->piece;
    source->manager.bytes_in_buffer = fread(source->piece, 1, source->size, source->file);
    if (source->manager.bytes_in_buffer == 0)
        ERREXIT(jpeg, JWRN_JPEG_EOF);
    return TRUE;
}

static void skip_bytes(j_decompress_ptr jpeg, long count)
{
    struct jpeg_source_mgr *source = jpeg->src;
    size_t left = count > 0 ? (size_t)count : 0;
    for (; left > source->bytes_in_buffer; read_piece(jpeg))
        left -= source->bytes_in_buffer;
    source->next_input_byte += left;
    source->bytes_in_buffer -= left;
}

static void do_nothing(j_decompress_ptr jpeg)
{
    (void)jpeg;
}

/* What is left of the last piece stays valid. */
static void read_in_pieces_of(j_decompress_ptr jpeg, size_t size)
{
    file_source *source = (file_source *)jpeg->src;
    source->piece = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_PERMANENT, size);
    source->size = size;
}

static void read_from(j_decompress_ptr jpeg, FILE *file)
{
    file_source *source =
        jpeg->mem->alloc_small((j_common_ptr)jpeg, JPOOL_PERMANENT, sizeof *source);
    source->manager = (struct jpeg_source_mgr){.init_source = do_nothing,
                                               .fill_input_buffer = read_piece,
                                               .skip_input_data = skip_bytes,
                                               .resync_to_restart = jpeg_resync_to_restart,
                                               .term_source = do_nothing};
    source->file = file;
    jpeg->src = &source->manager;
    read_in_pieces_of(jpeg, SMALL_PIECE);
}

static int orientation_of(const struct jpeg_decompress_struct *jpeg)
{
    static const char signature[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == EXIF_MARKER && marker->data_length >= sizeof signature &&
            memcmp(marker->data, signature, sizeof signature) == 0)
            return pxf_exif_orientation(marker->data, marker->data_length);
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
    for (int32_t y = 0; y < picture->shape.height; y++) {
        JSAMPROW row = pxf_picture_row(picture, (size_t)y);
        jpeg_read_scanlines(jpeg, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(row, inks[0], jpeg->output_width);
    }
}

/* Passes over what it can of the columns beside `wanted` and the rows above it. Gives the rest. */
static pxf_box go_to_region(struct jpeg_decompress_struct *jpeg, pxf_box wanted)
{
    JDIMENSION left = wanted.x > MARGIN ? (JDIMENSION)wanted.x - MARGIN : 0;
    JDIMENSION right = (JDIMENSION)(wanted.x + wanted.width + MARGIN);
    JDIMENSION width = (right < jpeg->output_width ? right : jpeg->output_width) - left;
    jpeg_crop_scanline(jpeg, &left, &width);
    if (wanted.y > 0)
        jpeg_skip_scanlines(jpeg, (JDIMENSION)wanted.y);
    return (pxf_box){(int32_t)left, wanted.y, (int32_t)width, wanted.height};
}

static pxf_status read_header(struct jpeg_decompress_struct *jpeg, pxf_reader *reader)
{
    read_from(jpeg, reader->file);
    jpeg_save_markers(jpeg, EXIF_MARKER, MAX_MARKER_SIZE);
    jpeg_save_markers(jpeg, PROFILE_MARKER, MAX_MARKER_SIZE);
    jpeg_read_header(jpeg, TRUE);
    reader->orientation = orientation_of(jpeg);
    int32_t *shrink = &reader->picture->shrink;
    while (*shrink < MAX_SHRINK && 2 * *shrink <= reader->options.max_shrink)
        *shrink *= 2;
    jpeg->scale_num = 1;
    jpeg->scale_denom = (unsigned)*shrink;
    jpeg->dct_method = JDCT_ISLOW;

    int channels = jpeg->out_color_space == JCS_GRAYSCALE ? 1 : 3;
    if (channels == 3 && jpeg->out_color_space != JCS_CMYK)
        jpeg->out_color_space = JCS_RGB; /* also makes libjpeg refuse a space that it cannot name */
    return pxf_describe_picture(reader, jpeg->image_width, jpeg->image_height, channels, PXF_U8);
}

/* A profile of inks says nothing of the RGB that is made from them. */
static void read_profile(struct jpeg_decompress_struct *jpeg, pxf_picture *picture)
{
    JOCTET *profile = NULL;
    unsigned size = 0;
    if (jpeg->out_color_space != JCS_CMYK && jpeg_read_icc_profile(jpeg, &profile, &size)) {
        picture->profile = profile;
        picture->profile_size = size;
    }
}

static pxf_status decode(struct jpeg_decompress_struct *jpeg, pxf_reader *reader)
{
    jpeg_create_decompress(jpeg);
    jpeg->progress = &((error_handler *)jpeg->err)->progress;
    pxf_status status = read_header(jpeg, reader);
    if (status != PXF_OK)
        return status;
    if (reader->options.flags & PXF_READ_HEADER)
        return pxf_allocate_picture(reader, reader->wanted);
    read_profile(jpeg, reader->picture);
    jpeg_start_decompress(jpeg);
    /* A part is asked for to save time, and does not vouch for the file in any case. */
    if (reader->wanted.width < (int32_t)jpeg->output_width ||
        reader->wanted.height < (int32_t)jpeg->output_height)
        read_in_pieces_of(jpeg, LARGE_PIECE);
    status = pxf_allocate_picture(reader, go_to_region(jpeg, reader->wanted));
    if (status == PXF_OK)
        decode_rows(jpeg, reader->picture);
    if (status == PXF_OK && jpeg->output_scanline == jpeg->output_height)
        jpeg_finish_decompress(jpeg);
    return status;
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

pxf_status pxf_read_jpeg(pxf_reader *reader)
{
    error_handler handler;
    struct jpeg_decompress_struct jpeg = {.err = init_handler(&handler)};
    pxf_status status = try_decode(&jpeg, reader);
    jpeg_destroy_decompress(&jpeg);
    return status;
}

static void encode(struct jpeg_compress_struct *jpeg, FILE *file, const pxf_raster *raster,
                   const pxf_write_options *options)
{
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    jpeg->image_width = (JDIMENSION)raster->shape.width;
    jpeg->image_height = (JDIMENSION)raster->shape.height;
    jpeg->input_components = raster->shape.channels;
    jpeg->in_color_space = raster->shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, options->quality, TRUE);
    jpeg->dct_method = JDCT_ISLOW;
    if (options->quality >= FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;

    jpeg_start_compress(jpeg, TRUE);
    if (options->profile)
        jpeg_write_icc_profile(jpeg, options->profile, (unsigned)options->profile_size);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = (JSAMPROW)pxf_raster_row(raster, jpeg->next_scanline);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
}

static pxf_status try_encode(struct jpeg_compress_struct *jpeg, const pxf_output *output,
                             const pxf_raster *raster, const pxf_write_options *options)
{
    if (setjmp(((error_handler *)jpeg->err)->escape) == 0) {
        encode(jpeg, output->file, raster, options);
        return PXF_OK;
    }
    if (ferror(output->file))
        return pxf_system_error(output->path, "write");
    return report((j_common_ptr)jpeg, output->path, "encode");
}

pxf_status pxf_write_jpeg(pxf_output *output, const pxf_raster *raster,
                          const pxf_write_options *options)
{
    error_handler handler;
    struct jpeg_compress_struct jpeg = {.err = init_handler(&handler)};
    pxf_status status = try_encode(&jpeg, output, raster, options);
    jpeg_destroy_compress(&jpeg);
    return status;
}

/* Netpbm's bitmaps (P1, P4), greymaps (P2, P5) and pixmaps (P3, P6), in text and in binary. */
#include "codec.h"

#include <inttypes.h>

/* Windows editors put this before text. */
static const char byte_order_mark[] = "\xEF\xBB\xBF";

typedef struct pnm_header {
    bool is_text;
    bool is_bitmap;
    int channels;
    int64_t width, height, maxval;
} pnm_header;

/* Not isspace, which depends on the locale. */
static bool is_blank(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool is_digit(int c)
{
    return c >= '0' && c <= '9';
}

bool pxf_starts_like_pnm(const uint8_t *head)
{
    if (memcmp(head, byte_order_mark, strlen(byte_order_mark)) == 0)
        head += strlen(byte_order_mark);
    return head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
           (is_blank(head[2]) || head[2] == '#');
}

/* The next character, where a comment counts as the line end that closes it. */
static int next_char(FILE *file)
{
    int c = getc_unlocked(file);
    if (c == '#')
        while (c != '\n' && c != '\r' && c != EOF)
            c = getc_unlocked(file);
    return c;
}

static int next_visible_char(FILE *file)
{
    int c = next_char(file);
    while (is_blank(c))
        c = next_char(file);
    return c;
}

/* Leaves the blank that ends the number unread. */
static pxf_status read_number(const pxf_reader *reader, const char *what, int64_t *number)
{
    int c = next_visible_char(reader->file);
    if (c == EOF)
        return pxf_short_read(reader);
    for (*number = 0; is_digit(c) && *number <= INT32_MAX; c = next_char(reader->file))
        *number = *number * 10 + (c - '0');
    if (!is_blank(c) && c != EOF)
        return pxf_set_error(PXF_ERROR_FILE,
                             "%s: cannot decode PNM: %s at byte %ld is too large, or is not "
                             "written in plain digits",
                             reader->name, what, ftell(reader->file));
    (void)ungetc(c, reader->file);
    return PXF_OK;
}

static pxf_status read_header(const pxf_reader *reader, pnm_header *header)
{
    for (int c = 0; c != 'P' && c != EOF;)
        c = getc_unlocked(reader->file);
    int kind = getc_unlocked(reader->file) - '0';
    *header = (pnm_header){.is_text = kind <= 3,
                           .is_bitmap = kind % 3 == 1,
                           .channels = kind % 3 == 0 ? 3 : 1,
                           .maxval = 1};
    pxf_status status = read_number(reader, "the width", &header->width);
    if (status == PXF_OK)
        status = read_number(reader, "the height", &header->height);
    if (status == PXF_OK && !header->is_bitmap)
        status = read_number(reader, "the maxval", &header->maxval);
    if (status == PXF_OK && (header->maxval < 1 || header->maxval > UINT16_MAX))
        return pxf_cannot_decode(reader, "the maxval is not from 1 to 65535");
    return status;
}

/* Scales a sample so that the maxval becomes the type's white. */
static pxf_status store_sample(const pxf_reader *reader, size_t index, int64_t value,
                               int64_t maxval)
{
    if (value > maxval)
        return pxf_set_error(PXF_ERROR_FILE,
                             "%s: cannot decode PNM: sample %zu is %" PRId64
                             ", above the maxval of %" PRId64,
                             reader->name, index, value, maxval);
    if (maxval > UINT8_MAX)
        ((uint16_t *)reader->picture->data)[index] = (value * UINT16_MAX + maxval / 2) / maxval;
    else
        ((uint8_t *)reader->picture->data)[index] = (value * UINT8_MAX + maxval / 2) / maxval;
    return PXF_OK;
}

static size_t sample_count(const pxf_picture *picture)
{
    return picture->size / pxf_dtype_size(picture->shape.dtype);
}

/* In a bitmap 1 is black, and the digits need no blanks between them. */
static pxf_status read_text_bit(const pxf_reader *reader, int64_t *value)
{
    int c = next_visible_char(reader->file);
    *value = c == '0';
    if (c == EOF)
        return pxf_short_read(reader);
    return c == '0' || c == '1' ? PXF_OK
                                : pxf_cannot_decode(reader, "a bitmap may hold only 0 and 1");
}

static pxf_status read_text(const pxf_reader *reader, const pnm_header *header)
{
    pxf_status status = PXF_OK;
    size_t count = sample_count(reader->picture);
    for (size_t i = 0; status == PXF_OK && i < count; i++) {
        int64_t value = 0;
        status = header->is_bitmap ? read_text_bit(reader, &value)
                                   : read_number(reader, "the sample", &value);
        if (status == PXF_OK)
            status = store_sample(reader, i, value, header->maxval);
    }
    return status;
}

static pxf_status read_packed_bits(const pxf_reader *reader, const pnm_header *header)
{
    uint8_t *pixel = reader->picture->data;
    for (int64_t y = 0; y < header->height; y++) {
        int byte = 0;
        for (int64_t x = 0; x < header->width; x++) {
            if (x % 8 == 0)
                byte = getc_unlocked(reader->file);
            if (byte == EOF)
                return pxf_short_read(reader);
            *pixel++ = byte & (0x80 >> x % 8) ? 0 : UINT8_MAX;
        }
    }
    return PXF_OK;
}

static pxf_status read_bytes(const pxf_reader *reader, const pnm_header *header)
{
    const uint8_t *bytes = reader->picture->data;
    if (fread(reader->picture->data, reader->picture->size, 1, reader->file) != 1)
        return pxf_short_read(reader);
    pxf_status status = PXF_OK;
    size_t count = header->maxval == UINT8_MAX ? 0 : sample_count(reader->picture);
    for (size_t i = 0; status == PXF_OK && i < count; i++) {
        int value = header->maxval > UINT8_MAX ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i];
        status = store_sample(reader, i, value, header->maxval);
    }
    return status;
}

/*
 * One blank ends a binary file's header, but Windows programs write CR LF there. The first sample
 * could be that LF too, so it is skipped only if the file has a byte to spare.
 */
static bool skip_header_end(FILE *file, off_t raster_size)
{
    if (getc_unlocked(file) != '\r')
        return true;
    off_t start = ftello(file);
    bool has_line_feed = getc_unlocked(file) == '\n';
    if (fseeko(file, 0, SEEK_END) != 0)
        return false;
    bool has_spare_byte = ftello(file) - start > raster_size;
    return fseeko(file, start + (has_line_feed && has_spare_byte), SEEK_SET) == 0;
}

static pxf_status read_binary(const pxf_reader *reader, const pnm_header *header)
{
    off_t size =
        header->is_bitmap ? (header->width + 7) / 8 * header->height : (off_t)reader->picture->size;
    if (!skip_header_end(reader->file, size))
        return pxf_system_error(reader->name, "read");
    return header->is_bitmap ? read_packed_bits(reader, header) : read_bytes(reader, header);
}

pxf_status pxf_read_pnm(pxf_reader *reader)
{
    pnm_header header;
    pxf_status status = read_header(reader, &header);
    if (status == PXF_OK)
        status = pxf_begin_picture(reader, header.width, header.height, header.channels,
                                   header.maxval > UINT8_MAX ? PXF_U16 : PXF_U8);
    if (!reader->picture->data)
        return status;
    status = header.is_text ? read_text(reader, &header) : read_binary(reader, &header);
    if (status != PXF_OK)
        return status;

    /* Only another image may follow. Anything else means that the samples were read askew. */
    int c = next_visible_char(reader->file);
    return c == EOF || c == 'P'
               ? PXF_OK
               : pxf_cannot_decode(reader, "there are more samples than the header gives");
}

static bool put_big_endian(FILE *file, const pxf_raster *raster)
{
    for (int64_t y = 0; y < raster->row_count && !ferror(file); y++) {
        const uint8_t *row = pxf_raster_row(raster, y);
        for (size_t i = 0; i < raster->row_size; i++)
            (void)putc_unlocked(row[i ^ PXF_LITTLE_ENDIAN], file);
    }
    return !ferror(file);
}

pxf_status pxf_write_pnm(pxf_output *output, const pxf_raster *raster,
                         const pxf_write_options *options)
{
    (void)options;
    const pxf_shape *shape = &raster->shape;
    bool wide = shape->dtype == PXF_U16;
    bool written = fprintf(output->file, "P%d\n%d %d\n%d\n", shape->channels == 1 ? 5 : 6,
                           shape->width, shape->height, wide ? UINT16_MAX : UINT8_MAX) > 0 &&
                   (wide ? put_big_endian : pxf_put_raster)(output->file, raster);
    return written ? PXF_OK : pxf_system_error(output->path, "write");
}

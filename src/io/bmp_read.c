/* Reading bitmaps: palettes of 1 to 8 bits, plain or in runs, and pixels of 16, 24 and 32. */
#include "bmp.h"

#include <stdlib.h>

typedef struct bitmap {
    uint8_t header[BMP_LONGEST_HEADER];
    uint32_t info_size, compression;
    int64_t width, height;
    bool is_top_down;
    int bits, channels;
    uint32_t masks[4];
    uint8_t palette[BMP_MOST_COLORS][3]; /* black beyond the file's */
} bitmap;

static uint32_t field(const bitmap *bmp, int at, int size)
{
    return pxf_number_at(bmp->header + at, size, false);
}

static bool is_in_runs(const bitmap *bmp)
{
    return bmp->compression == BMP_RUNS_OF_8 || bmp->compression == BMP_RUNS_OF_4;
}

static bool is_masked(const bitmap *bmp)
{
    return bmp->compression == BMP_MASKED || bmp->compression == BMP_MASKED_WITH_ALPHA;
}

static void parse_info(bitmap *bmp)
{
    bool is_core = bmp->info_size == BMP_CORE_INFO;
    bmp->width = is_core ? (int32_t)field(bmp, BMP_WIDTH, 2) : (int32_t)field(bmp, BMP_WIDTH, 4);
    bmp->height =
        is_core ? (int32_t)field(bmp, BMP_WIDTH + 2, 2) : (int32_t)field(bmp, BMP_HEIGHT, 4);
    bmp->bits = (int)field(bmp, is_core ? BMP_WIDTH + 6 : BMP_BITS, 2);
    bmp->compression = field(bmp, BMP_COMPRESSION, 4);
    bmp->is_top_down = bmp->height < 0;
    bmp->height = llabs(bmp->height);
}

/* OS/2 gives the numbers after those of runs other meanings. */
static bool is_known_kind(const bitmap *bmp)
{
    int bits = bmp->bits;
    if (is_in_runs(bmp))
        return bits == (bmp->compression == BMP_RUNS_OF_8 ? 8 : 4);
    if (is_masked(bmp))
        return (bits == 16 || bits == 32) && bmp->info_size >= BMP_PLAIN_INFO &&
               bmp->info_size != BMP_OS2_INFO;
    return bmp->compression == BMP_RAW && (bits == 24 || (bits > 0 && 32 % bits == 0));
}

/* The oldest header that has masks leaves them just after itself. */
static bool read_masks(const pxf_reader *reader, bitmap *bmp)
{
    static const uint32_t usual[2][3] = {{0xFF0000, 0xFF00, 0xFF}, {0x7C00, 0x3E0, 0x1F}};
    size_t count = bmp->compression == BMP_MASKED_WITH_ALPHA ? 4 : 3;
    if (!is_masked(bmp))
        memcpy(bmp->masks, usual[bmp->bits == 16], sizeof *usual);
    else if (bmp->info_size == BMP_PLAIN_INFO &&
             fread(bmp->header + BMP_MASKS, 4, count, reader->file) != count)
        return false;
    for (int c = 0; c < 4 && is_masked(bmp); c++)
        bmp->masks[c] = field(bmp, BMP_MASKS + 4 * c, 4);
    bmp->channels = bmp->masks[3] ? 4 : 3;
    return true;
}

/* A palette of nothing but greys gives a grey picture. */
static bool read_palette(const pxf_reader *reader, bitmap *bmp)
{
    int64_t size = bmp->info_size == BMP_CORE_INFO ? 3 : 4;
    int64_t room = ((int64_t)field(bmp, BMP_PIXELS_AT, 4) - BMP_INFO - bmp->info_size) / size;
    int64_t count = field(bmp, BMP_COLOR_COUNT, 4);
    if (count == 0 || count > 1 << bmp->bits)
        count = 1 << bmp->bits;
    bmp->channels = 1;
    for (int64_t i = 0; i < count && i < room; i++) {
        uint8_t entry[4];
        if (fread(entry, (size_t)size, 1, reader->file) != 1)
            return false;
        memcpy(bmp->palette[i], (uint8_t[]){entry[2], entry[1], entry[0]}, 3);
        if (entry[0] != entry[1] || entry[0] != entry[2])
            bmp->channels = 3;
    }
    return true;
}

static pxf_status read_header(const pxf_reader *reader, bitmap *bmp)
{
    if (fread(bmp->header, BMP_INFO + 4, 1, reader->file) != 1)
        return pxf_short_read(reader);
    bmp->info_size = field(bmp, BMP_INFO, 4);
    if (bmp->info_size < BMP_CORE_INFO || bmp->info_size > BMP_LONGEST_INFO)
        return pxf_cannot_decode(reader, "the header is of no known version");
    if (fread(bmp->header + BMP_INFO + 4, bmp->info_size - 4, 1, reader->file) != 1)
        return pxf_short_read(reader);
    parse_info(bmp);
    if (!is_known_kind(bmp))
        return pxf_cannot_decode(reader, "its depth or compression is unknown; convert it to PNG");
    if (field(bmp, BMP_PIXELS_AT, 4) < BMP_INFO + bmp->info_size)
        return pxf_cannot_decode(reader, "the pixels start inside the header");
    return (bmp->bits <= 8 ? read_palette : read_masks)(reader, bmp) ? PXF_OK
                                                                     : pxf_short_read(reader);
}

/* Row `y` of the file. */
static uint8_t *row_of(const pxf_reader *reader, const bitmap *bmp, int64_t y)
{
    return pxf_picture_row(reader->picture, (size_t)(bmp->is_top_down ? y : bmp->height - 1 - y));
}

static void put_color(const bitmap *bmp, uint8_t *row, int64_t x, unsigned index)
{
    if (bmp->channels == 1)
        row[x] = bmp->palette[index][0];
    else
        memcpy(row + 3 * x, bmp->palette[index], 3);
}

/* The first pixel has a byte's top bits. */
static unsigned index_in(uint8_t byte, int bits, int64_t x)
{
    return (unsigned)byte >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
}

/* Scaled so that a full mask is white. */
static uint8_t masked_sample(uint32_t pixel, uint32_t mask)
{
    return mask ? (uint8_t)(((uint64_t)(pixel & mask) * UINT8_MAX + mask / 2) / mask) : 0;
}

static void unpack_row(const bitmap *bmp, uint8_t *to, const uint8_t *from)
{
    int size = bmp->bits / 8;
    for (int64_t x = 0; x < bmp->width; x++) {
        if (bmp->bits <= 8) {
            put_color(bmp, to, x, index_in(from[x * bmp->bits / 8], bmp->bits, x));
        } else if (size > 2 && !is_masked(bmp)) {
            for (int c = 0; c < 3; c++)
                to[3 * x + c] = from[size * x + 2 - c];
        } else {
            uint32_t pixel = pxf_number_at(from + size * x, size, false);
            for (int c = 0; c < bmp->channels; c++)
                to[bmp->channels * x + c] = masked_sample(pixel, bmp->masks[c]);
        }
    }
}

/* Some programs leave out the last row's padding. */
static pxf_status read_rows(const pxf_reader *reader, const bitmap *bmp)
{
    size_t size = bmp_row_size(bmp->width, bmp->bits);
    size_t needed = (size_t)(bmp->width * bmp->bits + 7) / 8;
    uint8_t *row = malloc(size);
    if (!row)
        return pxf_reader_out_of_memory(reader);
    int64_t y = 0;
    for (; y < bmp->height && fread(row, 1, size, reader->file) >= needed; y++)
        unpack_row(bmp, row_of(reader, bmp, y), row);
    free(row);
    return y == bmp->height ? PXF_OK : pxf_short_read(reader);
}

/* The meanings of the byte that follows a count of zero. Any other is a number of plain pixels. */
enum {
    END_OF_ROW,
    END_OF_IMAGE,
    MOVE
};

typedef struct pen {
    int64_t x, y;
} pen;

/* With a `step` of 0 the one byte is repeated. What passes the row's end is dropped. */
static void put_run(const pxf_reader *reader, const bitmap *bmp, pen *at, const uint8_t *bytes,
                    int64_t step, int64_t count)
{
    uint8_t *row = row_of(reader, bmp, at->y);
    for (int64_t i = 0; i < count && at->x < bmp->width; i++)
        put_color(bmp, row, at->x++, index_in(bytes[i * bmp->bits / 8 * step], bmp->bits, i));
}

static bool follow_code(const pxf_reader *reader, const bitmap *bmp, pen *at, const uint8_t code[2])
{
    uint8_t bytes[UINT8_MAX + 1];
    if (code[0]) {
        put_run(reader, bmp, at, &code[1], 0, code[0]);
    } else if (code[1] <= END_OF_IMAGE) {
        *at = (pen){0, code[1] == END_OF_ROW ? at->y + 1 : bmp->height};
    } else if (fread(bytes, code[1] == MOVE ? 2 : (size_t)(code[1] * bmp->bits + 15) / 16 * 2, 1,
                     reader->file) != 1) {
        return false;
    } else if (code[1] == MOVE) {
        *at = (pen){at->x + bytes[0], at->y + bytes[1]};
    } else {
        put_run(reader, bmp, at, bytes, 1, code[1]);
    }
    return true;
}

/* What the runs pass over has the palette's first colour. */
static pxf_status read_runs(const pxf_reader *reader, const bitmap *bmp)
{
    for (int64_t i = 0; i < bmp->width * bmp->height; i++)
        put_color(bmp, reader->picture->data, i, 0);
    uint8_t code[2];
    for (pen at = {0, 0}; at.y < bmp->height - (at.x >= bmp->width);)
        if (fread(code, sizeof code, 1, reader->file) != 1 || !follow_code(reader, bmp, &at, code))
            return pxf_short_read(reader);
    return PXF_OK;
}

static pxf_status read_profile(const pxf_reader *reader, const bitmap *bmp)
{
    int64_t at = (int64_t)field(bmp, BMP_PROFILE_AT, 4) + BMP_INFO;
    size_t size = field(bmp, BMP_PROFILE_SIZE, 4);
    if (field(bmp, BMP_COLOR_SPACE, 4) != BMP_EMBEDDED_PROFILE || size == 0 ||
        (int64_t)size > reader->file_size - at)
        return PXF_OK;
    pxf_picture *picture = reader->picture;
    if (!(picture->profile = malloc(picture->profile_size = size)))
        return pxf_reader_out_of_memory(reader);
    return fseeko(reader->file, at, SEEK_SET) == 0 &&
                   fread(picture->profile, size, 1, reader->file) == 1
               ? PXF_OK
               : pxf_short_read(reader);
}

pxf_status pxf_read_bmp(pxf_reader *reader)
{
    bitmap bmp = {0};
    pxf_status status = read_header(reader, &bmp);
    if (status == PXF_OK)
        status = pxf_begin_picture(reader, bmp.width, bmp.height, bmp.channels, PXF_U8);
    if (!reader->picture->data)
        return status;
    int64_t start = field(&bmp, BMP_PIXELS_AT, 4);
    if (start > reader->file_size || fseeko(reader->file, start, SEEK_SET) != 0)
        return pxf_short_read(reader);
    status = is_in_runs(&bmp) ? read_runs(reader, &bmp) : read_rows(reader, &bmp);
    return status == PXF_OK ? read_profile(reader, &bmp) : status;
}

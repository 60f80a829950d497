/* The layout of Windows and OS/2 bitmaps. All numbers have their low byte first. */
#ifndef PXF_IO_BMP_H
#define PXF_IO_BMP_H

#include "codec.h"

/* Where things are, from the start of the file. */
enum {
    BMP_FILE_SIZE = 2,
    BMP_PIXELS_AT = 10,
    BMP_INFO = 14, /* which begins with its own size */
    BMP_WIDTH = 18,
    BMP_HEIGHT = 22,
    BMP_PLANES = 26,
    BMP_BITS = 28,
    BMP_COMPRESSION = 30,
    BMP_PIXELS_SIZE = 34,
    BMP_COLOR_COUNT = 46,
    BMP_MASKS = 54, /* red, green, blue and alpha */
    BMP_COLOR_SPACE = 70,
    BMP_INTENT = 122,
    BMP_PROFILE_AT = 126, /* counted from BMP_INFO */
    BMP_PROFILE_SIZE = 130,
    BMP_LONGEST_HEADER = 138
};

/* The sizes that tell the versions of the info header apart. */
enum {
    BMP_CORE_INFO = 12,
    BMP_PLAIN_INFO = 40,
    BMP_OS2_INFO = 64,
    BMP_LONGEST_INFO = BMP_LONGEST_HEADER - BMP_INFO
};

enum {
    BMP_RAW,
    BMP_RUNS_OF_8,
    BMP_RUNS_OF_4,
    BMP_MASKED,
    BMP_MASKED_WITH_ALPHA = 6
};

enum {
    BMP_SRGB = 0x73524742,
    BMP_EMBEDDED_PROFILE = 0x4D424544,
    BMP_MOST_COLORS = 256
};

static inline size_t bmp_row_size(int64_t width, int bits)
{
    return (size_t)((width * bits + 31) / 32 * 4);
}

#endif

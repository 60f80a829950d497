/* Cameras store the sensor's rows as they are, and note in EXIF which way up they were held. */
#include "codec.h"

#include <stdlib.h>

enum {
    TIFF_HEADER_SIZE = 8,
    TIFF_ENTRY_SIZE = 12,
    TIFF_TYPE_LONG = 4,
    TAG_ORIENTATION = 0x0112,
    STRIP = 32 /* pixels: few enough source rows to stay in L1 while their columns are read */
};

static uint32_t number_at(const uint8_t *bytes, int size, bool big_endian)
{
    uint32_t number = 0;
    for (int i = 0; i < size; i++)
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    return number;
}

int pxf_exif_orientation(const uint8_t *tiff, size_t size)
{
    if (size < TIFF_HEADER_SIZE)
        return PXF_UPRIGHT;
    bool big_endian = tiff[0] == 'M';
    size_t at = number_at(tiff + 4, 4, big_endian);
    if (number_at(tiff + 2, 2, big_endian) != 42 || at > size - 2)
        return PXF_UPRIGHT;

    uint32_t entries = number_at(tiff + at, 2, big_endian);
    for (at += 2; entries > 0 && size - at >= TIFF_ENTRY_SIZE; entries--, at += TIFF_ENTRY_SIZE) {
        if (number_at(tiff + at, 2, big_endian) != TAG_ORIENTATION)
            continue;
        /* The standard says SHORT, but some editors write LONG. */
        bool is_long = number_at(tiff + at + 2, 2, big_endian) == TIFF_TYPE_LONG;
        uint32_t value = number_at(tiff + at + 8, is_long ? 4 : 2, big_endian);
        return value >= 1 && value <= 8 ? (int)value : PXF_UPRIGHT;
    }
    return PXF_UPRIGHT;
}

/* The stored pixels as seen upright: the top left one, and the bytes to its two neighbours. */
typedef struct view {
    const uint8_t *origin;
    ptrdiff_t right, down;
} view;

static bool swaps_sides(int orientation)
{
    return orientation >= 5;
}

static view upright_view(const pxf_picture *stored, ptrdiff_t pixel_size, int orientation)
{
    bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    ptrdiff_t row_size = stored->shape.width * pixel_size;
    ptrdiff_t along_row = from_right ? -pixel_size : pixel_size;
    ptrdiff_t along_column = from_bottom ? -row_size : row_size;
    const uint8_t *origin = pxf_picture_row(stored, from_bottom ? stored->shape.height - 1 : 0) +
                            (from_right ? row_size - pixel_size : 0);
    return swaps_sides(orientation) ? (view){origin, along_column, along_row}
                                    : (view){origin, along_row, along_column};
}

static inline void copy_view(const pxf_picture *to, view from, size_t pixel_size)
{
    int32_t width = to->shape.width;
    for (int32_t left = 0; left < width; left += STRIP) {
        int32_t right = width - left < STRIP ? width : left + STRIP;
        for (int32_t y = 0; y < to->shape.height; y++) {
            uint8_t *row = (uint8_t *)to->data + (size_t)y * (size_t)width * pixel_size;
            for (int32_t x = left; x < right; x++)
                memcpy(row + x * pixel_size, from.origin + x * from.right + y * from.down,
                       pixel_size);
        }
    }
}

bool pxf_turn_upright(pxf_picture *picture, int orientation)
{
    pxf_picture stored = *picture;
    if (swaps_sides(orientation)) {
        picture->shape.width = stored.shape.height;
        picture->shape.height = stored.shape.width;
    }
    if (orientation == PXF_UPRIGHT || !stored.data)
        return true;

    picture->data = malloc(picture->size);
    if (picture->data) {
        size_t pixel_size = (size_t)stored.shape.channels * pxf_dtype_size(stored.shape.dtype);
        view from = upright_view(&stored, (ptrdiff_t)pixel_size, orientation);
        /* With a photo's pixel size as a constant, memcpy is two moves instead of a call. */
        if (pixel_size == 3)
            copy_view(picture, from, 3);
        else
            copy_view(picture, from, pixel_size);
    }
    free(stored.data);
    return picture->data != NULL;
}

/* Cameras store the sensor's rows as they are, and note in EXIF which way up they were held. */
#include "codec.h"

enum {
    TIFF_HEADER_SIZE = 8,
    TIFF_ENTRY_SIZE = 12,
    TIFF_TYPE_LONG = 4,
    TAG_ORIENTATION = 0x0112
};

int pxf_exif_orientation(const uint8_t *tiff, size_t size)
{
    static const char prefix[] = "Exif\0"; /* which JPEG demands, and others sometimes have */
    if (size >= sizeof prefix && memcmp(tiff, prefix, sizeof prefix) == 0) {
        tiff += sizeof prefix;
        size -= sizeof prefix;
    }
    if (size < TIFF_HEADER_SIZE)
        return PXF_UPRIGHT;
    bool big_endian = tiff[0] == 'M';
    size_t at = pxf_number_at(tiff + 4, 4, big_endian);
    if (pxf_number_at(tiff + 2, 2, big_endian) != 42 || at > size - 2)
        return PXF_UPRIGHT;

    uint32_t entries = pxf_number_at(tiff + at, 2, big_endian);
    for (at += 2; entries > 0 && size - at >= TIFF_ENTRY_SIZE; entries--, at += TIFF_ENTRY_SIZE) {
        if (pxf_number_at(tiff + at, 2, big_endian) != TAG_ORIENTATION)
            continue;
        /* The standard says SHORT, but some editors write LONG. */
        bool is_long = pxf_number_at(tiff + at + 2, 2, big_endian) == TIFF_TYPE_LONG;
        uint32_t value = pxf_number_at(tiff + at + 8, is_long ? 4 : 2, big_endian);
        return value >= 1 && value <= 8 ? (int)value : PXF_UPRIGHT;
    }
    return PXF_UPRIGHT;
}

static pxf_box swap_sides(pxf_box box, int orientation)
{
    return orientation >= 5 ? (pxf_box){box.y, box.x, box.height, box.width} : box;
}

static pxf_box mirror(pxf_box box, pxf_box whole, int orientation)
{
    if (orientation == 2 || orientation == 3 || orientation >= 7)
        box.x = whole.width - box.width - box.x;
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7)
        box.y = whole.height - box.height - box.y;
    return box;
}

pxf_box pxf_box_as_stored(pxf_box upright, pxf_box whole, int orientation)
{
    return mirror(swap_sides(upright, orientation), whole, orientation);
}

pxf_box pxf_box_upright(pxf_box stored, pxf_box whole, int orientation)
{
    return swap_sides(mirror(stored, whole, orientation), orientation);
}

pxf_op pxf_turn_upright(int orientation)
{
    pxf_op op = pxf_op_named(orientation < 5 ? "flip" : orientation % 2 ? "transpose" : "rotate90");
    if (orientation < 5) {
        pxf_set(&op, "horizontal", pxf_all(orientation <= 3));
        pxf_set(&op, "vertical", pxf_all(orientation >= 3));
    } else if (orientation % 2) {
        pxf_set(&op, "anti", pxf_all(orientation == 7));
    } else {
        pxf_set(&op, "turns", pxf_all(orientation == 8 ? 1 : -1));
    }
    return op;
}

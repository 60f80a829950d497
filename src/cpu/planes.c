#include "cpu/planes.h"

bool pxf_plane_reader_start(pxf_plane_reader *reader, const pxf_unit *unit, int32_t left,
                            int32_t right, int32_t unit_size)
{
    reader->dtype = pxf_input_is_bytes(unit) ? PXF_U8 : PXF_F32;
    reader->left = left;
    reader->right = right;
    reader->lanes = unit->pass->step_lanes;
    /* An odd number of lines, so that the planes start in different sets of the cache. */
    reader->stride = pxf_whole_lines((size_t)(right - left) + (size_t)unit_size) | PXF_CACHE_LINE;
    if (!pxf_input_start(&reader->input, unit, reader->dtype, NULL))
        return false;
    reader->packed = pxf_take_planes(reader, reader->lanes, reader->dtype);
    reader->spare = pxf_take_planes(reader, reader->lanes, reader->dtype);
    return !unit->slab->exhausted;
}

void *pxf_take_planes(const pxf_plane_reader *reader, int32_t planes, pxf_dtype dtype)
{
    size_t size = reader->stride * planes * PXF_SAMPLE_SIZE(dtype);
    void *memory = pxf_slab_take(reader->input.unit->slab, size);
    return memory ? memset(memory, 0, size) : NULL;
}

bool pxf_start_plane_ring(const pxf_plane_reader *reader, pxf_ring *ring, int32_t rows,
                          int32_t planes, pxf_dtype dtype)
{
    /* A line before each row, for the sample before its first. */
    size_t size = PXF_CACHE_LINE + reader->stride * planes * PXF_SAMPLE_SIZE(dtype);
    if (!pxf_ring_start(ring, reader->input.unit->slab, rows, size))
        return false;
    memset(ring->rows, 0, ring->stride * (ring->mask + 1));
    ring->rows += PXF_CACHE_LINE;
    return true;
}

static void point_at_planes(const pxf_plane_reader *reader, const void *first, pxf_dtype dtype,
                            uint8_t *planes[PXF_MAX_LANES])
{
    for (int c = 0; c < reader->lanes; c++)
        planes[c] = (uint8_t *)first + reader->stride * c * PXF_SAMPLE_SIZE(dtype);
}

/* Between bytes and floats. */
static void convert_planes(const pxf_plane_reader *reader, void *out, pxf_dtype dtype,
                           const void *in, size_t count)
{
    const pxf_slots *slots = reader->input.unit->slots;
    for (size_t at = 0; at < reader->stride * reader->lanes; at += reader->stride) {
        if (dtype == PXF_F32)
            slots->decode[PXF_U8]((float *)out + at, (const uint8_t *)in + at, count);
        else
            slots->encode[PXF_U8]((uint8_t *)out + at, (const float *)in + at, count);
    }
}

void pxf_read_planes(pxf_plane_reader *reader, int32_t y, void *planes, pxf_dtype dtype)
{
    size_t count = (size_t)(reader->right - reader->left);
    uint8_t *unconverted = dtype == reader->dtype ? planes : reader->spare;
    pxf_input_copy(&reader->input, y, reader->left, reader->right,
                   reader->lanes == 1 ? unconverted : reader->packed);
    if (reader->lanes > 1) {
        uint8_t *each[PXF_MAX_LANES];
        point_at_planes(reader, unconverted, reader->dtype, each);
        reader->input.unit->slots->split(each, reader->packed, reader->lanes,
                                         PXF_SAMPLE_SIZE(reader->dtype), count);
    }
    if (dtype != reader->dtype)
        convert_planes(reader, planes, dtype, unconverted, count);
}

const float *pxf_float_planes(pxf_plane_reader *reader, const pxf_ring *ring, int32_t y)
{
    bool stale;
    void *planes = pxf_ring_row(ring, y, &stale);
    if (stale)
        pxf_read_planes(reader, y, planes, PXF_F32);
    return planes;
}

void pxf_pack_planes(const pxf_plane_reader *reader, uint8_t *out, pxf_dtype out_dtype,
                     const void *planes, pxf_dtype dtype, size_t count)
{
    if (dtype != out_dtype) {
        convert_planes(reader, reader->spare, out_dtype, planes, count);
        planes = reader->spare;
    }
    if (reader->lanes == 1) {
        memcpy(out, planes, count * PXF_SAMPLE_SIZE(out_dtype));
        return;
    }
    uint8_t *each[PXF_MAX_LANES];
    point_at_planes(reader, planes, out_dtype, each);
    reader->input.unit->slots->merge(out, (const uint8_t *const *)each, reader->lanes,
                                     PXF_SAMPLE_SIZE(out_dtype), count);
}

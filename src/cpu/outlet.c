#include "cpu/outlet.h"

enum {
    PIECE = 1024, /* bytes, at least: short, so that reads and writes of memory overlap */
    MIN_ROW = 512 /* bytes: below this, rows that do not adjoin are mostly broken lines */
};

/* Short pieces would spoil the prefetching of a mirrored source, and repeat a shuffle's set-up. */
static bool is_worth_streaming(const pxf_outlet *outlet)
{
    const pxf_side_run *side = &outlet->side;
    pxf_axis across = side->axes[PXF_X];
    if (side->unit->pass->step.kind == PXF_STEP_NONE &&
        (across.step < 0 || side->shortcut.kind == PXF_SHORTCUT_REORDER))
        return false;
    return side->unit->streams && !side->in_place && outlet->target.arrangement != PXF_STRIDED &&
           across.size * outlet->target.view.pixel_stride >= MIN_ROW;
}

bool pxf_outlet_start(pxf_outlet *outlet, const pxf_unit *unit, const pxf_side *side,
                      const pxf_axis axes[2], const pxf_picture *source)
{
    const pxf_pass *pass = unit->pass;
    pxf_picture *target = &outlet->target;
    *target = pxf_surface_picture(unit->plan, &pass->target, unit->image, unit->first_channel,
                                  pass->target_lanes);
    outlet->stream_count = 0;
    if (!pxf_side_start(&outlet->side, unit, side, axes, source, target, NULL))
        return false;
    if (!is_worth_streaming(outlet))
        return true;
    outlet->stream_count = target->arrangement == PXF_PACKED ? 1 : target->lanes;
    /* Whole blocks, since a part of one costs a side almost as much. */
    int32_t size = (int32_t)target->view.pixel_stride;
    outlet->piece = pxf_ceil_div(PIECE, size * PXF_BLOCK) * PXF_BLOCK;
    size_t room = (size_t)outlet->piece * size + 2 * PXF_CACHE_LINE;
    for (int c = 0; c < outlet->stream_count; c++) {
        outlet->streams[c] = (pxf_stream){.buffer = pxf_slab_take(unit->slab, room)};
        outlet->side.target.view.row_stride[c] = 0;
    }
    return !unit->slab->exhausted;
}

/* Writes what is held of a broken line. */
static void flush(pxf_stream *stream)
{
    if (stream->begin < stream->end)
        memcpy((void *)stream->begin, stream->buffer + stream->begin % PXF_CACHE_LINE,
               stream->end - stream->begin);
    stream->begin = stream->end;
}

/* Where the bytes for `address` go. */
static uint8_t *open_piece(pxf_stream *stream, uintptr_t address)
{
    if (address != stream->end) {
        flush(stream);
        stream->begin = stream->end = address;
    }
    return stream->buffer + address % PXF_CACHE_LINE;
}

/* Sends the whole lines, and keeps the broken one at the end for the next piece to fill. */
static void close_piece(pxf_stream *stream, const pxf_slots *slots, size_t size)
{
    uintptr_t base = stream->begin - stream->begin % PXF_CACHE_LINE;
    uintptr_t first = pxf_whole_lines(stream->begin);
    uintptr_t end = stream->end + size;
    uintptr_t last = end - end % PXF_CACHE_LINE;
    if (last > base) {
        stream->end = first;
        flush(stream);
        if (last > first)
            slots->stream((uint8_t *)first, stream->buffer + (first - base), last - first);
        memcpy(stream->buffer, stream->buffer + (last - base), PXF_CACHE_LINE);
        stream->begin = last;
    }
    stream->end = end;
}

void pxf_outlet_row(pxf_outlet *outlet, int32_t y, int32_t left, int32_t right)
{
    pxf_side_run *side = &outlet->side;
    if (!outlet->stream_count) {
        pxf_side_row(side, y, left, right);
        return;
    }
    int64_t size = outlet->target.view.pixel_stride;
    for (int32_t x = left, count; x < right; x += count) {
        count = pxf_min(right - x, outlet->piece);
        for (int c = 0; c < outlet->stream_count; c++) {
            uintptr_t address = (uintptr_t)pxf_picture_at(&outlet->target, c, x, y);
            side->target.view.address[c] =
                (uintptr_t)open_piece(&outlet->streams[c], address) - x * size;
        }
        pxf_side_row(side, y, x, x + count);
        for (int c = 0; c < outlet->stream_count; c++)
            close_piece(&outlet->streams[c], side->unit->slots, count * size);
    }
}

void pxf_outlet_finish(pxf_outlet *outlet)
{
    for (int c = 0; c < outlet->stream_count; c++)
        flush(&outlet->streams[c]);
    if (outlet->stream_count)
        outlet->side.unit->slots->stream(NULL, NULL, 0);
}

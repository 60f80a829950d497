/* The pass that counts levels, and turns the counts into the tables that equalise them. */
#include "cpu/measure.h"
#include "cpu/side.h"

#include "plan/shared/equalize.h"

/* A run of one level would make each increment wait for the last, so there are several copies. */
enum {
    COPIES = 4
};

static size_t histogram_count(const pxf_plan *plan, const pxf_pass *pass)
{
    return (size_t)plan->count * pass->slices * pass->target_lanes;
}

void pxf_histograms_clear(const pxf_plan *plan, const pxf_pass *pass)
{
    memset((void *)(plan->scratch + pass->tables), 0,
           histogram_count(plan, pass) * PXF_LEVELS * sizeof(uint32_t));
}

static void count_lane(uint32_t counts[COPIES][PXF_LEVELS], const uint8_t *samples,
                       ptrdiff_t stride, int32_t width)
{
    int32_t x = 0;
    for (; x + COPIES <= width; x += COPIES)
        for (int i = 0; i < COPIES; i++)
            counts[i][samples[(x + i) * stride]]++;
    for (; x < width; x++)
        counts[0][samples[x * stride]]++;
}

bool pxf_histograms_count(const pxf_unit *unit)
{
    const pxf_pass *pass = unit->pass;
    int32_t lanes = pass->target_lanes;
    int32_t width = unit->geometry->before[PXF_X].size;
    uint32_t(*counts)[COPIES][PXF_LEVELS] = pxf_slab_take(unit->slab, lanes * sizeof *counts);
    uint8_t *row = pxf_slab_take(unit->slab, (size_t)width * lanes);
    pxf_picture source = pxf_unit_source(unit);
    pxf_picture target = pxf_packed_picture(row, PXF_U8, lanes);
    pxf_side_run side;
    if (!pxf_side_start(&side, unit, &pass->before, unit->geometry->before, &source, &target, NULL))
        return false;

    memset(counts, 0, lanes * sizeof *counts);
    for (int32_t y = unit->top; y < unit->bottom; y++) {
        pxf_side_row(&side, y, 0, width);
        for (int c = 0; c < lanes; c++)
            count_lane(counts[c], row + c, lanes, width);
    }
    for (int c = 0; c < lanes; c++) {
        uint32_t *totals = pxf_unit_levels(unit, pass->tables, lanes, c);
        for (int level = 0; level < PXF_LEVELS; level++) {
            uint32_t count = 0;
            for (int i = 0; i < COPIES; i++)
                count += counts[c][i][level];
            __atomic_fetch_add(&totals[level], count, __ATOMIC_RELAXED);
        }
    }
    return true;
}

void pxf_histograms_finish(const pxf_plan *plan, const pxf_pass *pass)
{
    for (size_t i = 0; i < histogram_count(plan, pass); i++) {
        uint32_t counts[PXF_LEVELS];
        float table[PXF_LEVELS];
        void *memory = (void *)(plan->scratch + pass->tables + i * sizeof counts);
        memcpy(counts, memory, sizeof counts);
        uint32_t pixels = 0;
        uint32_t top_count = 0;
        for (int level = 0; level < PXF_LEVELS; level++) {
            pixels += counts[level];
            top_count = counts[level] ? counts[level] : top_count;
        }
        uint32_t below = 0;
        for (int level = 0; level < PXF_LEVELS; below += counts[level++])
            table[level] = pxf_equalized_level(level, below, pixels, top_count);
        memcpy(memory, table, sizeof table);
    }
}

void pxf_measure_clear(const pxf_plan *plan, const pxf_pass *pass)
{
    if (pass->equalizes)
        pxf_histograms_clear(plan, pass);
}

void pxf_measure_finish(const pxf_plan *plan, const pxf_pass *pass)
{
    if (pass->equalizes)
        pxf_histograms_finish(plan, pass);
}

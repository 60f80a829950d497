/* Passes that measure. A unit keeps tallies of its own, and adds them to the image's at its end. */
#include "cpu/measure.h"

#include "cpu/side.h"

static void pxf_tally_add(uint64_t *word, uint64_t amount)
{
    *word += amount;
}

static void pxf_tally_raise(uint64_t *word, uint64_t value)
{
    *word = value > *word ? value : *word;
}

#include "plan/shared/tally.h"

enum {
    PIECE = 1024, /* pixels that a side makes at once, and floats that are summed at once */
    BUFFER_SIZE = sizeof(float) * PIECE * PXF_MAX_LANES,
    /*
     * Equal neighbours would make each count wait for the last, so bytes go in turn to this many
     * tables: a multiple of any number of lanes. The padding keeps them from aliasing in the cache.
     */
    TABLES = 12,
    TABLE_SIZE = PXF_LEVELS + 16
};

typedef struct gatherer {
    const pxf_unit *unit;
    const pxf_measure *measure;
    pxf_tally_kind kind;
    int32_t lanes, words;
    pxf_dtype dtype; /* in which the slots get the pixels */
    uint64_t *tallies;
    uint32_t (*levels)[TABLE_SIZE];
} gatherer;

static uint64_t *tally_of(const pxf_pass *pass, int32_t image, int32_t channel)
{
    size_t index = (size_t)image * pass->slices * pass->target_lanes + channel;
    return (uint64_t *)(uintptr_t)pass->measure.tallies + index * pxf_tally_words(&pass->measure);
}

void pxf_measure_clear(const pxf_plan *plan, const pxf_pass *pass)
{
    if (!pass->measure.rule.kind)
        return;
    uint64_t *first = tally_of(pass, 0, 0);
    memset(first, 0, (size_t)(tally_of(pass, plan->count, 0) - first) * sizeof *first);
}

static void count_bytes(uint32_t (*levels)[TABLE_SIZE], const uint8_t *samples, size_t count)
{
    size_t i = 0;
    for (; i + TABLES <= count; i += TABLES) {
        _Pragma("GCC unroll 12") for (int k = 0; k < TABLES; k++) levels[k][samples[i + k]]++;
    }
    for (int k = 0; i < count; i++, k++)
        levels[k][samples[i]]++;
}

/* What is in no bin lands in the word after the last. */
static void count_floats(const gatherer *g, const uint8_t *pixels, size_t count)
{
    int32_t bins[PIECE * PXF_MAX_LANES];
    size_t lanes = (size_t)g->lanes;
    g->unit->slots->measure.bin(bins, pixels, g->measure, count * lanes);
    for (size_t c = 0; c < lanes; c++) {
        uint64_t *counts = g->tallies + c * g->words;
        _Pragma("GCC unroll 4") for (size_t i = 0; i < count; i++) counts[bins[i * lanes + c]]++;
    }
}

static void gather_rows(const gatherer *g, const uint8_t *pixels, int64_t count, int64_t rows,
                        ptrdiff_t row_stride)
{
    if (g->kind == PXF_TALLY_COUNTS) {
        for (int64_t y = 0; y < rows; y++)
            g->levels ? count_bytes(g->levels, pixels + y * row_stride, (size_t)count * g->lanes)
                      : count_floats(g, pixels + y * row_stride, (size_t)count);
        return;
    }
    double parts[PXF_MAX_LANES][2];
    pxf_stretch stretch = {pixels, (size_t)count, (size_t)rows, row_stride, g->lanes, g->dtype};
    g->unit->slots->measure.gather(parts, g->kind, &stretch);
    for (int c = 0; c < g->lanes; c++)
        for (int quantity = 0; quantity < (g->kind == PXF_TALLY_SUM ? 1 : 2); quantity++)
            pxf_tally_part(g->measure->rule, g->tallies + (size_t)c * g->words, quantity,
                           parts[c][quantity]);
}

/* Sums of floats depend on where their pieces end, which must therefore be the same every time. */
static bool takes_any_pieces(const gatherer *g)
{
    return g->dtype != PXF_F32 || g->kind == PXF_TALLY_RANGE;
}

/* The source is measured where it lies. */
static void gather_source(const gatherer *g, const pxf_picture *source)
{
    const pxf_axis *axes = g->unit->geometry->before;
    int32_t width = axes[PXF_X].size;
    int32_t piece = takes_any_pieces(g) ? PXF_MOST_MEASURED_ACROSS : PIECE;
    int32_t most =
        g->kind == PXF_TALLY_SUM && g->dtype == PXF_U8 ? PXF_MOST_SUMMED_BYTES : PXF_MOST_MEASURED;
    int32_t rows = takes_any_pieces(g) ? most / pxf_min(width, piece) : 1;
    for (int32_t y = g->unit->top; y < g->unit->bottom; y += rows)
        for (int32_t x = 0; x < width; x += piece)
            gather_rows(g, pxf_picture_at(source, 0, axes[PXF_X].start + x, axes[PXF_Y].start + y),
                        pxf_min(width - x, piece), pxf_min(g->unit->bottom - y, rows),
                        source->view.row_stride[0]);
}

static void gather_side(const gatherer *g, pxf_side_run *side, uint8_t *buffer)
{
    int32_t width = side->axes[PXF_X].size;
    int64_t pixel_size = side->target.view.pixel_stride;
    int64_t most = takes_any_pieces(g)
                       ? pxf_min(BUFFER_SIZE / (int32_t)pixel_size, PXF_MOST_MEASURED_ACROSS)
                       : 0;
    int64_t held = 0;
    for (int32_t y = g->unit->top; y < g->unit->bottom; y++) {
        for (int32_t x = 0; x < width; x += PIECE) {
            int32_t count = pxf_min(width - x, PIECE);
            if (held && held + count > most) {
                gather_rows(g, buffer, held, 1, 0);
                held = 0;
            }
            pxf_picture_place(&side->target, buffer + held * pixel_size, x, y);
            pxf_side_row(side, y, x, x + count);
            held += count;
        }
    }
    gather_rows(g, buffer, held, 1, 0);
}

static bool gather(const gatherer *g)
{
    const pxf_unit *unit = g->unit;
    const pxf_side *before = &unit->pass->before;
    pxf_picture source = pxf_unit_source(unit);
    if (source.dtype == g->dtype && source.arrangement == PXF_PACKED && !before->stage_count &&
        !before->padded && !before->flipped) {
        gather_source(g, &source);
        return true;
    }
    uint8_t *buffer = pxf_slab_take(unit->slab, BUFFER_SIZE);
    pxf_picture target = pxf_packed_picture(buffer, g->dtype, g->lanes);
    pxf_side_run side;
    if (!pxf_side_start(&side, unit, before, unit->geometry->before, &source, &target, NULL))
        return false;
    gather_side(g, &side, buffer);
    return true;
}

static void bin_levels(const gatherer *g)
{
    for (int k = TABLES - 1; k >= g->lanes; k--)
        for (int level = 0; level < PXF_LEVELS; level++)
            g->levels[k - g->lanes][level] += g->levels[k][level];
    for (int level = 0; level < PXF_LEVELS; level++) {
        int32_t bin = pxf_bin_of(g->measure, (float)level);
        for (int c = 0; c < g->lanes; c++)
            g->tallies[c * g->words + bin] += g->levels[c][level];
    }
}

static void merge(const gatherer *g, uint64_t *totals) /* NOLINT(readability-non-const-parameter) */
{
    for (int32_t i = 0; i < g->lanes * g->words; i++) {
        uint64_t own = g->tallies[i];
        uint64_t seen = 0;
        if (own && g->kind != PXF_TALLY_RANGE)
            __atomic_fetch_add(&totals[i], own, __ATOMIC_RELAXED);
        while (g->kind == PXF_TALLY_RANGE && own > seen &&
               !__atomic_compare_exchange_n(&totals[i], &seen, own, true, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED))
            ;
    }
}

static void *take_zeros(pxf_slab *slab, size_t size)
{
    void *memory = pxf_slab_take(slab, size);
    return memory ? memset(memory, 0, size) : NULL;
}

static pxf_dtype gathered_dtype(pxf_measure_rule rule)
{
    bool is_binned = pxf_tally_for(rule.kind) == PXF_TALLY_COUNTS && rule.dtype != PXF_U8;
    return is_binned || !pxf_is_integer(rule.dtype) ? PXF_F32 : (pxf_dtype)rule.dtype;
}

bool pxf_measure_unit(const pxf_unit *unit)
{
    const pxf_measure *measure = &unit->pass->measure;
    gatherer g = {.unit = unit,
                  .measure = measure,
                  .kind = pxf_tally_for(measure->rule.kind),
                  .lanes = unit->pass->target_lanes,
                  .words = pxf_tally_words(measure),
                  .dtype = gathered_dtype(measure->rule)};
    uint64_t *totals = tally_of(unit->pass, unit->image, unit->first_channel);
    bool alone = unit->top == 0 && unit->bottom == unit->geometry->before[PXF_Y].size;
    g.tallies = alone ? totals : take_zeros(unit->slab, sizeof *totals * g.lanes * g.words);
    if (g.dtype == PXF_U8 && g.kind == PXF_TALLY_COUNTS)
        g.levels = take_zeros(unit->slab, TABLES * sizeof *g.levels);
    if (unit->slab->exhausted || !gather(&g))
        return false;
    if (g.levels)
        bin_levels(&g);
    if (!alone)
        merge(&g, totals);
    return true;
}

static void store_equalizing_table(pxf_measure_rule rule, pxf_tallies t, float *table)
{
    uint32_t end_count = 0;
    for (int level = 0; level < PXF_LEVELS; level++)
        end_count = pxf_end_count(rule, end_count, (uint32_t)t.first[level]);
    uint32_t below = 0;
    for (int level = 0; level < PXF_LEVELS; below += (uint32_t)t.first[level++])
        table[level] = pxf_equalized_level(rule, level, below, (uint32_t)t.first[level],
                                           (uint32_t)t.pixels, end_count);
}

static void finish_result(const pxf_plan *plan, const pxf_pass *pass, int32_t image, int32_t index)
{
    const pxf_measure *m = &pass->measure;
    const pxf_axis *axes = pxf_pass_geometry(pass, image)->before;
    pxf_tallies t = {tally_of(pass, image, index), m->rule.together ? m->channels : 1,
                     pxf_tally_words(m), (double)axes[PXF_X].size * axes[PXF_Y].size};
    float *floats = (float *)(uintptr_t)(m->results + (uint64_t)(image * m->result_stride));
    if (pxf_measure_ends_chain(m->rule.kind)) {
        int lane = index < PXF_MAX_LANES ? index : 0;
        pxf_view view = pxf_surface_view(plan, &pass->target, image, index - lane);
        for (int32_t bin = 0; bin < m->bins; bin++)
            pxf_store_result(m->result_dtype, (char *)view.address[lane] + bin * view.pixel_stride,
                             pxf_result_of(m->rule, t, bin));
    } else if (m->rule.kind == PXF_MEASURE_EQUALIZE) {
        store_equalizing_table(m->rule, t, floats + (size_t)index * PXF_LEVELS);
    } else {
        pxf_store_coefficients(m, t, pxf_operand_at(&pass->measure_factor, image, 0),
                               floats + index);
    }
}

void pxf_measure_finish(const pxf_plan *plan, const pxf_pass *pass)
{
    for (int32_t image = 0; pass->measure.rule.kind && image < plan->count; image++)
        for (int32_t i = 0; i < (pass->measure.rule.together ? 1 : pass->measure.channels); i++)
            if (pxf_is_among(pass->subset, image))
                finish_result(plan, pass, image, i);
}

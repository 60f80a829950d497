/*
 * A small filter. A block is one warp, which walks down a strip and waits for no other. Each thread
 * takes a run of columns, and adds each row to all of the outputs that it belongs to.
 */
#include "gpu/kernels/stencil_ranks.cuh"
#include "gpu/kernels/stencil_sums.cuh"

template <int INDEX, class First, class... Rest> struct nth : nth<INDEX - 1, Rest...> {
};
template <class First, class... Rest> struct nth<0, First, Rest...> {
    typedef First type;
};

/* In the order of pxf_stencil_method. */
typedef nth<METHOD, grid_sums<false>, grid_sums<true>, separable_sums, gradient_magnitude,
            running_box, median_of_nine, median_by_merging<KERNEL_WIDTH>, rectangle_extreme,
            tall_extreme, element_extreme>::type method;

constexpr bool GIVES_BYTES = ON_BYTES && pxf_stencil_compares(METHOD);

struct results {
    method::result of[STEP_LANES][GIVES_BYTES ? ITEMS : RUN];
};

template <class Method> PXF_INLINE void take_row(Method *methods, const arrival &row, results &made)
{
    if constexpr (METHOD != PXF_STENCIL_MERGED_MEDIAN) {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            methods[c].take(row, c, made.of[c]);
    } else { /* it keeps nothing from row to row, and is too long to repeat for each channel */
        FOR_ROLLED (int lane = 0; lane < STEP_LANES && row.index >= KERNEL_HEIGHT - 1; lane++) {
            item out[ITEMS];
            Method::take(row, lane, out);
            FOR_UNROLLED (int k = 0; k < STEP_LANES * ITEMS; k++)
                if (k / ITEMS == lane)
                    made.of[k / ITEMS][k % ITEMS] = out[k % ITEMS];
        }
    }
}

/* Half-word `index` of a plane of the target, and in the high half the one ITEMS pixels on. */
PXF_INLINE uint32_t two_samples(const results &made, int plane, int index)
{
    constexpr int LANES = format<TARGET>::PIXEL_BYTES;
    int first = 2 * index;
    int second = first + 1;
    return pick_bytes(made.of[plane + first % LANES][first / LANES],
                      made.of[plane + second % LANES][second / LANES], 0x6240);
}

PXF_INLINE raw_run<TARGET, RUN> bytes_of(const results &made)
{
    raw_run<TARGET, RUN> run;
    constexpr int WORDS = raw_run<TARGET, RUN>::WORDS;
    FOR_UNROLLED (int p = 0; p < run.PLANES; p++) {
        FOR_UNROLLED (int k = 0; k < 2 * WORDS; k += 2)
            run.words[p][k / 2] =
                pick_bytes(two_samples(made, p, k % WORDS), two_samples(made, p, (k + 1) % WORDS),
                           0x5410 + 0x0022 * (k / WORDS) + 0x2200 * ((k + 1) / WORDS));
    }
    return run;
}

PXF_INLINE float sample_of(const results &made, int x, int lane)
{
    if (!GIVES_BYTES)
        return made.of[lane][x];
    uint32_t both = (uint32_t)made.of[lane][x % ITEMS];
    return sample_in<PXF_U8>(&both, x / ITEMS * 2);
}

PXF_INLINE void keep_edges(const job &j, const arrival &row, int left, int y, pixel v[RUN])
{
    int last = j.geometry.before[PXF_X].size - 1;
    bool whole_row = y == 0 || y == j.geometry.before[PXF_Y].size - 1;
    if (!whole_row && left > 0 && left + RUN <= last)
        return;
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
        window w = row.above(1, c);
        FOR_UNROLLED (int x = 0; x < RUN; x++)
            if (whole_row || left + x == 0 || left + x == last)
                v[x].lane[c] = w.sample(x + 1);
    }
}

PXF_INLINE void finish_row(const job &j, const arrival &row, const results &made,
                           const row_drain &drain, span columns, int y)
{
    constexpr bool STORES_BYTES = GIVES_BYTES && STAGES == STAGES_BEFORE && !FORM.after.flipped &&
                                  format<TARGET>::DTYPE == PXF_U8 && !format<TARGET>::STRIDED;
    if constexpr (STORES_BYTES) {
        drain.put(row.in_band, bytes_of(made));
    } else {
        int left = columns.begin + RUN * lane_index();
        pixel v[RUN] = {};
        FOR_UNROLLED (int k = 0; k < RUN * STEP_LANES; k++)
            v[k % RUN].lane[k / RUN] = sample_of(made, k % RUN, k / RUN);
        if constexpr (FORM.stencil.keeps_edges)
            keep_edges(j, row, left, y, v);
        apply_after<RUN>(j, {left, y, columns, false}, v);
        drain.put(j, row.in_band, position_of(j, PXF_Y, y), v);
    }
}

/*
 * Such as round or offset a result. They read no memory, so they can take rows that are not wanted.
 */
static constexpr bool has_light_stages()
{
    for (int i = STAGES_BEFORE; i < STAGES; i++) {
        pxf_stage_form form = FORM.stages[i].form;
        if (form.kind > PXF_STAGE_ROUND &&
            (form.kind != PXF_STAGE_FUNCTION || form.variant != PXF_FUNCTION_TRUNCATE))
            return false;
    }
    return STAGES - STAGES_BEFORE <= PXF_FEW_STAGES;
}

/* Where a row is little work, a band's rows are done side by side, whether wanted or not. */
constexpr bool ROWS_ARE_LIGHT =
    has_light_stages() && !FORM.after.flipped && !format<TARGET>::STRIDED &&
    (METHOD == PXF_STENCIL_RUNNING_BOX
         ? KERNEL_WIDTH <= 12
         : METHOD != PXF_STENCIL_MERGED_MEDIAN && METHOD != PXF_STENCIL_TALL_EXTREME &&
               KERNEL_WIDTH * KERNEL_HEIGHT <= 25);

/* A running sum takes off rows from before its first. */
PXF_INLINE void clear_history(const tile &ring)
{
    const uint32_t zeros[4] = {};
    FOR_ROLLED (int k = BAND * ROW_WORDS + 4 * lane_index(); k < RING_ROWS * ROW_WORDS;
                k += 4 * WARP)
        store_chunk<4>((char *)(ring.words + k), zeros);
}

/* Whole numbers on the device most often fit a byte, but only the kernel can tell. */
constexpr bool MAY_HAVE_BYTE_WEIGHTS = METHOD == PXF_STENCIL_FLOATS && ON_BYTES &&
                                       FORM.stencil.device_weights.column &&
                                       FORM.stencil.device_weights.element > PXF_ELEMENT_F64;

PXF_INLINE bool weights_fit_bytes(const launch &l)
{
    uint32_t misfits = 0;
    FOR_ROLLED (int k = lane_index(); k < KERNEL_WIDTH * KERNEL_HEIGHT; k += WARP)
        misfits |= fabsf(stencil_weight(l, k) + 0.5F) > 128;
    FOR_UNROLLED (int distance = 1; distance < WARP; distance *= 2)
        misfits |= from_lane(misfits, lane_index() ^ distance);
    return !misfits;
}

PXF_INLINE const void *find_weights(const launch &l, bool as_bytes)
{
    if (!FORM.stencil.device_weights.column)
        return record<char>(l, FORM.stencil.weights_column);
    char *weights = shared_memory() + LAYOUT.held_offset;
    int pitch = as_bytes ? 4 * WEIGHT_WORDS : KERNEL_WIDTH;
    FOR_ROLLED (int k = lane_index(); k < pitch * KERNEL_HEIGHT; k += WARP) {
        int x = k % pitch;
        float weight = x < KERNEL_WIDTH ? stencil_weight(l, k / pitch * KERNEL_WIDTH + x) : 0;
        if (as_bytes)
            weights[k] = (char)(int)weight;
        else
            ((float *)weights)[k] = weight;
    }
    return weights;
}

template <class Method>
PXF_INLINE void filter_rows(const job &j, row_feed &feed, arrival row, const span positions[2],
                            int top)
{
    span columns = coordinates_of(j.geometry.after[PXF_X], positions[PXF_X]);
    span rows = coordinates_of(j.geometry.after[PXF_Y], positions[PXF_Y]);
    row_drain drain = {positions[PXF_X]};
    int count = row.outputs + row.height - 1;
    int first_made = rows.begin - (row.height - 1);
    Method methods[STEP_LANES] = {};
    auto filter_row = [&](int in_band, int index) {
        row.in_band = in_band;
        row.index = index;
        results made = {};
        take_row(methods, row, made);
        if (ROWS_ARE_LIGHT || index >= row.height - 1)
            finish_row(j, row, made, drain, columns, first_made + index);
    };

    FOR_ROLLED (int first = 0; first < count; first += BAND) {
        row.slot = (uint32_t)first % RING_ROWS;
        feed.take(j, row.slot);
        feed.ask(j, {top + first + BAND, top + count});
        sync_warp();
        FOR_UNROLLED (int r = 0; r < (ROWS_ARE_LIGHT ? BAND : 0); r++)
            filter_row(r, first + r);
        FOR_ROLLED (int r = 0; !ROWS_ARE_LIGHT && r < pxf_min(BAND, count - first); r++)
            filter_row(r, first + r);
        drain.flush(j, first_made + first, rows);
    }
}

KERNEL(WARP, 0)(LAUNCH l)
{
    job j;
    read_job(l, j);
    span positions[2];
    if (!find_real_tile<1>(j, RUN * WARP, l.header.tile_rows, positions))
        return;
    span columns = coordinates_of(j.geometry.after[PXF_X], positions[PXF_X]);
    span rows = coordinates_of(j.geometry.after[PXF_Y], positions[PXF_Y]);
    int left = columns.begin - FORM.stencil.anchor_x;
    int top = rows.begin - l.header.stencil.anchor[PXF_Y];
    tile ring = {(uint32_t *)(shared_memory() + LAYOUT.ring_offset), ROW_WORDS,
                 columns.begin - LAYOUT.margin};
    row_feed feed(j, ring, {left, left + length_of(columns) + KERNEL_WIDTH - 1});
    arrival row = {ring.words + lane_index() * (RUN / CELL_PIXELS * STEP_LANES)};
    row.height = METHOD == PXF_STENCIL_TALL_EXTREME ? l.header.stencil.size[PXF_Y] : KERNEL_HEIGHT;
    row.outputs = length_of(rows);
    read_operand<1>(l, FORM.stencil.scale, &row.scale);
    feed.ask(j, {top, top + row.outputs + row.height - 1});
    bool as_bytes = MAY_HAVE_BYTE_WEIGHTS && weights_fit_bytes(l);
    row.weights = find_weights(l, as_bytes);
    if (METHOD == PXF_STENCIL_RUNNING_BOX)
        clear_history(ring);
    if (as_bytes)
        filter_rows<either<MAY_HAVE_BYTE_WEIGHTS, grid_sums<true>, method>::type>(j, feed, row,
                                                                                  positions, top);
    else
        filter_rows<method>(j, feed, row, positions, top);
}

/*
 * A pass that measures. Each block adds its tile to the tallies, and the last one to do so works
 * out the results. Which thread takes a pixel depends on its position alone, and never on how the
 * source lies in memory, so floats are always added in the same order.
 */
#include "gpu/kernels/gatherers.cuh"

constexpr bool RAW = OF_BYTES && STAGES == 0 && format<SOURCE>::DTYPE == PXF_U8 && !SUBSAMPLED;
constexpr int RUN = !OF_BYTES || format<SOURCE>::SIZE > 1 ? 8 : RAW &&STEP_LANES == 1 ? 32 : 16;

PXF_INLINE void add_pixel_at(gatherer &g, const job &j, int x, place row)
{
    pixel v = input_at(j, locate(j, PXF_X, x), row);
    if constexpr (OF_BYTES) {
        uint32_t bytes[STEP_LANES];
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            bytes[c] = encode_two_bytes(v.lane[c], 0, 0);
        g.add_bytes<1>(bytes);
    } else {
        g.add_pixel(v);
    }
}

/* A lane of the four pixels from `k` on. */
PXF_INLINE uint32_t four_bytes(const raw_run<SOURCE, RUN> &run, const pixel *v, int k, int c)
{
    if (!RAW)
        return encode_two_bytes(v[k].lane[c], v[k + 1].lane[c],
                                encode_two_bytes(v[k + 2].lane[c], v[k + 3].lane[c], 0));
    return format<SOURCE>::PACKED ? gather_bytes(run.words[0], k * STEP_LANES + c, STEP_LANES)
                                  : run.words[c][k / 4];
}

PXF_INLINE void add_run(gatherer &g, const job &j, int x, int y)
{
    raw_run<SOURCE, RUN> run = load_run<SOURCE, RUN>(j.source, x, y);
    pixel v[RUN];
    if constexpr (!RAW)
        input_run<RUN>(j, run, x, y, v);
    FOR_UNROLLED (int k = 0; k < RUN; k += OF_BYTES ? 4 : 1) {
        if constexpr (OF_BYTES) {
            uint32_t words[STEP_LANES];
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                words[c] = four_bytes(run, v, k, c);
            g.add_bytes<4>(words);
        } else {
            g.add_pixel(v[k]);
        }
    }
}

PXF_INLINE void add_run_at(gatherer &g, const job &j, int x, int y)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    place row = locate(j, PXF_Y, y);
    span real = real_positions(FORM.before, frame);
    span read = coordinates_of(frame, {x, x + RUN});
    span readable = columns_for_runs<RUN>(j.source, row.at);
    bool all_real =
        !FORM.before.padded || (!row.in_padding && x >= real.begin && x + RUN <= real.end);
    if (all_real && runs_can_start_at(read.begin) && read.begin >= readable.begin &&
        read.end <= readable.end) {
        add_run(g, j, read.begin, row.at);
    } else {
        FOR_IN_FOURS (int k = 0; k < RUN; k++)
            add_pixel_at(g, j, x + k, row);
    }
}

/* The threads take the cells of a grid in turn, row after row. */
template <class Visit> PXF_INLINE void share_cells(int across, span rows, Visit visit)
{
    constexpr int SHARERS = PXF_MEASURE_WARPS * gatherer::BUSY_THREADS;
    if (across == 0 || lane_index() >= gatherer::BUSY_THREADS)
        return;
    int first = warp_index() * gatherer::BUSY_THREADS + lane_index();
    int x = first % across;
    FOR_ROLLED (int y = rows.begin + first / across; y < rows.end; y += SHARERS / across) {
        visit(x, y);
        x += SHARERS % across;
        if (x >= across) {
            x -= across;
            y++;
        }
    }
}

PXF_INLINE void add_tile(gatherer &g, const job &j, const span tile[2])
{
    int left = tile[PXF_X].begin;
    int runs = length_of(tile[PXF_X]) / RUN;
    share_cells(runs, tile[PXF_Y], [&](int x, int y) { add_run_at(g, j, left + x * RUN, y); });
    share_cells(length_of(tile[PXF_X]) % RUN, tile[PXF_Y], [&](int x, int y) {
        add_pixel_at(g, j, left + runs * RUN + x, locate(j, PXF_Y, y));
    });
}

/* Whether the tallies that this block adds to are complete, once all of its threads are here. */
PXF_INLINE bool is_last(uint64_t *arrivals, uint64_t blocks)
{
    bool *last = (bool *)shared_memory();
    publish_writes();
    sync_block();
    if (thread_index() == 0)
        *last = check_in(arrivals) == blocks - 1;
    sync_block();
    return *last;
}

/* A warp's work: each thread has some levels, and tells the others their total and last count. */
PXF_INLINE void store_equalizing_table(pxf_tallies t, float *table)
{
    constexpr int EACH = PXF_LEVELS / WARP;
    uint32_t(*told)[2] = (uint32_t(*)[2])shared_memory() + (warp_index() + 1) * WARP;
    uint32_t counts[EACH];
    uint32_t total = 0;
    uint32_t end_count = 0;
    FOR_UNROLLED (int k = 0; k < EACH; k++) {
        counts[k] = (uint32_t)t.first[lane_index() * EACH + k];
        total += counts[k];
        end_count = pxf_end_count(RULE, end_count, counts[k]);
    }
    told[lane_index()][0] = total;
    told[lane_index()][1] = end_count;
    sync_warp();
    uint32_t below = 0;
    end_count = 0;
    FOR_UNROLLED (int other = 0; other < WARP; other++) {
        below += other < lane_index() ? told[other][0] : 0;
        end_count = pxf_end_count(RULE, end_count, told[other][1]);
    }
    FOR_UNROLLED (int k = 0; k < EACH; below += counts[k++]) {
        int level = lane_index() * EACH + k;
        table[level] =
            pxf_equalized_level(RULE, level, below, counts[k], (uint32_t)t.pixels, end_count);
    }
}

PXF_INLINE char *result_address(const launch &l, int channel, int bin)
{
    const pxf_plane_record *planes = record<pxf_plane_record>(l, FORM.measure.target.column);
    const pxf_surface_record *rest =
        (const pxf_surface_record *)(planes + FORM.measure.target.lanes);
    int plane = channel < PXF_MAX_LANES ? channel : 0;
    return global_memory(planes[plane].address + image_index(l) * rest->image_stride +
                         (channel - plane) * rest->channel_stride + bin * rest->pixel_stride);
}

/* The results from number `first` on, of which `t` has the first's tallies. */
PXF_INLINE void store_results(const launch &l, const pxf_measure &m, pxf_tallies t, int first,
                              int count)
{
    float *floats = (float *)global_memory(m.results + image_index(l) * m.result_stride);
    if constexpr (pxf_measure_ends_chain(RULE.kind)) {
        FOR_ROLLED (int i = thread_index(); i < count * m.bins; i += THREADS) {
            pxf_tallies own = {pxf_tally_at(t, i / m.bins), t.count, t.words, t.pixels};
            pxf_store_result(m.result_dtype, result_address(l, first + i / m.bins, i % m.bins),
                             pxf_result_of(RULE, own, i % m.bins));
        }
    } else if (warp_index() < count) {
        float factor;
        read_operand<1>(l, FORM.measure.factor, &factor);
        t.first = pxf_tally_at(t, warp_index());
        if (RULE.kind == PXF_MEASURE_EQUALIZE)
            store_equalizing_table(t, floats + (first + warp_index()) * PXF_LEVELS);
        else if (lane_index() == 0)
            pxf_store_coefficients(&m, t, factor, floats + first + warp_index());
    }
}

/* A plain loop over one lane needs few registers and many threads, whatever the results need. */
KERNEL(THREADS, !OF_BYTES && STEP_LANES == 1 && STAGES == 0 && TALLY != PXF_TALLY_COUNTS ? 8 : 0)
(LAUNCH l)
{
    job j;
    read_job(l, j);
    const pxf_axis *frame = j.geometry.before;
    j.geometry.after[PXF_X] = frame[PXF_X]; /* which boxes on the device may have cropped */
    j.geometry.after[PXF_Y] = frame[PXF_Y];
    int width = pxf_min(frame[PXF_X].size, PXF_MEASURE_WIDTH);
    int height = l.header.tile_rows * PXF_MEASURE_WIDTH / width;
    span tile[2];
    if (!find_tile(j, width, height, tile))
        return;

    pxf_measure m = *record<pxf_measure>(l, FORM.measure.column);
    m.rule = RULE;
    int words = pxf_tally_words(&m);
    int channels = FORM.sliced ? l.header.channels : STEP_LANES;
    uint64_t *tallies =
        (uint64_t *)global_memory(m.tallies) + (int64_t)image_index(l) * channels * words;
    gatherer g;
    g.start(m, tallies + (int64_t)first_channel() * words);
    add_tile(g, j, tile);
    g.finish(m, tallies + (int64_t)first_channel() * words);

    int first = RULE.together ? 0 : first_channel();
    tallies += (int64_t)first * words;
    uint64_t blocks =
        (uint64_t)pxf_ceil_div(frame[PXF_X].size, width) * pxf_ceil_div(frame[PXF_Y].size, height);
    if (!is_last(tallies + words - 1, RULE.together ? blocks * (channels / STEP_LANES) : blocks))
        return;
    double pixels = (double)frame[PXF_X].size * frame[PXF_Y].size;
    store_results(l, m, {tallies, RULE.together ? m.channels : 1, words, pixels}, first,
                  RULE.together ? 1 : pxf_min(STEP_LANES, m.channels - first));
}

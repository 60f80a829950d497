/* To 4:2:0. A warp takes a segment of a pair of rows at a time, and each thread a run of both. */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"
#include "plan/shared/subsample_math.h"

constexpr int RUN = FORM.run;
constexpr int SEGMENT = RUN * WARP;
constexpr int SITING = FORM.subsample.rule.siting;
constexpr int SIZE = format<TARGET>::SIZE;
constexpr int BUFFER_BYTES = pxf_subsample_buffer_bytes(FORM.target, RUN);
/* Of the row above and the pair, the first that is read. */
constexpr int FIRST_ROW = SITING == PXF_SITING_TOP_LEFT ? 0 : 1;

struct row_pair {
    int y;
    bool has_second;
    place rows[3];
    const float *matrix;
};

/* Results from `values`, `stride` apart, as one word of the target. */
PXF_INLINE uint32_t encode_results(const float *values, int stride)
{
    constexpr pxf_subsample_rule RULE = FORM.subsample.rule;
    if (SIZE == 1)
        return encode_two_bytes(values[0], values[stride],
                                encode_two_bytes(values[2 * stride], values[3 * stride], 0));
    uint32_t word =
        pick_bytes(pxf_encode(PXF_U16, values[0]), pxf_encode(PXF_U16, values[stride]), 0x5410);
    return RULE.bits == 16 ? word
                           : min_halves(word, ((1U << RULE.bits) - 1) * 0x10001) << RULE.shift;
}

PXF_INLINE void store_result(const job &j, int x, int y, int lane, float value)
{
    char *address = sample_address<TARGET>(j.target, x, y, lane);
    uint32_t bits = encode_results(&value, 0);
    FOR_UNROLLED (int k = 0; k < SIZE; k++)
        address[k] = (char)(bits >> 8 * k);
}

/* For a whole warp, in which each thread has N of the `count` samples that follow `to`. */
template <int N> PXF_INLINE void store_results(char *to, int count, const float *values, int stride)
{
    constexpr int WORDS = N * SIZE / 4;
    constexpr int GRANULE = granule_of(WORDS);
    uint32_t words[WORDS];
    FOR_UNROLLED (int k = 0; k < WORDS; k++)
        words[k] = encode_results(values + k * 4 / SIZE * stride, stride);
    if (((uint32_t)(uint64_t)to % (4 * GRANULE) | (uint32_t)count % N) == 0) {
        FOR_UNROLLED (int k = 0; k < WORDS; k += GRANULE)
            if (N * lane_index() < count)
                store_chunk<GRANULE>(to + 4 * (WORDS * lane_index() + k), words + k);
        return;
    }
    char *buffer = shared_memory() + warp_index() * BUFFER_BYTES;
    FOR_UNROLLED (int k = 0; k < WORDS; k += GRANULE)
        store_chunk<GRANULE>(buffer + 4 * (WORDS * lane_index() + k), words + k);
    sync_warp();
    flush_plane<N * SIZE * WARP + 16>(buffer, to, count * SIZE);
    sync_warp();
}

PXF_INLINE void read_column(const job &j, const row_pair &pair, int x, pixel v[3], float chroma[2])
{
    place column = locate(j, PXF_X, pxf_clamp(x, 0, j.geometry.before[PXF_X].size - 1));
    FOR_UNROLLED (int row = 0; row < 3; row++)
        v[row] = row < FIRST_ROW ? pixel{} : input_at(j, column, pair.rows[row]);
    pxf_column_chroma(SITING, v[0].lane, v[1].lane, v[2].lane, pair.matrix, chroma);
}

/* The pixels from the even column `x` that share their chroma. */
PXF_INLINE void subsample_square(const job &j, const row_pair &pair, int x)
{
    float columns[3][2] = {};
    FOR_ROLLED (int k = -pxf_chroma_reaches_back(SITING, PXF_X); k < 2; k++) {
        pixel v[3];
        FOR_UNROLLED (int i = 0; i < 4; i++)
            columns[i / 2][i % 2] = columns[i / 2 + 1][i % 2];
        read_column(j, pair, x + k, v, columns[2]);
        FOR_UNROLLED (int row = 0; row < 2; row++)
            if (k >= 0 && x + k < j.target.width && (row == 0 || pair.has_second))
                store_result(j, x + k, pair.y + row, 0, pxf_luma_of(v[1 + row].lane, pair.matrix));
    }
    FOR_UNROLLED (int c = 0; c < 2; c++)
        store_result(j, x >> 1, pair.y >> 1, 1 + c,
                     pxf_chroma_sum(SITING, PXF_X, columns[0][c], columns[1][c], columns[2][c]));
}

PXF_INLINE bool suits_runs(const job &j, const row_pair &pair, span columns, span in_runs)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    span real = real_positions(FORM.before, frame);
    span read = coordinates_of(frame, in_runs);
    bool suits =
        columns.begin >= real.begin && columns.end <= real.end && runs_can_start_at(read.begin);
    FOR_UNROLLED (int row = FIRST_ROW; row < 3; row++) {
        span readable = columns_for_runs<RUN>(j.source, pair.rows[row].at);
        suits = suits && !pair.rows[row].in_padding && read.begin >= readable.begin &&
                read.end <= readable.end;
    }
    return suits;
}

/* `shares` are those of the column before the run at `x`, and then the run's. */
PXF_INLINE void store_chroma(const job &j, span columns, int x, int y,
                             const float shares[RUN + 1][2])
{
    float chroma[RUN];
    FOR_UNROLLED (int k = 0; k < RUN; k++) {
        int first = k & ~1;
        float own = shares[1 + first][k % 2];
        float next = x + first + 1 < columns.end ? shares[2 + first][k % 2] : own;
        chroma[k] = pxf_chroma_sum(SITING, PXF_X, shares[first][k % 2], own, next);
    }
    int count = (length_of(columns) + 1) >> 1;
    FOR_UNROLLED (int c = 0; c < (format<TARGET>::INTERLEAVED_CHROMA ? 1 : 2); c++) {
        char *to = sample_address<TARGET>(j.target, columns.begin >> 1, y >> 1, 1 + c);
        if constexpr (format<TARGET>::INTERLEAVED_CHROMA)
            store_results<RUN>(to, 2 * count, chroma, 1);
        else
            store_results<RUN / 2>(to, count, chroma + c, 2);
    }
}

PXF_INLINE void subsample_runs(const job &j, const row_pair &pair, span columns, int x)
{
    int from = coordinates_of(j.geometry.before[PXF_X], {x, x + RUN}).begin;
    asked_run<SOURCE, RUN> asked[3];
    FOR_UNROLLED (int row = FIRST_ROW; row < 3; row++)
        ask_for_run(j.source, from, pair.rows[row].at, asked[row]);
    float shares[RUN + 1][2] = {};
    pixel before[3];
    if (pxf_chroma_reaches_back(SITING, PXF_X))
        read_column(j, pair, x - 1, before, shares[0]);

    pixel v[3][RUN] = {};
    FOR_UNROLLED (int row = FIRST_ROW; row < 3; row++)
        input_run<RUN>(j, take_run(asked[row]), from, pair.rows[row].at, v[row]);
    float luma[2][RUN];
    FOR_UNROLLED (int k = 0; k < RUN; k++) {
        pxf_column_chroma(SITING, v[0][k].lane, v[1][k].lane, v[2][k].lane, pair.matrix,
                          shares[1 + k]);
        FOR_UNROLLED (int row = 0; row < 2; row++)
            luma[row][k] = pxf_luma_of(v[1 + row][k].lane, pair.matrix);
    }
    store_chroma(j, columns, x, pair.y, shares);
    FOR_UNROLLED (int row = 0; row < 2; row++)
        if (row == 0 || pair.has_second)
            store_results<RUN>(sample_address<TARGET>(j.target, columns.begin, pair.y + row, 0),
                               length_of(columns), luma[row], 1);
}

PXF_INLINE void subsample_segment(const job &j, const float *matrix, span columns, int y)
{
    int last = j.geometry.before[PXF_Y].size - 1;
    row_pair pair = {y, y < last, {}, matrix};
    FOR_UNROLLED (int row = FIRST_ROW; row < 3; row++)
        pair.rows[row] = locate(j, PXF_Y, pxf_clamp(y - 1 + row, 0, last));
    span in_runs = {columns.begin, columns.begin + pxf_round_up(length_of(columns), RUN)};
    if (suits_runs(j, pair, columns, in_runs)) {
        /* Threads past the end repeat the last run, which keeps the warp together. */
        subsample_runs(j, pair, columns,
                       pxf_min(columns.begin + RUN * lane_index(), in_runs.end - RUN));
        return;
    }
    FOR_ROLLED (int x = columns.begin + 2 * lane_index(); x < columns.end; x += 2 * WARP)
        subsample_square(j, pair, x);
}

KERNEL(PXF_SUBSAMPLE_WARPS *WARP, 0)(LAUNCH l)
{
    job j;
    read_job(l, j);
    span tile[2];
    if (!find_tile(j, SEGMENT, l.header.tile_rows, tile))
        return;
    float matrix[12];
    read_operand<12>(l, FORM.subsample.matrix, matrix);
    FOR_ROLLED (int y = tile[PXF_Y].begin + 2 * warp_index(); y < tile[PXF_Y].end;
                y += 2 * PXF_SUBSAMPLE_WARPS)
        subsample_segment(j, matrix, tile[PXF_X], y);
}

/*
 * A small filter on a tile in shared memory. Each thread takes a run of columns and walks down,
 * reading each row once and adding it to all of the outputs that it belongs to.
 */
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/tile.cuh"

constexpr int WARPS = PXF_STENCIL_WARPS;
constexpr int METHOD = FORM.stencil.method;
constexpr int KERNEL_WIDTH = FORM.stencil.size[PXF_X];
constexpr int KERNEL_HEIGHT = FORM.stencil.size[PXF_Y];
constexpr int RUN = FORM.run;
constexpr int MARGIN = pxf_stencil_margin(FORM.arithmetic, FORM.stencil.anchor[PXF_X]);
constexpr int ROW_WORDS = pxf_stencil_row_words(FORM.arithmetic, STEP_LANES, RUN, KERNEL_WIDTH,
                                                FORM.stencil.anchor[PXF_X]);
constexpr int WEIGHT_WORDS = (KERNEL_WIDTH + 3) / 4;

/*
 * A byte's bits, read as a float, are the byte times 2^-149. A blur's weights are at most 1, so
 * they have room to make up for that, exactly, and no byte needs converting.
 */
constexpr bool BYTES_AS_SUBNORMALS = ON_BYTES && METHOD == PXF_STENCIL_SEPARABLE;
constexpr float GAIN_ACROSS = BYTES_AS_SUBNORMALS ? 0x1p126F : 1;
constexpr float GAIN_DOWN = BYTES_AS_SUBNORMALS ? 0x1p23F : 1;

/* The cells of one channel that a thread's run needs of one row. */
struct window {
    static constexpr int FIRST_PIXEL = MARGIN - FORM.stencil.anchor[PXF_X];
    static constexpr int LEAD = FIRST_PIXEL % CELL_PIXELS;
    static constexpr int CELLS = (LEAD + RUN + KERNEL_WIDTH - 2) / CELL_PIXELS + 1;
    uint32_t cells[CELLS + 1];

    __device__ window(const uint32_t *row, int lane)
    {
        FOR_UNROLLED (int k = 0; k < CELLS; k++)
            cells[k] = row[(FIRST_PIXEL / CELL_PIXELS + k) * STEP_LANES + lane];
        cells[CELLS] = 0;
    }

    __device__ float sample(int x) const
    {
        if (BYTES_AS_SUBNORMALS)
            return pxf_bits_to_float(pick_bytes(cells[(LEAD + x) / 4], 0, 0x4440 + (LEAD + x) % 4));
        return ON_BYTES ? sample_in<PXF_U8>(cells, LEAD + x) : pxf_bits_to_float(cells[x]);
    }

    /* `sum` plus the dot product of the kernel's width of bytes from `x` on. */
    __device__ int dot(int x, const uint32_t weights[WEIGHT_WORDS], int sum) const
    {
        FOR_UNROLLED (int k = 0; k < WEIGHT_WORDS; k++)
            sum = dot_signed(gather_bytes(cells, LEAD + x + 4 * k, 1), weights[k], sum);
        return sum;
    }
};

/*
 * A method takes one row of one channel, and gives the outputs whose last row that is. `index`
 * counts the rows that this thread has had before.
 */

/* sums[k] belongs to the output that has had k + 1 rows. */
template <class T> struct weighted_sums {
    static constexpr bool BYTE_WEIGHTS = METHOD == PXF_STENCIL_BYTE_WEIGHTS;
    static constexpr int ROW_WEIGHTS = BYTE_WEIGHTS ? WEIGHT_WORDS : KERNEL_WIDTH;
    typedef typename either<BYTE_WEIGHTS, uint32_t, float>::type weight_t;
    T sums[KERNEL_HEIGHT][RUN];

    __device__ static T add(const window &w, int x, const weight_t *weights, T sum)
    {
        if constexpr (BYTE_WEIGHTS) {
            return w.dot(x, (const uint32_t *)weights, sum);
        } else {
            FOR_UNROLLED (int k = 0; k < KERNEL_WIDTH; k++)
                sum = fmaf(w.sample(x + k), weights[k] * GAIN_ACROSS, sum);
            return sum;
        }
    }

    __device__ void take(const uint32_t *row, int lane, int, const void *all_weights,
                         float out[RUN])
    {
        const weight_t *weights = (const weight_t *)all_weights;
        window w(row, lane);
        FOR_UNROLLED (int x = 0; x < RUN; x++) {
            T across = METHOD == PXF_STENCIL_SEPARABLE ? add(w, x, weights, 0) : 0;
            FOR_UNROLLED (int k = KERNEL_HEIGHT - 1; k >= 0; k--) {
                T so_far = k > 0 ? sums[k - 1][x] : 0;
                if constexpr (METHOD == PXF_STENCIL_SEPARABLE)
                    sums[k][x] = fmaf(across, weights[KERNEL_WIDTH + k] * GAIN_DOWN, so_far);
                else
                    sums[k][x] = add(w, x, weights + k * ROW_WEIGHTS, so_far);
            }
            out[x] = (float)sums[KERNEL_HEIGHT - 1][x];
        }
    }
};

/* Adds the row that enters the box and takes off the one that leaves, whatever its height. */
struct running_box {
    int sums[RUN];

    __device__ void add(const window &w, uint32_t four_weights)
    {
        uint32_t weights[WEIGHT_WORDS];
        FOR_UNROLLED (int k = 0; k < WEIGHT_WORDS; k++)
            weights[k] = four_weights >> 8 * pxf_max(4 * k + 4 - KERNEL_WIDTH, 0);
        FOR_UNROLLED (int x = 0; x < RUN; x++)
            sums[x] = w.dot(x, weights, sums[x]);
    }

    __device__ void take(const uint32_t *row, int lane, int index, const void *, float out[RUN])
    {
        add(window(row, lane), 0x01010101);
        if (index >= KERNEL_HEIGHT)
            add(window(row - KERNEL_HEIGHT * ROW_WORDS, lane), 0xFFFFFFFF);
        FOR_UNROLLED (int x = 0; x < RUN; x++)
            out[x] = (float)sums[x];
    }
};

/* With each row's three sorted, the median of nine is that of three. Bytes go two to a word. */
struct median_of_nine {
    typedef either<ON_BYTES, uint32_t, float>::type T;
    static constexpr int COUNT = ON_BYTES ? RUN / 2 : RUN;
    struct sorted {
        T low, middle, high;
    } above[2][COUNT];

    /* clang-format off */
    __device__ static uint32_t lesser(uint32_t a, uint32_t b) { return min_halves(a, b); }
    __device__ static uint32_t greater(uint32_t a, uint32_t b) { return max_halves(a, b); }
    __device__ static float lesser(float a, float b) { return pxf_min_float(a, b); }
    __device__ static float greater(float a, float b) { return pxf_max_float(a, b); }
    /* clang-format on */

    __device__ static sorted sort(T a, T b, T c)
    {
        T low = lesser(a, b);
        T high = greater(a, b);
        return {lesser(low, c), greater(low, lesser(high, c)), greater(high, c)};
    }

    __device__ static T item(const window &w, int x)
    {
        if constexpr (ON_BYTES) { /* pixels x and x + COUNT */
            int first = w.LEAD + x;
            int second = first + COUNT;
            return pick_bytes(w.cells[first / 4], w.cells[second / 4],
                              0x0011 * (first % 4) + 0x1100 * (4 + second % 4));
        } else {
            return w.sample(x);
        }
    }

    __device__ void take(const uint32_t *row, int lane, int, const void *, float out[RUN])
    {
        window w(row, lane);
        FOR_UNROLLED (int x = 0; x < COUNT; x++) {
            sorted a = above[0][x];
            sorted b = above[1][x];
            sorted c = sort(item(w, x), item(w, x + 1), item(w, x + 2));
            T median = sort(greater(greater(a.low, b.low), c.low),
                            sort(a.middle, b.middle, c.middle).middle,
                            lesser(lesser(a.high, b.high), c.high))
                           .middle;
            above[0][x] = b;
            above[1][x] = c;
            if constexpr (ON_BYTES) {
                uint32_t both = (uint32_t)median;
                out[x] = sample_in<PXF_U8>(&both, 0);
                out[x + COUNT] = sample_in<PXF_U8>(&both, 2);
            } else {
                out[x] = median;
            }
        }
    }
};

typedef either<
    METHOD == PXF_STENCIL_MEDIAN3, median_of_nine,
    either<METHOD == PXF_STENCIL_RUNNING_BOX, running_box,
           weighted_sums<either<METHOD == PXF_STENCIL_BYTE_WEIGHTS, int, float>::type>>::type>::type
    method;

KERNEL(WARPS *WARP, 0)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
    span positions[2];
    if (!find_real_tile<WARPS>(j, RUN * WARP, l.header.tile_rows, positions))
        return;
    span columns = coordinates_of(j.geometry.after[PXF_X], positions[PXF_X]);
    span rows = coordinates_of(j.geometry.after[PXF_Y], positions[PXF_Y]);
    int left = columns.begin - FORM.stencil.anchor[PXF_X];
    int top = rows.begin - FORM.stencil.anchor[PXF_Y];
    tile t = {(uint32_t *)row_buffer_at<RUN * WARP>(WARPS).memory, ROW_WORDS,
              columns.begin - MARGIN};
    FOR_ROLLED (int y = rows.begin + thread_index(); y < rows.end; y += WARPS * WARP)
        prefetch_input(j, columns, y, 0, 1);
    load_tile<WARPS>(j, t, {left, left + length_of(columns) + KERNEL_WIDTH - 1},
                     {top, top + length_of(rows) + KERNEL_HEIGHT - 1});

    int share = pxf_ceil_div(length_of(rows), WARPS);
    int first = warp_index() * share;
    int count = pxf_min(share, length_of(rows) - first);
    if (count <= 0)
        return;
    const void *weights = record<char>(l, FORM.stencil.weights_column);
    float scale;
    read_operand<1>(l, FORM.stencil.scale, &scale);
    const uint32_t *row =
        t.words + first * ROW_WORDS + lane_index() * (RUN / CELL_PIXELS * STEP_LANES);
    method methods[STEP_LANES] = {};
    FOR_ROLLED (int i = 0; i < count + KERNEL_HEIGHT - 1; i++, row += ROW_WORDS) {
        pixel v[RUN] = {};
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            float out[RUN];
            methods[c].take(row, c, i, weights, out);
            FOR_UNROLLED (int x = 0; x < RUN; x++)
                v[x].lane[c] = FORM.stencil.scale.column ? out[x] * scale : out[x];
        }
        int y = rows.begin + first + i - (KERNEL_HEIGHT - 1);
        if (i < KERNEL_HEIGHT - 1)
            continue;
        apply_after<RUN>(j, {columns.begin + RUN * lane_index(), y, columns, false}, v);
        store_runs<RUN>(j, positions[PXF_X], position_of(j, PXF_Y, y), v,
                        j.geometry.after[PXF_X].step < 0);
    }
}

/* The stencil kernel's methods that weigh and add. */
#pragma once

#include "gpu/kernels/stencil_window.cuh"

constexpr int WEIGHT_WORDS = (KERNEL_WIDTH + 3) / 4;

PXF_INLINE float scaled(const arrival &row, float sum)
{
    return FORM.stencil.scale.column ? sum * row.scale : sum;
}

/*
 * `sum` plus the dot product of a kernel's row with the bytes from `x` on. Where the weights' words
 * have room, and there are few enough to keep, they are shifted in place of the bytes.
 */
PXF_INLINE int add_bytes(const window &w, int x, const uint32_t weights[WEIGHT_WORDS], int sum)
{
    constexpr int ROOM = 4 * WEIGHT_WORDS - KERNEL_WIDTH;
    constexpr bool FEW = METHOD == PXF_STENCIL_RUNNING_BOX || WEIGHT_WORDS * KERNEL_HEIGHT <= 4;
    int shift = (w.LEAD + x) % (!FEW || ROOM == 0 ? 1 : ROOM == 3 ? 4 : 2);
    FOR_UNROLLED (int k = 0; k < WEIGHT_WORDS; k++) {
        uint32_t carried = k > 0 && shift > 0 ? weights[k - 1] >> (32 - 8 * shift) : 0;
        sum = dot_signed(gather_bytes(w.cells, w.LEAD + x - shift + 4 * k, 1),
                         weights[k] << 8 * shift | carried, sum);
    }
    return sum;
}

/* sums[k] belongs to the output that has had k + 1 rows. */
template <bool BYTE_WEIGHTS> struct grid_sums {
    typedef float result;
    typedef typename either<BYTE_WEIGHTS, int, float>::type sum_t;
    sum_t sums[KERNEL_HEIGHT][RUN];

    static PXF_METHOD sum_t add(const window &w, int x, const void *weights, int k, sum_t sum)
    {
        if constexpr (BYTE_WEIGHTS) {
            return add_bytes(w, x, (const uint32_t *)weights + k * WEIGHT_WORDS, sum);
        } else {
            FOR_UNROLLED (int i = 0; i < KERNEL_WIDTH; i++)
                sum = fmaf(w.sample(x + i), ((const float *)weights)[k * KERNEL_WIDTH + i], sum);
            return sum;
        }
    }

    PXF_METHOD void take(const arrival &row, int lane, float out[RUN])
    {
        window w = row.above(0, lane);
        FOR_UNROLLED (int x = 0; x < RUN; x++) {
            FOR_UNROLLED (int k = KERNEL_HEIGHT - 1; k >= 0; k--)
                sums[k][x] = add(w, x, row.weights, k, k > 0 ? sums[k - 1][x] : 0);
            out[x] = scaled(row, (float)sums[KERNEL_HEIGHT - 1][x]);
        }
    }
};

/*
 * A byte's bits, read as a float, are the byte times 2^-149. Separable weights are small, so they
 * have room to make up for that, exactly, and no byte needs converting.
 */
struct separable_sums {
    typedef float result;
    static constexpr float GAIN_ACROSS = ON_BYTES ? 0x1p120F : 1;
    static constexpr float GAIN_DOWN = ON_BYTES ? 0x1p29F : 1;
    float sums[KERNEL_HEIGHT][RUN];

    static PXF_METHOD float sample(const window &w, int x)
    {
        int at = w.LEAD + x;
        return pxf_bits_to_float(ON_BYTES ? pick_bytes(w.cells[at / 4], 0, 0x4440 + at % 4)
                                          : w.cells[at]);
    }

    PXF_METHOD float add(const window &w, int x, const float *across, const float *down)
    {
        float line = 0;
        FOR_UNROLLED (int i = 0; i < KERNEL_WIDTH; i++)
            line = fmaf(sample(w, x + i), across[i] * GAIN_ACROSS, line);
        FOR_UNROLLED (int k = KERNEL_HEIGHT - 1; k >= 0; k--)
            sums[k][x] = fmaf(line, down[k] * GAIN_DOWN, k > 0 ? sums[k - 1][x] : 0);
        return sums[KERNEL_HEIGHT - 1][x];
    }

    PXF_METHOD void take(const arrival &row, int lane, float out[RUN])
    {
        const float *weights = (const float *)row.weights;
        window w = row.above(0, lane);
        FOR_UNROLLED (int x = 0; x < RUN; x++)
            out[x] = scaled(row, add(w, x, weights, weights + KERNEL_WIDTH));
    }
};

struct gradient_magnitude {
    typedef float result;
    separable_sums slopes[2];

    PXF_METHOD void take(const arrival &row, int lane, float out[RUN])
    {
        const float *weights = (const float *)row.weights;
        window w = row.above(0, lane);
        FOR_UNROLLED (int x = 0; x < RUN; x++) {
            float dx = slopes[PXF_X].add(w, x, weights, weights + KERNEL_WIDTH);
            float dy = slopes[PXF_Y].add(w, x, weights + KERNEL_WIDTH, weights);
            out[x] = scaled(row, lane_quick_sqrt(fmaf(dx, dx, dy * dy)));
        }
    }
};

/* Adds the row that enters the box and takes off the one that leaves, whatever its height. */
struct running_box {
    typedef float result;
    int sums[RUN]; /* under the bits of 2^23, so that they are floats as well */

    PXF_METHOD running_box()
    {
        FOR_UNROLLED (int x = 0; x < RUN; x++)
            sums[x] = TWO_TO_23_BITS;
    }

    PXF_METHOD void add(const window &w, uint32_t four_weights)
    {
        uint32_t weights[WEIGHT_WORDS];
        FOR_UNROLLED (int k = 0; k < WEIGHT_WORDS; k++)
            weights[k] = four_weights >> 8 * pxf_max(4 * k + 4 - KERNEL_WIDTH, 0);
        FOR_UNROLLED (int x = 0; x < RUN; x++)
            sums[x] = add_bytes(w, x, weights, sums[x]);
    }

    PXF_METHOD void take(const arrival &row, int lane, float out[RUN])
    {
        add(row.above(0, lane), 0x01010101);
        add(row.above(KERNEL_HEIGHT, lane), 0xFFFFFFFF);
        FOR_UNROLLED (int x = 0; x < RUN; x++)
            out[x] = fmaf(pxf_bits_to_float(sums[x]), row.scale, -0x1p23F * row.scale);
    }
};

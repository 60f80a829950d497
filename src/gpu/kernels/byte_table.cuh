/*
 * From bytes to bytes, by stages that take each sample on its own: a block works out each level
 * once, and then looks its samples up.
 */
#pragma once

#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"

/* It follows the row buffers, with PXF_LEVELS bytes for each lane. */
template <int N> PXF_INLINE uint8_t *byte_table()
{
    return (uint8_t *)row_buffer_at<N * WARP>(PXF_MAP_WARPS).memory;
}

/* For the whole block. */
template <int N> PXF_INLINE void fill_byte_table(const job &j)
{
    FOR_ROLLED (int level = thread_index(); level < PXF_LEVELS; level += PXF_MAP_WARPS * WARP) {
        pixel v;
        FOR_UNROLLED (float &sample : v.lane)
            sample = (float)level;
        apply_before<1>(j, {}, &v);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            byte_table<N>()[c * PXF_LEVELS + level] = (uint8_t)encode_sample(v.lane[c]);
    }
    sync_block();
}

template <int N> PXF_INLINE raw_run<TARGET, N> look_up(const raw_run<SOURCE, N> &run)
{
    raw_run<TARGET, N> found;
    FOR_UNROLLED (int i = 0; i < run.PLANES * run.WORDS; i++) {
        int p = i / run.WORDS;
        int word = i % run.WORDS;
        uint32_t bytes[4];
        FOR_UNROLLED (int k = 0; k < 4; k++) {
            int c = format<SOURCE>::PACKED ? (4 * word + k) % STEP_LANES : p;
            bytes[k] =
                (byte_table<N>() + c * PXF_LEVELS)[pick_bytes(run.words[p][word], 0, 0x4440 + k)];
        }
        found.words[p][word] = bytes[0] + (bytes[1] << 8) + (bytes[2] << 16) + (bytes[3] << 24);
    }
    return found;
}

/* What blocks need of a particular GPU to add to one tally. See intrinsics.cuh. */
#pragma once

PXF_INLINE void pxf_tally_add(uint64_t *word, uint64_t amount)
{
    atomicAdd(word, amount);
}

PXF_INLINE void pxf_tally_raise(uint64_t *word, uint64_t value)
{
    atomicMax(word, value);
}

/*
 * For one thread, after sync_block: gives how many blocks came here before this one. What those
 * and this block wrote is then there for volatile reads.
 */
PXF_INLINE uint64_t check_in(uint64_t *arrivals)
{
    __threadfence();
    uint64_t earlier = atomicAdd(arrivals, 1);
    __threadfence();
    return earlier;
}

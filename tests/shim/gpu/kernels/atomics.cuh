/* For the host, where one thread runs at a time. */
#pragma once

PXF_INLINE void pxf_tally_add(uint64_t *word, uint64_t amount)
{
    *word += amount;
}

PXF_INLINE void pxf_tally_raise(uint64_t *word, uint64_t value)
{
    if (value > *word)
        *word = value;
}

PXF_INLINE uint64_t check_in(uint64_t *arrivals)
{
    return (*arrivals)++;
}

/* Random numbers for pixels, against the lane vocabulary included before this. Each is a hash of
 * its image's key, a stream and a position, so any device and any tiling draws the same. */
#ifndef PXF_PLAN_SHARED_RANDOM_H
#define PXF_PLAN_SHARED_RANDOM_H

#include "plan/shared/lane_math.h"

/* The second half of pxf_scramble, for a word whose high bits are mixed already. */
PXF_INLINE lane_int pxf_finish_scramble(lane_int h, lane_int salt)
{
    h = (h ^ (h >> 15) ^ salt) * 0x846CA68BU;
    return h ^ (h >> 16);
}

/* Chris Wellons's lowbias32, with `salt` stirred in half-way. */
PXF_INLINE lane_int pxf_scramble(lane_int h, lane_int salt)
{
    return pxf_finish_scramble((h ^ (h >> 16)) * 0x7FEB352DU, salt);
}

/* All but the last scramble is the same along a row. Its two keys keep rows from sharing a run. */
PXF_INLINE lane_int pxf_random_word(pxf_random_key key, uint32_t stream, lane_int x, lane_int y)
{
    lane_int row = pxf_scramble(y + key.words[0], int_splat(key.words[1] + stream * 0x9E3779B9U));
    return pxf_scramble(x * 0x9E3779B9U + row, pxf_scramble(row ^ key.words[0], y));
}

/* From 0 up to 1, by the word's top 23 bits. */
PXF_INLINE lane pxf_random_fraction(lane_int word)
{
    return lane_from_bits((word >> 9) | 0x3F800000U) - 1.0F;
}

#endif

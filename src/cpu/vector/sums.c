/* Weighted sums, wide and narrow. */
#include "cpu/vector/narrow.h"

void FILL_SLOTS(sums)(pxf_slots *slots)
{
    fill_sum_slots(slots);
    fill_narrow_slots(slots);
}

/* Every vector slot. See vocabulary.h for what the includer defines first. */
#ifndef PXF_CPU_VECTOR_ALL_H
#define PXF_CPU_VECTOR_ALL_H

#include "cpu/vector/vocabulary.h"

#include "cpu/vector/layout.h"
#include "cpu/vector/median.h"
#include "cpu/vector/stages.h"
#include "cpu/vector/sums.h"
#include "cpu/vector/warp.h"

#include "cpu/vector/narrow.h"

static void fill_slots(pxf_slots *slots)
{
    fill_layout_slots(slots);
    fill_stage_slots(slots);
    fill_sum_slots(slots);
    fill_narrow_slots(slots);
    fill_median_slots(slots);
    fill_warp_slots(slots);
}

#endif

/* The bilateral filter with vectors. */
#include "cpu/vector/lanewise.h"

#include "cpu/lanewise/bilateral.h"

void FILL_SLOTS(bilateral)(pxf_slots *slots)
{
    slots->bilateral = bilateral_slots;
}

/* Canny's first step with vectors. */
#include "cpu/vector/lanewise.h"

#include "cpu/lanewise/canny.h"

void FILL_SLOTS(canny)(pxf_slots *slots)
{
    slots->canny = canny_slots;
}

/* Canny's first step in plain C. */
#include "cpu/portable/lanewise.h"

#include "cpu/lanewise/canny.h"

void pxf_fill_canny_c(pxf_slots *slots)
{
    slots->canny = canny_slots;
}

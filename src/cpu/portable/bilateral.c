/* The bilateral filter in plain C. */
#include "cpu/portable/lanewise.h"

#include "cpu/lanewise/bilateral.h"

void pxf_fill_bilateral_c(pxf_slots *slots)
{
    slots->bilateral = bilateral_slots;
}

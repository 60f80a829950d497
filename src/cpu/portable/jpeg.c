/* A JPEG round trip in plain C. */
#include "cpu/portable/lanewise.h"

#include "cpu/lanewise/jpeg.h"

void pxf_fill_jpeg_c(pxf_slots *slots)
{
    slots->jpeg = jpeg_slots;
}

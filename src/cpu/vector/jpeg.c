/* A JPEG round trip with vectors. */
#include "cpu/vector/lanewise.h"

#include "cpu/lanewise/jpeg.h"

void FILL_SLOTS(jpeg)(pxf_slots *slots)
{
    slots->jpeg = jpeg_slots;
}

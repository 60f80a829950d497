/* The warp that shifts each channel on its own. */
#ifndef PXF_CPU_GLITCH_H
#define PXF_CPU_GLITCH_H

#include "cpu/step.h"

pxf_maker *pxf_start_glitch(const pxf_unit *unit, pxf_request request);

/* The type in which a warp that only moves pixels holds them, its border's fill included. */
static inline pxf_dtype pxf_moved_dtype(const pxf_unit *unit)
{
    pxf_dtype dtype = pxf_input_exact_dtype(unit);
    const pxf_operand *fill = &unit->pass->step.fill;
    for (int c = 0; c < unit->pass->step_lanes; c++) {
        float value = pxf_operand_at(fill, unit->image, unit->first_channel + c);
        if (value != pxf_decode(dtype, pxf_encode(dtype, value)))
            return PXF_F32;
    }
    return dtype;
}

#endif

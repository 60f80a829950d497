/* From one image's stencil weights to the slot and the terms that apply them. */
#ifndef PXF_CPU_KERNEL_H
#define PXF_CPU_KERNEL_H

#include "cpu/roll.h"

#include <pixfuse/value.h>

/* The caller gives the weights and their grid's size. Its taps are those that are not zero. */
typedef struct pxf_kernel {
    const float *weights; /* null for a tap in every place */
    int32_t size[2];
    pxf_sum_kind kind;
    pxf_fir_slot *slot;
    pxf_fir fir;
    pxf_term *terms;
    int32_t *rows, *offsets; /* of each tap: in the grid, and in bytes along the row */
} pxf_kernel;

/* These fail only for lack of memory. */
bool pxf_kernel_plan_grid(pxf_kernel *self, const pxf_unit *unit, pxf_finish finish);
bool pxf_kernel_plan_separable(pxf_kernel *down, pxf_kernel *across, const pxf_unit *unit,
                               pxf_finish finish);
/* For a kernel that has its kind, and a slot that takes `at_once` taps at a time. */
bool pxf_kernel_list_taps(pxf_kernel *self, int at_once, const pxf_unit *unit);

/* Whether a rolling slot can apply the unit's stencil, and how. */
bool pxf_kernel_plan_roll(pxf_roll_plan *plan, const pxf_unit *unit, pxf_finish finish);

/* Whether pxf_start_box can apply the two, and with which box. */
bool pxf_kernels_are_box(const pxf_kernel *down, const pxf_kernel *across, const pxf_unit *unit,
                         pxf_finish finish, pxf_box *box);

/* Points the taps at the rows under the grid. */
static inline void pxf_kernel_point(pxf_kernel *self, const uint8_t *const *rows)
{
    for (int32_t k = 0; k < self->fir.taps; k++)
        self->fir.rows[k] = rows[self->rows[k]] + self->offsets[k];
}

#endif

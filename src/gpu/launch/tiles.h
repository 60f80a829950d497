/* What the families of kernels share when they describe a launch, and what each provides. */
#ifndef PXF_GPU_LAUNCH_TILES_H
#define PXF_GPU_LAUNCH_TILES_H

#include "gpu/launch.h"

enum {
    /* Shared memory for one block: what leaves room for several, and what every GPU can give. */
    PXF_USUAL_SHARED_BYTES = 56 << 10,
    PXF_MOST_SHARED_BYTES = 64 << 10
};

int32_t pxf_distinct_geometries(const pxf_plan *plan, const pxf_pass *pass);
int64_t pxf_count_tiles(const pxf_launch *launch, int32_t width, int32_t height);
int64_t pxf_planes_of(const pxf_launch *launch);
void pxf_cut_into_tiles(pxf_launch *launch, int32_t width, int32_t least_rows, int32_t most_rows,
                        int64_t wanted_blocks);

uint8_t pxf_add_column(pxf_launch *launch, pxf_column_kind kind, bool varies, size_t size,
                       const void *data);
pxf_operand_form pxf_add_operand(pxf_launch *launch, const pxf_operand *operand, bool is_list);
pxf_surface_form pxf_form_of_surface(const pxf_launch *launch, const pxf_surface *surface,
                                     int32_t lanes);
void pxf_add_surface_column(pxf_launch *launch, const pxf_surface *surface, pxf_surface_form *form);

/* The most pixels that a thread of a map takes. */
int32_t pxf_longest_run(const pxf_pass *pass);
/* At some sizes and addresses, and at the present ones. */
bool pxf_may_have_aligned_rows(const pxf_pass *pass);
bool pxf_has_aligned_rows(const pxf_plan *plan, const pxf_pass *pass);
pxf_row_segments pxf_segments_of(const pxf_axis frame[2], int32_t segment);
void pxf_tile_map(pxf_launch *launch, int64_t multiprocessors);
void pxf_tile_swap(pxf_launch *launch);

/* From the fewest taps to the most. */
size_t pxf_resize_choices(const pxf_pass *pass, pxf_kernel_choice choices[PXF_MOST_CHOICES]);
pxf_kernel_choice pxf_choose_for_resize(const pxf_plan *plan, const pxf_pass *pass);
void pxf_tile_walk(pxf_launch *launch, int64_t multiprocessors);
void pxf_tile_separable(pxf_launch *launch, int64_t multiprocessors);

void pxf_tile_subsample(pxf_launch *launch, int64_t multiprocessors);
void pxf_describe_subsample(pxf_launch *launch, const pxf_subsample *subsample);

pxf_kernel pxf_kernel_for_filter(const pxf_plan *plan, const pxf_pass *pass);
void pxf_tile_stencil(pxf_launch *launch, int64_t multiprocessors);
void pxf_describe_stencil(pxf_launch *launch, const pxf_stencil *stencil);

/* Of the steps that have a kernel to themselves. */
pxf_kernel pxf_kernel_for_own_step(pxf_step_kind kind);
void pxf_tile_own_step(pxf_launch *launch, int64_t multiprocessors);

void pxf_tile_gather(pxf_launch *launch);
void pxf_tile_warp(pxf_launch *launch, int64_t multiprocessors);
void pxf_describe_warp(pxf_launch *launch, const pxf_warp *warp);

void pxf_tile_measure(pxf_launch *launch, int64_t multiprocessors);
void pxf_describe_measure(pxf_launch *launch);

#endif

/* Launches of passes that measure. */
#include "gpu/launch/tiles.h"

void pxf_tile_measure(pxf_launch *launch, int64_t multiprocessors)
{
    launch->warps = PXF_HISTOGRAM_WARPS;
    pxf_cut_into_tiles(launch, PXF_HISTOGRAM_WIDTH, PXF_HISTOGRAM_WARPS, 256, 16 * multiprocessors);
    launch->header.shared_bytes = launch->pass->step_lanes * PXF_LEVELS * (int32_t)sizeof(uint32_t);
}

void pxf_describe_measure(pxf_launch *launch)
{
    launch->form.measure.tables_column =
        pxf_add_column(launch, PXF_COLUMN_TABLES, false, sizeof(uint64_t), &launch->pass->tables);
}

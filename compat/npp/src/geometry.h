/* Resizes and warps. */
#ifndef PXF_NPP_GEOMETRY_H
#define PXF_NPP_GEOMETRY_H

#include "spatial.h"

/* An image, and a region that counts from its first pixel and may leave it. */
typedef struct npp_region {
    npp_image image;
    NppiSize size;
    NppiRect roi;
} npp_region;

#define NPP_REGION(image, size, roi) (&(npp_region){image, size, roi})

static inline npp_span npp_real_span(const npp_region *region, int axis)
{
    return npp_within(npp_span_of(region->roi, axis), npp_side_of(region->size, axis));
}

/* Of the calls whose destination has no size. `if_apart` is for a region outside its image. */
NppStatus npp_check_source(const npp_call *call, const npp_region *src, NppStatus if_apart);

NppStatus npp_resize(const npp_call *call, const npp_region *src, const npp_region *dst, int mode);
NppStatus npp_resize_by(const npp_call *call, const npp_region *src, npp_image dst, NppiRect roi,
                        double factor_x, double factor_y, double shift_x, double shift_y, int mode);
NppStatus npp_resize_batch(const npp_call *call, const NppiResizeBatchCXR *list, unsigned count,
                           NppiSize src_size, NppiRect src_roi, NppiSize dst_size, NppiRect dst_roi,
                           int mode);
NppStatus npp_resize_each(const npp_call *call, const NppiImageDescriptor *sources,
                          const NppiImageDescriptor *destinations,
                          const NppiResizeBatchROI_Advanced *rois, unsigned count, int most_width,
                          int most_height, int mode);

NppStatus npp_remap(const npp_call *call, const npp_region *src, npp_image map_x, npp_image map_y,
                    npp_image dst, NppiSize size, int mode);
NppStatus npp_rotate(const npp_call *call, const npp_region *src, npp_image dst, NppiRect roi,
                     double degrees, double shift_x, double shift_y, int mode);
/* The matrix has 2 or 3 rows. If `back`, it goes from the destination to the source. */
NppStatus npp_warp(const npp_call *call, const npp_region *src, npp_image dst, NppiRect roi,
                   const double *matrix, int rows, bool back, int mode);

#endif

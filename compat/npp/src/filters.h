/* Filters over a pixel's neighbourhood. */
#ifndef PXF_NPP_FILTERS_H
#define PXF_NPP_FILTERS_H

#include "spatial.h"

/* Both pointers are to the region's first pixel. */
typedef struct npp_filtering {
    npp_image src, dst;
    NppiSize roi;
    /* The Border twins say where the region lies in its image. The others' is their allocation. */
    bool has_border;
    NppiSize size;
    NppiPoint offset;
    NppiBorderType border;
} npp_filtering;

#define NPP_PLAIN(src, dst, roi) (&(npp_filtering){src, dst, roi, .has_border = false})
#define NPP_BORDERED(src, dst, roi) \
    (&(npp_filtering){src, dst, roi, true, oSrcSize, oSrcOffset, eBorderType})

/* A filter on its way to the engine. */
typedef struct npp_window {
    npp_chain chain;
    pxf_batch src; /* the region, and the real pixels that the window reaches around it */
    pxf_box crop;  /* the region's results, among those of `src` */
    bool crops, is_on_gpu;
} npp_window;

/*
 * Checks the images, and starts a chain for a filter that is centred on `size / 2`. A result's
 * window starts `before` ahead of its own pixel.
 */
NppStatus npp_open_window(npp_window *w, const npp_call *call, const npp_filtering *f,
                          NppiSize size, NppiPoint before);
/* Adds the filter, which replicates the edges. */
pxf_op *npp_add_filter(npp_window *w, const char *name);
/* Crops, and runs the chain. */
NppStatus npp_close_window(npp_window *w, const npp_call *call, const pxf_batch *dst);

/* 0 for a mask that is not square. */
int npp_side_of_mask(NppiMaskSize mask);

NppStatus npp_convolve_whole(const npp_call *call, const npp_filtering *f, const Npp32s *kernel,
                             NppiSize size, NppiPoint anchor, Npp32s divisor);
NppStatus npp_convolve(const npp_call *call, const npp_filtering *f, const Npp32f *kernel,
                       NppiSize size, NppiPoint anchor);
NppStatus npp_box(const npp_call *call, const npp_filtering *f, NppiSize size, NppiPoint anchor);
NppStatus npp_gauss(const npp_call *call, const npp_filtering *f, NppiMaskSize mask);
NppStatus npp_median(const npp_call *call, const npp_filtering *f, NppiSize size, NppiPoint anchor,
                     const void *buffer);
NppStatus npp_median_buffer_size(NppiSize roi, NppiSize size, NppiBorderType border, Npp32u *bytes);
NppStatus npp_sharpen(const npp_call *call, const npp_filtering *f);
NppStatus npp_sobel(const npp_call *call, const npp_filtering *f, const char *direction,
                    NppiMaskSize mask);
NppStatus npp_morphology(const npp_call *call, const npp_filtering *f, const char *name,
                         const Npp8u *mask, NppiSize size, NppiPoint anchor);
NppStatus npp_demosaic(const npp_call *call, npp_image src, NppiSize size, NppiRect roi,
                       npp_image dst, NppiBayerGridPosition grid, NppiInterpolationMode mode);

NppStatus npp_canny_buffer_size(NppiSize roi, int *bytes);
NppStatus npp_canny(const npp_call *call, const npp_filtering *f, NppiDifferentialKernel kernel,
                    NppiMaskSize mask, int low, int high, NppiNorm norm, const void *buffer);
/* The filtering's destination is that of the slopes across. Any of the four may be null. */
NppStatus npp_prewitt(const npp_call *call, const npp_filtering *f, npp_image down,
                      npp_image magnitude, npp_image angle, NppiMaskSize mask, NppiNorm norm);

#endif

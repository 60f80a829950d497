/*
 * NPP's calls behind one signature, for peers_npp.py. Each returns NPP's status, where only a
 * negative one is a failure, or CUDA's error negated and less 10000.
 */
#ifdef BENCH_NPP
#include "npp_context.h"

#include <stdint.h>

typedef struct images {
    Npp8u *data;
    int count, width, height;
    int pitch;      /* bytes from a row to the next */
    int64_t stride; /* and from an image to the next */
} images;

typedef struct job {
    images src, dst;
    Npp8u *chroma;    /* NV12's second plane */
    void *table;      /* on the device: a kernel, a list or scratch */
    const int *boxes; /* on the host: x, y, width and height for each output */
    int filter;       /* an index into `filters` */
    int size;         /* a window's side */
    int divisor;
    double numbers[6];
} job;

static const int filters[] = {NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC, NPPI_INTER_SUPER};
static const NppiPoint origin = {0, 0};
static NppStreamContext npp;

static int from_cuda(cudaError_t error)
{
    return error == cudaSuccess ? 0 : -10000 - (int)error;
}

static NppiSize size_of(images batch)
{
    return (NppiSize){batch.width, batch.height};
}

static NppiRect whole(images batch)
{
    return (NppiRect){0, 0, batch.width, batch.height};
}

static Npp8u *image_at(images batch, int index)
{
    return batch.data + index * batch.stride;
}

static NppiSize window(const job *j)
{
    return (NppiSize){j->size, j->size};
}

static NppiPoint centre(const job *j)
{
    return (NppiPoint){j->size / 2, j->size / 2};
}

int start(void)
{
    return from_cuda(describe_gpu(&npp));
}

/* For those who call NPP directly. Returns its size. */
int context(const void **address)
{
    *address = &npp;
    return sizeof npp;
}

int version(void)
{
    const NppLibraryVersion *found = nppGetLibVersion();
    return found->major * 100 + found->minor;
}

/* Lists. NPP reads them on the device, so they are made once, before any timing. */

static int upload(void *table, const void *entry, size_t size, int index)
{
    return from_cuda(cudaMemcpy((char *)table + index * size, entry, size, cudaMemcpyHostToDevice));
}

int list_resizes(const job *j)
{
    int status = 0;
    for (int i = 0; i < j->dst.count && !status; i++) {
        NppiResizeBatchCXR entry = {image_at(j->src, i), j->src.pitch, image_at(j->dst, i),
                                    j->dst.pitch};
        status = upload(j->table, &entry, sizeof entry, i);
    }
    return status;
}

/* The table holds the sources, then the outputs, then the regions. */
int list_regions(const job *j)
{
    NppiImageDescriptor *sources = j->table, *outputs = sources + j->dst.count;
    int status = 0;
    for (int i = 0; i < j->dst.count && !status; i++) {
        NppiImageDescriptor src = {image_at(j->src, i % j->src.count), j->src.pitch,
                                   size_of(j->src)};
        NppiImageDescriptor dst = {image_at(j->dst, i), j->dst.pitch, size_of(j->dst)};
        NppiResizeBatchROI_Advanced regions = {whole(j->src), whole(j->dst)};
        if (j->boxes) {
            const int *box = j->boxes + 4 * i;
            regions.oSrcRectROI = (NppiRect){box[0], box[1], box[2], box[3]};
        }
        status = upload(sources, &src, sizeof src, i);
        status = status ? status : upload(outputs, &dst, sizeof dst, i);
        status = status ? status : upload(outputs + j->dst.count, &regions, sizeof regions, i);
    }
    return status;
}

/* The matrix follows the list. */
int list_warps(const job *j)
{
    NppiWarpAffineBatchCXR *list = j->table;
    Npp64f *matrix = (Npp64f *)(list + j->dst.count);
    int status = upload(matrix, j->numbers, sizeof j->numbers, 0);
    for (int i = 0; i < j->dst.count && !status; i++) {
        NppiWarpAffineBatchCXR entry = {image_at(j->src, i), j->src.pitch, image_at(j->dst, i),
                                        j->dst.pitch,        matrix,       {{0}}};
        status = upload(list, &entry, sizeof entry, i);
    }
    return status ? status : nppiWarpAffineBatchInit_Ctx(list, j->dst.count, npp);
}

/* Geometry. */

int resize(const job *j)
{
    return nppiResize_8u_C3R_Ctx(j->src.data, j->src.pitch, size_of(j->src), whole(j->src),
                                 j->dst.data, j->dst.pitch, size_of(j->dst), whole(j->dst),
                                 filters[j->filter], npp);
}

int resize_square_pixels(const job *j)
{
    return nppiResizeSqrPixel_8u_C3R_Ctx(
        j->src.data, size_of(j->src), j->src.pitch, whole(j->src), j->dst.data, j->dst.pitch,
        whole(j->dst), (double)j->dst.width / j->src.width, (double)j->dst.height / j->src.height,
        0, 0, filters[j->filter], npp);
}

int resize_batch(const job *j)
{
    return nppiResizeBatch_8u_C3R_Ctx(size_of(j->src), whole(j->src), size_of(j->dst),
                                      whole(j->dst), filters[j->filter], j->table, j->dst.count,
                                      npp);
}

int resize_regions(const job *j)
{
    NppiImageDescriptor *sources = j->table, *outputs = sources + j->dst.count;
    void *regions = outputs + j->dst.count;
    return nppiResizeBatch_8u_C3R_Advanced_Ctx(j->dst.width, j->dst.height, sources, outputs,
                                               regions, j->dst.count, filters[j->filter], npp);
}

int resize_f32(const job *j)
{
    return nppiResize_32f_C1R_Ctx((Npp32f *)j->src.data, j->src.pitch, size_of(j->src),
                                  whole(j->src), (Npp32f *)j->dst.data, j->dst.pitch,
                                  size_of(j->dst), whole(j->dst), filters[j->filter], npp);
}

int resize_batch_f32(const job *j)
{
    return nppiResizeBatch_32f_C1R_Ctx(size_of(j->src), whole(j->src), size_of(j->dst),
                                       whole(j->dst), filters[j->filter], j->table, j->dst.count,
                                       npp);
}

int warp_each(const job *j)
{
    int status = 0;
    for (int i = 0; i < j->dst.count && status >= 0; i++)
        status = nppiWarpAffine_8u_C3R_Ctx(
            image_at(j->src, i), size_of(j->src), j->src.pitch, whole(j->src), image_at(j->dst, i),
            j->dst.pitch, whole(j->dst), (const double(*)[3])j->numbers, NPPI_INTER_LINEAR, npp);
    return status;
}

int warp_batch(const job *j)
{
    return nppiWarpAffineBatch_8u_C3R_Ctx(size_of(j->src), whole(j->src), whole(j->dst),
                                          NPPI_INTER_LINEAR, j->table, j->dst.count, npp);
}

/* Filters. Those without a border read the memory around the image. */

int convolve(const job *j)
{
    return nppiFilter_8u_C1R_Ctx(j->src.data, j->src.pitch, j->dst.data, j->dst.pitch,
                                 size_of(j->dst), j->table, window(j), centre(j), j->divisor, npp);
}

int convolve_border(const job *j)
{
    return nppiFilterBorder_8u_C1R_Ctx(j->src.data, j->src.pitch, size_of(j->src), origin,
                                       j->dst.data, j->dst.pitch, size_of(j->dst), j->table,
                                       window(j), centre(j), j->divisor, NPP_BORDER_REPLICATE, npp);
}

int box_blur(const job *j)
{
    return nppiFilterBox_8u_C1R_Ctx(j->src.data, j->src.pitch, j->dst.data, j->dst.pitch,
                                    size_of(j->dst), window(j), centre(j), npp);
}

int box_blur_border(const job *j)
{
    return nppiFilterBoxBorder_8u_C1R_Ctx(j->src.data, j->src.pitch, size_of(j->src), origin,
                                          j->dst.data, j->dst.pitch, size_of(j->dst), window(j),
                                          centre(j), NPP_BORDER_REPLICATE, npp);
}

/* A scratch size is returned in place of a good status. */
int box_blur_advanced_scratch(const job *j)
{
    int size = 0;
    int status = nppiFilterBoxBorderAdvancedGetDeviceBufferSize(size_of(j->dst), 1, &size);
    return status < 0 ? status : size;
}

int box_blur_advanced(const job *j)
{
    return nppiFilterBoxBorderAdvanced_8u_C1R_Ctx(
        j->src.data, j->src.pitch, size_of(j->src), origin, j->dst.data, j->dst.pitch,
        size_of(j->dst), window(j), centre(j), NPP_BORDER_REPLICATE, j->table, npp);
}

int median_blur_scratch(const job *j)
{
    Npp32u size = 0;
    int status = nppiFilterMedianGetBufferSize_8u_C1R_Ctx(size_of(j->dst), window(j), &size, npp);
    return status < 0 ? status : (int)size;
}

int median_blur(const job *j)
{
    return nppiFilterMedian_8u_C1R_Ctx(j->src.data, j->src.pitch, j->dst.data, j->dst.pitch,
                                       size_of(j->dst), window(j), centre(j), j->table, npp);
}

int median_blur_border_scratch(const job *j)
{
    Npp32u size = 0;
    int status = nppiFilterMedianBorderGetBufferSize_8u_C1R_Ctx(size_of(j->dst), window(j), &size,
                                                                NPP_BORDER_REPLICATE, npp);
    return status < 0 ? status : (int)size;
}

int median_blur_border(const job *j)
{
    return nppiFilterMedianBorder_8u_C1R_Ctx(j->src.data, j->src.pitch, size_of(j->src), origin,
                                             j->dst.data, j->dst.pitch, size_of(j->dst), window(j),
                                             centre(j), j->table, NPP_BORDER_REPLICATE, npp);
}

int gaussian_blur(const job *j)
{
    return nppiFilterGauss_8u_C3R_Ctx(j->src.data, j->src.pitch, j->dst.data, j->dst.pitch,
                                      size_of(j->dst), NPP_MASK_SIZE_5_X_5, npp);
}

int gaussian_blur_border(const job *j)
{
    return nppiFilterGaussBorder_8u_C3R_Ctx(j->src.data, j->src.pitch, size_of(j->src), origin,
                                            j->dst.data, j->dst.pitch, size_of(j->dst),
                                            NPP_MASK_SIZE_5_X_5, NPP_BORDER_REPLICATE, npp);
}

/* Colours and types. */

static int twist(const job *j, int as_grey)
{
    Npp32f gain = (Npp32f)j->numbers[0], offset = (Npp32f)j->numbers[1];
    const Npp32f matrix[3][4] = {{gain, 0, 0, offset}, {0, gain, 0, offset}, {0, 0, gain, offset}};
    NppiSize size = {j->dst.width * (as_grey ? 3 : 1), j->dst.height};
    return (as_grey ? nppiColorTwist32f_8u_C1R_Ctx : nppiColorTwist32f_8u_C3R_Ctx)(
        j->src.data, j->src.pitch, j->dst.data, j->dst.pitch, size, matrix, npp);
}

int twist_rgb(const job *j)
{
    return twist(j, 0);
}

int twist_grey(const job *j)
{
    return twist(j, 1);
}

int nv12_bt709(const job *j)
{
    const Npp8u *const planes[2] = {j->src.data, j->chroma};
    return nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx(planes, j->src.pitch, j->dst.data, j->dst.pitch,
                                             size_of(j->dst), npp);
}

int nv12_analog(const job *j)
{
    const Npp8u *const planes[2] = {j->src.data, j->chroma};
    return nppiNV12ToRGB_8u_P2C3R_Ctx(planes, j->src.pitch, j->dst.data, j->dst.pitch,
                                      size_of(j->dst), npp);
}

/* The planes are dst.stride apart, which may be negative. */
int split(const job *j)
{
    Npp8u *const planes[3] = {image_at(j->dst, 0), image_at(j->dst, 1), image_at(j->dst, 2)};
    return nppiCopy_8u_C3P3R_Ctx(j->src.data, j->src.pitch, planes, j->dst.pitch, size_of(j->src),
                                 npp);
}

/* 0 becomes numbers[0], and 255 numbers[1]. */
int scale_to_f32(const job *j)
{
    return nppiScale_8u32f_C1R_Ctx(j->src.data, j->src.pitch, (Npp32f *)j->dst.data, j->dst.pitch,
                                   size_of(j->dst), (Npp32f)j->numbers[0], (Npp32f)j->numbers[1],
                                   npp);
}

int narrow_to_f16(const job *j)
{
    return nppiConvert_32f16f_C1R_Ctx((Npp32f *)j->src.data, j->src.pitch, (Npp16f *)j->dst.data,
                                      j->dst.pitch, size_of(j->dst), NPP_RND_NEAR, npp);
}
#endif

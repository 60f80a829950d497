/* An NPP program, in C and in C++, that makes the usual mistakes. It prints what does not hold. */
#include <npp.h>
#include <pixfuse/pixfuse.h>

#include <stdio.h>

#define EXPECT(condition) ((condition) ? 0 : printf("line %d: %s\n", __LINE__, pxf_last_error()))
#define REFUSED(call, status, words) EXPECT((call) == (status) && strstr(pxf_last_error(), words))

enum {
    WIDTH = 100,
    HEIGHT = 20
};

static const NppiSize size = {WIDTH, HEIGHT};
static pxf_context *context;
static Npp8u *src, *dst;
static int step;

/* Names like the library's own inner ones, which must not clash when it is linked statically. */
int npp_stream, npp_context;

static int byte_at(const Npp8u *address)
{
    Npp8u byte = 0;
    EXPECT(pxf_copy(context, &byte, address, 1, NULL) == PXF_OK);
    return byte;
}

static void use_both_spellings(void)
{
    NppStreamContext stream;
    EXPECT(nppGetStreamContext(&stream) == NPP_SUCCESS && stream.nMultiProcessorCount > 0);
    EXPECT(nppGetStream() == stream.hStream && nppGetLibVersion()->major == NPP_VERSION_MAJOR);
    EXPECT(nppiSet_8u_C1R(40, src, step, size) == NPP_SUCCESS);
    EXPECT(nppiAddC_8u_C1RSfs_Ctx(src, step, 2, dst, step, size, 0, stream) == NPP_SUCCESS);
    EXPECT(byte_at(dst + (HEIGHT - 1) * (ptrdiff_t)step + WIDTH - 1) == 42);
    EXPECT(nppSetStream((cudaStream_t)&stream) == NPP_SUCCESS);
    EXPECT(nppGetStream() == (cudaStream_t)&stream && nppSetStream(NULL) == NPP_SUCCESS);
}

static void pass_bad_arguments(void)
{
    NppiSize negative = {-1, 5};
    NppiSize empty = {0, 5};
    int order[] = {0, 1, 3};
    REFUSED(nppiCopy_8u_C1R(NULL, step, dst, step, size), NPP_NULL_POINTER_ERROR,
            "nppiCopy_8u_C1R: the source is null");
    REFUSED(nppiCopy_8u_C1R(src, step, dst, step, negative), NPP_SIZE_ERROR, "-1x5");
    REFUSED(nppiCopy_8u_C3R(src, step, dst, WIDTH, size), NPP_STEP_ERROR, "300 bytes");
    REFUSED(nppiSwapChannels_8u_C3IR(dst, step, size, order), NPP_BAD_ARGUMENT_ERROR, "[2] is 3");
    REFUSED(nppiMirror_8u_C1IR(dst, step, size, (NppiAxis)3), NPP_MIRROR_FLIP_ERROR, "flip is 3");
    EXPECT(nppiCopy_8u_C1R(src, step, dst, step, empty) == NPP_SUCCESS);
    EXPECT(!nppiMalloc_32f_C4(1 << 30, 1, &order[0]) && !nppsMalloc_64f((size_t)-1 / 4));
}

static void overrun_allocations(void)
{
    REFUSED(nppiSet_8u_C1R(7, dst + step, step, size), NPP_BAD_ARGUMENT_ERROR, "allocation");
    REFUSED(nppiCopy_8u_C1R(src, step, dst + step, step, size), NPP_BAD_ARGUMENT_ERROR,
            "allocation");
    REFUSED(nppiCopy_8u_C1R(src + step, step, dst, step, size), NPP_BAD_ARGUMENT_ERROR,
            "allocation");
    REFUSED(nppiAbsDiff_8u_C1R(src + step, step, src, step, dst, step, size),
            NPP_BAD_ARGUMENT_ERROR, "allocation");
    EXPECT(nppiCopy_8u_C1R(src, step, dst + step, -step, size) == NPP_BAD_ARGUMENT_ERROR);
    Npp32s *counts = nppsMalloc_32s(255);
    REFUSED(nppiHistogramEven_8u_C1R(src, step, size, counts, 257, 0, 256, NULL),
            NPP_BAD_ARGUMENT_ERROR, "allocation");
    nppsFree(counts);
    EXPECT(byte_at(dst + step) == 42);
}

static void use_host_memory(void)
{
    static Npp8u pixels[HEIGHT][WIDTH];
    EXPECT(nppiAddC_8u_C1IRSfs(5, pixels[0], WIDTH, size, -1) == NPP_SUCCESS);
    EXPECT(pixels[HEIGHT - 1][WIDTH - 1] == 10);
    NppStatus mixed = nppiCopy_8u_C1R(pixels[0], WIDTH, dst, step, size);
    if (pxf_place_of(dst).kind == PXF_MEMORY_HOST)
        EXPECT(mixed == NPP_SUCCESS && byte_at(dst) == 10);
    else
        REFUSED(mixed, NPP_BAD_ARGUMENT_ERROR, "on one device");
    nppiFree(pixels);
    EXPECT(strstr(pxf_last_error(), "not an allocation"));
}

/* The corners of the source are 10 and 250, and the rest is 40. */
static void filter_at_the_allocations_edges(void)
{
    const ptrdiff_t last = (HEIGHT - 1) * (ptrdiff_t)step;
    const Npp32s above_left[9] = {0, 0, 0, 0, 0, 0, 0, 0, 1}; /* in host memory */
    const Npp8u below[9] = {0, 0, 0, 0, 0, 0, 0, 1, 0};
    NppiSize one = {1, 1};
    NppiSize window = {3, 3};
    NppiPoint middle = {1, 1};
    EXPECT(nppiSet_8u_C1R(10, src, step, one) == NPP_SUCCESS);
    EXPECT(nppiSet_8u_C1R(250, src + last, step, one) == NPP_SUCCESS);
    EXPECT(nppiFilter_8u_C1R(src, step, dst, step, size, above_left, window, middle, 1) ==
           NPP_SUCCESS);
    EXPECT(byte_at(dst) == 10 && byte_at(dst + step + 1) == 10 && byte_at(dst + 2) == 40);
    EXPECT(nppiFilterBorder_8u_C1R(src, step, size, middle, dst, step, one, above_left, window,
                                   middle, 1, NPP_BORDER_REPLICATE) == NPP_SUCCESS);
    EXPECT(byte_at(dst) == 10); /* although the offset promised a row above */
    EXPECT(nppiErode_8u_C1R(src, step, dst, step, size, below, window, middle) == NPP_SUCCESS);
    EXPECT(byte_at(dst + last) == 250 && byte_at(dst + last - step) == 250 && byte_at(dst) == 40);
    REFUSED(nppiFilterBox_8u_C1R(src, step, dst + step, step, size, window, middle),
            NPP_BAD_ARGUMENT_ERROR, "allocation");
    REFUSED(nppiFilterBox_8u_C1R(src + step, step, dst, step, size, window, middle),
            NPP_BAD_ARGUMENT_ERROR, "allocation");
    REFUSED(nppiFilter_8u_C1R(src, step, dst, step, size, above_left, window, middle, 0),
            NPP_DIVISOR_ERROR, "divisor");
}

static void resize_with_a_list_in_host_memory(void)
{
    NppiRect whole = {0, 0, WIDTH, HEIGHT};
    NppiRect half = {0, 0, WIDTH / 2, HEIGHT / 2};
    NppiResizeBatchCXR list[] = {{src, step, dst, step}, {src, step, dst + WIDTH / 2, step}};
    EXPECT(nppiResizeBatch_8u_C1R(size, whole, size, half, NPPI_INTER_NN, list, 2) == NPP_SUCCESS);
    EXPECT(byte_at(dst) == 10 && byte_at(dst + WIDTH / 2) == 10 && byte_at(dst + 1) == 40);
    list[1].pDst = dst + (HEIGHT - 1) * (ptrdiff_t)step;
    REFUSED(nppiResizeBatch_8u_C1R(size, whole, size, half, NPPI_INTER_NN, list, 2),
            NPP_BAD_ARGUMENT_ERROR, "allocation");
    REFUSED(nppiResizeBatch_8u_C1R(size, whole, size, half, 3, list, 2), NPP_INTERPOLATION_ERROR,
            "is 3");
}

static void warp_badly(void)
{
    const double same[2][3] = {{1, 0, 0}, {0, 1, 0}};
    const double flat[2][3] = {{1, 2, 0}, {2, 4, 0}};
    NppiRect whole = {0, 0, WIDTH, HEIGHT};
    NppiRect lower = {0, 1, WIDTH, HEIGHT};
    NppiRect beyond = {0, HEIGHT + 1, 1, 1}; /* where another allocation may lie */
    REFUSED(nppiWarpAffine_8u_C1R(dst, size, step, whole, src, step, beyond, same, NPPI_INTER_NN),
            NPP_BAD_ARGUMENT_ERROR, "starts outside its allocation");
    REFUSED(nppiWarpAffine_8u_C1R(src, size, step, whole, dst, step, lower, same, NPPI_INTER_NN),
            NPP_BAD_ARGUMENT_ERROR, "allocation");
    REFUSED(nppiWarpAffine_8u_C1R(src, size, step, whole, dst, step, whole, flat, NPPI_INTER_NN),
            NPP_COEFFICIENT_ERROR, "singular");
}

int main(void)
{
    EXPECT(pxf_context_create(&context, PXF_DEVICE_AUTO) == PXF_OK);
    src = nppiMalloc_8u_C1(WIDTH, HEIGHT, &step);
    dst = nppiMalloc_8u_C1(WIDTH, HEIGHT, &step);
    EXPECT(src && dst && step == 512);
    use_both_spellings();
    pass_bad_arguments();
    overrun_allocations();
    use_host_memory();
    filter_at_the_allocations_edges();
    resize_with_a_list_in_host_memory();
    warp_badly();
    use_both_spellings();
    nppiFree(src);
    nppiFree(dst);
    pxf_context_destroy(context);
    puts("done");
    return 0;
}

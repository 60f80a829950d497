/* A program in HIP's words, whose work is queued on a stream of its own. */
#include <hip/hip_runtime.h>
#include <rpp.h>

#include <cstdio>
#include <cstdlib>

static void check(bool holds, int line)
{
    if (!holds) {
        std::printf("line %d fails\n", line);
        std::exit(1);
    }
}

#define CHECK(condition) check(condition, __LINE__)
#define HIP(call) CHECK((call) == hipSuccess)
#define RPP(call) CHECK((call) == 0)

constexpr unsigned SIDE = 2048;

struct pinned {
    RpptROI roi;
    Rpp32f alpha, beta, mean, deviation;
};

int main()
{
    RpptDesc desc = {4, 0, U8, 1, 1, SIDE, SIDE, {SIDE * SIDE, SIDE * SIDE, SIDE, 1}, NCHW};
    RpptROI whole;
    whole.xywhROI = {{0, 0}, SIDE, SIDE};
    Rpp8u *pixels;
    pinned *host;
    hipStream_t stream;
    rppHandle_t handle;
    HIP(hipMalloc(&pixels, SIDE * SIDE));
    HIP(hipHostMalloc(&host, sizeof *host));
    HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    RPP(rppCreate(&handle, 1, 0, stream, RPP_HIP_BACKEND));

    for (int first = 0; first < 2; first++) { /* the second round has no compiling to wait for */
        HIP(hipMemsetAsync(pixels, first, SIDE * SIDE, stream));
        for (int k = 1; k <= 20; k++) { /* each call keeps the values that it was given */
            *host = {whole, 1, static_cast<Rpp32f>(k), -1, -1};
            RPP(rppt_brightness(pixels, &desc, pixels, &desc, &host->alpha, &host->beta, &host->roi,
                                XYWH, handle, RPP_HIP_BACKEND));
        }
        RPP(rppt_tensor_mean(pixels, &desc, &host->mean, 1, &whole, XYWH, handle, RPP_HIP_BACKEND));
        RPP(rppt_tensor_stddev(pixels, &desc, &host->deviation, 1, &host->mean, &whole, XYWH,
                               handle, RPP_HIP_BACKEND));
        HIP(hipStreamSynchronize(stream));
        CHECK(host->mean == 210 + first && host->deviation == 0);
    }

    HIP(hipStreamDestroy(stream));
    RPP(rppDestroy(handle, RPP_HIP_BACKEND));
    HIP(hipHostFree(host));
    HIP(hipFree(pixels));
}

/*
 * NPP's description of the current GPU and its default stream. CUDA 13 has no call that makes it.
 */
#ifndef BENCH_NPP_CONTEXT_H
#define BENCH_NPP_CONTEXT_H

#include <cuda_runtime.h>
#include <nppcore.h>
#include <nppi.h>

static inline cudaError_t describe_gpu(NppStreamContext *npp)
{
    struct cudaDeviceProp gpu;
    int number = 0;
    cudaError_t error = cudaGetDevice(&number);
    if (error == cudaSuccess)
        error = cudaGetDeviceProperties(&gpu, number);
    if (error != cudaSuccess)
        return error;
    *npp = (NppStreamContext){
        .nCudaDeviceId = number,
        .nMultiProcessorCount = gpu.multiProcessorCount,
        .nMaxThreadsPerMultiProcessor = gpu.maxThreadsPerMultiProcessor,
        .nMaxThreadsPerBlock = gpu.maxThreadsPerBlock,
        .nSharedMemPerBlock = gpu.sharedMemPerBlock,
        .nCudaDevAttrComputeCapabilityMajor = gpu.major,
        .nCudaDevAttrComputeCapabilityMinor = gpu.minor,
    };
    return cudaStreamGetFlags(npp->hStream, &npp->nStreamFlags);
}

#endif

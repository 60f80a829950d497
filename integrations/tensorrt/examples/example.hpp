// What the examples share: a network that is one pixfuse layer. engine.cpp builds and runs it.
#ifndef PXF_TENSORRT_EXAMPLE_HPP
#define PXF_TENSORRT_EXAMPLE_HPP

#include <NvInferRuntime.h>

#include <initializer_list>
#include <stdio.h>

struct Text {
    const char *field, *value;
};

struct Network {
    std::initializer_list<Text> fields;
    nvinfer1::DataType type;    // of its input: bytes, which are cast to f16, or f32
    nvinfer1::Dims least, most; // its input's shapes
};

// Both arrays are in host memory. Gives the kernels that the layer launched.
int run(const Network &network, const nvinfer1::Dims &shape, const void *input, size_t input_size,
        void *output, size_t output_size);

// Prints the verdict and gives the exit status.
inline int finish(int wrong_samples, int launches)
{
    printf("%d wrong samples, in %d launch(es)\n", wrong_samples, launches);
    return wrong_samples == 0 && launches <= 1 ? 0 : 1;
}

#endif

// Doubles a feature map of any batch and size, with all of its channels in one launch.
#include "example.hpp"

constexpr int COUNT = 2, CHANNELS = 256, SIDE = 20;

static float in[COUNT * CHANNELS][SIDE][SIDE];
static float out[COUNT * CHANNELS][2 * SIDE][2 * SIDE];

int main()
{
    float next = 0;
    for (auto &plane : in)
        for (auto &row : plane)
            for (float &sample : row)
                sample = next++;

    Network network = {{{"chain", "resize scale=2 filter=nearest"}},
                       nvinfer1::DataType::kFLOAT,
                       {4, {1, CHANNELS, 10, 10}},
                       {4, {8, CHANNELS, 80, 80}}};
    int launches = run(network, {4, {COUNT, CHANNELS, SIDE, SIDE}}, in, sizeof in, out, sizeof out);

    int wrong = 0;
    for (int plane = 0; plane < COUNT * CHANNELS; plane++)
        for (int y = 0; y < 2 * SIDE; y++)
            for (int x = 0; x < 2 * SIDE; x++)
                wrong += out[plane][y][x] != in[plane][y / 2][x / 2];
    return finish(wrong, launches);
}

// Resizes one packed image of floats, of any size, with a plain linear filter.
#include "example.hpp"

#include <math.h>

constexpr int WIDTH = 500, HEIGHT = 375, SIDE = 224;

static float in[HEIGHT][WIDTH][3];
static float out[SIDE][SIDE][3];

// A slope, which a linear filter keeps.
static double slope(double x, double y, int channel)
{
    return x / WIDTH + channel * y / HEIGHT;
}

int main()
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            for (int c = 0; c < 3; c++)
                in[y][x][c] = slope(x + 0.5, y + 0.5, c);

    Network network = {
        {{"chain", "resize width=224 height=224 antialias=false"}, {"layout", "hwc"}},
        nvinfer1::DataType::kFLOAT,
        {3, {32, 32, 3}},
        {3, {2160, 3840, 3}}};
    int launches = run(network, {3, {HEIGHT, WIDTH, 3}}, in, sizeof in, out, sizeof out);

    int wrong = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            for (int c = 0; c < 3; c++)
                wrong += !(fabs(out[y][x][c] - slope((x + 0.5) * WIDTH / SIDE,
                                                     (y + 0.5) * HEIGHT / SIDE, c)) < 1e-5);
    return finish(wrong, launches);
}

// A detector's first layer: BGR frames of any size become its planar, normalised RGB.
#include "example.hpp"

#include <math.h>

constexpr int WIDTH = 1280, HEIGHT = 720, SIDE = 640, BAR = (640 - 360) / 2, FILL = 114;

static const uint8_t orange[3] = {255, 128, 0};
static const double mean[3] = {0.485, 0.456, 0.406}, deviation[3] = {0.229, 0.224, 0.225};
static uint8_t frame[HEIGHT][WIDTH][3];
static float tensor[3][SIDE][SIDE];

int main()
{
    for (auto &row : frame)
        for (auto &pixel : row)
            for (int c = 0; c < 3; c++)
                pixel[c] = orange[2 - c];

    // TensorRT wants bytes cast to floats before any layer, and `convert` takes them as bytes
    // again.
    Network network = {{{"chain", "convert dtype=u8 scale=false convert_color from=bgr to=rgb "
                                  "letterbox width=640 height=640 fill=114 "
                                  "normalize mean=0.485,0.456,0.406 std=0.229,0.224,0.225"},
                        {"layout", "hwc"},
                        {"out_layout", "chw"},
                        {"out_dtype", "f32"}},
                       nvinfer1::DataType::kUINT8,
                       {4, {1, 240, 320, 3}},
                       {4, {4, 1080, 1920, 3}}};
    int launches =
        run(network, {4, {1, HEIGHT, WIDTH, 3}}, frame, sizeof frame, tensor, sizeof tensor);

    int wrong = 0;
    for (int c = 0; c < 3; c++) {
        for (int y = 0; y < SIDE; y++) {
            double level = (y < BAR || y >= SIDE - BAR ? FILL : orange[c]) / 255.0;
            for (float sample : tensor[c][y])
                wrong += !(fabs(sample - (level - mean[c]) / deviation[c]) < 1e-4);
        }
    }
    return finish(wrong, launches);
}

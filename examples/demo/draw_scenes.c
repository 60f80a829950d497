/* Draws a few dim pictures of different sizes into a folder, for the demo to brighten. */
#include "../example.h"

#include <pixfuse/io.h>

#include <math.h>

typedef struct color {
    double r, g, b;
} color;

/* The colour at a point. The middle is (0, 0), y grows downwards, and the height is 2. */
typedef color painter(double x, double y);

static color mix(color a, color b, double t)
{
    t = fmin(fmax(t, 0), 1);
    return (color){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t};
}

static color dusk(double x, double y)
{
    color sky = mix((color){4, 8, 50}, (color){115, 45, 10}, (y + 1) / 1.2);
    color pixel = mix((color){120, 105, 40}, sky, (hypot(x - 0.4, y + 0.15) - 0.22) * 60);
    for (int ridge = 0; ridge < 4; ridge++) {
        double top =
            0.05 + 0.22 * ridge + 0.1 * sin(2.5 * x + 2 * ridge) + 0.03 * sin(9 * x + ridge);
        color rock = mix((color){50, 25, 45}, (color){0, 4, 6}, ridge / 3.0);
        pixel = mix(pixel, rock, (y - top) * 300);
    }
    return pixel;
}

static color fractal(double x, double y)
{
    for (int step = 0; step < 120; step++) {
        if (x * x + y * y > 16)
            return mix((color){0, 5, 25}, (color){125, 100, 20}, step / 60.0);
        double next_x = x * x - y * y - 0.8;
        y = 2 * x * y + 0.156;
        x = next_x;
    }
    return (color){120, 120, 100};
}

static color flower(double x, double y)
{
    double radius = hypot(x, y);
    double rim = 0.35 + 0.33 * fabs(cos(4 * atan2(y, x)));
    color leaves = mix((color){0, 45, 15}, (color){0, 8, 5}, radius);
    color petal = mix((color){115, 85, 100}, (color){90, 0, 45}, radius / rim);
    color pixel = mix(petal, leaves, (radius - rim) * 150);
    return mix((color){115, 85, 0}, pixel, (radius - 0.13) * 150);
}

/* Ever finer rings, which a resize without antialiasing would turn into false ones. */
static color rings(double x, double y)
{
    return mix((color){0, 10, 30}, (color){90, 110, 115}, 0.5 + 0.5 * cos(110 * (x * x + y * y)));
}

static void draw(const char *folder, const char *name, painter *paint, int width, int height)
{
    char *path = NULL;
    uint8_t *pixels = malloc((size_t)width * height * 3);
    if (!pixels || asprintf(&path, "%s/%s", folder, name) < 0) {
        perror(name);
        exit(EXIT_FAILURE);
    }
    uint8_t *next = pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            color pixel = paint((2.0 * x - width) / height, (2.0 * y - height) / height);
            *next++ = (uint8_t)pixel.r;
            *next++ = (uint8_t)pixel.g;
            *next++ = (uint8_t)pixel.b;
        }
    }
    pxf_batch image = pxf_tensor(pixels, 1, width, height, 3, PXF_U8, PXF_HWC);
    check(pxf_write(path, &image, NULL));
    free(path);
    free(pixels);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "Usage: draw_scenes FOLDER\n");
        return EXIT_FAILURE;
    }
    draw(argv[1], "dusk.jpg", dusk, 1280, 720);
    draw(argv[1], "flower.jpg", flower, 600, 800);
    draw(argv[1], "fractal.png", fractal, 1024, 768);
    draw(argv[1], "rings.png", rings, 700, 700);
    return EXIT_SUCCESS;
}

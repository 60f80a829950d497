/* Warps that bend the picture, or scatter it. */
#include "ops/warping.h"

#define EACH PXF_PARAM_EACH

enum {
    REMAP_MAP,
    REMAP_MAP_X,
    REMAP_MAP_Y,
    REMAP_COORDINATES,
    REMAP_SAMPLING
};

enum {
    IN_PIXELS,
    RELATIVE,
    NORMALIZED
};

/* clang-format off */
#define MAP_PARAM(name, doc) {name, doc, PXF_PARAM_IMAGES, 0, 1, 0, 0, PXF_UNSET, NULL}
#define SHIFT_PARAM(name, doc) \
    {name, doc, PXF_PARAM_INT, EACH, PXF_LENGTH_CHANNELS, -PXF_MAX_SIDE, PXF_MAX_SIDE, 0, NULL}
/* clang-format on */

static const pxf_param_info remap_params[] = {
    MAP_PARAM("map", "Images of f32, or one for all, whose two channels are the x and y to read. "
                     "They set the output's size."),
    MAP_PARAM("map_x", "In place of `map`: its first channel alone."),
    MAP_PARAM("map_y", "With `map_x`: the second."),
    PXF_CHOICE("coordinates", 0, PXF_WORDS("pixels", "relative", "normalized"), IN_PIXELS,
               "What the map holds."),
    PXF_FULL_SAMPLING,
};

static pxf_status read_map(pxf_builder *b, const pxf_argument *arg, int32_t channels,
                           pxf_pixels **read)
{
    PXF_TRY(pxf_images_from(b, arg, read));
    const pxf_pixels *map = *read;
    if (map->surface.dtype != PXF_F32 || map->channels != channels)
        return pxf_refuse("%s has %d channel(s) of %s; it must have %d of f32", arg->param->name,
                          map->channels, pxf_dtype_names[map->surface.dtype], channels);
    return PXF_OK;
}

/* One channel of a map, as a surface of its own. */
static pxf_status take_table(pxf_builder *b, const pxf_pixels *map, int channel, pxf_surface *table)
{
    *table = map->surface;
    table->arrangement = PXF_STRIDED;
    table->is_list = table->is_list && map->count > 1;
    table->image_stride *= map->count > 1;
    PXF_TAKE(b->arena, table->views, pxf_view_count(table, map->count));
    for (int32_t i = 0; i < pxf_view_count(table, map->count); i++) {
        table->views[i] = *pxf_pixels_view(map, i);
        table->views[i].address[0] = table->views[i].address[channel];
        table->views[i].row_stride[0] = table->views[i].row_stride[channel];
    }
    return PXF_OK;
}

static pxf_status read_tables(pxf_builder *b, const pxf_argument *args, pxf_surface tables[2])
{
    bool joined = pxf_given(&args[REMAP_MAP]);
    if (pxf_given(&args[REMAP_MAP_X]) == joined || pxf_given(&args[REMAP_MAP_Y]) == joined)
        return pxf_refuse("give either map, or both map_x and map_y");
    pxf_pixels *map = NULL;
    for (int axis = 0; axis < 2; axis++) {
        if (!map || !joined)
            PXF_TRY(
                read_map(b, &args[joined ? REMAP_MAP : REMAP_MAP_X + axis], joined ? 2 : 1, &map));
        PXF_TRY(take_table(b, map, joined ? axis : 0, &tables[axis]));
    }
    return tables[PXF_X].is_list || tables[PXF_Y].is_list ? pxf_build_vary(b) : PXF_OK;
}

static pxf_status read_units(pxf_builder *b, const pxf_argument *args, int32_t image, void *numbers)
{
    const pxf_surface *tables = b->pass->step.warp.tables;
    const pxf_view *x = &tables[PXF_X].views[tables[PXF_X].is_list ? image : 0];
    const pxf_view *y = &tables[PXF_Y].views[tables[PXF_Y].is_list ? image : 0];
    if (x->width != y->width || x->height != y->height)
        return pxf_refuse("map_x is %dx%d for image %d, but map_y is %dx%d; they must be alike",
                          x->width, x->height, image, y->width, y->height);
    int coordinates = pxf_int(&args[REMAP_COORDINATES], 0);
    pxf_table_units *units = numbers;
    units->own = coordinates == RELATIVE;
    for (int axis = 0; axis < 2; axis++) {
        units->scale[axis] = coordinates == NORMALIZED ? pxf_build_size(b, image, axis) / 2.0 : 1;
        units->offset[axis] = coordinates == NORMALIZED ? units->scale[axis] - 0.5 : 0;
    }
    PXF_TRY(pxf_bend_labels(b, image, "remap", units));
    return pxf_build_made(b, image, (int32_t[]){x->width, x->height});
}

static pxf_status lower_remap(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(pxf_build_room_for_step(b));
    PXF_TRY(read_tables(b, args, b->pass->step.warp.tables));
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_TABLE, sizeof(pxf_table_units), read_units,
                                        PXF_FULLY_SAMPLED_BY(&args[REMAP_SAMPLING])});
}

enum {
    LENS_CAMERA,
    LENS_DISTORTION,
    LENS_NEW_CAMERA,
    LENS_SIZE,
    LENS_SAMPLING = LENS_SIZE + 2
};

static const pxf_param_info lens_params[] = {
    PXF_FINITE("camera", PXF_PARAM_REQUIRED, 9, PXF_UNSET,
               "The camera's matrix, by rows: `fx, 0, cx, 0, fy, cy, 0, 0, 1`."),
    PXF_FINITE("distortion", PXF_PARAM_REQUIRED, PXF_LENGTH_ANY, PXF_UNSET,
               "`k1, k2, p1, p2, k3, k4, k5, k6`, or the first few of them; the rest are 0."),
    PXF_FINITE("new_camera", 0, 9, PXF_UNSET,
               "The output's camera matrix; by default `camera`. To rectify, give its product with "
               "the rotation."),
    PXF_OUTPUT_SIZE,
    PXF_FULL_SAMPLING,
};

static pxf_status read_lens(pxf_builder *b, const pxf_argument *args, int32_t image, void *numbers)
{
    const pxf_argument *camera = &args[LENS_CAMERA];
    double k[8] = {0};
    for (int32_t i = 0; i < args[LENS_DISTORTION].length; i++)
        k[i] = pxf_number(&args[LENS_DISTORTION], image, i);
    pxf_lens *lens = numbers;
    *lens = (pxf_lens){.above = {k[0], k[1], k[4]},
                       .below = {k[5], k[6], k[7]},
                       .tangential = {k[3], k[2]},
                       .focal = {pxf_number(camera, image, 0), pxf_number(camera, image, 4)},
                       .center = {pxf_number(camera, image, 2), pxf_number(camera, image, 5)}};
    PXF_TRY(pxf_invert_homography(
        pxf_given(&args[LENS_NEW_CAMERA]) ? &args[LENS_NEW_CAMERA] : camera, image, &lens->to_ray));
    PXF_TRY(pxf_bend_labels(b, image, "lens_correction", lens));
    return pxf_resize_warp(b, &args[LENS_SIZE], image);
}

static pxf_status lower_lens(pxf_builder *b, const pxf_argument *args)
{
    if (args[LENS_DISTORTION].length > 8)
        return pxf_refuse(
            "distortion has %d numbers; the most is 8, so use remap for a prism or a tilt",
            args[LENS_DISTORTION].length);
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_LENS, sizeof(pxf_lens), read_lens,
                                        PXF_FULLY_SAMPLED_BY(&args[LENS_SAMPLING])});
}

enum {
    FISHEYE_STRENGTH,
    FISHEYE_CENTER,
    FISHEYE_FILTER,
    FISHEYE_FILL
};

static const pxf_param_info fisheye_params[] = {
    PXF_FLOATS("strength", EACH, 1, 0, 1, 0.5, "How much the middle is enlarged."),
    PXF_CENTER,
    PXF_WARP_FILTER,
    PXF_FILL,
};

static pxf_status read_fisheye(pxf_builder *b, const pxf_argument *args, int32_t image,
                               void *numbers)
{
    pxf_fisheye *eye = numbers;
    eye->strength = pxf_number(&args[FISHEYE_STRENGTH], image, 0);
    pxf_find_center(b, &args[FISHEYE_CENTER], image, eye->center);
    for (int axis = 0; axis < 2; axis++) {
        eye->center[axis] -= 0.5;
        eye->per_radius[axis] = 2.0 / pxf_build_size(b, image, axis);
    }
    return pxf_bend_labels(b, image, "fisheye", eye);
}

static pxf_status lower_fisheye(pxf_builder *b, const pxf_argument *args)
{
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_FISHEYE, sizeof(pxf_fisheye), read_fisheye,
                                        .filter = &args[FISHEYE_FILTER],
                                        .fill = &args[FISHEYE_FILL]});
}

enum {
    WATER_AMPLITUDE,
    WATER_WAVELENGTH,
    WATER_PHASE,
    WATER_SAMPLING
};

static const pxf_param_info water_params[] = {
    PXF_FLOATS("amplitude", EACH, PXF_LENGTH_ANY, -PXF_MAX_SIDE, PXF_MAX_SIDE, 4,
               "In pixels: one number, or one for x and one for y."),
    PXF_FLOATS("wavelength", EACH, PXF_LENGTH_ANY, 0.001, FLT_MAX, 64, "In pixels, likewise."),
    PXF_FINITE("phase", 0, PXF_LENGTH_ANY, 0, "In degrees, likewise."),
    PXF_SAMPLING(PXF_BORDER_REPLICATE),
};

static pxf_status read_water(pxf_builder *b, const pxf_argument *args, int32_t image, void *numbers)
{
    pxf_water *water = numbers;
    for (int axis = 0; axis < 2; axis++) {
        water->amplitude[axis] = pxf_number(&args[WATER_AMPLITUDE], image, axis);
        water->per_wavelength[axis] = 1 / pxf_number(&args[WATER_WAVELENGTH], image, axis);
        water->phase[axis] = fmod(pxf_number(&args[WATER_PHASE], image, axis), 360) / 360;
        water->stray.most[axis] = (int32_t)ceil(fabs(water->amplitude[axis]));
        water->stray.least[axis] = -water->stray.most[axis];
    }
    return pxf_bend_labels(b, image, "water", water);
}

static pxf_status lower_water(pxf_builder *b, const pxf_argument *args)
{
    for (int i = WATER_AMPLITUDE; i <= WATER_PHASE; i++)
        if (args[i].length > 2)
            return pxf_refuse("%s takes one number or two, not %d", args[i].param->name,
                              args[i].length);
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_WATER, sizeof(pxf_water), read_water,
                                        PXF_SAMPLED_BY(&args[WATER_SAMPLING])});
}

enum {
    JITTER_SIZE,
    JITTER_BORDER,
    JITTER_FILL
};

static const pxf_param_info jitter_params[] = {
    PXF_INT("size", EACH, 1, 255, 5, "The side of the square that each pixel is drawn from."),
    PXF_BORDER(PXF_BORDER_REPLICATE),
    PXF_FILL,
};

static pxf_status read_jitter(pxf_builder *b, const pxf_argument *args, int32_t image,
                              void *numbers)
{
    int32_t size = pxf_int(&args[JITTER_SIZE], image);
    uint64_t key = pxf_draw_bits(b, image, pxf_key_of_word("pixels"));
    *(pxf_jitter *)numbers = (pxf_jitter){{{(1 - size) / 2, (1 - size) / 2}, {size / 2, size / 2}},
                                          {{(uint32_t)key, (uint32_t)(key >> 32)}}};
    return PXF_OK;
}

static pxf_status lower_jitter(pxf_builder *b, const pxf_argument *args)
{
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_JITTER, sizeof(pxf_jitter), read_jitter,
                                        .border = &args[JITTER_BORDER],
                                        .fill = &args[JITTER_FILL]});
}

enum {
    GLITCH_X,
    GLITCH_Y,
    GLITCH_BORDER,
    GLITCH_FILL
};

static const pxf_param_info glitch_params[] = {
    SHIFT_PARAM("x", "The pixels by which each channel moves to the right."),
    SHIFT_PARAM("y", "The pixels by which each channel moves down."),
    PXF_BORDER(PXF_BORDER_REPLICATE),
    PXF_FILL,
};

static pxf_status read_shifts(pxf_builder *b, const pxf_argument *args, int32_t image,
                              void *numbers)
{
    pxf_stray *stray = numbers;
    pxf_shift *shifts = (pxf_shift *)(stray + 1);
    for (int axis = 0; axis < 2; axis++) {
        for (int32_t c = 0; c < b->channels; c++) {
            int32_t by = shifts[c].by[axis] =
                -(int32_t)pxf_number(&args[GLITCH_X + axis], image, c);
            stray->least[axis] = c ? pxf_min(stray->least[axis], by) : by;
            stray->most[axis] = c ? pxf_max(stray->most[axis], by) : by;
        }
    }
    return PXF_OK;
}

static pxf_status lower_glitch(pxf_builder *b, const pxf_argument *args)
{
    size_t size = sizeof(pxf_stray) + (size_t)b->channels * sizeof(pxf_shift);
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_GLITCH, size, read_shifts,
                                        .border = &args[GLITCH_BORDER],
                                        .fill = &args[GLITCH_FILL]});
}

static const pxf_param_info pixelate_params[] = {
    PXF_INT("size", EACH, 1, 4096, 8, "The side of a block, in pixels."),
};

/* Resizes from pixels to blocks, of which there is a whole number, or back. */
static pxf_status scale_by_blocks(pxf_builder *b, const pxf_argument *size, pxf_filter filter)
{
    bool shrinks = filter == PXF_FILTER_AREA;
    PXF_TRY(pxf_build_room_for_step(b));
    pxf_build_step(b, PXF_STEP_RESAMPLE)->resample =
        (pxf_resample_rule){.filter = (uint8_t)filter, .antialias = shrinks};
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        int32_t sides[2];
        for (int axis = 0; axis < 2; axis++) {
            int32_t side = pxf_build_size(b, i, axis);
            sides[axis] = shrinks ? side / pxf_int(size, i) : side * pxf_int(size, i);
        }
        PXF_TRY(pxf_build_made(b, i, sides));
    }
    return shrinks ? pxf_build_settle(b) : PXF_OK;
}

static pxf_status lower_pixelate(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(pxf_build_padding(b, PXF_BORDER_REPLICATE, (pxf_operand){0}));
    int32_t *sides;
    PXF_TAKE(b->arena, sides, 2 * (size_t)pxf_build_distinct(b));
    for (int32_t k = 0; k < 2 * pxf_build_distinct(b); k++) {
        int32_t size = pxf_int(args, k / 2);
        sides[k] = pxf_build_size(b, k / 2, k % 2);
        pxf_build_window(b, k / 2, k % 2, 0, pxf_ceil_div(sides[k], size) * size);
    }
    PXF_TRY(scale_by_blocks(b, args, PXF_FILTER_AREA));
    PXF_TRY(scale_by_blocks(b, args, PXF_FILTER_NEAREST));
    for (int32_t k = 0; k < 2 * pxf_build_distinct(b); k++)
        pxf_build_window(b, k / 2, k % 2, 0, sides[k]);
    return PXF_OK;
}

const pxf_op_def pxf_distortion_ops[] = {
    PXF_OP("remap", remap_params, PXF_OP_WARPS, lower_remap,
           "Reads each pixel from where a map says.",
           "`out(i, j) = in(x, y)`, with the filters and borders of `warp_affine`. For the map's "
           "entry `(u, v)` at `(i, j)`, and a `W` by `H` image:\n\n"
           "| `coordinates` | `(x, y)` | As in |\n|---|---|---|\n"
           "| `pixels` | `(u, v)` | `cv2.remap` |\n"
           "| `relative` | `(i + u, j + v)` | optical flow |\n"
           "| `normalized` | `(((u + 1) W - 1) / 2, ((v + 1) H - 1) / 2)` | PyTorch's "
           "`grid_sample` |\n\n"
           "A coordinate beyond 2^26 either way counts as that limit, and NaN as -2^26."),
    PXF_OP("lens_correction", lens_params, PXF_OP_WARPS, lower_lens,
           "Undoes a lens's distortion, by OpenCV's model.",
           "`out(i, j) = in(cx + fx x, cy + fy y)`, read as by `remap`. The ray `(a, b, 1)` is a "
           "multiple of the inverse of "
           "`new_camera` times `(i, j, 1)`. With `q = a^2 + b^2` and `g = (1 + k1 q + k2 q^2 + k3 "
           "q^3) / (1 + k4 q + k5 q^2 + k6 q^3)`, "
           "`x = a g + 2 p1 a b + p2 (q + 2 a^2)` and `y = b g + 2 p2 a b + p1 (q + 2 b^2)`."),
    PXF_OP("fisheye", fisheye_params, PXF_OP_WARPS, lower_fisheye,
           "Makes each image bulge, as through a very wide lens.",
           "A pixel at `d` from the centre of a `W` by `H` image has the radius `r`, the length of "
           "`(2 dx / W, 2 dy / H)`. It reads the position at "
           "`d (1 - strength + strength r / (1 + sqrt(1 - r^2)))`, as `warp_affine` does. Where "
           "`r` is above 1, it is `fill`."),
    PXF_OP("water", water_params, PXF_OP_WARPS, lower_water, "Makes each image ripple.",
           "`out(i, j) = in(i + wave_x(j), j + wave_y(i))`, read as by `warp_affine`, where "
           "`wave(t) = amplitude sin(360 t / wavelength + phase)` in degrees."),
    PXF_OP("jitter", jitter_params, PXF_OP_SCATTERS, lower_jitter,
           "Scatters each image's pixels, as frosted glass does.",
           "`out(i, j) = in(i + u, j + v)`, where each pixel draws its own `u` and `v` evenly from "
           "the `size` whole numbers "
           "that end with `floor(size / 2)`. Labels stay where they are."),
    PXF_OP("glitch", glitch_params, PXF_OP_SCATTERS, lower_glitch,
           "Shifts each channel on its own.",
           "`out(i, j) = in(i - x, j - y)`, with each channel's own `x` and `y`. Labels stay where "
           "they are."),
    PXF_OP("pixelate", pixelate_params, PXF_OP_SCATTERS, lower_pixelate,
           "Turns each image into a mosaic of squares.",
           "Each pixel becomes the mean of its block. Blocks start at the top left, and the last "
           "row and column "
           "of pixels are repeated to complete them."),
    {.lower = NULL},
};

/* The C interface itself: what it refuses, its text form, and its answers about a chain. */
#include "support/check.h"

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 8,
    HEIGHT = 6,
    BYTES = WIDTH * HEIGHT * 3,
    UNTOUCHED = 0xAB
};

static pxf_context *ctx;
static uint8_t in[4 * BYTES];
static uint8_t out[4 * BYTES];

static pxf_batch rgb(void *data, int32_t count)
{
    return pxf_tensor(data, count, WIDTH, HEIGHT, 3, PXF_U8, PXF_HWC);
}

static void check_refused(pxf_batch src, pxf_batch dst, pxf_op op, const char *words)
{
    memset(out, UNTOUCHED, sizeof out);
    CHECK_REFUSED(pxf_run(ctx, &src, &dst, &op, 1, NULL), words);
    CHECK(out[0] == UNTOUCHED && memcmp(out, out + 1, sizeof out - 1) == 0, "wrote despite \"%s\"",
          words);
    src = rgb(in, 1);
    dst = rgb(out, 1);
    CHECK_OK(pxf_run(ctx, &src, &dst, NULL, 0, NULL));
    CHECK(memcmp(in, out, BYTES) == 0, "the context is spoilt by \"%s\"", words);
}

/* Spoils one field of a good batch, as the source and as the target. */
#define CHECK_BATCH_REFUSED(field, value, words)                                 \
    do {                                                                         \
        pxf_batch src = rgb(in, 2);                                              \
        pxf_batch dst = rgb(out, 2);                                             \
        src.field = dst.field = (value);                                         \
        check_refused(src, rgb(out, 2), pxf_op_named("flip"), words);            \
        CHECK(strncmp(pxf_last_error(), "src", 3) == 0, "%s", pxf_last_error()); \
        check_refused(rgb(in, 2), dst, pxf_op_named("flip"), words);             \
        CHECK(strncmp(pxf_last_error(), "dst", 3) == 0, "%s", pxf_last_error()); \
    } while (0)

static void test_a_bad_batch_is_named(void)
{
    CHECK_BATCH_REFUSED(struct_size, 0, "start from pxf_tensor");
    CHECK_BATCH_REFUSED(count, -1, "count -1");
    CHECK_BATCH_REFUSED(channels, 0, "channels is 0");
    CHECK_BATCH_REFUSED(dtype, (pxf_dtype)10, "dtype 10");
    CHECK_BATCH_REFUSED(dtype, PXF_I32, "only for the results of measurements");
    CHECK_BATCH_REFUSED(layout, (pxf_layout)9, "layout 9");
    CHECK_BATCH_REFUSED(color, PXF_COLOR_RGBA, "rgba has 4 channels");
    CHECK_BATCH_REFUSED(first.width, 0, "0x6");
    CHECK_BATCH_REFUSED(first.height, -6, "8x-6");
    CHECK_BATCH_REFUSED(first.width, INT32_MAX, "must be from 1");
    CHECK_BATCH_REFUSED(first.planes[0].data, NULL, "is null");
    CHECK_BATCH_REFUSED(first.planes[1].data, in, "planes[1] is set");
    CHECK_BATCH_REFUSED(first.planes[0].row_stride, WIDTH, "row_stride 8 is too short");
    CHECK_BATCH_REFUSED(first.planes[0].row_stride, INT64_MIN, "overflows");
    CHECK_BATCH_REFUSED(first.pixel_stride, 2, "too short");
    CHECK_BATCH_REFUSED(image_stride, BYTES - 1, "image_stride 143 is too short");
    CHECK_BATCH_REFUSED(image_stride, INT64_MAX, "overflows");
    check_refused(rgb(in, 2), rgb(out, 3), pxf_op_named("flip"), "2 images for 3 outputs");
    check_refused(rgb(in, 1), rgb(out, 1), pxf_resize(4, 4, PXF_FILTER_AREA),
                  "the chain gives 4x4");
}

static void test_a_bad_operation_is_named(void)
{
    pxf_box boxes[] = {{0, 0, WIDTH, HEIGHT}, {5, 0, WIDTH, HEIGHT}};
    float gains[] = {1, NAN};
    pxf_value three = pxf_each(gains);
    three.count = 3;
    pxf_op flip = pxf_op_named("flip");
    pxf_op overfull = flip;
    overfull.arg_count = PXF_MAX_ARGS + 1;
    const struct {
        pxf_op op;
        const char *words;
    } cases[] = {
        {pxf_op_named(NULL), "name is null"},
        {pxf_op_named("blurr"), "unknown operation 'blurr'"},
        {overfull, "more than 16 arguments"},
        {pxf_with(flip, "sideways", pxf_all(1)), "flip: unknown key 'sideways'"},
        {pxf_with(flip, NULL, pxf_all(1)), "key is null"},
        {pxf_with(flip, "vertical", pxf_all(2)), "true or false"},
        {pxf_with(flip, "vertical", pxf_value_of((pxf_value_kind)99)), "kind 99"},
        {pxf_crop(pxf_each(boxes)), "crop: box 1 (x=5, width=8) leaves its 8x6 image"},
        {pxf_crop(pxf_each((pxf_box *)NULL)), "box is a null array"},
        {pxf_crop(pxf_all(1)), "box takes 4"},
        {pxf_brightness(pxf_each(gains), pxf_all(0)), "alpha is NaN for image 1"},
        {pxf_brightness(three, pxf_all(0)), "values for 3 images"},
        {pxf_brightness(pxf_list(boxes, 2), pxf_all(0)), "has 3 channel"},
        {pxf_resize(WIDTH, HEIGHT, (pxf_filter)6), "filter is '6'"},
        {pxf_blend(NULL, pxf_all(1)), "other must be a batch"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(rgb(in, 2), rgb(out, 2), cases[i].op, cases[i].words);
}

static void test_the_size_of_a_shape(void)
{
    static const struct {
        pxf_shape shape;
        size_t size;
    } cases[] = {{{5, 3, 7, PXF_F32, PXF_CHW, PXF_COLOR_ANY}, 420},
                 {{5, 3, 3, PXF_U8, PXF_NV12, PXF_COLOR_ANY}, 27},
                 {{5, 3, 3, PXF_U16, PXF_I420, PXF_COLOR_ANY}, 54},
                 {{5, 3, 3, PXF_U8, PXF_UYVY, PXF_COLOR_ANY}, 36},
                 {{5, -3, 3, PXF_U8, PXF_HWC, PXF_COLOR_ANY}, 0},
                 {{INT32_MAX, INT32_MAX, 5, PXF_F32, PXF_HWC, PXF_COLOR_ANY}, SIZE_MAX}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK(pxf_shape_size(&cases[i].shape) == cases[i].size, "case %zu", i);
    CHECK(pxf_shape_size(NULL) == 0, "null");
}

static void test_null_arguments(void)
{
    pxf_batch src = rgb(in, 1);
    pxf_batch dst = rgb(out, 1);
    pxf_chain *chain;
    CHECK_REFUSED(pxf_run(NULL, &src, &dst, NULL, 0, NULL), "ctx is null");
    CHECK_REFUSED(pxf_run(ctx, NULL, &dst, NULL, 0, NULL), "src is null");
    CHECK_REFUSED(pxf_run(ctx, &src, NULL, NULL, 0, NULL), "dst is null");
    CHECK_REFUSED(pxf_run(ctx, &src, &dst, NULL, 1, NULL), "ops is null");
    CHECK_REFUSED(pxf_output_shapes(&src, NULL, 0, NULL, NULL, 1), "shapes is null");
    CHECK_REFUSED(pxf_explain(NULL, &src, &dst, NULL, 0, NULL), "text is null");
    CHECK_REFUSED(pxf_chain_parse(&chain, NULL), "text is null");
    CHECK_REFUSED(pxf_context_create(NULL, PXF_DEVICE_CPU), "ctx is null");
    dst.count = 0;
    CHECK_OK(pxf_run(ctx, &src, &dst, NULL, 0, NULL));
}

static void test_only_real_overlap_is_refused(void)
{
    pxf_op brighten = pxf_brightness(pxf_all(1), pxf_all(1));
    check_refused(rgb(out, 1), rgb(out, 1), pxf_op_named("flip"), "flip cannot work in place");
    check_refused(rgb(out, 1), rgb(out + 3, 1), brighten, "dst image 0 overlaps src");
    check_refused(rgb(out, 1), rgb(out, 2), brighten, "overlaps src");
    pxf_batch other = rgb(out + BYTES - 1, 1);
    check_refused(rgb(in, 1), rgb(out, 1), pxf_blend(&other, pxf_all(0.5)), "overlaps other");

    /* A canvas of 2 by 2 tiles: the left ones go to the right ones. */
    enum {
        ROW = 2 * WIDTH * 3
    };
    pxf_image tiles[4];
    for (int i = 0; i < 4; i++)
        tiles[i] = pxf_image_at(out + i % 2 * 2 * BYTES + i / 2 * ROW / 2, WIDTH, HEIGHT, ROW);
    pxf_batch left = pxf_image_list(tiles, 2, 3, PXF_U8, PXF_HWC);
    pxf_batch right = pxf_image_list(tiles + 2, 2, 3, PXF_U8, PXF_HWC);
    memset(out, 1, sizeof out);
    CHECK_OK(pxf_run(ctx, &left, &right, &brighten, 1, NULL));
    CHECK(out[0] == 1 && out[sizeof out - 1] == 2, "the tiles are wrong");
    tiles[3].planes[0].data = out + ROW / 2 + ROW;
    check_refused(rgb(in, 2), right, brighten, "overlaps dst image");
}

static void test_a_copied_source_may_overlap(void)
{
    pxf_op flip = pxf_op_named("flip");
    pxf_batch src = rgb(in, 1);
    pxf_batch expected = rgb(out + sizeof out - BYTES, 1);
    CHECK_OK(pxf_run(ctx, &src, &expected, &flip, 1, NULL));
    pxf_run_options options = pxf_run_defaults();
    options.flags = PXF_RUN_COPY_SOURCE;
    for (int shift = 0; shift < 8; shift += 7) {
        src = rgb(memcpy(out, in, BYTES), 1);
        pxf_batch dst = rgb(out + shift, 1);
        CHECK_OK(pxf_run_with(ctx, &src, &dst, &flip, 1, &options));
        CHECK(memcmp(out + shift, out + sizeof out - BYTES, BYTES) == 0, "at a shift of %d", shift);
    }
}

static void test_a_struct_from_a_later_version(void)
{
    struct {
        pxf_batch batch;
        int64_t later_field;
    } src = {rgb(in, 1), 0};
    pxf_batch dst = rgb(out, 1);
    src.batch.struct_size = sizeof src;
    CHECK_OK(pxf_run(ctx, &src.batch, &dst, NULL, 0, NULL));
    src.later_field = 1;
    CHECK_REFUSED(pxf_run(ctx, &src.batch, &dst, NULL, 0, NULL), "sets a field that");
}

static void test_the_callers_scratch(void)
{
    pxf_op ops[] = {pxf_box_blur(3, 3), pxf_equalize(), pxf_median_blur(3), pxf_box_blur(3, 1),
                    pxf_box_blur(1, 3)};
    pxf_batch src = rgb(NULL, 2);
    pxf_batch dst = rgb(NULL, 2);
    pxf_run_options options = pxf_run_defaults();
    CHECK_OK(pxf_prepare(ctx, &src, &dst, ops, 1, NULL, &options.scratch_size));
    CHECK(options.scratch_size == 0, "one pass needs no scratch");
    CHECK_OK(pxf_prepare(ctx, &src, &dst, ops, COUNT_OF(ops), NULL, &options.scratch_size));
    uint8_t expected[2 * BYTES];
    src = rgb(in, 2);
    dst = rgb(expected, 2);
    CHECK_OK(pxf_run(ctx, &src, &dst, ops, COUNT_OF(ops), NULL));

    char *memory = malloc(options.scratch_size + 1);
    if (!memory)
        exit(1);
    options.scratch = memory + 1;
    dst = rgb(out, 2);
    CHECK_OK(pxf_run_with(ctx, &src, &dst, ops, COUNT_OF(ops), &options));
    CHECK(memcmp(out, expected, sizeof expected) == 0, "the result depends on whose scratch it is");
    dst = rgb(memory, 2);
    CHECK_REFUSED(pxf_run_with(ctx, &src, &dst, ops, COUNT_OF(ops), &options),
                  "scratch overlaps dst");
    options.scratch_size--;
    CHECK_REFUSED(pxf_run_with(ctx, &src, &dst, ops, COUNT_OF(ops), &options), "this run needs");
    free(memory);
}

static void check_text(const char *given, const char *expected)
{
    pxf_chain *chain;
    char *text = NULL;
    if (CHECK_OK(pxf_chain_parse(&chain, given)) &&
        CHECK_OK(pxf_format(&text, pxf_chain_ops(chain), pxf_chain_length(chain))))
        CHECK(strcmp(text, expected) == 0, "'%s' is written as '%s'", given, text);
    pxf_text_free(text);
    pxf_chain_destroy(chain);
}

static void test_the_text_form(void)
{
    check_text("", "");
    check_text(" resize\theight=2e2 filter=cubic\r\nwidth=+3 flip",
               "resize width=3 height=200 filter=cubic flip");
    check_text("normalize mean=0.1,0.30000000000000004,-1",
               "normalize mean=0.1,0.30000000000000004,-1");
    check_text("flip vertical=each:1/false crop box=each:0,0,1,1/2,2,3,3",
               "flip vertical=each:true/false crop box=each:0,0,1,1/2,2,3,3");
    static const char *const mistakes[][2] = {
        {"width=3 resize", "before any operation"},
        {"resize width=", "has no value"},
        {"resize width=3x", "'3x'"},
        {"resize width=1.5", "whole number"},
        {"resize width=1 width=2", "given twice"},
        {"brightness alpha=1/2", "'1/2'"},
        {"brightness alpha=1,", "'1,'"},
        {"brightness alpha=each:1,2/3", "equal length"},
        {"letterbox width=3", "height is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        pxf_chain *chain;
        CHECK_REFUSED(pxf_chain_parse(&chain, mistakes[i][0]), mistakes[i][1]);
    }
}

static void test_constructors_name_their_arguments(void)
{
    const double shift[] = {1, 0, 5, 0, 1, 6};
    const struct {
        pxf_op op;
        const char *text;
    } cases[] = {
        {pxf_center_crop(3, 4), "center_crop width=3 height=4"},
        {pxf_flip(pxf_all(false), pxf_all(true)), "flip horizontal=false vertical=true"},
        {pxf_pad(1, 2, 3, 4, PXF_BORDER_WRAP), "pad left=1 top=2 right=3 bottom=4 border=wrap"},
        {pxf_resize_shorter(9, PXF_FILTER_LANCZOS), "resize filter=lanczos shorter=9"},
        {pxf_normalize(pxf_all(0.5), pxf_all(2)), "normalize mean=0.5 std=2"},
        {pxf_yuv_to_rgb(PXF_YUV_BT709, PXF_YUV_FULL), "yuv_to_rgb matrix=bt709 range=full"},
        {pxf_rgb_to_yuv(PXF_YUV_BT709, PXF_YUV_FULL), "rgb_to_yuv matrix=bt709 range=full"},
        {pxf_random_resized_crop(3, 4), "random_resized_crop width=3 height=4"},
        {pxf_random_flip(), "random_flip"},
        {pxf_sometimes(0.25, pxf_op_with("hue", "angle", pxf_uniform(-2, 3))),
         "hue angle=uniform:-2,3 probability=0.25"},
        {pxf_warp_affine(pxf_list(shift, 6), 3, 4, PXF_FILTER_CUBIC),
         "warp_affine matrix=1,0,5,0,1,6 width=3 height=4 filter=cubic"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = NULL;
        if (CHECK_OK(pxf_format(&text, &cases[i].op, 1)))
            CHECK(strcmp(text, cases[i].text) == 0, "'%s' came out as '%s'", cases[i].text, text);
        pxf_text_free(text);
    }
}

static void check_passes(const char *text, int expected)
{
    pxf_chain *chain;
    char *plan = NULL;
    pxf_batch src = pxf_tensor(NULL, 1, 640, 480, 3, PXF_U8, PXF_HWC);
    if (CHECK_OK(pxf_chain_parse(&chain, text)) &&
        CHECK_OK(
            pxf_explain(&plan, &src, NULL, pxf_chain_ops(chain), pxf_chain_length(chain), NULL))) {
        int passes = 0;
        for (const char *at = strstr(plan, "  load "); at; at = strstr(at + 1, "  load "))
            passes++;
        CHECK(passes == expected, "'%s' takes %d passes", text, passes);
    }
    pxf_text_free(plan);
    pxf_chain_destroy(chain);
}

static void test_chains_fuse(void)
{
    check_passes("yuv_to_rgb crop x=2 flip pad top=3 letterbox width=64 height=64 flip center_crop "
                 "width=9 height=9 "
                 "convert_color to=bgr brightness normalize",
                 1);
    check_passes("crop x=5 gaussian_blur size=3 neighbors=true brightness", 1);
    check_passes("brightness box_blur resize width=9 normalize", 2);
    check_passes("crop x=5 brightness equalize resize width=9", 2);
}

static void test_a_point_maps_back_to_its_source(void)
{
    pxf_batch src = pxf_tensor(NULL, 1, 400, 300, 3, PXF_U8, PXF_HWC);
    pxf_op ops[] = {pxf_crop(pxf_region(100, 50, 200, 100)), pxf_letterbox(100, 100, pxf_all(0)),
                    pxf_op_named("flip")};
    pxf_transform t = {{0}};
    const double expected[] = {-2, 0, 300, 0, 2, 0};
    CHECK_OK(pxf_source_transforms(&src, ops, COUNT_OF(ops), NULL, &t, 1));
    for (int i = 0; i < 6; i++)
        CHECK(t.m[i] == expected[i], "m[%d] is %g", i, t.m[i]);
}

static void test_labels_and_draws_are_checked(void)
{
    pxf_batch src = pxf_tensor(NULL, 2, 10, 8, 3, PXF_U8, PXF_HWC);
    pxf_op flip = pxf_op_named("flip");
    double points[] = {1, 2, 3, 4};
    pxf_labels labels = pxf_labels_of(PXF_LABEL_POINTS, points, 2, (int32_t[]){1, 2});
    CHECK_REFUSED(pxf_map_labels(&src, &flip, 1, NULL, 2, &labels, PXF_TO_OUTPUT),
                  "label 1 is of image 2");
    CHECK_REFUSED(pxf_map_labels(&src, &flip, 1, NULL, 2, NULL, PXF_TO_OUTPUT), "labels is null");
    labels.images = NULL;
    CHECK_REFUSED(pxf_map_labels(&src, &flip, 1, NULL, 2, &labels, (pxf_direction)2),
                  "no pxf_direction");
    CHECK_OK(pxf_map_labels(&src, &flip, 1, NULL, 2, &labels, PXF_TO_OUTPUT));
    CHECK(points[0] == 9 && points[1] == 2 && points[2] == 7, "moved to %g, %g", points[0],
          points[1]);
    CHECK_REFUSED(pxf_drawn_values(&src, &flip, 1, NULL, 1, "applied", points, 2),
                  "no operation 1");
    CHECK_REFUSED(pxf_drawn_values(&src, &flip, 1, NULL, 0, NULL, points, 2), "key is null");
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof in; i++)
        in[i] = (uint8_t)(i * 37);
    if (pxf_context_create(&ctx, PXF_DEVICE_CPU) != PXF_OK)
        return 1;
    const test_case tests[] = {
        TEST(test_a_bad_batch_is_named),
        TEST(test_a_bad_operation_is_named),
        TEST(test_the_size_of_a_shape),
        TEST(test_null_arguments),
        TEST(test_only_real_overlap_is_refused),
        TEST(test_a_copied_source_may_overlap),
        TEST(test_a_struct_from_a_later_version),
        TEST(test_the_callers_scratch),
        TEST(test_the_text_form),
        TEST(test_constructors_name_their_arguments),
        TEST(test_chains_fuse),
        TEST(test_labels_and_draws_are_checked),
        TEST(test_a_point_maps_back_to_its_source),
    };
    int status = run_tests(tests, COUNT_OF(tests), argc, argv);
    pxf_context_destroy(ctx);
    return status;
}

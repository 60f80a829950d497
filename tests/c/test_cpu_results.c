/* A result depends on the pixels and the chain alone, and nothing outside the rows is touched. */
#include "test_cpu_support.h"

#define ROTATE "warp_affine width=41 height=7 matrix=0.9,0.3,-2.2,-0.2,1.1,1.4 "

/* Every operation, and every route through the executor. `channels` is 0 where any will do. */
static const struct recipe {
    int32_t channels;
    const char *text;
} recipes[] = {
    {0, "convert"},
    {0, "flip horizontal=1 vertical=1"},
    {0, "flip brightness alpha=1.3 beta=-0.1"},
    {0, "brightness alpha=0.7 beta=0.2"},
    {0, "crop x=0 y=1 height=3 pad left=3 top=1 right=70 bottom=2 border=reflect"},
    {0, "pad left=2 top=2 right=1 bottom=1 fill=1 equalize"},
    {0, "pad left=9 right=9 border=wrap center_crop width=17 height=3"},
    {0, "blend other=second alpha=0.3"},
    {0, "resize width=75 height=7 filter=nearest"},
    {0, "resize width=19 height=3 filter=nearest flip"},
    {0, "resize width=90 height=8 filter=linear"},
    {0, "resize width=23 height=3 filter=linear antialias=0"},
    {0, "resize width=71 height=9 filter=cubic brightness alpha=0.5"},
    {0, "resize width=9 height=2 filter=lanczos"},
    {0, "resize width=33 height=11 filter=lanczos"},
    {0, "flip resize width=14 height=4 filter=area pad left=20 top=5 border=reflect_101"},
    {0, "resize width=29 height=4 filter=cubic match=pillow"},
    {0, "resize width=37 height=2 filter=linear match=pillow13"},
    {0, "resize width=43 height=6 filter=linear match=opencv"},
    {0, "letterbox width=40 height=12 fill=1"},
    {0, "box_blur size=3"},
    {0, "box_blur size=7 border=constant fill=1"},
    {0, "box_blur width=7 height=5 border=wrap"},
    {0, "box_blur width=4 height=2 border=constant fill=1"},
    {0, "box_blur width=23 height=12 border=reflect"},
    {0, "gaussian_blur size=5 sigma=1.2"},
    {0, "gaussian_blur sigma=2 border=reflect"},
    {0, "convolve kernel=1,-2,3,0,5,1,-1,2,4 divisor=13"},
    {0, "convolve kernel=0,1,2,1,0,1,2,3,-2,1,0,0,9,1,1,2,1,0,1,3 width=5 height=4 divisor=28"},
    {0, "convolve kernel=100,-200,300,1,500,90 width=3 height=2 divisor=800"},
    {0, "convolve kernel=0.25,0.5,0.125 width=3 height=1"},
    {0, "median_blur size=3"},
    {0, "median_blur size=5"},
    {0, ROTATE "filter=nearest border=wrap"},
    {0, ROTATE "filter=linear fill=1"},
    {0, ROTATE "filter=cubic border=reflect"},
    {3, "convert_color from=bgr to=rgb normalize mean=0.4,0.5,0.6 std=0.2,0.3,0.4"},
    {3, "convert_color from=bgr to=rgb"},
    {3, "convert_color from=bgr to=rgba"},
    {3, "convert_color from=rgb to=gray gaussian_blur sigma=0.8"},
    {1, "convert_color from=gray to=rgb"},
    {3, "convert_color from=bgr to=gray"},
    {3, "brightness alpha=0.5,1.5,1.1 beta=0.1,-0.2,0.3"},
    {4, "convert_color from=rgba to=gray_alpha"},
    {4, "convert_color from=rgba to=bgr pad left=3 fill=1"},
    {4, "resize width=21 height=4 alpha=1"},
};

static const char *const video_recipes[] = {
    "yuv_to_rgb",
    "yuv_to_rgb siting=center flip",
    "yuv_to_rgb chroma=nearest pad left=5 right=30 border=reflect",
    "yuv_to_rgb letterbox width=13 height=9 antialias=0",
    "yuv_to_rgb flip resize width=5 height=3 antialias=0",
    "yuv_to_rgb siting=top_left resize width=21 height=7 filter=cubic antialias=0",
    ("yuv_to_rgb " ROTATE),
};

enum {
    COMB_ROWS = 128,
    UNTOUCHED = 0xA5,
    MARGIN = 128
};

static void blend_with(pxf_chain *chain, const pxf_batch *second)
{
    if (strcmp(pxf_chain_ops(chain)->name, "blend") == 0)
        pxf_set(pxf_chain_ops(chain), "other", pxf_images(second));
}

/* A dense tensor's row `y`, counting on through its planes. */
typedef struct dense_row {
    int plane;
    size_t offset, size;
} dense_row;

static int32_t list_rows(const pxf_batch *tensor, dense_row *rows)
{
    int32_t count = 0;
    size_t offset = 0;
    int planes = (int[]){1, tensor->channels, 2, 3, 1, 1}[tensor->layout];
    for (int plane = 0; plane < planes; plane++) {
        bool chroma = tensor->layout >= PXF_NV12 && plane > 0;
        size_t size = (tensor->first.width + chroma) / (1 + chroma) * pxf_dtype_size(tensor->dtype);
        size *= tensor->layout == PXF_HWC ? tensor->channels
                                          : 1 + (chroma && tensor->layout == PXF_NV12);
        if (tensor->layout >= PXF_YUYV)
            size = tensor_size(tensor) / tensor->first.height;
        for (int32_t y = 0; y < (tensor->first.height + chroma) / (1 + chroma); y++, offset += size)
            rows[count++] = (dense_row){plane, offset, size};
    }
    return count;
}

/* Rows that each have a page of their own, and begin or end at a guard page. */
typedef struct comb {
    uint8_t *pages;
    bool at_end, upside_down;
    dense_row rows[COMB_ROWS];
    int32_t count;
} comb;

static uint8_t *comb_row(const comb *self, int32_t y)
{
    uint8_t *page = self->pages + (self->upside_down ? COMB_ROWS - 1 - y : y) * 2 * page_size();
    return self->at_end ? page + page_size() - self->rows[y].size : page;
}

static uint8_t *comb_margin(const comb *self, int32_t y)
{
    return self->at_end ? comb_row(self, y) - MARGIN : comb_row(self, y) + self->rows[y].size;
}

static pxf_batch lay_out(comb *self, const pxf_batch *tensor, bool copy)
{
    pxf_batch batch = *tensor;
    int64_t stride = (self->upside_down ? -2 : 2) * (int64_t)page_size();
    self->count = list_rows(tensor, self->rows);
    for (int32_t y = self->count - 1; y >= 0; y--) {
        if (self->rows[y].plane < PXF_MAX_LANES)
            batch.first.planes[self->rows[y].plane] = (pxf_plane){comb_row(self, y), stride};
        memset(comb_margin(self, y), UNTOUCHED, MARGIN);
        memset(comb_row(self, y), UNTOUCHED, self->rows[y].size);
        if (copy)
            memcpy(comb_row(self, y), pixels_of(tensor) + self->rows[y].offset, self->rows[y].size);
    }
    if (tensor->layout == PXF_CHW) {
        batch.first.channel_stride = stride * tensor->first.height;
        memset(batch.first.planes + 1, 0, 3 * sizeof(pxf_plane));
    }
    return batch;
}

static bool comb_holds(const comb *self, const pxf_batch *tensor)
{
    bool same = true;
    for (int32_t y = 0; y < self->count; y++) {
        const uint8_t *margin = comb_margin(self, y);
        same &= memcmp(comb_row(self, y), pixels_of(tensor) + self->rows[y].offset,
                       self->rows[y].size) == 0;
        same &= *margin == UNTOUCHED && memcmp(margin, margin + 1, MARGIN - 1) == 0;
    }
    return same;
}

static pxf_context *contexts[PXF_ISAS];

/* Each instruction set between guard pages against the portable code on dense images. */
static bool holds_between_guards(pxf_chain *chain, const pxf_batch *src, pxf_dtype dtype,
                                 pxf_layout layout, uint64_t *seed)
{
    static comb from;
    static comb to;
    if (!from.pages) {
        from.pages = map_guarded(COMB_ROWS, page_size());
        to.pages = map_guarded(COMB_ROWS, page_size());
    }
    blend_with(chain, src);
    pxf_batch expected = result_of(contexts[PXF_ISA_C], chain, src, dtype, layout);
    bool holds = true;
    for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++) {
        /* Overruns at the end are the likelier fault. */
        from.at_end = to.at_end = random_between(seed, 0, 3);
        from.upside_down = random_between(seed, 0, 1);
        to.upside_down = random_between(seed, 0, 1);
        pxf_batch guarded_src = lay_out(&from, src, true);
        pxf_batch guarded_dst = lay_out(&to, &expected, false);
        blend_with(chain, &guarded_src);
        holds &= run_chain(contexts[isa], chain, &guarded_src, &guarded_dst) &&
                 comb_holds(&to, &expected);
    }
    free(pixels_of(&expected));
    return holds;
}

static void try_every_width(const char *text, int32_t channels, pxf_layout first_layout)
{
    uint64_t seed = 1;
    pxf_chain *chain = parse(text);
    for (int kind = 0; kind < 2 * PXF_DTYPES; kind++) {
        for (int32_t width = 1; width <= 67; width++) {
            pxf_batch src =
                new_tensor(1, width, 5, channels ? channels : random_between(&seed, 1, 6), kind / 2,
                           first_layout + kind % 2, &seed);
            /* Most results keep the source's type and layout, as the quickest routes need. */
            bool converts = random_between(&seed, 0, 2) == 0;
            pxf_dtype dtype =
                converts ? (pxf_dtype)random_between(&seed, 0, PXF_DTYPES) % PXF_DTYPES : src.dtype;
            pxf_layout layout = converts ? random_between(&seed, 0, 1) : kind % 2;
            bool holds = holds_between_guards(chain, &src, converts && width % 2 ? PXF_F32 : dtype,
                                              layout, &seed);
            free(pixels_of(&src));
            if (!CHECK(holds, "%s: type %d, layout %d, %d channels, width %d", text, src.dtype,
                       src.layout, src.channels, width))
                break;
        }
    }
    pxf_chain_destroy(chain);
}

static void stays_inside_rows_on_every_instruction_set(void)
{
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        try_every_width(recipes[i].text, recipes[i].channels, PXF_HWC);
    for (size_t i = 0; i < COUNT_OF(video_recipes); i++) {
        try_every_width(video_recipes[i], 3, PXF_NV12);
        try_every_width(video_recipes[i], 3, PXF_YUYV);
    }
}

/* The same samples with a gap after each, which no quick route can read. */
static pxf_batch spaced_out(const pxf_batch *tensor)
{
    size_t size = pxf_dtype_size(tensor->dtype);
    pxf_batch batch = *tensor;
    uint8_t *pixels = batch.first.planes[0].data = must_have(calloc(tensor_size(tensor), 2));
    for (size_t i = 0; i < tensor_size(tensor); i += size)
        memcpy(pixels + 2 * i, pixels_of(tensor) + i, size);
    dense_row rows[COMB_ROWS];
    for (int32_t y = list_rows(tensor, rows) - 1; y >= 0; y--)
        batch.first.planes[rows[y].plane] =
            (pxf_plane){pixels + 2 * rows[y].offset, 2 * (int64_t)rows[y].size};
    bool packed = tensor->layout == PXF_HWC;
    batch.first.pixel_stride = 2 * (int64_t)size * (packed ? tensor->channels : 1);
    batch.first.channel_stride = packed ? 2 * (int64_t)size : 0;
    return batch;
}

static void compare_spaced_out(const char *text, pxf_batch src, pxf_dtype dtype)
{
    pxf_context *ctx = contexts[pxf_best_isa()];
    pxf_chain *chain = parse(text);
    pxf_batch spaced = spaced_out(&src);
    blend_with(chain, &src);
    for (pxf_layout layout = PXF_HWC; layout <= PXF_CHW; layout++) {
        pxf_batch expected = result_of(ctx, chain, &spaced, dtype, layout);
        CHECK(gives(ctx, chain, &src, &expected), "%s: type %d to %d, layout %d to %d", text,
              src.dtype, dtype, src.layout, layout);
        free(pixels_of(&expected));
    }
    free(pixels_of(&src));
    free(pixels_of(&spaced));
    pxf_chain_destroy(chain);
}

static void a_copy_may_leave_out_what_a_wide_box_hides(void)
{
    static const char *const texts[] = {"erase boxes=9,1,900,3 fill=1",
                                        "erase boxes=0,2,1001,2,950,0,20,4",
                                        "flip erase boxes=200,0,801,3 flip",
                                        "erase boxes=9,1,900,3 crop x=40 y=0 width=950 height=5"};
    uint64_t seed = 7;
    for (size_t i = 0; i < 2 * COUNT_OF(texts); i++) {
        pxf_dtype dtype = i % 2 ? PXF_F32 : PXF_U8;
        compare_spaced_out(texts[i / 2], new_tensor(1, 1001, 5, 3, dtype, PXF_HWC, &seed), dtype);
    }
}

static void quick_routes_equal_the_general_one(void)
{
    uint64_t seed = 2;
    for (int kind = 0; kind < 8; kind++) {
        pxf_dtype to = kind & 2 ? PXF_F32 : PXF_U8;
        for (size_t i = 0; i < COUNT_OF(recipes); i++)
            compare_spaced_out(recipes[i].text,
                               new_tensor(1, 701, 11, recipes[i].channels ? recipes[i].channels : 3,
                                          kind & 4 ? PXF_F32 : PXF_U8, kind % 2, &seed),
                               to);
    }
}

/* A planar result is made block by block, and a packed one by a slot of its own. */
static void packed_video_equals_planar(void)
{
    pxf_context *ctx = contexts[pxf_best_isa()];
    uint64_t seed = 3;
    pxf_chain *copy = parse("convert");
    for (int i = 0; i < 384; i++) {
        pxf_dtype dtype = i < 192 ? PXF_U8 : PXF_F32;
        char text[200];
        snprintf(text, sizeof text,
                 "yuv_to_rgb %s crop x=%d width=%d convert_color from=rgb to=%s %s",
                 (const char *[]){"", "siting=center", "siting=top_left", "chroma=nearest"}[i % 4],
                 i % 3, random_between(&seed, 197, 199), i % 5 ? "rgb" : "bgra",
                 dtype == PXF_F32 ? "convert dtype=f32 scale=0" : "");
        pxf_chain *chain = parse(text);
        pxf_batch src = new_tensor(1, 201 + i / 16 % 2, 5, 3, PXF_U8, PXF_NV12 + i / 4 % 4, &seed);
        pxf_batch planar = result_of(ctx, chain, &src, dtype, PXF_CHW);
        pxf_batch expected = result_of(ctx, copy, &planar, dtype, PXF_HWC);
        CHECK(gives(ctx, chain, &src, &expected), "%s from layout %d", text, src.layout);
        free(pixels_of(&src));
        free(pixels_of(&planar));
        free(pixels_of(&expected));
        pxf_chain_destroy(chain);
    }
    pxf_chain_destroy(copy);
}

static void skipping_columns_of_video_changes_nothing(void)
{
    pxf_context *ctx = contexts[pxf_best_isa()];
    uint64_t seed = 7;
    pxf_chain *convert = parse("yuv_to_rgb convert dtype=f32 scale=0");
    for (int i = 0; i < 300; i++) {
        char text[200];
        int skipped = snprintf(text, sizeof text, "yuv_to_rgb convert dtype=f32 scale=0");
        snprintf(text + skipped, sizeof text - skipped,
                 " flip horizontal=%d resize width=%d height=3 antialias=0 filter=%s crop x=%d",
                 i % 2, random_between(&seed, 3, i % 5 ? 60 : 300), i % 3 ? "linear" : "cubic",
                 i % 3);
        pxf_chain *fused = parse(text);
        pxf_chain *resize = parse(text + skipped);
        pxf_batch src = new_tensor(1, random_between(&seed, 16, 900), 7, 3, PXF_U8,
                                   PXF_NV12 + i / 2 % 4, &seed);
        pxf_batch rgb = result_of(ctx, convert, &src, PXF_F32, PXF_HWC);
        pxf_batch expected = result_of(ctx, resize, &rgb, PXF_F32, PXF_CHW);
        CHECK(gives(ctx, fused, &src, &expected), "%s from a width of %d", text, src.first.width);
        free(pixels_of(&src));
        free(pixels_of(&rgb));
        free(pixels_of(&expected));
        pxf_chain_destroy(fused);
        pxf_chain_destroy(resize);
    }
    pxf_chain_destroy(convert);
}

/* What 16 bits lose, against the same chain in floats; and that a constant loses nothing. */
static void check_fixed_point(const char *text, int32_t width, int32_t height, uint64_t *seed)
{
    pxf_context *ctx = contexts[pxf_best_isa()];
    char words[200];
    pxf_chain *chains[2];
    for (int i = 0; i < 2; i++) {
        snprintf(words, sizeof words, "%s %s convert dtype=f32 scale=0",
                 i ? "convert dtype=f32 scale=0" : "", text);
        chains[i] = parse(words);
    }
    pxf_batch src = new_tensor(1, width, height, 3, PXF_U8, PXF_HWC, seed);
    pxf_batch fixed = result_of(ctx, chains[0], &src, PXF_F32, PXF_HWC);
    pxf_batch real = result_of(ctx, chains[1], &src, PXF_F32, PXF_HWC);
    const float *found = (const float *)pixels_of(&fixed);
    size_t count = tensor_size(&fixed) / sizeof *found;
    double worst = 0;
    double bias = 0;
    for (size_t i = 0; i < count; i++) {
        double error = found[i] - fminf(fmaxf(((const float *)pixels_of(&real))[i], 0), 255);
        worst = fmax(worst, fabs(error));
        bias += error / (double)count;
    }
    CHECK(worst < 1.0 / 16 && fabs(bias) < 1.0 / 200, "%s from %dx%d: error %g, bias %g", text,
          width, height, worst, bias);

    memset(pixels_of(&src), 201, tensor_size(&src));
    run_chain(ctx, chains[0], &src, &fixed);
    CHECK(*found == 201 && memcmp(found, found + 1, (count - 1) * sizeof *found) == 0,
          "%s from %dx%d changes a constant", text, width, height);
    free(pixels_of(&src));
    free(pixels_of(&fixed));
    free(pixels_of(&real));
    pxf_chain_destroy(chains[0]);
    pxf_chain_destroy(chains[1]);
}

static void fixed_point_is_within_a_sixteenth(void)
{
    static const char *const filters[] = {"linear", "cubic", "lanczos", "area", "gaussian"};
    uint64_t seed = 3;
    char text[100];
    for (int i = 0; i < 200; i++) {
        snprintf(text, sizeof text, "resize width=67 height=59 filter=%s antialias=%d",
                 filters[i % 5], i % 3 > 0);
        int32_t most = i % 4 ? 200 : 880;
        check_fixed_point(text, random_between(&seed, 9, most), random_between(&seed, 9, most),
                          &seed);
    }
    for (int i = 0; i < 40; i++) {
        snprintf(text, sizeof text, "gaussian_blur size=%d sigma=%g", 3 + i % 8 * 2,
                 0.4 + i * 0.13);
        check_fixed_point(text, 150, 100, &seed);
    }
}

static void an_image_ignores_its_batch(void)
{
    /* The sizes take each image to another arithmetic, order of directions or slot. */
    static const int32_t sizes[][2] = {{31, 17},  {1500, 40}, {40, 1500},
                                       {97, 120}, {7, 200},   {31, 17}};
    static const char *const each[][7] = {
        {"filter=lanczos", "filter=lanczos", "filter=lanczos", "filter=lanczos", "filter=lanczos",
         "filter=lanczos", "filter=lanczos"},
        {"box_blur size=3", "box_blur size=4", "box_blur size=21", "box_blur size=1",
         "box_blur size=5", "box_blur size=9", "box_blur size=each:3/4/21/1/5/9"},
        {"gaussian_blur sigma=0.4", "gaussian_blur sigma=1", "gaussian_blur sigma=20",
         "gaussian_blur sigma=0.7", "gaussian_blur sigma=3", "gaussian_blur sigma=0.01",
         "gaussian_blur sigma=each:0.4/1/20/0.7/3/0.01"},
    };
    enum {
        COUNT = COUNT_OF(sizes)
    };
    pxf_context *ctx = contexts[pxf_best_isa()];
    uint64_t seed = 4;
    pxf_batch alone[COUNT];
    pxf_image images[COUNT];
    for (int i = 0; i < COUNT; i++) {
        alone[i] = new_tensor(1, sizes[i][0], sizes[i][1], 3, PXF_U8, PXF_HWC, &seed);
        images[i] = alone[i].first;
    }
    pxf_batch list = pxf_image_list(images, COUNT, 3, PXF_U8, PXF_HWC);
    for (size_t k = 0; k < COUNT_OF(each); k++) {
        pxf_batch together;
        for (int i = COUNT; i >= 0; i--) {
            char text[200];
            snprintf(text, sizeof text, "resize width=48 height=36 %s", each[k][i]);
            pxf_chain *chain = parse(text);
            if (i == COUNT) {
                together = result_of(ctx, chain, &list, PXF_F32, PXF_CHW);
            } else {
                pxf_batch expected = together;
                expected.count = 1;
                expected.first.planes[0].data = pixels_of(&together) + i * tensor_size(&expected);
                CHECK(gives(ctx, chain, &alone[i], &expected), "%s: image %d", text, i);
            }
            pxf_chain_destroy(chain);
        }
        free(pixels_of(&together));
    }
    for (int i = 0; i < COUNT; i++)
        free(pixels_of(&alone[i]));
}

/* A batch this large is written past the caches, and one of its images is not. */
static void streamed_results_equal_cached_ones(void)
{
    static const char *const texts[] = {"brightness alpha=0.9", "flip",
                                        "letterbox width=331 height=250"};
    pxf_context *ctx = contexts[pxf_best_isa()];
    uint64_t seed = 5;
    pxf_batch src = new_tensor(1, 331, 250, 3, PXF_U8, PXF_HWC, &seed);
    for (size_t i = 0; i < 2 * COUNT_OF(texts); i++) {
        pxf_chain *chain = parse(texts[i / 2]);
        pxf_batch one = result_of(ctx, chain, &src, i % 2 ? PXF_F32 : PXF_U8, i % 2);
        size_t size = tensor_size(&one);
        pxf_batch many =
            new_tensor((int32_t)((24 << 20) / size), 331, 250, 3, one.dtype, one.layout, NULL);
        run_chain(ctx, chain, &src, &many);
        CHECK(memcmp(pixels_of(&many), pixels_of(&one), size) == 0 &&
                  memcmp(pixels_of(&many), pixels_of(&many) + size, size * (many.count - 1)) == 0,
              "%s, layout %zu", texts[i / 2], i % 2);
        free(pixels_of(&one));
        free(pixels_of(&many));
        pxf_chain_destroy(chain);
    }
    free(pixels_of(&src));
}

/* On some processors, a long stream is taken as several parts side by side. */
static void long_streams_equal_portable_ones(void)
{
    static const char *const texts[] = {"invert",
                                        "threshold",
                                        "subtract other=x",
                                        "magnitude other=x",
                                        "permute_channels order=2,0,1",
                                        "pad left=3 top=1",
                                        "sum"};
    uint64_t seed = 7;
    for (size_t i = 0; i < 2 * COUNT_OF(texts); i++) {
        pxf_dtype dtype = i % 2 ? PXF_F32 : PXF_U8;
        pxf_batch src = new_tensor(1, 1031, 263, 3, dtype, PXF_HWC, &seed);
        pxf_batch other = new_tensor(1, 1031, 263, 3, dtype, PXF_HWC, &seed);
        pxf_chain *chain = parse(texts[i / 2]);
        pxf_op op = *pxf_chain_ops(chain);
        if (op.arg_count && strcmp(op.args->key, "other") == 0)
            op.args->value = pxf_images(&other);
        pxf_shape shape;
        CHECK_OK(pxf_output_shapes(&src, &op, 1, NULL, &shape, 1));
        pxf_batch results[2];
        for (int k = 0; k < 2; k++) {
            results[k] = new_tensor(1, shape.width, shape.height, 3, shape.dtype, PXF_HWC, NULL);
            CHECK_OK(
                pxf_run(contexts[k ? pxf_best_isa() : PXF_ISA_C], &src, &results[k], &op, 1, NULL));
        }
        CHECK(memcmp(pixels_of(&results[0]), pixels_of(&results[1]), tensor_size(results)) == 0,
              "%s of %s", texts[i / 2], pxf_dtype_name(dtype));
        for (int k = 0; k < 2; k++) {
            free(pixels_of(&results[k]));
            free(pixels_of(k ? &other : &src));
        }
        pxf_chain_destroy(chain);
    }
}

static void works_in_place(void)
{
    static const char *const texts[] = {"convert_color from=rgb to=bgr", "brightness alpha=0.9",
                                        "convert_color from=rgb to=bgr brightness alpha=0.5,1,1.5"};
    pxf_context *ctx = contexts[pxf_best_isa()];
    uint64_t seed = 6;
    for (size_t i = 0; i < 4 * COUNT_OF(texts); i++) {
        pxf_chain *chain = parse(texts[i / 4]);
        pxf_batch image = new_tensor(1, 113, 7, 3, i & 2 ? PXF_F32 : PXF_U8, i % 2, &seed);
        pxf_batch expected = result_of(ctx, chain, &image, image.dtype, image.layout);
        run_chain(ctx, chain, &image, &image);
        CHECK(memcmp(pixels_of(&image), pixels_of(&expected), tensor_size(&image)) == 0,
              "%s, case %zu", texts[i / 4], i % 4);
        free(pixels_of(&image));
        free(pixels_of(&expected));
        pxf_chain_destroy(chain);
    }
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {
        TEST(stays_inside_rows_on_every_instruction_set),
        TEST(quick_routes_equal_the_general_one),
        TEST(a_copy_may_leave_out_what_a_wide_box_hides),
        TEST(packed_video_equals_planar),
        TEST(skipping_columns_of_video_changes_nothing),
        TEST(fixed_point_is_within_a_sixteenth),
        TEST(an_image_ignores_its_batch),
        TEST(streamed_results_equal_cached_ones),
        TEST(long_streams_equal_portable_ones),
        TEST(works_in_place),
    };
    for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
        contexts[isa] = new_context(isa, 1);
    int status = run_tests(tests, COUNT_OF(tests), argc, argv);
    for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
        pxf_context_destroy(contexts[isa]);
    return status;
}

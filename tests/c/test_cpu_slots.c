/*
 * Every vector slot against its portable twin, on buffers that touch guard pages.
 * `test_cpu_slots --bench [PREFIX]` times them instead.
 */
#include "test_cpu_support.h"

#include "cpu/tables.h"

#include <time.h>

enum {
    AREAS = 16,
    AREA_SIZE = 1 << 20,
    MAX_TAPS = 49,
    BENCH_COUNT = 1024,
    UNTOUCHED = 0xA5
};

/* One call's arguments. Each maker fills those that its slot takes. */
typedef struct trial {
    uint64_t seed;
    int variant;
    size_t count;
    bool wide;  /* a sweep may have wide windows */
    bool timed; /* so the numbers must be ordinary ones */
    int inputs, outputs;
    uint8_t *out[PXF_MAX_LANES];
    size_t out_size;
    const uint8_t *in[MAX_TAPS + 1];
    pxf_term terms[MAX_TAPS + 1];
    float numbers[PXF_LEVELS];
    int lanes, size;
    pxf_sum_kind kind;
    pxf_stage_form form;
    pxf_map map;
    pxf_spread spread;
    pxf_yuv yuv;
    pxf_fir fir;
    pxf_square square;
    pxf_sweep sweep;
    pxf_pick pick;
    pxf_patch patch;
} trial;

static uint8_t *areas;
static pxf_table_cache cache;
static pxf_slab slab;

static int32_t between(trial *t, int32_t low, int32_t high)
{
    return random_between(&t->seed, low, high);
}

/* At the start or the end of an area. Outputs have the first areas. */
static uint8_t *place(trial *t, int area, size_t size)
{
    uint8_t *start = areas + area * (AREA_SIZE + page_size());
    return t->timed ? start + 320 * area : between(t, 0, 3) ? start + AREA_SIZE - size : start;
}

static void add_outputs(trial *t, int count, size_t size)
{
    t->out_size = size;
    for (t->outputs = 0; t->outputs < count; t->outputs++)
        t->out[t->outputs] = place(t, t->outputs, size);
}

/* Floats are about as large as bytes, with halves among them, and with `odd` ones as well. */
static uint8_t *new_input(trial *t, pxf_dtype dtype, size_t count, bool odd)
{
    static const float oddities[] = {NAN,   INFINITY, -INFINITY, 3e9F,  -3e9F,
                                     -0.0F, 1e-7F,    65519,     65520, 32767.5F};
    uint8_t *samples = place(t, PXF_MAX_LANES + t->inputs++, count * PXF_SAMPLE_SIZE(dtype));
    fill_samples(samples, dtype == PXF_F32 ? PXF_F32 : PXF_U8,
                 dtype == PXF_F32 ? 0 : count * PXF_SAMPLE_SIZE(dtype), &t->seed);
    for (size_t i = 0; i < count && dtype == PXF_F32; i++) {
        float value = (float)between(t, -60000, 120000) / (between(t, 0, 3) ? 397.0F : 2.0F);
        if (odd && !t->timed && between(t, 0, 7) == 0)
            value = oddities[between(t, 0, COUNT_OF(oddities) - 1)];
        memcpy(samples + 4 * i, &value, sizeof value);
    }
    return samples;
}

/* Rows that overlap, as a stencil's do. Words go from 0 to `top`. */
static void add_rows(trial *t, int32_t taps, int size, int32_t top)
{
    size_t count = t->count + taps - 1;
    uint8_t *samples = new_input(t,
                                 size == 4   ? PXF_F32
                                 : size == 2 ? PXF_I16
                                             : PXF_U8,
                                 count, false);
    for (size_t i = 0; i < count && size == 2; i++)
        memcpy(samples + 2 * i, &(int16_t){(int16_t)between(t, top < 0 ? top : 0, abs(top))}, 2);
    for (int32_t k = 0; k < taps; k++)
        t->in[k] = samples + k * size;
    t->fir = (pxf_fir){.rows = t->in, .terms = t->terms, .taps = taps};
}

static void add_numbers(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(t->numbers); i++)
        t->numbers[i] = (float)between(t, -2000, 2000) / 997;
}

/* Types, layouts and stages. */

static void make_conversion(trial *t, pxf_dtype from, pxf_dtype to)
{
    t->in[0] = new_input(t, from, t->count, true);
    add_outputs(t, 1, t->count * PXF_SAMPLE_SIZE(to));
}

static void make_decode(trial *t)
{
    make_conversion(t, t->variant, PXF_F32);
}

static void make_encode(trial *t)
{
    make_conversion(t, PXF_F32, t->variant);
}

static void make_split(trial *t)
{
    t->lanes = 2 + t->variant % 3;
    t->size = 1 << t->variant / 3;
    t->in[0] = new_input(t, PXF_U8, t->count * t->lanes * t->size, false);
    add_outputs(t, t->lanes, t->count * t->size);
}

static void make_merge(trial *t)
{
    t->lanes = 2 + t->variant % 3;
    t->size = 1 << t->variant / 3;
    for (int c = 0; c < t->lanes; c++)
        t->in[c] = new_input(t, PXF_U8, t->count * t->size, false);
    add_outputs(t, 1, t->count * t->lanes * t->size);
}

static void make_reverse(trial *t)
{
    t->size = (int[]){1, 2, 3, 4, 6, 8, 12, 16}[t->variant];
    t->in[0] = new_input(t, PXF_U8, t->count * t->size, false);
    add_outputs(t, 1, t->count * t->size);
}

static void make_stream(trial *t)
{
    t->count *= PXF_CACHE_LINE;
    make_conversion(t, PXF_U8, PXF_U8);
}

static void make_affine(trial *t)
{
    add_numbers(t);
    t->numbers[0] = between(t, 0, 1) ? t->numbers[0] : 0.5F;
    t->numbers[1] = (float)between(t, -200, 200);
    make_conversion(t, PXF_U8, PXF_U8);
}

static void make_look_up(trial *t)
{
    make_conversion(t, PXF_U8, PXF_U8);
    t->in[1] = new_input(t, PXF_U8, PXF_LEVELS, false);
}

static void make_map(trial *t)
{
    add_numbers(t);
    make_conversion(t, PXF_F32, PXF_F32);
    int dtype = between(t, PXF_U8, t->variant == PXF_STAGE_ROUND ? PXF_BF16 : PXF_I16);
    t->map = (pxf_map){t->variant,
                       t->timed ? PXF_U8 : dtype,
                       t->numbers[0],
                       t->numbers[1],
                       new_input(t, PXF_F32, t->count, false),
                       t->numbers};
    for (size_t i = 0; i < t->count && t->variant == PXF_STAGE_LOOKUP; i++)
        memcpy((uint8_t *)t->in[0] + 4 * i, &(float){(float)between(t, 0, PXF_LEVELS - 1)}, 4);
}

static void make_mix(trial *t)
{
    add_numbers(t);
    t->form.kind = (uint8_t)(PXF_STAGE_MATRIX + t->variant);
    t->form.rows = (uint8_t)(t->timed ? 3 : between(t, 1, 3));
    t->form.lanes = t->timed || between(t, 0, 1) ? 4 : t->variant ? 2 : 3;
    t->numbers[0] = between(t, 0, 9) || t->timed ? 255 : 0;
    for (int c = 0; c < t->form.lanes; c++)
        t->in[c] = new_input(t, PXF_F32, t->count, false);
    add_outputs(t, pxf_mixed_lanes(t->form), 4 * t->count);
}

static void make_spread(trial *t)
{
    add_numbers(t);
    t->spread =
        (pxf_spread){t->variant / 4 ? PXF_F32 : PXF_U8, 1 + t->variant % 4,
                     .backwards = !t->timed && between(t, 0, 1), .clamps = between(t, 0, 1)};
    memcpy(t->spread.a, t->numbers, sizeof t->spread.a);
    memcpy(t->spread.b, t->numbers + 4, sizeof t->spread.b);
    t->in[0] = new_input(t, t->spread.dtype, t->count * t->spread.lanes, true);
    add_outputs(t, t->spread.lanes, 4 * t->count);
}

static const void *new_table(trial *t, size_t count, int size, int32_t top)
{
    uint8_t *table = new_input(t, PXF_U8, count * size, false);
    for (size_t i = 0; i < count; i++)
        memcpy(table + i * size, &(int32_t){between(t, 0, top)}, size);
    return table;
}

static void make_yuv(trial *t)
{
    add_numbers(t);
    size_t pixels = (size_t)pxf_ceil_div((int32_t)t->count, PXF_YUV_UNIT) * PXF_YUV_UNIT;
    pxf_yuv *yuv = &t->yuv;
    *yuv =
        (pxf_yuv){.quarters = between(t, 0, 3), .matrix = t->numbers, .clamps = between(t, 0, 1)};
    yuv->luma = new_input(t, PXF_U8, 9 + PXF_WINDOW, false);
    for (int j = 0; j < 2; j++)
        for (int c = 0; c <= t->variant; c++)
            yuv->chroma[j][c] = new_input(t, PXF_U8, 9 + (PXF_WINDOW >> t->variant), false);
    yuv->luma_offsets = new_table(t, pixels / 4, 4, 9);
    yuv->chroma_offsets = new_table(t, pixels / 4, 4, 9);
    yuv->luma_shuffles = new_table(t, pixels, 4, PXF_WINDOW - 1);
    for (size_t i = 0; i < 4 * pixels; i++)
        ((uint8_t *)yuv->luma_shuffles)[i] |= i % 4 ? 0x80 : 0;
    yuv->chroma_shuffles = new_table(t, 4 * pixels, 1, PXF_WINDOW - 1);
    yuv->chroma_weights = new_table(t, 4 * pixels, 1, 4);
    add_outputs(t, 3, 4 * t->count);
}

/* Sums. */

static pxf_finish some_finish(trial *t, pxf_sum_kind kind, float scale)
{
    pxf_finish finish = {t->timed ? PXF_SCALE_TO_BYTE : between(t, 0, 1), scale, 0, 0};
    if (kind == PXF_SUM_PILLOW)
        return (pxf_finish){PXF_SHIFT_TO_BYTE, 1, 1 << 21, 22};
    if (kind == PXF_SUM_SPLIT || (kind == PXF_SUM_BYTES && (t->timed || between(t, 0, 1))))
        return (pxf_finish){PXF_SHIFT_TO_WORD, 1, 1 << (PXF_SPLIT_SHIFT - 1), PXF_SPLIT_SHIFT};
    if (kind == PXF_SUM_FLOATS && t->timed)
        finish.kind = PXF_SCALE_TO_FLOAT;
    return finish;
}

static void make_fir(trial *t)
{
    pxf_sum_kind kind = t->kind = t->variant / 2;
    int32_t terms = t->timed ? 1 + t->variant % 2 * 5 : between(t, 1, t->variant % 2 ? 12 : 4);
    add_rows(t, terms * pxf_term_taps(kind), pxf_sum_sample_size(kind), -20000);
    int32_t top = (kind >= PXF_SUM_SPLIT ? 63 : kind == PXF_SUM_PILLOW ? 1500 : 20000) / terms;
    for (int32_t k = 0; k < terms * pxf_term_parts(kind); k++) {
        int32_t a = between(t, -top / 2, top);
        int32_t b = between(t, -top / 2, top);
        t->terms[k] = kind == PXF_SUM_FLOATS  ? (pxf_term){.real = (float)a / 19997}
                      : kind >= PXF_SUM_SPLIT ? (pxf_term){.small = {a, b, a, b}}
                                              : (pxf_term){.pair = {a, b}};
    }
    static const float scales[PXF_SUM_KINDS] = {1.0F / 9000, 0x1p-20F, 1, 0.9F, 1, 1.0F / 32};
    t->fir.finish = some_finish(t, kind, scales[kind]);
    if (kind == PXF_SUM_SMALL)
        t->fir.finish.bias = 64 * UINT8_MAX;
    if (kind == PXF_SUM_SMALL && !t->timed && between(t, 0, 2) == 0)
        t->fir.finish = (pxf_finish){.kind = PXF_SHIFT_TO_WORD};
    add_outputs(t, 1, t->count * pxf_finish_size(t->fir.finish.kind));
}

static void make_opencv(trial *t)
{
    add_rows(t, 2, 2, UINT8_MAX * 128);
    t->terms->pair[0] = (int16_t)between(t, 0, 2048);
    t->terms->pair[1] = (int16_t)(2048 - t->terms->pair[0]);
    add_outputs(t, 1, t->count);
}

static void make_smooth(trial *t)
{
    int32_t pairs = t->timed ? 2 : between(t, 1, PXF_MAX_SMOOTH_TAPS / 2);
    add_rows(t, 2 * pairs + 1, 1 + t->variant,
             between(t, 0, 3) ? UINT8_MAX << PXF_FRACTION_BITS : 3);
    for (int32_t k = 0; k < pairs; k++)
        t->terms[k].pair[0] = (int16_t)between(t, 8192 / pairs, 16384 / pairs);
    t->fir.finish = some_finish(t, PXF_SUM_WORDS, 1);
    add_outputs(t, 1, t->count * (t->variant ? pxf_finish_size(t->fir.finish.kind) : 2));
}

static void make_slide(trial *t)
{
    add_rows(t, 2, 1, 0);
    add_outputs(t, 1, 2 * t->count);
}

static void make_mean(trial *t)
{
    int32_t side = t->timed ? 5 : 2 * between(t, 1, 5) + 1;
    int32_t shift = 31 - __builtin_clz(side * side);
    add_rows(t, side, 2, side * UINT8_MAX);
    t->terms->pair[0] = (int16_t)((1 << (16 + shift)) / (side * side) + 1);
    t->fir.finish = (pxf_finish){PXF_SHIFT_TO_BYTE, 1, side * side / 2, shift};
    add_outputs(t, 1, t->count);
}

static void make_median(trial *t)
{
    t->size = t->variant / 3 ? 4 : 1;
    add_rows(t, (int[]){9, 25, MAX_TAPS}[t->variant % 3], t->size, 0);
    add_outputs(t, 1, t->count * t->size);
}

static void make_square(trial *t)
{
    pxf_dtype dtype = t->variant == 1 ? PXF_F32 : PXF_U8;
    int lanes = between(t, 1, PXF_MAX_LANES);
    t->square.spacing = lanes * PXF_SAMPLE_SIZE(dtype);
    for (int j = 0; j < 4; j++)
        t->square.rows[j] = t->square.ahead[j % 2] =
            new_input(t, dtype, t->count + 2 * lanes, true);
    add_outputs(t, 2, t->count * PXF_SAMPLE_SIZE(dtype));
}

/* The tables of a real resize across, and the rows down that put it first or second. */
static const pxf_tables *tables_of(trial *t, pxf_table_key key, int32_t percent, bool first)
{
    key.out[PXF_X] = key.right = (int32_t)t->count;
    key.in[PXF_X] = pxf_max(key.right * percent / 100, 1);
    key.sweeps_wide = t->wide;
    key.in[PXF_Y] = first ? 1 : 40;
    key.out[PXF_Y] = first ? 99 : 1;
    pxf_slab_reset(&slab);
    return must_have((void *)pxf_tables_for(&cache, &key, &slab));
}

static void make_sweep(trial *t)
{
    static const struct {
        int arithmetic, filter, percent;
        bool first;
    } shapes[] = {
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_LINEAR, 50, true},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_CUBIC, 100, true},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_LINEAR, 430, true},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_CUBIC, 230, false},
        {PXF_ARITHMETIC_PILLOW, PXF_FILTER_CUBIC, 230, true},
        {PXF_ARITHMETIC_OPENCV, PXF_FILTER_LINEAR, 150, true},
        {PXF_ARITHMETIC_FLOAT, PXF_FILTER_LINEAR, 70, true},
        {PXF_ARITHMETIC_FLOAT, PXF_FILTER_CUBIC, 230, true},
    };
    pxf_table_key key = {.arithmetic = shapes[t->variant].arithmetic,
                         .lanes = t->timed ? 3 : between(t, 1, PXF_MAX_LANES)};
    key.rule = (pxf_resample_rule){.filter = shapes[t->variant].filter,
                                   .antialias = key.arithmetic != PXF_ARITHMETIC_OPENCV};
    int32_t percent = shapes[t->variant].percent * (t->timed ? 100 : between(t, 40, 300)) / 100 + 3;
    const pxf_across_table *table = &tables_of(t, key, percent, shapes[t->variant].first)->across;
    int size = pxf_sum_sample_size(t->kind = table->kind);
    t->count *= key.lanes;
    t->sweep = table->sweep;
    t->sweep.finish = some_finish(t, t->kind, size == 4 ? 1 : 1.0F / (1 << table->bits));
    uint8_t *row =
        new_input(t, size == 4 ? PXF_F32 : PXF_U8, table->reach / (size == 4 ? 4 : 1), false);
    for (size_t i = 1; i < table->reach && size == 2; i += 2)
        row[i] &= 1;
    t->in[0] = row;
    add_outputs(t, 1, t->count * pxf_finish_size(t->sweep.finish.kind));
}

static void make_pick(trial *t)
{
    pxf_table_key key = {.rule.filter = PXF_FILTER_NEAREST,
                         .pixel_size = (int[]){1, 3, 4, 12}[t->variant]};
    t->count += 60;
    const pxf_tables *tables =
        tables_of(t, key, between(t, 30, key.pixel_size < 4 ? 300 : 99), true);
    CHECK(tables->pick.bytes, "a row of %zu pixels has no table", t->count);
    t->pick = tables->pick;

    t->in[0] = new_input(t, PXF_U8, (size_t)(tables->right - tables->left) * key.pixel_size, false);
    add_outputs(t, between(t, 1, 2), (size_t)(t->pick.windows - 1) * t->pick.bytes + PXF_WINDOW);
}

static void make_warp(trial *t)
{
    enum {
        SIDE = 88
    };
    pxf_patch *patch = &t->patch;
    patch->dtype = t->variant / 3 ? PXF_F32 : PXF_U8;
    patch->result = patch->dtype == PXF_U8 && (t->timed || between(t, 0, 1)) ? PXF_U8 : PXF_F32;
    patch->lanes = t->timed ? 3 : between(t, 1, PXF_MAX_LANES);
    patch->width = 1 + (int32_t)(t->count - 1) % PXF_PATCH_WIDTH;
    patch->height = t->timed ? BENCH_COUNT / PXF_PATCH_WIDTH : 3;
    patch->row_stride = SIDE * patch->lanes * PXF_SAMPLE_SIZE(patch->dtype);
    patch->pixels = new_input(t, patch->dtype, SIDE * SIDE * patch->lanes + PXF_WARP_SLACK, false);
    for (int axis = 0; axis < 2; axis++) {
        patch->origin[axis] = ((int64_t)(SIDE / 2 - 3) << 32) + next_random(&t->seed);
        patch->across[axis] = (int32_t)next_random(&t->seed);
        patch->down[axis] = (int32_t)next_random(&t->seed);
    }
    t->size = patch->width * patch->lanes * PXF_SAMPLE_SIZE(patch->result);
    add_outputs(t, 1, (size_t)t->size * patch->height);
}

/* Each slot: its name, its number of variants, and its call. */
/* clang-format off */
#define EACH_SLOT(f) \
    f(decode, PXF_DTYPES, s->decode[t->variant](*t->out, *t->in, t->count)) \
    f(encode, PXF_DTYPES, s->encode[t->variant](*t->out, *t->in, t->count)) \
    f(split, 9, s->split(t->out, *t->in, t->lanes, t->size, t->count)) \
    f(merge, 9, s->merge(*t->out, t->in, t->lanes, t->size, t->count)) \
    f(reverse, 8, s->reverse(*t->out, *t->in, t->size, t->count)) \
    f(stream, 1, (s->stream(*t->out, *t->in, t->count), s->stream(NULL, NULL, 0))) \
    f(affine, 1, s->affine_bytes(*t->out, *t->in, t->numbers[0], t->numbers[1], t->count)) \
    f(map, PXF_STAGE_LOOKUP + 1, s->map(*t->out, *t->in, &t->map, t->count)) \
    f(mix, 4, s->mix(t->out, t->in, t->form, t->numbers, t->count)) \
    f(spread, 8, s->spread(t->out, *t->in, &t->spread, t->count)) \
    f(look_up, 1, s->look_up_bytes(*t->out, *t->in, t->in[1], t->count)) \
    f(yuv, 2, s->yuv(t->out, &t->yuv, t->count)) \
    f(fir, 2 * PXF_SUM_KINDS, s->fir[t->kind](*t->out, &t->fir, t->count)) \
    f(opencv, 1, s->opencv_down(*t->out, &t->fir, t->count)) \
    f(smooth, 2, (t->variant ? s->smooth_words : s->smooth_bytes)(*t->out, &t->fir, t->count)) \
    f(slide, 1, s->slide_words(*t->out, &t->fir, t->count)) \
    f(mean, 1, s->mean_words(*t->out, &t->fir, t->count)) \
    f(median, 6, (t->size > 1 ? s->median_floats : s->median_bytes)(*t->out, &t->fir, t->count)) \
    f(square, 3, (t->variant == 0 ? s->square_median_bytes : \
                  t->variant == 1 ? s->square_median_floats : s->square_mean_bytes) \
                 (*t->out, t->out[1] - *t->out, &t->square, t->count)) \
    f(sweep, 8, s->sweep[t->kind](*t->out, *t->in, &t->sweep, t->count)) \
    f(pick, 4, s->pick(*t->out, t->out[t->outputs - 1] - *t->out, t->outputs, *t->in, &t->pick)) \
    f(warp, 6, s->warp[t->variant % 3](*t->out, t->size, &t->patch))
/* clang-format on */

#define DEFINE_CALL(name, variants, call)                       \
    static void call_##name(const pxf_slots *s, const trial *t) \
    {                                                           \
        call;                                                   \
    }
EACH_SLOT(DEFINE_CALL)

#define LIST_SLOT(name, variants, call) {#name, variants, make_##name, call_##name},
static const struct slot {
    const char *name;
    int variants;
    void (*make)(trial *t);
    void (*call)(const pxf_slots *slots, const trial *t);
} all_slots[] = {EACH_SLOT(LIST_SLOT)};

/* The outputs, each with the bytes around it that are not a guard page's. */
static size_t run_trial(const struct slot *slot, const pxf_slots *slots, const trial *t,
                        uint8_t *record)
{
    enum {
        MARGIN = 128
    };
    int outputs = t->outputs;
    uint8_t *starts[PXF_MAX_LANES];
    for (int c = 0; c < outputs; c++) {
        starts[c] = t->out[c] - (t->out[c] == areas + c * (AREA_SIZE + page_size()) ? 0 : MARGIN);
        memset(starts[c], UNTOUCHED, t->out_size + MARGIN);
    }
    slot->call(slots, t);
    for (int c = 0; c < outputs; c++)
        memcpy(record + c * (t->out_size + MARGIN), starts[c], t->out_size + MARGIN);
    return t->outputs * (t->out_size + MARGIN);
}

static void compare_with_portable(pxf_isa isa)
{
    static uint8_t expected[AREA_SIZE];
    static uint8_t found[AREA_SIZE];
    if (isa > pxf_best_isa()) {
        skip_test("this processor lacks the instructions");
        return;
    }
    pxf_slots portable;
    pxf_slots vector;
    pxf_slots_init(&portable, PXF_ISA_C);
    pxf_slots_init(&vector, isa);
    for (size_t i = 0; i < offsetof(pxf_slots, sweeps_wide); i += sizeof vector.map)
        CHECK(memcmp((char *)&vector + i, (char *)&portable + i, sizeof vector.map) != 0 ||
                  i == offsetof(pxf_slots, sweep[PXF_SUM_SMALL]),
              "slot %zu is still the portable one", i / sizeof vector.map);

    for (const struct slot *slot = all_slots; slot < all_slots + COUNT_OF(all_slots); slot++) {
        for (int variant = 0; variant < slot->variants; variant++) {
            for (size_t count = 1; count < 600; count += count < 200 ? 1 : 13) {
                trial t = {.seed = 1000 * count + variant,
                           .variant = variant,
                           .count = count,
                           .wide = vector.sweeps_wide && count % 3};
                slot->make(&t);
                size_t size = run_trial(slot, &portable, &t, expected);
                run_trial(slot, &vector, &t, found);
                if (!CHECK(memcmp(expected, found, size) == 0, "%s %d differs on %zu", slot->name,
                           variant, count))
                    break;
            }
        }
    }
}

static void avx2_equals_portable(void)
{
    compare_with_portable(PXF_ISA_AVX2);
}

static void avx512_equals_portable(void)
{
    compare_with_portable(PXF_ISA_AVX512);
}

static double least_nanoseconds(const struct slot *slot, int variant, pxf_isa isa)
{
    pxf_slots slots;
    pxf_slots_init(&slots, isa);
    trial t = {.seed = 1,
               .variant = variant,
               .count = BENCH_COUNT,
               .wide = slots.sweeps_wide,
               .timed = true};
    slot->make(&t);
    int calls = isa == PXF_ISA_C ? 1 : 20;
    double least = INFINITY;
    for (int round = 0; round < (isa == PXF_ISA_C ? 10 : 200); round++) {
        struct timespec times[2];
        clock_gettime(CLOCK_MONOTONIC, &times[0]);
        for (int i = 0; i < calls; i++)
            slot->call(&slots, &t);
        clock_gettime(CLOCK_MONOTONIC, &times[1]);
        least = fmin(least, (double)(times[1].tv_sec - times[0].tv_sec) * 1e9 +
                                (double)(times[1].tv_nsec - times[0].tv_nsec));
    }
    return least / calls;
}

static void bench(const char *prefix)
{
    printf("nanoseconds for %d items\n%-12s", BENCH_COUNT, "slot");
    for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
        printf("%10s", pxf_isa_name(isa));
    for (const struct slot *slot = all_slots; slot < all_slots + COUNT_OF(all_slots); slot++) {
        for (int variant = 0;
             variant < slot->variants && strncmp(slot->name, prefix, strlen(prefix)) == 0;
             variant++) {
            printf("\n%-9s %2d", slot->name, variant);
            for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
                printf("%10.0f", least_nanoseconds(slot, variant, isa));
        }
    }
    putchar('\n');
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {TEST(avx2_equals_portable), TEST(avx512_equals_portable)};
    areas = map_guarded(AREAS, AREA_SIZE);
    if (argc > 1 && strcmp(argv[1], "--bench") == 0) {
        bench(argc > 2 ? argv[2] : "");
        return 0;
    }
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}

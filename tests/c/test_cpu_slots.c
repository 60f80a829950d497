/* The slots of layouts, sums and medians. */
#include "support/slot_trials.h"

#include "cpu/tables.h"

static pxf_table_cache cache;
static pxf_slab slab;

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

static void stream_or_copy(const pxf_slots *s, const trial *t)
{
    if (!s->stream) {
        memcpy(*t->out, *t->in, t->count);
        return;
    }
    s->stream(*t->out, *t->in, t->count);
    s->stream(NULL, NULL, 0);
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
    yuv->packs = between(t, 0, 1);
    add_outputs(t, yuv->packs ? 1 : 3, (yuv->packs ? 12 : 4) * t->count);
}

/* Shortcuts. */

static pxf_rescale rescale;
static pxf_recolor recolor;
static pxf_video_row video;
static pxf_byte_bounds bounds;

/* A NaN's payload is no part of a result. */
static void keep_finite(const uint8_t *halves, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)halves)[2 * i + 1] &= 0xFB;
}

static void make_rescale(trial *t)
{
    add_numbers(t);
    rescale = (pxf_rescale){t->variant, t->timed ? t->variant : between(t, 0, PXF_F32),
                            t->numbers[0], 100 * t->numbers[1]};
    make_conversion(t, rescale.from, rescale.to);
    if (rescale.from == PXF_F16 || rescale.from == PXF_BF16)
        keep_finite(t->in[0], t->count);
}

static void add_pixels(trial *t, pxf_dtype dtype, int lanes_in, int lanes_out)
{
    add_numbers(t);
    memcpy(recolor.matrix, t->numbers, sizeof recolor.matrix);
    recolor.pixels = (pxf_reorder){dtype, lanes_in, lanes_out, .opaque = 0x3F3F3F3F};
    for (int c = 0; c < lanes_out; c++)
        recolor.pixels.order[c] = between(t, 0, 3) ? between(t, 0, lanes_in - 1) : PXF_LANE_OPAQUE;
    t->in[0] = new_input(t, dtype, t->count * lanes_in, false);
    add_outputs(t, 1, t->count * lanes_out * PXF_SAMPLE_SIZE(dtype));
}

static const pxf_dtype common_dtypes[] = {PXF_U8, PXF_U16, PXF_F32};

static void make_reorder(trial *t)
{
    add_pixels(t, common_dtypes[t->variant % 3], 1 + t->variant / 3, between(t, 1, PXF_MAX_LANES));
}

static void make_recolor(trial *t)
{
    t->count += t->timed ? 0 : PXF_MIN_RECOLORED - 1;
    add_pixels(t, common_dtypes[t->variant % 3], between(t, 3, 4),
               t->variant / 3 ? between(t, 3, 4) : 1);
    recolor.mixes_gray = recolor.pixels.lanes_out > 1 && between(t, 0, 2) == 0;
    recolor.pixels.order[3] = between(t, recolor.pixels.lanes_in == 4 ? 3 : 4, PXF_LANE_OPAQUE);
}

static void make_mask(trial *t)
{
    t->count += t->timed ? 0 : PXF_MIN_RECOLORED - 1;
    bounds.lanes = 3 + t->variant;
    for (int c = 0; c < 3; c++) {
        bounds.low[c] = between(t, 0, 1) ? between(t, 0, 140) : 0;
        bounds.high[c] = between(t, 0, 1) ? between(t, 116, UINT8_MAX) : UINT8_MAX;
    }
    add_pixels(t, PXF_U8, bounds.lanes, 1);
}

static void add_video_weights(trial *t, int32_t lower)
{
    for (int k = 0; k < 2; k++) {
        int32_t later = video.repeats ? 4 - 4 * k : between(t, 0, 4);
        for (int j = 0; j < 2; j++) {
            video.weights[j][k][0] = (int8_t)((4 - later) * (j ? lower : 4 - lower));
            video.weights[j][k][1] = (int8_t)(later * (j ? lower : 4 - lower));
        }
    }
}

static void make_video(trial *t)
{
    t->count = t->timed ? t->count : 2 * t->count + PXF_MIN_RECOLORED - 2;
    bool floats = !t->timed && between(t, 0, 2) == 0;
    add_pixels(t, floats ? PXF_F32 : PXF_U8, 1, floats ? 3 : between(t, 3, 4));
    video = (pxf_video_row){PXF_CHROMA_INTERLEAVED + t->variant % 3,
                            new_input(t, PXF_U8, t->count, false), .repeats = t->variant / 3,
                            .has_earlier = between(t, 0, 1), .has_later = between(t, 0, 1)};
    bool packed = video.arrangement == PXF_CHROMA_PACKED;
    int spacing = pxf_chroma_spacing(video.arrangement);
    int32_t lower = packed || video.repeats ? 0 : between(t, 0, 3);
    add_video_weights(t, lower);
    size_t size = (t->count / 2 + video.has_earlier + video.has_later) * spacing;
    for (int j = 0; j < 2; j++)
        for (int c = 0; c < 2; c++)
            video.chroma[j][c] = j && !lower ? video.chroma[0][c]
                                 : c && spacing > 1
                                     ? video.chroma[j][0] + spacing / 2
                                     : new_input(t, PXF_U8, size, false) +
                                           video.has_earlier * spacing + (packed && t->count % 4);
    if (packed)
        video.luma = video.chroma[0][0] + (t->count % 4 ? -1 : 1);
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

static pxf_roll roll;

static void add_roll_terms(trial *t, pxf_roll_kind kind)
{
    int32_t pairs = (roll.side + 1) / 2;
    int32_t top = 250 / (roll.side * roll.side);
    for (int32_t k = 0; k < PXF_MAX_ROLL_TERMS; k++) {
        int32_t a = between(t, -top / 2, top / 2);
        int32_t b = k % pairs == pairs - 1 ? 0 : between(t, -top / 2, top / 2);
        roll.terms[k] = (pxf_term){.small = {a, b, a, b}};
        if (pxf_roll_sums_floats(kind))
            roll.terms[k].real = (float)between(t, -9999, 9999) / 9973;
        for (int axis = 0; axis < 2 && kind == PXF_ROLL_SMOOTH; axis++)
            roll.terms[k].pair[axis] = (int16_t)between(t, 0, 30720 / pxf_max(pairs - 1, 1));
    }
}

static void make_roll(trial *t)
{
    pxf_roll_kind kind = t->variant / 3;
    int size = PXF_SAMPLE_SIZE(pxf_roll_dtype(kind));
    roll.side = pxf_min(3 + t->variant % 3 * 2,
                        pxf_roll_is_median(kind) ? PXF_MAX_ROLLED_MEDIAN : PXF_MAX_ROLL_SIDE);
    roll.spacing = between(t, 1, PXF_MAX_LANES) * size;
    roll.finish = some_finish(t, PXF_SUM_SMALL, kind == PXF_ROLL_SMOOTH ? 1 : 1.0F / 6);
    roll.finish.bias = 125 * UINT8_MAX;
    add_roll_terms(t, kind);
    t->count = t->count * size + (t->timed ? 0 : PXF_MIN_ROLL - size);
    size_t row = t->count + (size_t)(roll.side - 1) * roll.spacing;
    for (int j = 0; j < 2 * PXF_ROLL_ROWS; j++)
        t->in[j] = size == 4 ? new_input(t, PXF_F32, row / 4, kind != PXF_ROLL_FLOATS)
                             : new_input(t, PXF_U8, row, false);
    for (int j = 0; j < 2 * PXF_ROLL_ROWS && kind == PXF_ROLL_FLOATS_F16; j++)
        keep_finite(t->in[j], row / 2);
    roll.carry = place(t, AREAS - 1, pxf_whole_lines(pxf_roll_carry_size(kind, &roll, t->count)));
    bool widens = (kind == PXF_ROLL_SMOOTH || kind == PXF_ROLL_SMALL) &&
                  roll.finish.kind == PXF_SCALE_TO_FLOAT;
    add_outputs(t, PXF_ROLL_ROWS, t->count * (widens ? 4 : 1));
}

/* The last call's windows are all full. */
static void roll_thrice(const pxf_slots *slots, const trial *t)
{
    for (int call = 0; call < 3; call++) {
        for (int j = 0; j < PXF_ROLL_ROWS; j++) {
            roll.rows[j] = roll.ahead[0][j] = t->in[call % 2 * PXF_ROLL_ROWS + j];
            roll.ahead[1][j] = roll.outs[j] = t->out[j];
        }
        slots->roll[t->variant / 3](&roll, t->count);
    }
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
        bool first, antialias;
    } shapes[] = {
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_LINEAR, 50, true, true},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_CUBIC, 100, true, true},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_LINEAR, 430, true, true},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_CUBIC, 230, false, true},
        {PXF_ARITHMETIC_PILLOW, PXF_FILTER_CUBIC, 230, true, true},
        {PXF_ARITHMETIC_OPENCV, PXF_FILTER_LINEAR, 150, true, false},
        {PXF_ARITHMETIC_FLOAT, PXF_FILTER_LINEAR, 70, true, true},
        {PXF_ARITHMETIC_FLOAT, PXF_FILTER_CUBIC, 230, true, true},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_LINEAR, 300, true, false},
        {PXF_ARITHMETIC_BYTES, PXF_FILTER_CUBIC, 300, true, false},
    };
    pxf_table_key key = {.arithmetic = shapes[t->variant].arithmetic,
                         .lanes = t->timed ? 3 : between(t, 1, PXF_MAX_LANES)};
    key.rule = (pxf_resample_rule){.filter = shapes[t->variant].filter,
                                   .antialias = shapes[t->variant].antialias};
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
    bool twins =
        pxf_may_sweep_twins(t->kind, t->sweep.finish.kind) && (t->timed || between(t, 0, 1));
    add_outputs(t, 1 + twins, t->count * pxf_finish_size(t->sweep.finish.kind));
    if (twins)
        t->sweep.twin.row = new_input(t, PXF_U8, table->reach, false) - row;
}

/* The slack after words and twins is no part of the result, so they go to areas that end with the
 * slack. */
static void sweep_rows(const pxf_slots *slots, const trial *t)
{
    if (t->sweep.finish.kind != PXF_SHIFT_TO_WORD && t->outputs == 1) {
        slots->sweep[t->kind](*t->out, *t->in, &t->sweep, t->count);
        return;
    }
    trial own = *t;
    uint8_t *rooms[2];
    for (int j = 0; j < 2; j++)
        rooms[j] = place(&own, AREAS - 1 - j, t->out_size + PXF_SWEEP_SLACK);
    own.sweep.twin.out = rooms[t->outputs - 1] - rooms[0];
    slots->sweep[t->kind](*rooms, *t->in, &own.sweep, t->count);
    for (int j = 0; j < pxf_min(t->outputs, 2); j++)
        memcpy(t->out[j], rooms[j], t->out_size);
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
    add_outputs(t, between(t, 1, 2),
                (size_t)(t->pick.windows - 1) * t->pick.bytes + PXF_WINDOW - t->pick.overlap);
}

/* Each slot: its name, its number of variants, and its call. */
/* clang-format off */
#define EACH_SLOT(f) \
    f(decode, PXF_DTYPES, s->decode[t->variant](*t->out, *t->in, t->count)) \
    f(encode, PXF_DTYPES, s->encode[t->variant](*t->out, *t->in, t->count)) \
    f(split, 9, s->split(t->out, *t->in, t->lanes, t->size, t->count)) \
    f(merge, 9, s->merge(*t->out, t->in, t->lanes, t->size, t->count)) \
    f(reverse, 8, s->reverse(*t->out, *t->in, t->size, t->count)) \
    f(stream, 1, stream_or_copy(s, t)) \
    f(affine, 1, s->affine_bytes(*t->out, *t->in, t->numbers[0], t->numbers[1], t->count)) \
    f(spread, 8, s->spread(t->out, *t->in, &t->spread, t->count)) \
    f(look_up, 1, s->look_up_bytes(*t->out, *t->in, t->in[1], t->count)) \
    f(yuv, 2, s->yuv(t->out, &t->yuv, t->count)) \
    f(rescale, PXF_DTYPES, s->shortcuts.rescale(*t->out, *t->in, &rescale, t->count)) \
    f(reorder, 12, s->shortcuts.reorder(*t->out, *t->in, &recolor.pixels, t->count)) \
    f(recolor, 6, s->shortcuts.recolor(*t->out, *t->in, &recolor, t->count)) \
    f(video, 6, s->shortcuts.recolor_video(*t->out, &video, &recolor, t->count)) \
    f(mask, 2, s->shortcuts.mask(*t->out, *t->in, &bounds, t->count)) \
    f(fir, 2 * PXF_SUM_KINDS, s->fir[t->kind](*t->out, &t->fir, t->count)) \
    f(opencv, 1, s->opencv_down(*t->out, &t->fir, t->count)) \
    f(slide, 1, s->slide_words(*t->out, &t->fir, t->count)) \
    f(mean, 1, s->mean_words(*t->out, &t->fir, t->count)) \
    f(median, 6, (t->size > 1 ? s->median_floats : s->median_bytes)(*t->out, &t->fir, t->count)) \
    f(roll, 3 * PXF_ROLL_KINDS, roll_thrice(s, t)) \
    f(sweep, 10, sweep_rows(s, t)) \
    f(pick, 4, s->pick(*t->out, t->out[t->outputs - 1] - *t->out, t->outputs, *t->in, &t->pick))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}

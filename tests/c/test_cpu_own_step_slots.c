/* The slots of demosaicing, the bilateral filter, JPEG and Canny. */
#include "support/slot_trials.h"

#include "plan/shared/ints_scalar.h"

#include "plan/shared/canny.h"
#include "plan/shared/jpeg.h"

static pxf_mosaic mosaic;
static pxf_bilateral bilateral;
static pxf_jpeg_split split;
static pxf_jpeg_step steps[64];
static pxf_jpeg_join join;
static pxf_sobel_rows sobel;
static pxf_gradient_rows gradients;

static void round_count(trial *t, size_t unit)
{
    t->count = (t->count + unit - 1) / unit * unit;
}

/* Bytes as floats, among which there are many equals. */
static const float *new_levels(trial *t, size_t count)
{
    float *levels = (void *)new_input(t, PXF_F32, count + 1, false);
    levels = (float *)(((uintptr_t)levels + 3) / 4 * 4);
    for (size_t i = 0; i < count; i++)
        levels[i] = (float)(between(t, 0, 15) * 17);
    return levels;
}

static void make_demosaic(trial *t)
{
    pxf_dtype dtype = t->variant ? PXF_F32 : PXF_U8;
    round_count(t, PXF_MOSAIC_UNIT);
    mosaic =
        (pxf_mosaic){.pattern = between(t, 0, 3), .x = between(t, 0, 1), .y = between(t, 0, 1)};
    for (int j = 0; j < 3; j++)
        mosaic.rows[j] = new_input(t, dtype, t->count + 2, false);
    add_outputs(t, 1, 3 * t->count * PXF_SAMPLE_SIZE(dtype));
}

static void make_bilateral(trial *t)
{
    static const float powers[] = {-0.5F, -0.25F, -3, -100};
    static const float *taps[COUNT_OF(powers)];
    round_count(t, PXF_PLANE_UNIT);
    int32_t lanes = 1 + t->variant / 2;
    const float *samples = new_levels(t, lanes * t->count + COUNT_OF(taps));
    for (size_t k = 0; k < COUNT_OF(taps); k++)
        taps[k] = samples + 1 + k;
    bilateral = (pxf_bilateral){samples,
                                taps,
                                powers,
                                COUNT_OF(taps),
                                lanes,
                                t->count,
                                -1e-4F * (float)between(t, 1, 30),
                                t->variant % 2};
    add_outputs(t, 1, lanes * t->count * sizeof(float));
}

static void make_split(trial *t)
{
    round_count(t, PXF_JPEG_UNIT);
    for (int k = 0; k < 6; k++)
        split.rgb[k / 3][k % 3] = new_input(t, PXF_U8, t->count, false);
    add_outputs(t, 1, 3 * t->count);
}

static void split_into(const pxf_slots *s, uint8_t *out, size_t count)
{
    for (size_t k = 0; k < 2; k++) {
        split.luma[k] = out + k * count;
        split.chroma[k] = out + 2 * count + k * count / 2;
    }
    s->jpeg.split(&split, count);
}

static void make_round_trip(trial *t)
{
    round_count(t, PXF_JPEG_UNIT);
    int32_t quality = between(t, 1, 100);
    for (int k = 0; k < 64; k++)
        steps[k] = pxf_jpeg_step_at(quality, 64 * t->variant + k);
    t->in[0] = new_input(t, PXF_U8, 8 * t->count, false);
    add_outputs(t, 1, 8 * t->count);
}

static void make_join(trial *t)
{
    round_count(t, PXF_JPEG_UNIT);
    join = (pxf_jpeg_join){new_input(t, PXF_U8, t->count, false), .repeats = t->variant};
    for (int k = 0; k < 4; k++)
        join.chroma[k / 2][k % 2] = new_input(t, PXF_U8, t->count / 2 + 2, false) + 1;
    add_outputs(t, 3, t->count);
}

static void join_into(const pxf_slots *s, uint8_t *const *out, size_t count)
{
    memcpy(join.rgb, out, sizeof join.rgb);
    s->jpeg.join(&join, count);
}

static void make_gradients(trial *t)
{
    round_count(t, PXF_STRETCH);
    int32_t variant =
        t->variant < 4 ? t->variant : PXF_CANNY_WIDE | PXF_CANNY_SQUARES | PXF_CANNY_LONG_SQUARES;
    if (t->variant < 4 && !t->timed && between(t, 0, 1))
        variant |= PXF_CANNY_AS_NPP | (variant & PXF_CANNY_WIDE ? 0 : PXF_CANNY_SCHARR);
    sobel = (pxf_sobel_rows){{0}, variant, between(t, 1, PXF_MAX_LANES), t->count};
    for (int j = 0; j < pxf_sobel_size(variant); j++)
        sobel.rows[j] = new_levels(t, sobel.lanes * t->count + pxf_sobel_size(variant) - 1);
    add_outputs(t, 1, PXF_GRADIENT_PLANES * t->count * sizeof(float));
}

static void make_ridges(trial *t)
{
    t->count = PXF_STRETCH;
    gradients = (pxf_gradient_rows){
        {0}, PXF_STRETCH, (float)between(t, 0, 260), 200, between(t, 0, 1) * PXF_CANNY_AS_NPP};
    for (int j = 0; j < 3; j++)
        gradients.rows[j] = new_levels(t, PXF_GRADIENT_PLANES * PXF_STRETCH + 1) + 1;
    add_outputs(t, 1, 2 * sizeof(uint64_t));
}

static void ridges_into(const pxf_slots *s, uint8_t *out)
{
    uint64_t bits[2];
    s->canny.ridges(bits, &gradients, 0);
    memcpy(out, bits, sizeof bits);
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(demosaic, 2, (t->variant ? s->demosaic.floats : s->demosaic.bytes)(*t->out, &mosaic, t->count)) \
    f(bilateral, 8, s->bilateral.row((void *)*t->out, &bilateral, t->count)) \
    f(split, 1, split_into(s, *t->out, t->count)) \
    f(round_trip, 2, s->jpeg.round_trip(memcpy(*t->out, *t->in, t->out_size), t->count, steps, t->count)) \
    f(join, 2, join_into(s, t->out, t->count)) \
    f(gradients, 5, s->canny.gradients((void *)*t->out, &sobel, t->count)) \
    f(ridges, 1, ridges_into(s, *t->out))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}

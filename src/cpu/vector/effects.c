/* The slot that runs effects. The arithmetic is effect_math.h's; here each gets its own loop. */
#include "cpu/vector/lanes.h"

#include "plan/shared/effect_math.h"

typedef void effect_loop(uint8_t *const *out, const uint8_t *const *in, const pxf_effect_run *run,
                         size_t vectors);

enum {
    MOST_SPOTS = 8
};

/* `count` vectors, from vector `first` on. */
PXF_INLINE void change_spots(int kind, int count, uint8_t *const *out, const uint8_t *const *in,
                             const pxf_effect_run *run, size_t first)
{
    pxf_spot_row row = {run->form.rows, run->y};
    lane_int columns = int_from_lane(lane_indices()) * (uint32_t)run->step + (uint32_t)run->x;
    pxf_spot spots[MOST_SPOTS];
    foreach(k, count)
    {
        size_t i = (first + k) * VEC_FLOATS;
        lane_int column = columns + (uint32_t)i * (uint32_t)run->step;
        spots[k] = (pxf_spot){.x = lane_from_int(column), .column = column};
        PXF_FOR_LANES (c, row) {
            spots[k].v[c] = load_floats(in[c], i, VEC_FLOATS);
            if (kind == PXF_EFFECT_RADIAL_BLEND)
                spots[k].second[c] = load_floats(run->second[c], i, VEC_FLOATS);
        }
    }
    pxf_apply_effect(kind, &run->effect, row, spots, count);
    foreach(k, count)
    {
        PXF_FOR_LANES (c, row)
            store_floats(out[c], (first + k) * VEC_FLOATS, VEC_FLOATS, spots[k].v[c]);
    }
}

/* The run is a copy, so that no store can change it and a row's own work leaves the loop. */
PXF_INLINE void effect_as(int kind, uint8_t *const *out, const uint8_t *const *in,
                          pxf_effect_run run, size_t vectors)
{
    size_t i = 0;
    /* Finding a row's boxes costs more than filling a lone plane's vector, so several share it. */
    if (kind == PXF_EFFECT_BOXES && run.form.rows == 1)
        for (; i + MOST_SPOTS <= vectors; i += MOST_SPOTS)
            change_spots(kind, MOST_SPOTS, out, in, &run, i);
    for (; i < vectors; i++)
        change_spots(kind, 1, out, in, &run, i);
}

#define DEFINE_LOOP(name)                                                  \
    static void loop_##name(uint8_t *const *out, const uint8_t *const *in, \
                            const pxf_effect_run *run, size_t vectors)     \
    {                                                                      \
        effect_as(PXF_EFFECT_##name, out, in, *run, vectors);              \
    }
#define LIST_LOOP(name) loop_##name,
PXF_EACH_EFFECT(DEFINE_LOOP)

/* The `rest` that follows `done` pixels, through whole vectors on the stack. */
static void finish(effect_loop *loop, uint8_t *const *out, const uint8_t *const *in,
                   pxf_effect_run run, size_t done, size_t rest)
{
    lane first[PXF_MAX_LANES];
    lane second[PXF_MAX_LANES];
    uint8_t *firsts[PXF_MAX_LANES];
    const uint8_t *seconds[PXF_MAX_LANES];
    for (int c = 0; c < run.form.rows; c++) {
        first[c] = load_floats(in[c], done, rest);
        if (run.form.has_second)
            second[c] = load_floats(run.second[c], done, rest);
        firsts[c] = (uint8_t *)&first[c];
        seconds[c] = (const uint8_t *)&second[c];
    }
    run.x += (int32_t)done * run.step;
    run.second = seconds;
    loop(firsts, (const uint8_t *const *)firsts, &run, 1);
    for (int c = 0; c < run.form.rows; c++)
        store_floats(out[c], done, rest, first[c]);
}

static void effect(uint8_t *const *out, const uint8_t *const *in, const pxf_effect_run *run,
                   size_t count)
{
    static effect_loop *const loops[] = {PXF_EACH_EFFECT(LIST_LOOP)};
    effect_loop *loop = loops[run->form.variant];
    size_t rest = count % VEC_FLOATS;
    loop(out, in, run, count / VEC_FLOATS);
    if (rest)
        finish(loop, out, in, *run, count - rest, rest);
}

void FILL_SLOTS(effects)(pxf_slots *slots)
{
    slots->stages.effect = effect;
}

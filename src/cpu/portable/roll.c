/*
 * Rolling filters in plain C, which carries the rows as they are. It goes tap by tap over short
 * runs, which a compiler can vectorise.
 */
#include "cpu/portable/samples.h"

enum {
    RUN = 64
};

/* `count` windows side by side, and where their results go. */
typedef struct run {
    const pxf_roll *roll;
    const uint8_t *rows[PXF_MAX_ROLL_SIDE];
    uint8_t *out;
    size_t first, count;
} run;

PXF_INLINE const uint8_t *taps_at(const run *at, int row, int column, int size)
{
    return at->rows[row] + column * at->roll->spacing + at->first * size;
}

PXF_INLINE void put_scaled(const run *at, size_t i, int32_t sum, float scale)
{
    if (at->roll->finish.kind == PXF_SCALE_TO_BYTE)
        put(PXF_U8, at->out, at->first + i, (float)sum * scale);
    else
        put(PXF_F32, at->out, at->first + i, (float)sum * scale);
}

PXF_INLINE void sum_bytes(const run *at, bool mean)
{
    int side = at->roll->side;
    int32_t sums[RUN] = {0};
    for (int j = 0; j < side; j++) {
        for (int k = 0; k < side; k++) {
            const uint8_t *taps = taps_at(at, j, k, 1);
            int32_t weight = mean ? 1 : at->roll->terms[(j * (side + 1) + k) / 2].small[k % 2];
            for (size_t i = 0; i < at->count; i++)
                sums[i] += weight * taps[i];
        }
    }
    for (size_t i = 0; i < at->count; i++) {
        if (mean)
            at->out[at->first + i] = (uint8_t)((float)sums[i] / (float)(side * side) + 0.5F);
        else
            put_scaled(at, i, sums[i], at->roll->finish.scale);
    }
}

PXF_INLINE void find_extremes(const run *at, bool most)
{
    int side = at->roll->side;
    uint8_t found[RUN];
    memcpy(found, taps_at(at, 0, 0, 1), at->count);
    for (int tap = 1; tap < side * side; tap++) {
        const uint8_t *taps = taps_at(at, tap / side, tap % side, 1);
        for (size_t i = 0; i < at->count; i++)
            found[i] = (uint8_t)(most ? pxf_max(found[i], taps[i]) : pxf_min(found[i], taps[i]));
    }
    memcpy(at->out + at->first, found, at->count);
}

static void smooth_words(int16_t *out, int16_t taps[][RUN], const pxf_roll *roll, int axis)
{
    int pairs = roll->side / 2;
    memcpy(out, taps[pairs], sizeof *taps);
    for (int k = 0; k < pairs; k++) {
        for (size_t i = 0; i < RUN; i++) {
            int16_t excess =
                (int16_t)(((taps[k][i] + taps[2 * pairs - k][i] + 1) >> 1) - taps[pairs][i]);
            int32_t product = excess * roll->terms[k].pair[axis] + (1 << (PXF_SMOOTH_BITS - 1));
            out[i] = (int16_t)(out[i] + (product >> PXF_SMOOTH_BITS));
        }
    }
}

static void smooth(const run *at)
{
    int16_t taps[PXF_MAX_ROLL_SIDE][RUN] = {0};
    int16_t across[PXF_MAX_ROLL_SIDE][RUN] = {0};
    for (int j = 0; j < at->roll->side; j++) {
        for (int k = 0; k < at->roll->side; k++)
            for (size_t i = 0; i < at->count; i++)
                taps[k][i] = (int16_t)(taps_at(at, j, k, 1)[i] << PXF_SMOOTH_FRACTION);
        smooth_words(across[j], taps, at->roll, PXF_X);
    }
    smooth_words(taps[0], across, at->roll, PXF_Y);
    for (size_t i = 0; i < at->count; i++)
        put_scaled(at, i, taps[0][i], 1.0F / (1 << PXF_SMOOTH_FRACTION));
}

static void sum_floats(const run *at, pxf_dtype dtype)
{
    int side = at->roll->side;
    const pxf_term *terms = at->roll->terms;
    for (size_t i = 0; i < at->count; i++) {
        float sum = 0;
        for (int j = 0; j < side; j++) {
            float across = 0;
            for (int k = 0; k < side; k++)
                across = fmaf(get(dtype, taps_at(at, j, k, PXF_SAMPLE_SIZE(dtype)), i),
                              terms[k].real, across);
            sum = fmaf(across, terms[side + j].real, sum);
        }
        put(dtype, at->out, at->first + i, sum * at->roll->finish.scale);
    }
}

/* An integer in the same order as the sample. Its own inverse, as far as the sample's bits go. */
PXF_INLINE int32_t order_key(pxf_roll_kind kind, int32_t bits)
{
    if (kind == PXF_ROLL_MEDIAN_HALVES)
        return (int16_t)bits < 0 ? (int16_t)bits ^ INT16_MAX : bits;
    return kind == PXF_ROLL_MEDIAN_F32 && bits < 0 ? bits ^ INT32_MAX : bits;
}

/* Keeps the lower half of the taps in order, by insertion. */
PXF_INLINE void find_medians(const run *at, pxf_roll_kind kind)
{
    int side = at->roll->side;
    int size = PXF_SAMPLE_SIZE(pxf_roll_dtype(kind));
    int middle = side * side / 2;
    int32_t sorted[PXF_MAX_ROLLED_MEDIAN * PXF_MAX_ROLLED_MEDIAN / 2 + 1][RUN];
    for (int tap = 0; tap < side * side; tap++) {
        int32_t keys[RUN] = {0};
        for (size_t i = 0; i < at->count; i++) {
            memcpy(&keys[i], taps_at(at, tap / side, tap % side, size) + i * size, size);
            keys[i] = order_key(kind, keys[i]);
        }
        for (int k = 0; k < tap && k <= middle; k++) {
            for (size_t i = 0; i < RUN; i++) {
                int32_t held = sorted[k][i];
                sorted[k][i] = pxf_min(held, keys[i]);
                keys[i] = pxf_max(held, keys[i]);
            }
        }
        if (tap <= middle)
            memcpy(sorted[tap], keys, sizeof keys);
    }
    for (size_t i = 0; i < at->count; i++)
        memcpy(at->out + (at->first + i) * size, &(int32_t){order_key(kind, sorted[middle][i])},
               size);
}

PXF_INLINE void roll_as(pxf_roll_kind kind, const pxf_roll *roll, size_t size)
{
    int carried = roll->side - 1;
    size_t row_size = size + (size_t)carried * roll->spacing;
    size_t count = size / PXF_SAMPLE_SIZE(pxf_roll_dtype(kind));
    const uint8_t *rows[PXF_MAX_ROLL_SIDE + PXF_ROLL_ROWS];
    for (int j = 0; j < carried + PXF_ROLL_ROWS; j++)
        rows[j] = j < carried ? roll->carry + j * row_size : roll->rows[j - carried];
    for (int j = 0; j < PXF_ROLL_ROWS; j++) {
        run at = {roll, .out = roll->outs[j]};
        memcpy(at.rows, rows + j, roll->side * sizeof *rows);
        for (; at.first < count; at.first += RUN) {
            at.count = count - at.first < RUN ? count - at.first : RUN;
            if (pxf_roll_is_median(kind))
                find_medians(&at, kind);
            else if (pxf_roll_sums_floats(kind))
                sum_floats(&at, pxf_roll_dtype(kind));
            else if (pxf_roll_is_extreme(kind))
                find_extremes(&at, kind == PXF_ROLL_MOST);
            else if (kind == PXF_ROLL_SMOOTH)
                smooth(&at);
            else
                sum_bytes(&at, kind == PXF_ROLL_MEAN);
        }
    }
    for (int j = 0; j < carried; j++)
        memcpy(roll->carry + j * row_size, rows[PXF_ROLL_ROWS + j], row_size);
}

#define ROLL(name, kind)                                       \
    static void roll_##name(const pxf_roll *roll, size_t size) \
    {                                                          \
        roll_as(kind, roll, size);                             \
    }
PXF_EACH_ROLL(ROLL)

void pxf_fill_roll_c(pxf_slots *slots)
{
#define FILL_ROLL(name, kind) slots->roll[kind] = roll_##name;
    PXF_EACH_ROLL(FILL_ROLL)
}

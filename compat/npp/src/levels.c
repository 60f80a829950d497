#include "levels.h"

#include <math.h>

/* In place, AC4 is four whole samples with a declared alpha, which is faster than three of four. */
static pxf_batch colors_of(npp_form form, npp_image image, NppiSize size, bool in_place)
{
    pxf_batch batch = npp_batch(in_place ? npp_with_alpha(form) : form, image, size);
    batch.color = batch.channels > form.channels ? PXF_COLOR_RGBA : PXF_COLOR_ANY;
    return batch;
}

static bool is_in_place(npp_image src, npp_image dst)
{
    return src.data == dst.data && src.step == dst.step;
}

static NppStatus map_colors(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                            const npp_chain *chain)
{
    pxf_batch from = colors_of(call->src, src, size, is_in_place(src, dst));
    pxf_batch to = colors_of(call->dst, dst, size, is_in_place(src, dst));
    return npp_run(call, &from, &to, chain);
}

/* Arithmetic. */

static const char *const operation_names[] = {"add", "subtract", "multiply", "divide", "abs_diff"};

typedef struct constants {
    int count;
    float values[4], scales[4], nudges[4];
} constants;

/* A product of 16-bit numbers is no float. Added to this in one step, it is rounded only once. */
static void multiply_exactly(npp_chain *chain, constants *k, pxf_dtype dtype)
{
    const double where_floats_are_whole = 0x1.8p23;
    for (int c = 0; c < k->count; c++)
        k->values[c] *= k->scales[c];
    npp_add_cast(chain, PXF_F32, NPP_RND_NEAR);
    npp_add_affine(chain, npp_list(k->values, k->count), where_floats_are_whole);
    npp_add_affine(chain, pxf_all(1), -where_floats_are_whole);
    npp_add_cast(chain, dtype, NPP_RND_NEAR);
}

/* An integer over 0 saturates, where the engine gives 0. So does 0 / 0, but only in bytes. */
static void avoid_zero_divisors(npp_chain *chain, constants *k, pxf_dtype dtype)
{
    bool nudges = false;
    for (int c = 0; c < k->count; c++) {
        if (k->values[c] != 0)
            continue;
        k->values[c] = 1;
        k->scales[c] = UINT16_MAX;
        k->nudges[c] = 1;
        nudges = dtype == PXF_U8;
    }
    if (nudges)
        npp_put(npp_add(chain, "add"), "value", npp_list(k->nudges, k->count));
}

NppStatus npp_with_constant(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                            npp_operation operation, const void *values, int scale_factor)
{
    pxf_dtype dtype = call->src.dtype;
    float scale = (float)npp_scale_of(scale_factor);
    constants k = {.count =
                       (is_in_place(src, dst) ? npp_with_alpha(call->src) : call->src).channels,
                   .scales = {scale, scale, scale, scale}};
    NPP_TRY(npp_read_values(call->src, values, k.values));
    k.values[3] = k.values[call->src.channels - 1];
    NPP_CHAIN(chain);
    if (operation == NPP_OP_MULTIPLY && pxf_dtype_size(dtype) == 2 && scale_factor > 8) {
        multiply_exactly(chain, &k, dtype);
        return map_colors(call, src, dst, size, chain);
    }
    if (operation == NPP_OP_DIVIDE && dtype != PXF_F32)
        avoid_zero_divisors(chain, &k, dtype);
    pxf_op *op = npp_add(chain, operation_names[operation]);
    npp_put(op, "value", npp_list(k.values, k.count));
    npp_put(op, "scale", npp_list(k.scales, k.count));
    return map_colors(call, src, dst, size, chain);
}

NppStatus npp_with_image(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                         npp_operation operation, npp_image other, int scale_factor)
{
    pxf_batch second = colors_of(call->src, other, size, is_in_place(src, dst));
    NPP_CHAIN(chain);
    pxf_op *op = npp_put(npp_add(chain, operation_names[operation]), "other", pxf_images(&second));
    if (scale_factor)
        npp_give(op, "scale", npp_scale_of(scale_factor));
    return map_colors(call, src, dst, size, chain);
}

/* Comparison. */

/* Each test is a range: beside a constant, the next float is as good as the next level. */
static void add_range(npp_chain *chain, NppCmpOp test, float *values, int count)
{
    for (int c = 0; c < count && (test == NPP_CMP_LESS || test == NPP_CMP_GREATER); c++)
        values[c] = nextafterf(values[c], test == NPP_CMP_LESS ? -INFINITY : INFINITY);
    pxf_op *op = npp_add(chain, "in_range");
    if (test >= NPP_CMP_EQ)
        npp_put(op, "low", npp_list(values, count));
    if (test <= NPP_CMP_EQ)
        npp_put(op, "high", npp_list(values, count));
}

/* From four masks to one. `in_range` sees three channels, so two are merged first. */
static void merge_masks(npp_chain *chain)
{
    static const float mean_of_first_two[] = {0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 1};
    static const int32_t without_second[] = {0, 2, 3};
    npp_add_convert(chain, PXF_F32);
    npp_add_matrix(chain, mean_of_first_two, 9);
    npp_add_permutation(chain, without_second, 3, 0);
    npp_give(npp_add(chain, "in_range"), "low", 0.75);
}

NppStatus npp_compare(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                      const void *values, NppCmpOp test)
{
    static const char *const tests[] = {"less", "less_equal", "equal", "greater_equal", "greater"};
    if ((unsigned)test > NPP_CMP_GREATER)
        return npp_refuse(NPP_NOT_SUPPORTED_MODE_ERROR,
                          "eComparisonOperation is %d, which is no NppCmpOp", test);
    float numbers[4] = {0};
    NPP_TRY(npp_read_values(call->src, values, numbers));
    npp_call to_mask = {call->name, call->stream, npp_with_alpha(call->src), {PXF_U8, 1, 1}};
    NPP_CHAIN(chain);
    if (call->src.channels == 3) {
        add_range(chain, test, numbers, to_mask.src.channels);
    } else {
        pxf_op *op = npp_choose(npp_add(chain, "compare"), "test", tests[test]);
        npp_put(op, "value", npp_list(numbers, call->src.channels));
    }
    if (call->src.channels == 4)
        merge_masks(chain);
    return npp_map(&to_mask, src, dst, size, chain);
}

/* Colour matrices. */

NppStatus npp_twist(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                    const float *matrix)
{
    if (!matrix)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "aTwist is null");
    float m[12];
    memcpy(m, matrix, sizeof m);
    /* For planes, NPP drops the fractions of the offsets. */
    for (int i = 3; i < 12 && call->src.samples_per_pixel < call->src.channels; i += 4)
        m[i] = truncf(m[i]);
    NPP_CHAIN(chain);
    if (call->src.channels == 1)
        npp_add_affine(chain, pxf_all(m[0]), m[3]);
    else
        npp_add_matrix(chain, m, 12);
    npp_add_cast(chain, call->dst.dtype, NPP_RND_ZERO);
    return map_colors(call, src, dst, size, chain);
}

NppStatus npp_to_gray(const npp_call *call, npp_image src, npp_image dst, NppiSize size)
{
    npp_call whole_pixels = {call->name, call->stream, npp_with_alpha(call->src), call->dst};
    NPP_CHAIN(chain);
    npp_give(npp_add(chain, "convert_color"), "to", PXF_COLOR_GRAY);
    return npp_map(&whole_pixels, src, dst, size, chain);
}

/* Tables. */

enum {
    MOST_LEVELS = 1024,
    BYTE_LEVELS = 256
};

typedef struct curve {
    int count;
    double x[MOST_LEVELS], y[MOST_LEVELS];
} curve;

static NppStatus fetch_numbers(const npp_call *call, double *to, const void *from, int count,
                               const char *name)
{
    union {
        int32_t whole;
        float real;
    } numbers[MOST_LEVELS];
    NPP_TRY(npp_fetch(call, numbers, from, (size_t)count * sizeof *numbers, name));
    for (int i = 0; i < count; i++)
        to[i] = call->src.dtype == PXF_F32 ? (double)numbers[i].real : numbers[i].whole;
    return NPP_SUCCESS;
}

/* As NPP's integer division has it. A sample that no segment holds stays as it is. */
static void tabulate_bytes(const curve *points, float *table)
{
    for (int v = 0; v < BYTE_LEVELS; v++)
        table[v] = (float)v;
    const double *x = points->x;
    const double *y = points->y;
    if (points->count == BYTE_LEVELS && x[BYTE_LEVELS - 1] == UINT8_MAX)
        table[UINT8_MAX] = (float)y[BYTE_LEVELS - 1];
    for (int i = points->count - 2; i >= 0; i--)
        for (int v = x[i] > 0 ? (int)x[i] : 0; v < x[i + 1] && v < BYTE_LEVELS; v++)
            table[v] = (float)(y[i] + trunc((v - x[i]) * (y[i + 1] - y[i]) / (x[i + 1] - x[i])));
}

/* NPP's curve ends before its last level, and the engine's on it. The last point fills the rows. */
static void list_points(curve *points, bool is_whole, int width, float *levels, float *table)
{
    double *x = points->x;
    double *y = points->y;
    int last = points->count - 1;
    while (last > 0 && x[last - 1] == x[last])
        last--;
    double end = is_whole ? x[last] - 1 : nextafterf((float)x[last], -INFINITY);
    y[last] =
        last ? y[last] - (x[last] - end) * (y[last] - y[last - 1]) / (x[last] - x[last - 1]) : end;
    x[last] = end;
    for (int i = 0; i < width; i++) {
        levels[i] = (float)x[i < last ? i : last];
        table[i] = (float)y[i < last ? i : last];
    }
}

static NppStatus find_row_width(const npp_call *call, const int *counts, int *width)
{
    int most = call->src.dtype == PXF_U8 ? BYTE_LEVELS : MOST_LEVELS;
    *width = call->src.dtype == PXF_U8 ? BYTE_LEVELS : 0;
    for (int c = 0; c < call->src.channels; c++) {
        if (counts[c] < 2 || counts[c] > most)
            return npp_refuse(NPP_LUT_NUMBER_OF_LEVELS_ERROR,
                              "nLevels is %d; it must be from 2 to %d", counts[c], most);
        *width = counts[c] > *width ? counts[c] : *width;
    }
    return NPP_SUCCESS;
}

NppStatus npp_linear_table(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                           const void *values, const void *levels, const int *counts)
{
    if (!values || !levels || !counts)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "pValues, pLevels or nLevels is null");
    int width;
    NPP_TRY(find_row_width(call, counts, &width));
    float table[4 * MOST_LEVELS];
    float inputs[4 * MOST_LEVELS];
    int length = 0;
    for (int c = 0; c < call->src.channels; c++, length += width) {
        curve points = {.count = counts[c]};
        NPP_TRY(fetch_numbers(call, points.y, ((void *const *)values)[c], counts[c], "pValues"));
        NPP_TRY(fetch_numbers(call, points.x, ((void *const *)levels)[c], counts[c], "pLevels"));
        if (call->src.dtype == PXF_U8)
            tabulate_bytes(&points, table + length);
        else
            list_points(&points, call->src.dtype != PXF_F32, width, inputs + length,
                        table + length);
    }
    NPP_CHAIN(chain);
    pxf_op *op = npp_put(npp_add(chain, "lookup"), "table", pxf_list(table, length));
    npp_give(op, "width", width);
    if (call->src.dtype != PXF_U8)
        npp_choose(npp_put(op, "levels", pxf_list(inputs, length)), "outside", "keep");
    return npp_map(call, src, dst, size, chain);
}

/* Histograms. */

enum {
    MOST_BINS = 65536
};

static NppStatus check_level_counts(const int *counts, int channels, int most_bins)
{
    if (!counts)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "nLevels is null");
    for (int c = 0; c < channels; c++)
        if (counts[c] < 2 || counts[c] - 1 > most_bins)
            return npp_refuse(NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR,
                              "nLevels is %d; it is one more than the bins, which must be from 1 "
                              "to %d",
                              counts[c], most_bins);
    return NPP_SUCCESS;
}

/* NPP's bins are of one whole width, rounded down. What that leaves of the range is not counted. */
static void add_binning(npp_chain *chain, int bins, double low, double high)
{
    double width = floor((high - low) / bins);
    pxf_op *op = npp_give(npp_add(chain, "histogram"), "bins", bins);
    npp_give(op, "low", width > 0 ? low : UINT16_MAX + 1);
    npp_give(op, "high", width > 0 ? low + width * bins : UINT16_MAX + 1 + bins);
}

static bool has_same_bins(npp_even_levels levels, int a, int b)
{
    return levels.count[a] == levels.count[b] && levels.low[a] == levels.low[b] &&
           levels.high[a] == levels.high[b];
}

/* Of the channels from `first` up to `end`, which have the same bins. */
static NppStatus count_channels(const npp_call *call, npp_image src, NppiSize size,
                                int *const *histograms, npp_even_levels levels, int first, int end)
{
    npp_form form = {call->src.dtype, (uint8_t)(end - first), call->src.samples_per_pixel};
    src.data = (const char *)src.data + (size_t)first * pxf_dtype_size(form.dtype);
    pxf_batch from = npp_batch(form, src, size);
    int bins = levels.count[first] - 1;
    pxf_batch to = pxf_tensor(NULL, 1, bins, 1, form.channels, PXF_I32, PXF_CHW);
    for (int c = first; c < end; c++)
        to.first.planes[c - first] = (pxf_plane){histograms[c], bins * (int64_t)sizeof(int)};
    NPP_CHAIN(chain);
    add_binning(chain, bins, levels.low[first], levels.high[first]);
    return npp_run(call, &from, &to, chain);
}

NppStatus npp_histogram(const npp_call *call, npp_image src, NppiSize size, int *const *histograms,
                        npp_even_levels levels)
{
    if (!src.data || !histograms || !levels.low || !levels.high)
        return npp_refuse(NPP_NULL_POINTER_ERROR,
                          "pSrc, pHist, nLowerLevel or nUpperLevel is null");
    if (size.width <= 0 || size.height <= 0)
        return npp_refuse(NPP_SIZE_ERROR, "oSizeROI is %dx%d; its sides must be positive",
                          size.width, size.height);
    NPP_TRY(check_level_counts(levels.count, call->src.channels, MOST_BINS));
    for (int first = 0, end = 0; first < call->src.channels; first = end) {
        while (end < call->src.channels && has_same_bins(levels, first, end))
            end++;
        NPP_TRY(count_channels(call, src, size, histograms, levels, first, end));
    }
    return NPP_SUCCESS;
}

/* The engine has scratch memory of its own, but programs take a null allocation for a failure. */
NppStatus npp_histogram_buffer_size(const npp_call *call, const int *counts, size_t *bytes)
{
    if (!bytes)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "hpBufferSize is null");
    NPP_TRY(check_level_counts(counts, call->src.channels, MOST_BINS));
    *bytes = sizeof(int);
    return NPP_SUCCESS;
}

/* What does not divide evenly makes the first bins one wider. */
NppStatus npp_list_even_levels(int *levels, int count, int low, int high)
{
    if (!levels)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "hpLevels is null");
    NPP_TRY(check_level_counts(&count, 1, INT32_MAX - 1));
    int64_t range = (int64_t)high - low;
    int64_t wider = range > 0 ? range % (count - 1) : 0;
    for (int i = 0; i < count; i++)
        levels[i] = (int)(low + i * (range / (count - 1)) + (i < wider ? i : wider));
    return NPP_SUCCESS;
}

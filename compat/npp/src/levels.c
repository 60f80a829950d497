#include "levels.h"

#include <math.h>

static const char *const operation_names[] = {"add", "subtract", "multiply", "divide", "abs_diff"};

static pxf_op scaled_op(npp_operation operation, const char *key, pxf_value value, int scale_factor)
{
    pxf_op op = pxf_op_with(operation_names[operation], key, value);
    if (scale_factor)
        pxf_set(&op, "scale", pxf_all(npp_scale_of(scale_factor)));
    return op;
}

NppStatus npp_with_constant(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                            npp_operation operation, const void *values, int scale_factor)
{
    float numbers[4];
    NPP_TRY(npp_read_values(call->src, values, numbers));
    pxf_op op = scaled_op(operation, "value", npp_list(numbers, call->src.channels), scale_factor);
    return npp_map(call, src, dst, size, &op, 1);
}

NppStatus npp_with_image(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                         npp_operation operation, npp_image other, int scale_factor)
{
    pxf_batch second = npp_batch(call->src, other, size);
    pxf_op op = scaled_op(operation, "other", pxf_images(&second), scale_factor);
    return npp_map(call, src, dst, size, &op, 1);
}

/* From a mask for each channel to one for all. `in_range` sees three, so two are merged first. */
static size_t merge_masks(npp_form form, pxf_op *ops)
{
    static const float mean_of_first_two[] = {0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 1};
    static const int32_t without_second[] = {0, 2, 3};
    size_t count = 0;
    ops[count++] = pxf_convert(PXF_U8);
    if (form.channels == 4) {
        ops[count++] = pxf_op_with("color_matrix", "matrix", pxf_list(mean_of_first_two, 9));
        ops[count++] = pxf_op_with("permute_channels", "order", pxf_list(without_second, 3));
    }
    ops[count++] = pxf_op_with("in_range", "low", pxf_all(UINT8_MAX));
    return count;
}

NppStatus npp_compare(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                      const void *values, NppCmpOp test)
{
    static const char *const tests[] = {"less", "less_equal", "equal", "greater_equal", "greater"};
    if ((unsigned)test > NPP_CMP_GREATER)
        return npp_refuse(NPP_NOT_SUPPORTED_MODE_ERROR,
                          "eComparisonOperation is %d, which is no NppCmpOp", test);
    float numbers[4];
    NPP_TRY(npp_read_values(call->src, values, numbers));
    npp_call to_mask = {call->name, call->stream, call->src, {PXF_U8, 1, 1}};
    pxf_op ops[5];
    ops[0] = pxf_op_with("compare", "value", npp_list(numbers, call->src.channels));
    pxf_set(ops, "test", pxf_word(tests[test]));
    size_t count = 1 + (call->src.channels > 1 ? merge_masks(call->src, ops + 1) : 0);
    return npp_map(&to_mask, src, dst, size, ops, count);
}

NppStatus npp_twist(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                    const float *matrix)
{
    if (!matrix)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "aTwist is null");
    pxf_op op = call->src.channels == 1
                    ? pxf_brightness(pxf_all(matrix[0]), pxf_all(matrix[3]))
                    : pxf_op_with("color_matrix", "matrix", pxf_list(matrix, 12));
    return npp_map(call, src, dst, size, &op, 1);
}

NppStatus npp_to_gray(const npp_call *call, npp_image src, npp_image dst, NppiSize size)
{
    pxf_op op = pxf_op_with("convert_color", "to", pxf_all(PXF_COLOR_GRAY));
    return npp_map(call, src, dst, size, &op, 1);
}

/* Tables. */

enum {
    MOST_LEVELS = 1024
};

/* As floats. The last is repeated up to `width`. */
static NppStatus fetch_row(const npp_call *call, const void *from, int count, int width, float *row,
                           const char *name)
{
    union {
        int32_t whole;
        float real;
    } numbers[MOST_LEVELS];
    NPP_TRY(npp_fetch(call, numbers, from, (size_t)count * sizeof *numbers, name));
    for (int i = 0; i < width; i++) {
        int at = i < count ? i : count - 1;
        row[i] = call->src.dtype == PXF_F32 ? numbers[at].real : (float)numbers[at].whole;
    }
    return NPP_SUCCESS;
}

NppStatus npp_linear_table(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                           const void *values, const void *levels, const int *counts)
{
    if (!values || !levels || !counts)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "pValues, pLevels or nLevels is null");
    int width = 0;
    for (int c = 0; c < call->src.channels; c++) {
        if (counts[c] < 2 || counts[c] > MOST_LEVELS)
            return npp_refuse(NPP_LUT_NUMBER_OF_LEVELS_ERROR,
                              "nLevels is %d; it must be from 2 to %d", counts[c], MOST_LEVELS);
        width = counts[c] > width ? counts[c] : width;
    }
    float outputs[4 * MOST_LEVELS];
    float inputs[4 * MOST_LEVELS];
    int length = 0;
    for (int c = 0; c < call->src.channels; c++, length += width) {
        NPP_TRY(fetch_row(call, ((void *const *)values)[c], counts[c], width, outputs + length,
                          "pValues"));
        NPP_TRY(fetch_row(call, ((void *const *)levels)[c], counts[c], width, inputs + length,
                          "pLevels"));
    }
    pxf_op op = pxf_op_with("lookup", "table", pxf_list(outputs, length));
    pxf_set(&op, "levels", pxf_list(inputs, length));
    pxf_set(&op, "width", pxf_all(width));
    pxf_set(&op, "outside", pxf_word("keep"));
    return npp_map(call, src, dst, size, &op, 1);
}

/* Histograms. */

static NppStatus check_level_count(int count)
{
    if (count < 2)
        return npp_refuse(NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR,
                          "nLevels is %d; it must be at least 2, one more than the bins", count);
    return NPP_SUCCESS;
}

NppStatus npp_histogram(const npp_call *call, npp_image src, NppiSize size, int *const *histograms,
                        npp_even_levels levels, void *buffer)
{
    (void)buffer;
    for (int c = 0; c < call->src.channels; c++) {
        npp_form one = {call->src.dtype, 1, call->src.samples_per_pixel};
        pxf_batch from = npp_batch(
            one, NPP_IMAGE((const char *)src.data + c * pxf_dtype_size(one.dtype), src.step), size);
        int bins = levels.count[c] - 1;
        pxf_batch to = npp_batch((npp_form){PXF_I32, 1, 1}, NPP_IMAGE(histograms[c], 4 * bins),
                                 (NppiSize){bins, 1});
        pxf_op op = pxf_op_with("histogram", "bins", pxf_all(bins));
        pxf_set(&op, "low", pxf_all(levels.low[c]));
        pxf_set(&op, "high", pxf_all(levels.high[c]));
        NPP_TRY(npp_run(call, &from, &to, &op, 1));
    }
    return NPP_SUCCESS;
}

NppStatus npp_histogram_buffer_size(const npp_call *call, NppiSize size, const int *counts,
                                    size_t *bytes)
{
    (void)call, (void)size, (void)counts;
    *bytes = 1 << 20;
    return NPP_SUCCESS;
}

/* What does not divide evenly makes the first bins one wider. */
NppStatus npp_list_even_levels(int *levels, int count, int low, int high)
{
    if (!levels)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "hpLevels is null");
    NPP_TRY(check_level_count(count));
    int64_t range = (int64_t)high - low;
    int64_t wider = range % (count - 1);
    for (int i = 0; i < count; i++)
        levels[i] = (int)(low + i * (range / (count - 1)) + (i < wider ? i : wider));
    return NPP_SUCCESS;
}

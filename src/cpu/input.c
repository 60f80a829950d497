#include "cpu/input.h"

static bool has_constant_border(const pxf_step *step)
{
    return step->kind != PXF_STEP_RESAMPLE && step->border == PXF_BORDER_CONSTANT;
}

static float fill_value(const pxf_unit *unit, int lane)
{
    return pxf_operand_at(&unit->pass->step.fill, unit->image, unit->first_channel + lane);
}

bool pxf_input_border_fits(const pxf_unit *unit, pxf_dtype dtype)
{
    for (int c = 0; has_constant_border(&unit->pass->step) && c < unit->pass->step_lanes; c++)
        if (fill_value(unit, c) != pxf_decode(dtype, pxf_encode(dtype, fill_value(unit, c))))
            return false;
    return true;
}

bool pxf_input_is_bytes(const pxf_unit *unit)
{
    return unit->pass->step.arithmetic != PXF_ARITHMETIC_FLOAT &&
           pxf_input_border_fits(unit, PXF_U8);
}

pxf_dtype pxf_input_exact_dtype(const pxf_unit *unit)
{
    const pxf_pass *pass = unit->pass;
    if (pass->before.stage_count == 0 && pass->source.arrangement < PXF_CHROMA_INTERLEAVED)
        return pass->source.dtype;
    return pass->step.arithmetic == PXF_ARITHMETIC_FLOAT ? PXF_F32 : PXF_U8;
}

bool pxf_input_is_source(const pxf_unit *unit, pxf_dtype dtype)
{
    const pxf_pass *pass = unit->pass;
    return pass->before.stage_count == 0 && !pass->before.padded &&
           unit->geometry->before[PXF_X].step == 1 && pass->source.arrangement == PXF_PACKED &&
           pass->source.dtype == dtype;
}

bool pxf_input_start(pxf_input *input, const pxf_unit *unit, pxf_dtype dtype,
                     const pxf_columns *columns)
{
    const pxf_pass *pass = unit->pass;
    const pxf_axis *axes = unit->geometry->before;
    int size = PXF_SAMPLE_SIZE(dtype);
    input->unit = unit;
    input->size[PXF_X] = axes[PXF_X].size;
    input->size[PXF_Y] = axes[PXF_Y].size;
    input->pixel_size = pass->step_lanes * size;
    for (int c = 0; has_constant_border(&pass->step) && c < pass->step_lanes; c++) {
        uint32_t bits = pxf_encode(dtype, fill_value(unit, c));
        memcpy(input->fill + c * size, &bits, size);
    }

    pxf_picture source = pxf_unit_source(unit);
    if (pxf_input_is_source(unit, dtype)) {
        input->pixels = pxf_picture_at(&source, 0, axes[PXF_X].start, axes[PXF_Y].start);
        input->row_stride = source.view.row_stride[0] * axes[PXF_Y].step;
        return true;
    }
    input->pixels = NULL;
    pxf_picture rows = pxf_packed_picture(NULL, dtype, pass->step_lanes);
    return pxf_side_start(&input->side, unit, &pass->before, axes, &source, &rows, columns);
}

const uint8_t *pxf_input_row(pxf_input *input, int32_t y, int32_t left, int32_t right,
                             uint8_t *buffer)
{
    if (input->pixels)
        return input->pixels + y * input->row_stride + left * input->pixel_size;
    pxf_picture_place(&input->side.target, buffer, left, y);
    pxf_side_row(&input->side, y, left, right);
    return buffer;
}

static void copy_inside(pxf_input *input, int32_t y, int32_t left, int32_t right, uint8_t *out)
{
    const uint8_t *pixels = pxf_input_row(input, y, left, right, out);
    if (pixels != out)
        memcpy(out, pixels, (size_t)(right - left) * input->pixel_size);
}

static void repeat_pixel(uint8_t *out, const uint8_t *pixel, int size, int32_t count)
{
    int32_t done = pxf_min(count, 8);
    pxf_copy_strided(out, size, pixel, 0, size, done);
    for (; done < count; done *= 2)
        memcpy(out + done * size, out, (size_t)pxf_min(done, count - done) * size);
}

/* Columns that are all outside the input. `out` is at the first of them. */
static void copy_outside(pxf_input *input, int32_t y, int32_t left, int32_t right, uint8_t *out)
{
    pxf_border border = input->unit->pass->step.border;
    int size = input->pixel_size;
    if (border == PXF_BORDER_CONSTANT) {
        repeat_pixel(out, input->fill, size, right - left);
        return;
    }
    uint8_t buffer[sizeof input->fill * PXF_BLOCK];
    while (left < right) {
        pxf_span run =
            pxf_folded_run(border, left, 1, input->size[PXF_X], pxf_min(right - left, PXF_BLOCK));
        int32_t first = run.step < 0 ? run.x + 1 - run.count : run.x;
        const uint8_t *pixels =
            pxf_input_row(input, y, first, first + (run.step ? run.count : 1), buffer);
        if (run.step == 0)
            repeat_pixel(out, pixels, size, run.count);
        else
            pxf_gather(input->unit->slots, out, pixels + (run.x - first) * size, run.step * size,
                       size, run.count);
        left += run.count;
        out += run.count * size;
    }
}

void pxf_input_copy(pxf_input *input, int32_t y, int32_t left, int32_t right, uint8_t *out)
{
    pxf_border border = input->unit->pass->step.border;
    int size = input->pixel_size;
    int32_t row = pxf_border_index(border, y, input->size[PXF_Y]);
    if (border == PXF_BORDER_CONSTANT && row != y) {
        repeat_pixel(out, input->fill, size, right - left);
        return;
    }
    int32_t first = pxf_clamp(0, left, right);
    int32_t end = pxf_clamp(input->size[PXF_X], left, right);
    if (left < first)
        copy_outside(input, row, left, first, out);
    if (first < end)
        copy_inside(input, row, first, end, out + (first - left) * size);
    if (end < right)
        copy_outside(input, row, end, right, out + (end - left) * size);
}

bool pxf_ring_start(pxf_ring *ring, pxf_slab *slab, int32_t count, size_t row_size)
{
    int32_t capacity = 1;
    while (capacity < count)
        capacity *= 2;
    ring->mask = capacity - 1;
    /* An odd number of lines, so that the rows start in different sets of the cache. */
    ring->stride = pxf_whole_lines(row_size) | PXF_CACHE_LINE;
    ring->rows = pxf_slab_take(slab, capacity * ring->stride);
    ring->held = pxf_slab_take(slab, capacity * sizeof *ring->held);
    if (slab->exhausted)
        return false;
    for (int32_t i = 0; i < capacity; i++)
        ring->held[i] = INT32_MIN;
    return true;
}

/* Finds the border's bytes among the row's own, if they are few and all there. */
static void list_rim(pxf_window *window)
{
    const pxf_input *input = &window->input;
    pxf_border border = input->unit->pass->step.border;
    int32_t first = window->inside[0] = pxf_clamp(0, window->left, window->right);
    int32_t end = window->inside[1] = pxf_clamp(input->size[PXF_X], window->left, window->right);
    int32_t size = input->pixel_size;
    window->rim_size = -1;
    if (first == end || (window->right - window->left - (end - first)) * size > PXF_MAX_RIM)
        return;
    int32_t count = 0;
    for (int32_t x = window->left; x < window->right; x++) {
        if (x == first && (x = end) == window->right)
            break;
        int32_t from = pxf_border_index(border, x, input->size[PXF_X]);
        if (from < first || from >= end)
            return;
        for (int32_t k = 0; k < size; k++, count++) {
            window->rim[count].to = (x - window->left) * size + k;
            window->rim[count].from =
                border == PXF_BORDER_CONSTANT ? k : (from - window->left) * size + k;
        }
    }
    window->rim_size = count;
}

void pxf_window_copy(pxf_window *window, int32_t y, uint8_t *out)
{
    pxf_input *input = &window->input;
    if (window->rim_size < 0 || y < 0 || y >= input->size[PXF_Y]) {
        pxf_input_copy(input, y, window->left, window->right, out);
        return;
    }
    copy_inside(input, y, window->inside[0], window->inside[1],
                out + (window->inside[0] - window->left) * input->pixel_size);
    const uint8_t *from = input->unit->pass->step.border == PXF_BORDER_CONSTANT ? input->fill : out;
    for (int32_t k = 0, count = window->rim_size; k < count; k++)
        out[window->rim[k].to] = from[window->rim[k].from];
}

bool pxf_window_start(pxf_window *window, const pxf_unit *unit, pxf_dtype dtype, int32_t left,
                      int32_t right, int32_t height)
{
    size_t lanes = unit->pass->step_lanes;
    size_t size = PXF_SAMPLE_SIZE(dtype);
    window->left = left;
    window->right = right;
    window->samples = (right - left) * lanes;
    window->skew = pxf_min(left, 0) * lanes * size % PXF_CACHE_LINE;
    if (!pxf_input_start(&window->input, unit, dtype, NULL))
        return false;
    window->is_inside = window->input.pixels && left >= 0 && right <= window->input.size[PXF_X];
    list_rim(window);
    return pxf_ring_start(&window->ring, unit->slab, height,
                          window->skew + window->samples * size + PXF_MIN_ROLL);
}

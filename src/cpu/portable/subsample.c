/* What the slots that make 4:2:0 do. */
#include "cpu/slots.h"
#include "plan/shared/lane_scalar.h"
#include "plan/shared/subsample_math.h"

static void store(uint8_t *out, size_t i, const pxf_row_pair *pair, float value)
{
    int32_t whole = pxf_min((int32_t)pxf_encode(PXF_U16, value), (1 << pair->rule.bits) - 1);
    uint16_t sample = (uint16_t)(whole << pair->rule.shift);
    if (pair->result == PXF_U8)
        out[i] = (uint8_t)sample;
    else
        memcpy(out + i * sizeof sample, &sample, sizeof sample);
}

static void down(uint8_t *const luma[2], const pxf_row_pair *pair, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float colors[3][3] = {{0}};
        for (int row = pxf_first_row_read(pair->rule.siting); row < 3; row++)
            memcpy(colors[row], pair->pixels[row] + i * pair->lanes * sizeof(float),
                   sizeof *colors);
        float chroma[2];
        pxf_column_chroma(pair->rule.siting, colors[0], colors[1], colors[2], pair->matrix, chroma);
        for (int k = 0; k < 2; k++) {
            store(luma[k], i, pair, pxf_luma_of(colors[1 + k], pair->matrix));
            pair->columns[k][i] = chroma[k];
        }
    }
}

static void across(uint8_t *chroma, const pxf_row_pair *pair, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const float *first = pair->columns[i % 2] + i / 2 * 2;
        store(chroma, i, pair,
              pxf_chroma_sum(pair->rule.siting, PXF_X, first[-1], first[0], first[1]));
    }
}

static uint8_t byte_luma(const pxf_byte_rows *rows, const uint8_t *pixel)
{
    uint32_t sum = rows->luma_offset;
    for (int c = 0; c < 3; c++)
        sum += (uint32_t)pixel[c] * rows->luma_factors[c] >> 8;
    return (uint8_t)(sum >> 8);
}

static uint8_t byte_chroma(const pxf_byte_rows *rows, const int32_t columns[3], int plane)
{
    int32_t chroma = PXF_CHROMA_OFFSET;
    for (int c = 0; c < 3; c++) {
        int32_t sum = 0;
        for (int row = pxf_first_row_read(rows->siting); row < 3; row++)
            for (int k = 0; k < 3; k++)
                sum += rows->taps[row][k] * rows->pixels[row][columns[k] * rows->lanes + c];
        chroma += (sum * rows->chroma_factors[plane][c] + (1 << 14)) >> 15;
    }
    return (uint8_t)pxf_min(chroma >> PXF_CHROMA_BITS, UINT8_MAX);
}

static void bytes(const pxf_byte_rows *rows, size_t width)
{
    for (int32_t x = 0; x < (int32_t)width; x++)
        for (int k = 0; k < 2; k++)
            rows->luma[k][x] = byte_luma(rows, rows->pixels[1 + k] + x * rows->lanes);
    for (int32_t x = 0; x < (int32_t)width; x += 2) {
        int32_t columns[] = {pxf_max(x - 1, 0), x, pxf_min(x + 1, (int32_t)width - 1)};
        for (int k = 0; k < 2; k++)
            *(rows->chroma[1] ? rows->chroma[k] + x / 2 : rows->chroma[0] + x + k) =
                byte_chroma(rows, columns, k);
    }
}

void pxf_fill_subsample_c(pxf_slots *slots)
{
    slots->subsample = (pxf_subsample_slots){down, across, bytes};
}

/* Demosaicing in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"

#include "plan/shared/demosaic.h"

PXF_INLINE void demosaic(int dtype, uint8_t *out, const pxf_mosaic *mosaic, size_t count)
{
    pxf_bayer_row row = pxf_bayer_row_at(mosaic->pattern, mosaic->x, mosaic->y);
    for (size_t i = 0; i < count; i++) {
        float around[3][3];
        float colors[3];
        for (int k = 0; k < 9; k++)
            around[k / 3][k % 3] = get(dtype, mosaic->rows[k / 3], (ptrdiff_t)i + k % 3);
        pxf_demosaic_pixel(row.starts_green != i % 2, around[0], around[1], around[2], colors);
        for (int c = 0; c < 3; c++)
            put(dtype, out, 3 * i + c, colors[row.is_blue ? 2 - c : c]);
    }
}

static void demosaic_bytes(uint8_t *out, const pxf_mosaic *mosaic, size_t count)
{
    demosaic(PXF_U8, out, mosaic, count);
}

static void demosaic_floats(uint8_t *out, const pxf_mosaic *mosaic, size_t count)
{
    demosaic(PXF_F32, out, mosaic, count);
}

void pxf_direct_greens(uint8_t *out, const pxf_mosaic *mosaic, size_t count)
{
    const uint8_t *const *near = mosaic->rows;
    const uint8_t *rows[] = {mosaic->far_rows[0], near[0], near[1], near[2], mosaic->far_rows[1]};
    for (size_t i = pxf_bayer_row_at(mosaic->pattern, mosaic->x, mosaic->y).starts_green; i < count;
         i += 2) {
        float row[5];
        float column[5];
        for (int k = 0; k < 5; k++) {
            row[k] = get(PXF_F32, rows[2], (ptrdiff_t)i + k - 1);
            column[k] = get(PXF_F32, rows[k], (ptrdiff_t)i + 1);
        }
        put(PXF_F32, out, 3 * i + 1, pxf_directed_green(row, column));
    }
}

void pxf_fill_demosaic_c(pxf_slots *slots)
{
    slots->demosaic = (pxf_demosaic_slots){demosaic_bytes, demosaic_floats};
}

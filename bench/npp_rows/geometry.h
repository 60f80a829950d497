/* Resizes, warps and filters. */
/* clang-format off */
#define SHRUNK(pixel_bytes) SRC(pixel_bytes), size, whole, DST(pixel_bytes), half_size, half
#define GROWN(pixel_bytes) SRC(pixel_bytes), half_size, half, DST(pixel_bytes), size, whole
#define WARPED(pixel_bytes) src, size, STEP(pixel_bytes), whole, DST(pixel_bytes), whole
#define SKEW ((const double[3][3]){{0.98, 0.17, -0.04 * size.width}, {-0.17, 0.98, 0.16 * size.height}, {0.05 / size.width, 0, 1}})
#define MAPS maps[0], STEP(4), maps[1], STEP(4)
#define BORDERED(pixel_bytes) SRC(pixel_bytes), size, (NppiPoint){0, 0}
#define SQUARE(side) (NppiSize){side, side}, (NppiPoint){(side) / 2, (side) / 2}
#define BINOMIAL 1, 4, 6, 4, 1, 4, 16, 24, 16, 4, 6, 24, 36, 24, 6, 4, 16, 24, 16, 4, 1, 4, 6, 4, 1
#define DISC ON_GPU((Npp8u[]){0, 1, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 0})
#define BLOCK ON_GPU((Npp8u[]){1, 1, 1, 1, 1, 1, 1, 1, 1})
#define PAIRS {src, STEP(3), dst, STEP(3)}, {other, STEP(3), extra[0], STEP(3)}, {src, STEP(3), extra[1], STEP(3)}, {other, STEP(3), extra[2], STEP(3)}
#define EDGE NPP_BORDER_REPLICATE

NOTED_ROW(Resize_8u_C1R, "linear, to half", SHRUNK(1), NPPI_INTER_LINEAR)
NOTED_ROW(Resize_8u_C3R, "nearest, to half", SHRUNK(3), NPPI_INTER_NN)
NOTED_ROW(Resize_8u_C3R, "linear, to half", SHRUNK(3), NPPI_INTER_LINEAR)
NOTED_ROW(Resize_8u_C3R, "super, to half", SHRUNK(3), NPPI_INTER_SUPER)
NOTED_ROW(Resize_8u_C3R, "Lanczos, to half", SHRUNK(3), NPPI_INTER_LANCZOS)
NOTED_ROW(Resize_8u_C3R, "linear, from half", GROWN(3), NPPI_INTER_LINEAR)
NOTED_ROW(Resize_8u_C4R, "cubic, from half", GROWN(4), NPPI_INTER_CUBIC)
NOTED_ROW(Resize_32f_C3R, "linear, to half", SHRUNK(12), NPPI_INTER_LINEAR)
NOTED_ROW(ResizeSqrPixel_8u_C3R, "linear, to 0.7", WARPED(3), 0.7, 0.7, 0, 0, NPPI_INTER_LINEAR)
NOTED_ROW(ResizeBatch_8u_C3R, "linear, four to half", size, whole, half_size, half, NPPI_INTER_LINEAR, ON_GPU((NppiResizeBatchCXR[]){PAIRS}), 4)
NOTED_ROW(ResizeBatch_8u_C3R_Advanced, "linear, two to half", half.width, half.height,
          ON_GPU((NppiImageDescriptor[]){{SRC(3), size}, {OTHER(3), size}}),
          ON_GPU((NppiImageDescriptor[]){{DST(3), half_size}, {extra[0], STEP(3), half_size}}),
          ON_GPU((NppiResizeBatchROI_Advanced[]){{whole, half}, {whole, half}}), 2, NPPI_INTER_LINEAR)

NOTED_ROW(Remap_8u_C3R, "linear", src, size, STEP(3), whole, MAPS, DST(3), size, NPPI_INTER_LINEAR)
NOTED_ROW(Rotate_8u_C3R, "linear", WARPED(3), 10, -0.04 * size.width, 0.16 * size.height, NPPI_INTER_LINEAR)
NOTED_ROW(WarpAffine_8u_C1R, "nearest", WARPED(1), SKEW, NPPI_INTER_NN)
NOTED_ROW(WarpAffine_8u_C3R, "linear", WARPED(3), SKEW, NPPI_INTER_LINEAR)
NOTED_ROW(WarpAffineBack_32f_C1R, "cubic", WARPED(4), SKEW, NPPI_INTER_CUBIC)
NOTED_ROW(WarpPerspective_8u_C3R, "linear", WARPED(3), SKEW, NPPI_INTER_LINEAR)
NOTED_ROW(WarpPerspectiveBack_8u_C4R, "linear", WARPED(4), SKEW, NPPI_INTER_LINEAR)

NOTED_ROW(Filter_8u_C1R, "3x3", SRC(1), DST(1), size, ON_GPU((Npp32s[]){1, 2, 1, 2, 4, 2, 1, 2, 1}), SQUARE(3), 16)
NOTED_ROW(FilterBorder_8u_C3R, "5x5", BORDERED(3), DST(3), size, ON_GPU((Npp32s[]){BINOMIAL}), SQUARE(5), 256, EDGE)
NOTED_ROW(Filter_32f_C1R, "5x5", SRC(4), DST(4), size, ON_GPU((Npp32f[]){BINOMIAL}), SQUARE(5))
NOTED_ROW(Filter32f_8u_C3R, "5x5", SRC(3), DST(3), size, ON_GPU((Npp32f[]){BINOMIAL}), SQUARE(5))
NOTED_ROW(FilterBox_8u_C1R, "5x5", SRC(1), DST(1), size, SQUARE(5))
NOTED_ROW(FilterBoxBorder_8u_C3R, "9x9", BORDERED(3), DST(3), size, SQUARE(9), EDGE)
NOTED_ROW(FilterGauss_8u_C1R, "3x3", SRC(1), DST(1), size, NPP_MASK_SIZE_3_X_3)
NOTED_ROW(FilterGaussBorder_8u_C3R, "5x5", BORDERED(3), DST(3), size, NPP_MASK_SIZE_5_X_5, EDGE)
NOTED_ROW(FilterMedian_8u_C1R, "3x3", SRC(1), DST(1), size, SQUARE(3), scratch)
NOTED_ROW(FilterMedianBorder_8u_C1R, "5x5", BORDERED(1), DST(1), size, SQUARE(5), scratch, EDGE)
ROW(FilterSharpenBorder_8u_C3R, BORDERED(3), DST(3), size, EDGE)
ROW(FilterSobelHoriz_8u_C1R, SRC(1), DST(1), size)
ROW(FilterSobelVertBorder_32f_C1R, BORDERED(4), DST(4), size, EDGE)
NOTED_ROW(Erode_8u_C1R, "3x3", SRC(1), DST(1), size, BLOCK, SQUARE(3))
NOTED_ROW(DilateBorder_8u_C1R, "disc of 5", BORDERED(1), DST(1), size, DISC, SQUARE(5), EDGE)
ROW(CFAToRGB_8u_C1C3R, SRC(1), size, whole, DST(3), NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED)
ROW(FilterCannyBorder_8u_C1R, BORDERED(1), DST(1), size, NPP_FILTER_SOBEL, NPP_MASK_SIZE_3_X_3, 500, 700, nppiNormL2, EDGE, scratch)
NOTED_ROW(GradientVectorPrewittBorder_8u16s_C1R, "x and y", BORDERED(1), DST(2), extra[0], STEP(2), NULL, 0, NULL, 0, size, NPP_MASK_SIZE_3_X_3, nppiNormL1, EDGE)
/* clang-format on */

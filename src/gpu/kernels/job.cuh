/* One image's part of a launch, read from the table. FORM is generated, and precedes this file. */
#pragma once

#include "gpu/kernels/intrinsics.cuh"
#include "plan/shared/geometry.h"
#include "plan/shared/lane_scalar.h"
#include "plan/shared/stage_math.h"

#include "plan/shared/effect_math.h"
#include "plan/shared/function_math.h"

/* An array stays in registers only if the loops over it are unrolled, with constant bounds. */
#define FOR_UNROLLED _Pragma("unroll") for
#define FOR_ROLLED _Pragma("unroll 1") for
#define FOR_IN_TWOS _Pragma("unroll 2") for
#define FOR_IN_FOURS _Pragma("unroll 4") for

#ifndef __CUDACC_RTC__
#define pxf_read_divergently(numbers) (numbers)
#endif

constexpr int WARP = PXF_WARP_SIZE;
constexpr int STAGES_BEFORE = FORM.before.stage_count;
constexpr int STAGES = STAGES_BEFORE + FORM.after.stage_count;
constexpr int STEP_LANES = FORM.step_lanes;
constexpr bool ON_BYTES = FORM.arithmetic != PXF_ARITHMETIC_FLOAT;

template <bool FIRST, class A, class B> struct either {
    typedef A type;
};
template <class A, class B> struct either<false, A, B> {
    typedef B type;
};

struct launch {
    pxf_launch_header header;
    uint64_t table[pxf_table_bytes(FORM.table_size_class) / 8];
};

/* Names a surface in a template: one of these, or the index of a stage that has a second image. */
enum {
    SOURCE = -1,
    TARGET = -2
};

template <int S> struct format {
    static constexpr pxf_surface_form FORM_OF = S == SOURCE   ? FORM.source
                                                : S == TARGET ? FORM.target
                                                              : FORM.stages[S < 0 ? 0 : S].second;
    static constexpr int COLUMN = FORM_OF.column;
    static constexpr int DTYPE = FORM_OF.dtype;
    static constexpr int SIZE = PXF_SAMPLE_SIZE(DTYPE);
    static constexpr int LANES = FORM_OF.lanes;
    static constexpr int PLANES = pxf_planes(FORM_OF);
    static constexpr int PIXEL_BYTES = pxf_pixel_bytes(FORM_OF);
    static constexpr bool ALIGNED = FORM_OF.aligned;
    static constexpr bool FAR_ROWS = FORM_OF.far_rows;
    static constexpr bool INTERLEAVED_CHROMA = FORM_OF.arrangement == PXF_CHROMA_INTERLEAVED;
    static constexpr bool PACKED = FORM_OF.arrangement == PXF_PACKED;
    static constexpr bool STRIDED = FORM_OF.arrangement == PXF_STRIDED;
    static constexpr bool SUBSAMPLED = FORM_OF.arrangement >= PXF_CHROMA_INTERLEAVED;
};

struct surface {
    char *plane[PXF_MAX_LANES];
    int64_t row_stride[PXF_MAX_LANES];
    int64_t pixel_stride;
    int width, height;
};

struct stage_values {
    float a[PXF_MAX_MIX_OPERAND], b[PXF_MAX_LANES];
    surface second;
    const float *tables, *list;
    pxf_site site;
    bool applies;
};

/* It lives in registers, and what a kernel does not use is never loaded. */
struct job {
    surface source, target;
    pxf_geometry geometry;
    float fill[PXF_MAX_LANES];
    const void *numbers; /* the step's */
    stage_values stages[STAGES + 1];
};

struct pixel {
    float lane[PXF_MAX_LANES];
};

struct span {
    int begin, end;
};

PXF_INLINE int lane_index()
{
    return threadIdx.x;
}

PXF_INLINE int warp_index()
{
    return threadIdx.y;
}

PXF_INLINE int thread_index()
{
    return warp_index() * WARP + lane_index();
}

PXF_INLINE int first_channel()
{
    return FORM.sliced ? (int)blockIdx.y * FORM.source.lanes : 0;
}

/*
 * The parameters' cache takes one miss at a time, and in a large table each of a map's short blocks
 * would meet several. Effects that use their numbers for every pixel are better off with it.
 */
static constexpr bool reads_stages_as_memory()
{
    for (int i = 0; i < STAGES; i++)
        if (pxf_effect_shares_work(FORM.stages[i].form))
            return false;
    return FORM.kernel == PXF_KERNEL_MAP && FORM.table_size_class >= 2;
}

template <class T> PXF_INLINE const T *record(const launch &l, int column)
{
    const char *table = FORM.table_size_class == PXF_TABLE_IN_MEMORY
                            ? global_memory(l.header.table_address)
                            : (const char *)l.table;
    pxf_column_entry entry = ((const pxf_column_entry *)table)[column];
    if (reads_stages_as_memory() && column > FORM.target.column)
        table = pxf_read_divergently(table);
    return (const T *)(table + (entry.offset + blockIdx.z * entry.stride));
}

PXF_INLINE int image_index(const launch &l)
{
    return FORM.images_column ? *record<int32_t>(l, FORM.images_column)
                              : l.header.first_image + (int)blockIdx.z;
}

/* This image's and this slice's part of the tables [image][channel][level]. */
PXF_INLINE char *tables_of(const launch &l, int column, int channels)
{
    int64_t table =
        (int64_t)image_index(l) * (FORM.sliced ? l.header.channels : channels) + first_channel();
    return global_memory(*record<uint64_t>(l, column)) + table * PXF_LEVELS * 4;
}

template <int S> PXF_INLINE void read_surface(const launch &l, surface &s)
{
    const pxf_plane_record *planes = record<pxf_plane_record>(l, format<S>::COLUMN);
    const pxf_surface_record *rest = (const pxf_surface_record *)(planes + format<S>::PLANES);
    int64_t offset = image_index(l) * rest->image_stride + first_channel() * rest->channel_stride;
    FOR_UNROLLED (int p = 0; p < format<S>::PLANES; p++) {
        s.plane[p] = kept(global_memory(planes[p].address + offset));
        s.row_stride[p] = planes[p].row_stride;
    }
    s.pixel_stride = rest->pixel_stride;
    s.width = rest->width;
    s.height = rest->height;
}

PXF_INLINE double device_number(const launch &l, pxf_operand_form operand, int index)
{
    const pxf_device_record *array = record<pxf_device_record>(l, operand.column);
    return pxf_element_at(global_memory(array->address + image_index(l) * array->stride),
                          operand.element, index);
}

/* Of a stencil that is not separable. A mark is 0 or 1. */
PXF_INLINE float stencil_weight(const launch &l, int index)
{
    if (!FORM.stencil.device_weights.column)
        return record<float>(l, FORM.stencil.weights_column)[index];
    int last = l.header.stencil.size[PXF_X] * l.header.stencil.size[PXF_Y] - 1;
    double weight =
        device_number(l, FORM.stencil.device_weights, FORM.stencil.mirrored ? last - index : index);
    return FORM.step == PXF_STEP_STENCIL ? (float)weight : (float)(weight != 0);
}

template <int COUNT>
PXF_INLINE void read_operand(const launch &l, pxf_operand_form operand, float *values)
{
    FOR_UNROLLED (int k = 0; k < COUNT; k++) {
        int index = operand.length == 0 ? first_channel() + k : pxf_min(k, operand.length - 1);
        values[k] = operand.column == 0 ? 0
                    : operand.on_device ? (float)device_number(l, operand, index)
                                        : record<float>(l, operand.column)[index];
    }
}

template <int I> PXF_INLINE void read_stages(const launch &l, job &j)
{
    if constexpr (I < STAGES) {
        constexpr pxf_kernel_stage STAGE = FORM.stages[I];
        constexpr int COUNT = STAGE.form.kind >= PXF_STAGE_PASTE ? STAGE.a.length : STAGE.form.rows;
        read_operand<COUNT>(l, STAGE.a, j.stages[I].a);
        read_operand<STAGE.form.rows>(l, STAGE.b, j.stages[I].b);
        j.stages[I].applies = !STAGE.gate_column || *record<uint8_t>(l, STAGE.gate_column);
        if constexpr (STAGE.list_column != 0)
            j.stages[I].list = record<float>(l, STAGE.list_column);
        if constexpr (STAGE.form.kind == PXF_STAGE_TABLE)
            j.stages[I].list = pxf_read_divergently(j.stages[I].list);
        if constexpr (STAGE.site_column != 0)
            j.stages[I].site = *record<pxf_site>(l, STAGE.site_column);
        if constexpr (STAGE.form.has_second)
            read_surface<I>(l, j.stages[I].second);
        if constexpr (STAGE.form.kind == PXF_STAGE_LOOKUP)
            j.stages[I].tables = (const float *)tables_of(l, STAGE.tables_column, STAGE.form.lanes);
        read_stages<I + 1>(l, j);
    }
}

PXF_INLINE pxf_axis read_axis(pxf_side_form side, int32_t start, int32_t signed_size,
                              const int32_t *window)
{
    bool backwards = side.flipped && signed_size < 0;
    pxf_axis axis = {backwards ? -signed_size : signed_size, start, backwards ? -1 : 1, 0, 0};
    axis.low = side.padded ? window[0] : backwards ? start - axis.size + 1 : start;
    axis.high = side.padded ? window[1] : axis.low + axis.size;
    return axis;
}

/* What the host does for a crop and a letterbox whose boxes it can see. */
PXF_INLINE void apply_device_box(const launch &l, pxf_geometry &g)
{
    int32_t cropped[2];
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        pxf_axis &frame = g.before[axis];
        double begin = device_number(l, FORM.boxes, axis);
        double end = device_number(l, FORM.boxes, 2 + axis) + (FORM.box_corners ? 0 : begin);
        int32_t part[2];
        pxf_clip_span(begin, end, frame.size, part);
        frame.low += part[0];
        frame.high = frame.low + part[1];
        frame.start = frame.step > 0 ? frame.low : frame.high - 1;
        frame.size = cropped[axis] = part[1];
    }
    if (!FORM.fit)
        return;
    int32_t canvas[2] = {g.made[PXF_X], g.made[PXF_Y]};
    pxf_fit(cropped, canvas, FORM.fit_enlarges, g.made);
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        g.after[axis].start -= FORM.fit_centers ? (canvas[axis] - g.made[axis]) / 2 : 0;
        g.after[axis].high = g.made[axis];
    }
}

PXF_INLINE void read_geometry(const launch &l, pxf_geometry &g)
{
    const pxf_geometry_record *packed = record<pxf_geometry_record>(l, 0);
    const int32_t *windows = (const int32_t *)(packed + 1);
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        g.before[axis] = read_axis(FORM.before, packed->start[0][axis],
                                   packed->signed_size[0][axis], windows + 2 * axis);
        g.after[axis] = read_axis(FORM.after, packed->start[1][axis], packed->signed_size[1][axis],
                                  windows + 4 * FORM.before.padded + 2 * axis);
        g.made[axis] = packed->made[axis];
    }
    if (FORM.boxes.column)
        apply_device_box(l, g);
}

static constexpr bool job_is_in_parameters()
{
    bool found = FORM.table_size_class == PXF_TABLE_IN_MEMORY || FORM.boxes.column ||
                 FORM.stencil.scale.on_device;
    for (int i = 0; i < STAGES; i++)
        found = found || FORM.stages[i].a.on_device || FORM.stages[i].b.on_device;
    return !found;
}

/* For a kernel with much to set up. It must wait for earlier kernels before it touches pixels. */
PXF_INLINE void read_job_early(const launch &l, job &j)
{
    if (!job_is_in_parameters())
        wait_for_earlier_kernels();
    read_geometry(l, j.geometry);
    read_surface<SOURCE>(l, j.source);
    if constexpr (FORM.target.column != 0)
        read_surface<TARGET>(l, j.target);
    read_operand<STEP_LANES>(l, FORM.fill, j.fill);
    j.numbers = record<char>(l, FORM.numbers.column);
    read_stages<0>(l, j);
}

PXF_INLINE void read_job(const launch &l, job &j)
{
    read_job_early(l, j);
    wait_for_earlier_kernels();
}

PXF_INLINE span coordinates_of(pxf_axis axis, span positions)
{
    int begin = pxf_axis_coordinate(axis, axis.step > 0 ? positions.begin : positions.end - 1);
    return {begin, begin + positions.end - positions.begin};
}

PXF_INLINE span positions_of(pxf_axis axis, span coordinates)
{
    int begin = axis.step > 0 ? coordinates.begin - axis.start : axis.start - coordinates.end + 1;
    return {begin, begin + coordinates.end - coordinates.begin};
}

PXF_INLINE int length_of(span s)
{
    return s.end - s.begin;
}

PXF_INLINE bool holds(span s, int index)
{
    return index >= s.begin && index < s.end;
}

PXF_INLINE span intersection(span a, span b)
{
    return {pxf_max(a.begin, b.begin), pxf_min(a.end, b.end)};
}

/* The positions at which a frame shows what is real. */
PXF_INLINE span real_positions(pxf_side_form side, pxf_axis axis)
{
    span all = {0, axis.size};
    return side.padded ? intersection(all, positions_of(axis, {axis.low, axis.high})) : all;
}

/* The part of the target that this block writes; false if its image is too small to have one. */
PXF_INLINE bool find_tile(const job &j, int width, int height, span tile[2])
{
    const pxf_axis *target = j.geometry.after;
    uint32_t across = (uint32_t)pxf_ceil_div(target[PXF_X].size, width);
    uint32_t row = blockIdx.x / across;
    if ((uint64_t)row * height >= (uint64_t)target[PXF_Y].size)
        return false;
    int x = (int)(blockIdx.x - row * across) * width;
    int y = (int)row * height;
    tile[PXF_X] = {x, pxf_min(x + width, target[PXF_X].size)};
    tile[PXF_Y] = {y, pxf_min(y + height, target[PXF_Y].size)};
    return true;
}

/* Between vectors of samples and of floats. */
#ifndef PXF_CPU_VECTOR_SAMPLES_H
#define PXF_CPU_VECTOR_SAMPLES_H

#include "cpu/vector/vocabulary.h"

PXF_INLINE lane clamp_to_bytes(lane v)
{
    return pxf_map_sample(PXF_STAGE_CLAMP, PXF_U8, v, v, v, v, NULL);
}

PXF_INLINE lane decode_vector(pxf_dtype dtype, vec v)
{
    switch (dtype) {
    case PXF_U8:
        return lane_of_i32(v_widen_u8(v));
    case PXF_I8:
        return lane_of_i32(v_widen_i8(v));
    case PXF_U16:
        return lane_of_i32(v_widen_u16(v));
    case PXF_I16:
        return lane_of_i32(v_widen_i16(v));
    case PXF_F16:
        return lane_of_f16(v);
    case PXF_BF16:
        return lane_of_bits(v_shl32(v_widen_u16(v), 16));
    default:
        return lane_of_bits(v);
    }
}

/* The samples that one step of encoding makes. */
PXF_INLINE size_t encoded_at_once(pxf_dtype dtype)
{
    return dtype == PXF_F16 ? VEC_FLOATS : VEC_BYTES / PXF_SAMPLE_SIZE(dtype);
}

PXF_INLINE vec pack_words(pxf_dtype dtype, const lane v[2])
{
    if (dtype == PXF_U8)
        return v_pack_i16(round_for_pack(v[0]), round_for_pack(v[1]));
    return v_pack_i16(round_for_signed_pack(v[0]), round_for_signed_pack(v[1]));
}

PXF_INLINE vec encode_vectors(pxf_dtype dtype, const lane *v)
{
    if (dtype == PXF_F32)
        return v_bits(v[0]);
    if (dtype == PXF_F16)
        return v_f16(v[0]);
    if (dtype == PXF_BF16)
        return v_order_pack(v_pack_u16(v_bf16(v[0]), v_bf16(v[1])));
    if (dtype == PXF_U16)
        return v_order_pack(v_pack_u16(round_for_pack(v[0]), round_for_pack(v[1])));
    vec low = pack_words(dtype, v);
    if (dtype == PXF_I16)
        return v_order_pack(low);
    vec high = pack_words(dtype, v + 2);
    return v_order_double_pack(dtype == PXF_U8 ? v_pack_u8(low, high) : v_pack_i8(low, high));
}

#endif

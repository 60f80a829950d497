/* Elementary functions, against the lane vocabulary included before this. They are good to about
 * 3e-7, and give the same bits everywhere. The `quick` ones may be the GPU's own, which are nearly
 * as good but differ in the last bits. */
#ifndef PXF_PLAN_SHARED_LANE_MATH_H
#define PXF_PLAN_SHARED_LANE_MATH_H

#include "plan/shared/sample.h"

#define PXF_WHOLE_SHIFT 12582912.0F /* 1.5 * 2^23, where floats are whole numbers */

/* Half to even, below 2^22. */
PXF_INLINE lane lane_round(lane a)
{
    return (a + PXF_WHOLE_SHIFT) - PXF_WHOLE_SHIFT;
}

/* NaN gives `low`. */
PXF_INLINE lane lane_clamp(lane a, float low, float high)
{
    return lane_min(lane_max(a, lane_splat(low)), lane_splat(high));
}

PXF_INLINE lane lane_mix(lane from, lane to, lane share)
{
    return lane_fma(to - from, share, from);
}

/* `magnitude`, which is not negative, with the sign of `sign`. */
PXF_INLINE lane lane_signed_like(lane magnitude, lane sign)
{
    return lane_from_bits(int_from_bits(magnitude) | (int_from_bits(sign) & 0x80000000U));
}

/* The factors go from the highest power down. */
PXF_INLINE lane lane_polynomial(lane x, const float *factors, int count)
{
    lane sum = lane_splat(factors[0]);
    PXF_UNROLL for (int i = 1; i < count; i++) sum = lane_fma(sum, x, lane_splat(factors[i]));
    return sum;
}

/* 0 from -127 down, and infinity from 128 up. */
PXF_INLINE lane lane_exp2(lane a)
{
    const float factors[] = {0.000154531629F,
                             0.00133908634F,
                             0.00961808256F,
                             0.0555035711F,
                             0.240226508F,
                             0.693147188F,
                             1};
    a = lane_clamp(a, -127, 128);
    lane shifted = a + (PXF_WHOLE_SHIFT + 127);
    lane fraction = a - (shifted - (PXF_WHOLE_SHIFT + 127));
    return lane_polynomial(fraction, factors, 7) * lane_from_bits(int_from_bits(shifted) << 23);
}

/* Of a positive, finite number. Zero gives -127. */
PXF_INLINE lane lane_log2(lane a)
{
    const float factors[] = {0.123109684F,  -0.20586188F,  0.216078226F,
                             -0.239169881F, 0.287903261F,  -0.360693268F,
                             0.480910753F,  -0.721347468F, 1.442695F};
    const uint32_t root_half = 0x3F3504F3U;
    lane_int bits = int_from_bits(a) + (0x3F800000U - root_half);
    lane past_one = lane_from_bits((bits & 0x7FFFFFU) + root_half) - 1.0F;
    return lane_fma(lane_polynomial(past_one, factors, 9), past_one,
                    lane_from_int((bits >> 23) - 127U));
}

/* Of an angle in whole turns, below 2^22. */
PXF_INLINE lane lane_sin_turns(lane turns)
{
    const float factors[] = {39.7598271F, -76.5811726F, 81.6024764F, -41.3416806F, 6.28318528F};
    lane phase = turns - lane_round(turns);
    lane x = lane_min(lane_abs(phase), 0.5F - lane_abs(phase));
    return lane_signed_like(lane_polynomial(x * x, factors, 5) * x, phase);
}

#ifndef PXF_HAS_QUICK_MATH
#define lane_quick_exp2 lane_exp2
#define lane_quick_log2 lane_log2
#define lane_quick_sqrt lane_sqrt
#define lane_quick_div lane_div
#define lane_div_moderate lane_div
#define lane_quick_sin_turns lane_sin_turns

PXF_INLINE lane lane_quick_power(lane a, lane exponent, lane offset)
{
    lane power = lane_exp2(lane_fma(lane_log2(a), exponent, offset));
    return lane_select(lane_greater(a, lane_splat(0)), power, a);
}

PXF_INLINE lane lane_saturate(lane a)
{
    return lane_clamp(a, 0, 1);
}
#endif

/* The angle of (x, y) in turns, from 0 to 1; 0 at the origin. */
PXF_INLINE lane lane_angle_turns(lane x, lane y)
{
    const float factors[] = {-0.000725713434F, 0.00378478708F, -0.00936304601F, 0.0157067872F,
                             -0.0222869285F,   0.0317784067F,  -0.0530492275F,  0.159154924F};
    lane across = lane_abs(x);
    lane down = lane_abs(y);
    lane zero = lane_splat(0);
    lane slope = lane_quick_div(lane_min(across, down),
                                lane_max(lane_max(across, down), lane_splat(1e-37F)));
    lane angle = lane_polynomial(slope * slope, factors, 8) * slope;
    angle = lane_select(lane_greater(down, across), 0.25F - angle, angle);
    angle = lane_select(lane_greater(zero, x), 0.5F - angle, angle);
    return lane_select(lane_greater(zero, y), 1.0F - angle, angle);
}

#endif

/* Rpp16f: IEEE binary16, whose casts to and from float convert the value. */
#ifndef PIXFUSE_RPP_HALF_H
#define PIXFUSE_RPP_HALF_H

#if defined(__cplusplus) && __has_include(<half/half.hpp>)

/* The class that RPP itself uses, which a program that has it may also name. */
#include <half/half.hpp>
typedef half_float::half Rpp16f;

#elif defined(__cplusplus)

#include <cmath>
#include <cstdint>
#include <cstring>

class Rpp16f
{
  public:
    Rpp16f() = default;

    /* Rounds to the nearest, and halves to even. */
    Rpp16f(float value)
    {
        std::uint32_t wide;
        std::memcpy(&wide, &value, sizeof wide);
        std::uint32_t size = wide & 0x7FFFFFFF;
        if (size >= 0x47800000) /* 2^16 and beyond */
            size = size > 0x7F800000 ? 0x7E00 : 0x7C00;
        else if (size < 0x38800000) /* below 2^-14, the steps are 2^-24 */
            size = static_cast<std::uint32_t>(std::lrint(std::fabs(value) * 16777216.0F));
        else
            size = (size - 0x38000000 + 0xFFF + (size >> 13 & 1)) >> 13;
        bits = static_cast<std::uint16_t>((wide >> 16 & 0x8000) | size);
    }

    operator float() const
    {
        std::uint32_t size = bits & 0x7FFFU;
        std::uint32_t wide = (size << 13) + (size >= 0x7C00 ? 0x70000000 : 0x38000000);
        float value = static_cast<float>(size) / 16777216.0F;
        if (size >= 0x400)
            std::memcpy(&value, &wide, sizeof value);
        return bits & 0x8000 ? -value : value;
    }

    /* clang-format off */
    Rpp16f &operator+=(float other) { return *this = *this + other; }
    Rpp16f &operator-=(float other) { return *this = *this - other; }
    Rpp16f &operator*=(float other) { return *this = *this * other; }
    Rpp16f &operator/=(float other) { return *this = *this / other; }
    /* clang-format on */

  private:
    std::uint16_t bits;
};

#elif defined(__FLT16_MANT_DIG__)

__extension__ typedef _Float16 Rpp16f;

#else

/*
 * This C compiler has no such type. A cast then fails to compile, and does not give wrong pixels.
 */
typedef struct {
    unsigned short bits;
} Rpp16f;

#endif

typedef Rpp16f halfhpp;

#endif

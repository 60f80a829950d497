// Nearly every operation makes a side a constant, or one of its source's plus a constant, and the
// library is asked which. Only a resize in proportion and a remap have their rules repeated here.
#include "sizes.hpp"

#include <algorithm>
#include <math.h>

using nvinfer1::DimensionOperation;

namespace pixfuse
{
namespace
{

// A whole number. With no expression it is one that TensorRT cannot be told, as is all made of it.
struct Size {
    nvinfer1::IExprBuilder *builder;
    const nvinfer1::IDimensionExpr *expression;

    bool is_constant() const
    {
        return expression && expression->isConstant();
    }
    int64_t value() const
    {
        return expression->getConstantValue();
    }
    Size of(int64_t number) const
    {
        return {builder, builder->constant(number)};
    }
    Size unknown() const
    {
        return {builder, nullptr};
    }
    Size with(DimensionOperation operation, Size other) const
    {
        return expression && other.expression
                   ? Size{builder, builder->operation(operation, *expression, *other.expression)}
                   : unknown();
    }
};

#define PXF_SIZE_OPERATION(name, operation)              \
    Size name(Size a, Size b)                            \
    {                                                    \
        return a.with(DimensionOperation::operation, b); \
    }
PXF_SIZE_OPERATION(operator+, kSUM)
PXF_SIZE_OPERATION(operator-, kSUB)
PXF_SIZE_OPERATION(operator*, kPROD)
PXF_SIZE_OPERATION(operator/, kFLOOR_DIV)
PXF_SIZE_OPERATION(operator==, kEQUAL)
PXF_SIZE_OPERATION(least, kMIN)
PXF_SIZE_OPERATION(most, kMAX)

using Sides = std::array<Size, 2>; // width, height

// Halves go to the even side.
Size rounded_quotient(Size a, Size b)
{
    Size two = a.of(2);
    Size up = (two * a + b) / (two * b);
    Size is_half = up * two * b == two * a + b;
    return up - is_half * (up - up / two * two);
}

Size scaled(Size side, double scale)
{
    for (int64_t divisor = 1; divisor <= 1000000; divisor++) {
        double factor = scale * divisor;
        if (factor > 0.5 && fabs(factor - rint(factor)) < 1e-15 * factor)
            return side * side.of(llrint(factor)) / side.of(divisor);
    }
    return side.unknown();
}

Sides in_ratio(Sides sides, Size to, Size from)
{
    return {sides[0] * to / from, sides[1] * to / from};
}

Sides by_shorter_and_longer(Sides sides, int64_t shorter, int64_t longer)
{
    if (shorter)
        sides = in_ratio(sides, sides[0].of(shorter), least(sides[0], sides[1]));
    if (!longer)
        return sides;
    Size high = most(sides[0], sides[1]);
    return in_ratio(sides, shorter ? least(high, high.of(longer)) : high.of(longer), high);
}

// 0 unless it is given as one number for the whole batch.
double number(const pxf_op &op, const char *key)
{
    for (const pxf_arg *arg = op.args; arg < op.args + op.arg_count; arg++)
        if (strcmp(arg->key, key) == 0 && arg->value.kind == PXF_VALUE_NUMBER)
            return arg->value.as.number;
    return 0;
}

bool keeps_proportions(const pxf_op &op)
{
    return strcmp(op.name, "resize") == 0 &&
           (number(op, "scale") + number(op, "shorter") + number(op, "longer") > 0 ||
            (number(op, "width") > 0) != (number(op, "height") > 0));
}

Sides resized(Sides in, const pxf_op &op)
{
    Sides out = in;
    if (number(op, "scale") > 0) {
        out = {scaled(in[0], number(op, "scale")), scaled(in[1], number(op, "scale"))};
    } else if (number(op, "width") + number(op, "height") > 0) {
        int given = number(op, "height") > 0;
        out[given] = in[0].of(number(op, given ? "height" : "width"));
        out[!given] = rounded_quotient(out[given] * in[!given], in[given]);
    } else {
        out = by_shorter_and_longer(in, number(op, "shorter"), number(op, "longer"));
    }
    for (Size &side : out)
        side = side.is_constant() ? side.of(std::max<int64_t>(side.value(), 1))
                                  : most(side, side.of(1));
    return out;
}

// Follows a chain, and gathers the operations that the library is to be asked about.
class Follower
{
  public:
    Follower(Sides start, int32_t start_channels, int32_t count)
        : sides(start), channels(start_channels), shapes(count)
    {
    }

    // Sizes that an operation accepts can lie anywhere, and the type is not known yet.
    void catch_up()
    {
        std::string first_refusal;
        for (int32_t side = 1 << 14; side > 0 && !waiting.empty(); side /= 2) {
            for (pxf_dtype dtype : {PXF_U8, PXF_F32}) {
                if (fit_around(side, dtype))
                    return waiting.clear();
                if (first_refusal.empty())
                    first_refusal = pxf_last_error();
            }
        }
        if (!waiting.empty())
            throw PXF_REFUSAL("%s", first_refusal.c_str());
    }

    Sides sides;
    int32_t channels;
    std::vector<pxf_op> waiting;

  private:
    using Numbers = std::array<int32_t, 2>;

    bool ask(Numbers in, pxf_dtype dtype, Numbers &out)
    {
        pxf_batch source =
            pxf_tensor(nullptr, shapes.size(), in[0], in[1], channels, dtype, PXF_HWC);
        source.color = color;
        pxf_status status = pxf_output_shapes(&source, waiting.data(), waiting.size(), nullptr,
                                              shapes.data(), source.count);
        out = {shapes[0].width, shapes[0].height};
        return status == PXF_OK;
    }

    bool fit_around(int32_t side, pxf_dtype dtype)
    {
        int32_t step = side / 4 + 1;
        Numbers in;
        Numbers out;
        Numbers grown[2];
        for (int axis = 0; axis < 2; axis++)
            in[axis] = sides[axis].is_constant() ? sides[axis].value() : side;
        for (int axis = 0; axis < 2; axis++) {
            Numbers larger = in;
            larger[axis] += sides[axis].is_constant() ? 0 : step;
            if (!ask(larger, dtype, grown[axis]))
                return false;
        }
        if (!ask(in, dtype, out))
            return false;
        auto fit = [&](int axis) {
            Numbers growth = {grown[0][axis] - out[axis], grown[1][axis] - out[axis]};
            for (int from = 0; from < 2; from++)
                if (growth[from] == step && growth[!from] == 0)
                    return out[axis] == in[from] ? sides[from]
                                                 : sides[from] + sides[0].of(out[axis] - in[from]);
            return growth == Numbers{} ? sides[0].of(out[axis]) : sides[0].unknown();
        };
        sides = {fit(0), fit(1)};
        channels = shapes[0].channels;
        color = shapes[0].color;
        return true;
    }

    pxf_color color = PXF_COLOR_ANY;
    std::vector<pxf_shape> shapes;
};

} // namespace

Outline output_outline(const Chain &chain, const std::vector<Outline> &inputs, int32_t count,
                       nvinfer1::IExprBuilder &builder)
{
    auto sides_of = [&](size_t input) {
        return Sides{{{&builder, inputs[input].width}, {&builder, inputs[input].height}}};
    };
    Follower follower(sides_of(0), inputs[0].channels, count);
    Sides &sides = follower.sides;
    for (const pxf_op &op : chain) {
        bool is_remap = strcmp(op.name, "remap") == 0;
        if (is_remap || keeps_proportions(op))
            follower.catch_up();
        if (is_remap)
            sides = sides_of(chain.second_input(op));
        else if (keeps_proportions(op) && !(sides[0].is_constant() && sides[1].is_constant()))
            sides = resized(sides, op);
        else if (!chain.second_input(op)) // the others that have one change no size
            follower.waiting.push_back(op);
    }
    follower.catch_up();
    if (!sides[0].expression || !sides[1].expression)
        throw PXF_REFUSAL("the chain's output size cannot be told to TensorRT in whole numbers; "
                          "fix the input's size, or end the chain with a width and a height");
    return {follower.channels, sides[0].expression, sides[1].expression};
}

} // namespace pixfuse

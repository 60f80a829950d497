/* Arithmetic, logic and comparison, with a second image or a constant. */
#include "ops/op.h"

enum {
    OTHER,
    VALUE,
    OPTION
};

#define OPERAND_PARAMS(value_flags, value_doc)                                                 \
    PXF_OPTIONAL_IMAGES("other", "The second images, or one for all: of any type and layout, " \
                                 "and of the first's size and channels."),                     \
        PXF_PER_CHANNEL("value", value_flags, PXF_UNSET, "In place of `other`: " value_doc)
#define LEVEL "a level, in the image's own units."
#define SCALE PXF_PER_CHANNEL("scale", PXF_PARAM_EACH, 1, "A factor for the result.")

static const pxf_param_info plain_params[] = {OPERAND_PARAMS(PXF_ANYWHERE, LEVEL)};
static const pxf_param_info sum_params[] = {OPERAND_PARAMS(PXF_ANYWHERE, LEVEL), SCALE};
static const pxf_param_info product_params[] = {OPERAND_PARAMS(PXF_ANYWHERE, "a plain number."),
                                                SCALE};
static const pxf_param_info bitwise_params[] = {
    OPERAND_PARAMS(PXF_PARAM_EACH, "a number of the image's type.")};
static const pxf_param_info compare_params[] = {
    OPERAND_PARAMS(PXF_ANYWHERE, LEVEL),
    PXF_CHOICE("test", PXF_PARAM_REQUIRED,
               PXF_WORDS("less", "less_equal", "equal", "not_equal", "greater_equal", "greater"),
               PXF_UNSET, "What the first image must be to the second."),
};
static const pxf_param_info phase_params[] = {
    OPERAND_PARAMS(PXF_ANYWHERE, LEVEL),
    PXF_FLOATS("span", 0, 1, 1e-3, FLT_MAX, 360, "The angle that white stands for, in degrees."),
};

/* The stage but for its operand `a`. In the second image, white stands for `unit`. */
static pxf_status begin_function(pxf_builder *b, const pxf_argument *args, pxf_function function,
                                 double unit, pxf_stage *stage)
{
    PXF_TRY(pxf_either(&args[OTHER], &args[VALUE]));
    *stage = pxf_function_stage(b, function);
    if (pxf_given(&args[VALUE]))
        return pxf_operand_from(b, &args[VALUE], &stage->b);
    if (!pxf_given(&args[OTHER]))
        return pxf_refuse("give other or value");
    PXF_TRY(pxf_check_size_is_known(b));
    PXF_TRY(pxf_second_from(b, &args[OTHER], stage));
    return pxf_build_constant(b, unit / pxf_white(stage->second.dtype), &stage->b);
}

static pxf_status add_function(pxf_builder *b, const pxf_argument *args, pxf_function function,
                               double a)
{
    pxf_stage stage;
    PXF_TRY(begin_function(b, args, function, pxf_white(b->dtype), &stage));
    PXF_TRY(pxf_build_constant(b, a, &stage.a));
    return pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA);
}

static pxf_status lower_plain(pxf_builder *b, const pxf_argument *args, pxf_function function)
{
    PXF_TRY(add_function(b, args, function, 1));
    return pxf_build_settle(b);
}

static pxf_status lower_sum(pxf_builder *b, const pxf_argument *args, pxf_function function)
{
    pxf_stage stage;
    PXF_TRY(begin_function(b, args, function, pxf_white(b->dtype), &stage));
    PXF_TRY(pxf_operand_from(b, &args[OPTION], &stage.a));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

/* The second image's white goes into the factor, so that whole numbers multiply exactly. */
static pxf_status lower_product(pxf_builder *b, const pxf_argument *args, pxf_function function)
{
    pxf_stage stage;
    PXF_TRY(begin_function(b, args, function, 1, &stage));
    double white = stage.second.views ? pxf_white(stage.second.dtype) : 1;
    if (stage.second.views)
        PXF_TRY(pxf_build_constant(b, 1, &stage.b));
    PXF_TRY(pxf_operand_times(b, &args[OPTION], function == PXF_FUNCTION_DIVIDE ? white : 1 / white,
                              &stage.a));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

static pxf_status check_has_bits(const pxf_builder *b)
{
    if (!pxf_is_integer(b->dtype))
        return pxf_refuse("it needs an integer type, but the image is %s; convert it first",
                          pxf_dtype_names[b->dtype]);
    return PXF_OK;
}

static pxf_status lower_bitwise(pxf_builder *b, const pxf_argument *args, pxf_function function)
{
    pxf_stage stage;
    PXF_TRY(check_has_bits(b));
    PXF_TRY(begin_function(b, args, function, pxf_white(b->dtype), &stage));
    if (pxf_given(&args[VALUE]))
        PXF_TRY(pxf_fill_from(b, &args[VALUE], &stage.b));
    else if (stage.second.dtype != b->dtype)
        return pxf_refuse("other is %s, but the image is %s; their types must agree",
                          pxf_dtype_names[stage.second.dtype], pxf_dtype_names[b->dtype]);
    PXF_TRY(pxf_build_constant(b, 1, &stage.a));
    PXF_TRY(pxf_build_round(b));
    return pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA);
}

#define LOWERING(name, how, function)                                        \
    static pxf_status lower_##name(pxf_builder *b, const pxf_argument *args) \
    {                                                                        \
        return how(b, args, PXF_FUNCTION_##function);                        \
    }

LOWERING(add, lower_sum, ADD)
LOWERING(subtract, lower_sum, SUBTRACT)
LOWERING(multiply, lower_product, MULTIPLY)
LOWERING(divide, lower_product, DIVIDE)
LOWERING(difference, lower_plain, DIFFERENCE)
LOWERING(minimum, lower_plain, MINIMUM)
LOWERING(maximum, lower_plain, MAXIMUM)
LOWERING(magnitude, lower_plain, MAGNITUDE)
LOWERING(and, lower_bitwise, AND)
LOWERING(or, lower_bitwise, OR)
LOWERING(xor, lower_bitwise, XOR)

static pxf_status lower_not(pxf_builder *b, const pxf_argument *args)
{
    (void)args;
    PXF_TRY(check_has_bits(b));
    double all_ones = pxf_lowest(b->dtype) < 0 ? -1 : pxf_white(b->dtype);
    return pxf_lower_whole_affine(b, -1, all_ones);
}

static pxf_status lower_phase(pxf_builder *b, const pxf_argument *args)
{
    double turn = pxf_white(b->dtype) * 360 / pxf_number(&args[OPTION], 0, 0);
    PXF_TRY(add_function(b, args, PXF_FUNCTION_PHASE, turn));
    return pxf_build_settle(b);
}

static pxf_status lower_compare(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(pxf_build_round(b));
    return add_function(b, args, PXF_FUNCTION_LESS + pxf_int(&args[OPTION], 0),
                        pxf_white(b->dtype));
}

#define WHERE \
    " `w` is `value`, or `other` scaled to the image's type as by `convert`." PXF_KEEPS_ALPHA
#define WHERE_FRACTION " `w` is `value`, or `other` as a fraction of its white." PXF_KEEPS_ALPHA
#define BITWISE(word)                                                                            \
    "`out = in " word " w`, of integers in two's complement. `w` is `value`, or `other`, which " \
    "must be of the image's type." PXF_KEEPS_ALPHA

const pxf_op_def pxf_arithmetic_ops[] = {
    PXF_OP("add", sum_params, PXF_OP_ANY_SIZE, lower_add, "Adds an image or a constant.",
           "`out = (in + w) * scale`." WHERE),
    PXF_OP("subtract", sum_params, PXF_OP_ANY_SIZE, lower_subtract,
           "Subtracts an image or a constant.", "`out = (in - w) * scale`." WHERE),
    PXF_OP("multiply", product_params, PXF_OP_ANY_SIZE, lower_multiply,
           "Multiplies by an image or a constant.",
           "`out = in * w * scale`, so `scale=255` gives the plain product of two u8 "
           "images." WHERE_FRACTION),
    PXF_OP("divide", product_params, PXF_OP_ANY_SIZE, lower_divide,
           "Divides by an image or a constant.",
           "`out = in / w * scale`; in an integer type, 0 where `w` is 0." WHERE_FRACTION),
    PXF_OP("abs_diff", plain_params, PXF_OP_ANY_SIZE, lower_difference,
           "Takes the distance from an image or a constant.", "`out = abs(in - w)`." WHERE),
    PXF_OP("minimum", plain_params, PXF_OP_ANY_SIZE, lower_minimum,
           "Takes the lesser of two images, or of an image and a constant.",
           "`out = w` where `w < in`, and otherwise `in`." WHERE),
    PXF_OP("maximum", plain_params, PXF_OP_ANY_SIZE, lower_maximum,
           "Takes the greater of two images, or of an image and a constant.",
           "`out = w` where `w > in`, and otherwise `in`." WHERE),
    PXF_OP("magnitude", plain_params, PXF_OP_ANY_SIZE, lower_magnitude,
           "Takes the length of the vectors that two images make.",
           "`out = sqrt(in^2 + w^2)`." WHERE),
    PXF_OP("phase", phase_params, PXF_OP_ANY_SIZE, lower_phase,
           "Takes the angle of the vectors that two images make.",
           "`out = white * angle / span`, where `angle`, from 0 to 360, is that of the point `(in, "
           "w)`, or 0 at the origin." WHERE),
    PXF_OP("compare", compare_params, PXF_OP_ANY_SIZE, lower_compare,
           "Compares with an image or a constant.",
           "White where `in`, rounded to its type, passes the test against `w`; black "
           "elsewhere." WHERE),
    PXF_OP("bitwise_and", bitwise_params, PXF_OP_ANY_SIZE, lower_and,
           "Keeps the bits that both have.", BITWISE("AND")),
    PXF_OP("bitwise_or", bitwise_params, PXF_OP_ANY_SIZE, lower_or,
           "Keeps the bits that either has.", BITWISE("OR")),
    PXF_OP("bitwise_xor", bitwise_params, PXF_OP_ANY_SIZE, lower_xor, "Keeps the bits that differ.",
           BITWISE("XOR")),
    PXF_PLAIN_OP("bitwise_not", PXF_OP_ANY_SIZE, lower_not, "Flips every bit.",
                 "`out = NOT in`, of integers in two's complement." PXF_KEEPS_ALPHA),
    {.lower = NULL},
};

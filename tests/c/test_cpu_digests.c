/*
 * Seeded chains of every operation give the same bytes on every instruction set. `--print ROUNDS`
 * lists each chain with a digest of its result instead, to compare two machines by.
 */
#include "test_cpu_support.h"

#include <inttypes.h>
#include <stdarg.h>

enum {
    IMAGES = 2,
    MOST_OPS = 3,
    MOST_SECONDS = 3 * MOST_OPS,
    MOST_SIDE = 300,
    MOST_TRIES = 20000
};

/* Arguments are drawn from what the catalogue says of them, until the library accepts them. */
typedef struct trial {
    uint64_t seed;
    pxf_batch src, seconds[MOST_SECONDS];
    pxf_shape shape; /* that the text gives so far */
    int second_count, length;
    char text[4096];
} trial;

static pxf_context *contexts[PXF_ISAS];
static long rounds = 10;
static bool prints;

static int32_t between(trial *t, int32_t low, int32_t high)
{
    return random_between(&t->seed, low, high);
}

#define ONE_OF(t, ...) \
    ((int32_t[]){__VA_ARGS__})[between(t, 0, COUNT_OF(((int32_t[]){__VA_ARGS__})) - 1)]

static __attribute__((format(printf, 2, 3))) void append(trial *t, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    t->length += vsnprintf(t->text + t->length, sizeof t->text - t->length, format, args);
    va_end(args);
    if (t->length >= (int)sizeof t->text)
        abort();
}

/* Some batches of floats have samples on which processors' own instructions disagree. */
static void add_oddities(trial *t, const pxf_batch *batch)
{
    static const float oddities[] = {NAN, INFINITY, -INFINITY, 3e9F, -3e9F, -0.0F, 0, 1e-40F};
    size_t size = pxf_dtype_size(batch->dtype);
    if (pxf_is_integer(batch->dtype) || between(t, 0, 3))
        return;
    for (size_t at = 0; at < tensor_size(batch); at += size * between(t, 1, 200)) {
        uint32_t bits = pxf_encode(batch->dtype, oddities[between(t, 0, COUNT_OF(oddities) - 1)]);
        memcpy(pixels_of(batch) + at, &bits, size);
    }
}

static pxf_batch draw_batch(trial *t, pxf_shape shape)
{
    pxf_batch batch = new_tensor(IMAGES, shape.width, shape.height, shape.channels, shape.dtype,
                                 shape.layout, &t->seed);
    add_oddities(t, &batch);
    return batch;
}

static pxf_dtype draw_dtype(trial *t)
{
    return between(t, 0, 1) ? ONE_OF(t, PXF_U8, PXF_U8, PXF_F32) : between(t, PXF_U8, PXF_F32);
}

static pxf_layout draw_layout(trial *t)
{
    return between(t, 0, 7) ? ONE_OF(t, PXF_HWC, PXF_HWC, PXF_CHW) : between(t, PXF_NV12, PXF_UYVY);
}

/* Its value is the number of a batch of the trial's. */
static void draw_images(trial *t)
{
    pxf_shape shape = t->shape;
    shape.channels = ONE_OF(t, shape.channels, shape.channels, 1, 2);
    shape.dtype = between(t, 0, 1) ? shape.dtype : draw_dtype(t);
    shape.layout = between(t, PXF_HWC, PXF_CHW);
    append(t, "second%d", t->second_count);
    t->seconds[t->second_count++] = draw_batch(t, shape);
}

static void draw_numbers(trial *t, const pxf_op_info *op, const pxf_param_info *param)
{
    int32_t length = param->length == PXF_LENGTH_CHANNELS ? ONE_OF(t, 1, t->shape.channels)
                     : param->length == PXF_LENGTH_ANY    ? ONE_OF(t, 1, 2, 3, 4, 8, 9, 12, 25)
                                                          : param->length;
    int32_t unit = param->type == PXF_PARAM_FLOAT ? 1000 : 1;
    /* These two take time for each sample of their window. */
    double most = strcmp(op->name, "bilateral_blur") == 0 ? 2
                  : strcmp(op->name, "median_blur") == 0  ? 7
                                                          : ONE_OF(t, 1, 2, 7, 30, 120);
    double low = fmax(param->min, between(t, 0, 2) ? 0 : -most);
    double high = fmax(fmin(param->max, most), low);
    for (int32_t i = 0; i < length; i++)
        append(t, "%s%g", i ? "," : "",
               (double)between(t, (int32_t)ceil(low * unit), (int32_t)ceil(high * unit)) / unit);
}

static void draw_argument(trial *t, const pxf_op_info *op, const pxf_param_info *param)
{
    append(t, " %s=", param->name);
    if (param->type == PXF_PARAM_IMAGES) {
        draw_images(t);
    } else if (param->type == PXF_PARAM_CHOICE) {
        int32_t count = 1;
        while (param->choices[count])
            count++;
        append(t, "%s", param->choices[between(t, 0, count - 1)]);
    } else {
        draw_numbers(t, op, param);
    }
}

/* Null if the text is refused. */
static pxf_chain *chain_of(const trial *t)
{
    pxf_chain *chain = NULL;
    if (pxf_chain_parse(&chain, t->text) != PXF_OK)
        return NULL;
    const pxf_batch *second = t->seconds;
    for (pxf_op *op = pxf_chain_ops(chain); op < pxf_chain_ops(chain) + pxf_chain_length(chain);
         op++)
        for (pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++)
            if (arg->value.kind == PXF_VALUE_WORD && strncmp(arg->value.as.word, "second", 6) == 0)
                arg->value = pxf_images(second++);
    return chain;
}

/* The images must stay small, and alike in size. */
static bool find_shape(trial *t)
{
    pxf_shape shapes[IMAGES];
    pxf_chain *chain = chain_of(t);
    bool found = chain &&
                 pxf_output_shapes(&t->src, pxf_chain_ops(chain), pxf_chain_length(chain), NULL,
                                   shapes, IMAGES) == PXF_OK &&
                 memcmp(shapes, shapes + 1, sizeof *shapes) == 0 &&
                 pxf_max(shapes->width, shapes->height) <= MOST_SIDE;
    pxf_chain_destroy(chain);
    if (found)
        t->shape = *shapes;
    return found;
}

static void drop_seconds(trial *t, int kept)
{
    while (t->second_count > kept)
        free(pixels_of(&t->seconds[--t->second_count]));
}

/* If it is refused, the trial stays as it was. */
static bool draw_op(trial *t, const pxf_op_info *op)
{
    int length = t->length;
    int second_count = t->second_count;
    append(t, " %s", op->name);
    for (size_t i = 0; i + 1 < op->param_count; i++) {
        const pxf_param_info *param = pxf_param_info_at(op, i);
        if (param->flags & PXF_PARAM_REQUIRED || between(t, 0, 2) == 0)
            draw_argument(t, op, param);
    }
    if (find_shape(t))
        return true;
    t->text[t->length = length] = '\0';
    drop_seconds(t, second_count);
    return false;
}

static size_t count_ops(void)
{
    size_t count = 0;
    while (pxf_op_info_at(count))
        count++;
    return count;
}

/* A source, and a chain that begins with `first`. */
static bool draw_trial(trial *t, const pxf_op_info *first)
{
    t->shape.width = between(t, 1, 150);
    t->shape.height = between(t, 1, 40);
    t->shape.layout = draw_layout(t);
    t->shape.channels = t->shape.layout >= PXF_NV12 ? 3 : ONE_OF(t, 1, 1, 2, 3, 3, 3, 4, 5);
    t->shape.dtype = draw_dtype(t);
    t->src = draw_batch(t, t->shape);
    bool drawn = false;
    for (int tries = 0; tries < 8 && !drawn; tries++)
        drawn = draw_op(t, first);
    for (int more = drawn ? between(t, 0, MOST_OPS - 1) : 0; more > 0; more--)
        draw_op(t, pxf_op_info_at(between(t, 0, (int32_t)count_ops() - 1)));
    return drawn;
}

static bool is_nan(pxf_dtype dtype, uint64_t bits)
{
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    return dtype == PXF_F64 ? isnan(wide) : isnan(pxf_decode(dtype, (uint32_t)bits));
}

/* Which NaN an operation makes is the processor's choice, so all count as one. */
static uint64_t digest_of(const pxf_batch *batch)
{
    uint64_t digest = 0xCBF29CE484222325;
    size_t size = pxf_dtype_size(batch->dtype);
    for (size_t at = 0; at < tensor_size(batch); at += size) {
        uint64_t bits = 0;
        memcpy(&bits, pixels_of(batch) + at, size);
        digest = (digest ^ (is_nan(batch->dtype, bits) ? UINT64_MAX : bits)) * 0x100000001B3;
        digest ^= digest >> 32;
    }
    return digest;
}

/* False if the target is refused. */
static bool run_trial(const trial *t, const pxf_batch *dst)
{
    pxf_chain *chain = must_have(chain_of(t));
    char images[80];
    snprintf(images, sizeof images, "%dx%dx%d %s %s to %s %s", t->src.first.width,
             t->src.first.height, t->src.channels, pxf_dtype_name(t->src.dtype),
             pxf_layout_name(t->src.layout), pxf_dtype_name(dst->dtype),
             pxf_layout_name(dst->layout));
    uint64_t digests[PXF_ISAS];
    bool ran = true;
    for (pxf_isa isa = 0; ran && isa <= pxf_best_isa(); isa++) {
        memset(pixels_of(dst), 0, tensor_size(dst));
        ran = pxf_run(contexts[isa], &t->src, dst, pxf_chain_ops(chain), pxf_chain_length(chain),
                      NULL) == PXF_OK;
        digests[isa] = digest_of(dst);
        CHECK((ran || isa == 0) && digests[isa] == *digests, "%s differs: %s:%s", pxf_isa_name(isa),
              images, t->text);
    }
    if (ran && prints)
        printf("%016" PRIx64 " %s:%s\n", *digests, images, t->text);
    pxf_chain_destroy(chain);
    return ran;
}

static bool try_op(const pxf_op_info *op, uint64_t seed)
{
    trial t = {.seed = seed};
    bool ran = draw_trial(&t, op);
    if (ran) {
        pxf_shape to = t.shape;
        to.dtype = between(&t, 0, 2) ? to.dtype : draw_dtype(&t);
        if (to.layout < PXF_NV12 && between(&t, 0, 2) == 0)
            to.layout = between(&t, PXF_HWC, PXF_CHW);
        pxf_batch dst =
            new_tensor(IMAGES, to.width, to.height, to.channels, to.dtype, to.layout, NULL);
        ran = run_trial(&t, &dst);
        free(pixels_of(&dst));
    }
    drop_seconds(&t, 0);
    free(pixels_of(&t.src));
    return ran;
}

static void every_operation_gives_the_same_bytes(void)
{
    for (size_t i = 0; i < count_ops(); i++) {
        uint64_t seed = i;
        for (long round = 0; round < rounds; round++) {
            int tries = 0;
            while (tries < MOST_TRIES && !try_op(pxf_op_info_at(i), next_random(&seed)))
                tries++;
            if (!CHECK(tries < MOST_TRIES, "never accepted: %s", pxf_last_error()))
                break;
        }
    }
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {TEST(every_operation_gives_the_same_bytes)};
    prints = argc == 3 && strcmp(argv[1], "--print") == 0;
    if (prints)
        rounds = strtol(argv[2], NULL, 10);
    for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
        contexts[isa] = new_context(isa, 1);
    int status = run_tests(tests, COUNT_OF(tests), prints ? 1 : argc, argv);
    for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
        pxf_context_destroy(contexts[isa]);
    return status;
}

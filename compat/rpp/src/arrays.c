/* A call's own memory, and the caller's arrays. */
#include "call.h"

#include <float.h>
#include <stdlib.h>

typedef struct rpp_block {
    struct rpp_block *next;
    max_align_t bytes[];
} rpp_block;

void *pxf_rpp_take(rpp_call *c, size_t count, size_t size)
{
    if (c->status != RPP_SUCCESS)
        return NULL;
    rpp_block *block = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    REQUIRE(block, RPP_ERROR_NOT_ENOUGH_MEMORY, "out of memory");
    if (!block)
        return NULL;
    block->next = c->blocks;
    c->blocks = block;
    return block->bytes;
}

RppStatus pxf_rpp_close(rpp_call *c)
{
    while (c->blocks) {
        rpp_block *next = c->blocks->next;
        free(c->blocks);
        c->blocks = next;
    }
    return c->status;
}

static void copy(rpp_call *c, void *to, const void *from, size_t size)
{
    rppHandle_t handle = c->request.handle;
    if (c->count)
        pxf_rpp_check(
            c, pxf_copy(handle->gpu ? handle->gpu : handle->cpu, to, from, size, handle->stream));
}

/* The caller's array where the host can read it. */
static const void *fetch(rpp_call *c, const void *array, size_t size, const char *name)
{
    REQUIRE(array || !size, RPP_ERROR_INVALID_ARGUMENTS, "%s is null", name);
    pxf_place place = pxf_place_of(array);
    REQUIRE(place.kind == PXF_MEMORY_HOST || size <= place.high - (uintptr_t)array,
            RPP_ERROR_INVALID_ARGUMENTS, "%s ends before the %zu bytes that the call needs", name,
            size);
    if (place.kind <= PXF_MEMORY_PINNED)
        return array;
    void *fetched = pxf_rpp_take(c, size, 1);
    copy(c, fetched, array, size);
    return fetched;
}

void *pxf_rpp_scratch(rpp_call *c, int slot, size_t size)
{
    void *memory = NULL;
    if (c->request.backend == RPP_HOST_BACKEND)
        return pxf_rpp_take(c, size, 1);
    if (c->count)
        pxf_rpp_check(c, pxf_rpp_device_scratch(c->request.handle, slot, size, &memory));
    return memory;
}

rpp_loan pxf_rpp_lend(rpp_call *c, int slot, void *array, size_t size, const char *name)
{
    REQUIRE(array, RPP_ERROR_INVALID_ARGUMENTS, "%s is null", name);
    pxf_memory_kind unreachable =
        c->request.backend == RPP_HOST_BACKEND ? PXF_MEMORY_DEVICE : PXF_MEMORY_HOST;
    if (pxf_place_of(array).kind != unreachable)
        return (rpp_loan){array, array, size};
    rpp_loan loan = {array, pxf_rpp_scratch(c, slot, size), size};
    copy(c, loan.data, array, size);
    return loan;
}

void pxf_rpp_give_back(rpp_call *c, const rpp_loan *loan)
{
    if (loan->data != loan->callers)
        copy(c, loan->callers, loan->data, loan->size);
}

static double half_value(uint16_t bits)
{
    int exponent = bits >> 10 & 31;
    double size = exponent ? ldexp(1024 + (bits & 1023), exponent - 25) : ldexp(bits & 1023, -24);
    return bits >> 15 ? -size : size;
}

static double number_at(const void *array, RpptDataType type, size_t i)
{
    switch (type) {
    case U8:
        return ((const Rpp8u *)array)[i];
    case I8:
        return ((const Rpp8s *)array)[i];
    case F16:
        return half_value(((const Rpp16u *)array)[i]);
    case I32:
        return ((const Rpp32s *)array)[i];
    case U32:
        return ((const Rpp32u *)array)[i];
    default:
        return ((const Rpp32f *)array)[i];
    }
}

double *pxf_rpp_read(rpp_call *c, const void *array, RpptDataType type, size_t count,
                     const char *name)
{
    size_t size = type == U8 || type == I8 ? 1 : type == F16 ? 2 : 4;
    const void *fetched = fetch(c, array, count * size, name);
    double *numbers = pxf_rpp_take(c, count, sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++) {
        double number = number_at(fetched, type, i);
        REQUIRE(!isnan(number), RPP_ERROR_INVALID_ARGUMENTS, "%s[%zu] is NaN", name, i);
        numbers[i] = isinf(number) ? copysign(FLT_MAX, number) : number;
    }
    return numbers;
}

/* A value that all images share is passed once, so that the engine can plan them as one. */
pxf_value pxf_rpp_each(rpp_call *c, double *numbers, int32_t length, double gain, double offset)
{
    bool is_shared = c->count > 0;
    for (size_t i = 0; i < (size_t)c->count * length; i++) {
        numbers[i] = gain * numbers[i] + offset;
        is_shared = is_shared && (i < (size_t)length || numbers[i] == numbers[i - length]);
    }
    if (is_shared)
        return length == 1 ? pxf_all(*numbers) : pxf_list(numbers, length);
    return pxf_each_list(numbers, length);
}

pxf_arg pxf_rpp_side(rpp_call *c, const pxf_box *boxes, bool is_width)
{
    double *sides = NUMBERS(1);
    FOR_IMAGES (i)
        sides[i] = is_width ? boxes[i].width : boxes[i].height;
    return (pxf_arg){is_width ? "width" : "height", EACH(sides, 1)};
}

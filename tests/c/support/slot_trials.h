/*
 * Tries vector slots against their portable twins, on buffers that touch guard pages.
 * With `--bench [PREFIX]`, a program that uses it times them instead.
 */
#ifndef PXF_TESTS_SLOT_TRIALS_H
#define PXF_TESTS_SLOT_TRIALS_H

#include "test_cpu_support.h"

enum {
    AREAS = 16,
    AREA_SIZE = 1 << 20,
    MAX_TAPS = 49,
    BENCH_COUNT = 1024,
    UNTOUCHED = 0xA5
};

/* One call's arguments. Each maker fills those that its slot takes. */
typedef struct trial {
    uint64_t seed;
    int variant;
    size_t count;
    bool wide;  /* a sweep may have wide windows */
    bool timed; /* so the numbers must be ordinary ones */
    int inputs, outputs;
    uint8_t *out[PXF_MAX_LANES];
    size_t out_size;
    const uint8_t *in[MAX_TAPS + 1];
    pxf_term terms[MAX_TAPS + 1];
    float numbers[PXF_LEVELS];
    int lanes, size;
    pxf_sum_kind kind;
    pxf_spread spread;
    pxf_yuv yuv;
    pxf_fir fir;
    pxf_sweep sweep;
    pxf_pick pick;
} trial;

int32_t between(trial *t, int32_t low, int32_t high);
/* At the start or the end of an area. Outputs have the first areas. */
uint8_t *place(trial *t, int area, size_t size);
void add_outputs(trial *t, int count, size_t size);
/* Floats are about as large as bytes, with halves among them, and with `odd` ones as well. */
uint8_t *new_input(trial *t, pxf_dtype dtype, size_t count, bool odd);
/* Rows that overlap, as a stencil's do. Words go from 0 to `top`. */
void add_rows(trial *t, int32_t taps, int size, int32_t top);
void add_numbers(trial *t);

typedef struct slot_test {
    const char *name;
    int variants;
    void (*make)(trial *t);
    void (*call)(const pxf_slots *slots, const trial *t);
} slot_test;

#define DEFINE_CALL(name, variants, call)                       \
    static void call_##name(const pxf_slots *s, const trial *t) \
    {                                                           \
        call;                                                   \
    }
#define LIST_SLOT(name, variants, call) {#name, variants, make_##name, call_##name},

int test_slots(const slot_test *slots, size_t count, int argc, char **argv);

#endif

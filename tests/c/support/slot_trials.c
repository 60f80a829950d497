#include "support/slot_trials.h"

#include <time.h>

static uint8_t *areas;
static const slot_test *all_slots;
static size_t slot_count;

int32_t between(trial *t, int32_t low, int32_t high)
{
    return random_between(&t->seed, low, high);
}

uint8_t *place(trial *t, int area, size_t size)
{
    uint8_t *start = areas + area * (AREA_SIZE + page_size());
    return t->timed ? start + 320 * area : between(t, 0, 3) ? start + AREA_SIZE - size : start;
}

void add_outputs(trial *t, int count, size_t size)
{
    t->out_size = size;
    for (t->outputs = 0; t->outputs < count; t->outputs++)
        t->out[t->outputs] = place(t, t->outputs, size);
}

uint8_t *new_input(trial *t, pxf_dtype dtype, size_t count, bool odd)
{
    static const float oddities[] = {NAN,   INFINITY, -INFINITY, 3e9F,  -3e9F,
                                     -0.0F, 1e-7F,    65519,     65520, 32767.5F};
    uint8_t *samples = place(t, PXF_MAX_LANES + t->inputs++, count * PXF_SAMPLE_SIZE(dtype));
    fill_samples(samples, dtype == PXF_F32 ? PXF_F32 : PXF_U8,
                 dtype == PXF_F32 ? 0 : count * PXF_SAMPLE_SIZE(dtype), &t->seed);
    for (size_t i = 0; i < count && dtype == PXF_F32; i++) {
        float value = (float)between(t, -60000, 120000) / (between(t, 0, 3) ? 397.0F : 2.0F);
        if (odd && !t->timed && between(t, 0, 7) == 0)
            value = oddities[between(t, 0, COUNT_OF(oddities) - 1)];
        memcpy(samples + 4 * i, &value, sizeof value);
    }
    return samples;
}

void add_rows(trial *t, int32_t taps, int size, int32_t top)
{
    size_t count = t->count + taps - 1;
    uint8_t *samples = new_input(t,
                                 size == 4   ? PXF_F32
                                 : size == 2 ? PXF_I16
                                             : PXF_U8,
                                 count, false);
    for (size_t i = 0; i < count && size == 2; i++)
        memcpy(samples + 2 * i, &(int16_t){(int16_t)between(t, top < 0 ? top : 0, abs(top))}, 2);
    for (int32_t k = 0; k < taps; k++)
        t->in[k] = samples + k * size;
    t->fir = (pxf_fir){.rows = t->in, .terms = t->terms, .taps = taps};
}

void add_numbers(trial *t)
{
    for (size_t i = 0; i < COUNT_OF(t->numbers); i++)
        t->numbers[i] = (float)between(t, -2000, 2000) / 997;
}

/* The outputs, each with the bytes around it that are not a guard page's. */
static size_t run_trial(const slot_test *slot, const pxf_slots *slots, const trial *t,
                        uint8_t *record)
{
    enum {
        MARGIN = 128
    };
    int outputs = t->outputs;
    uint8_t *starts[PXF_MAX_LANES];
    for (int c = 0; c < outputs; c++) {
        starts[c] = t->out[c] - (t->out[c] == areas + c * (AREA_SIZE + page_size()) ? 0 : MARGIN);
        memset(starts[c], UNTOUCHED, t->out_size + MARGIN);
    }
    slot->call(slots, t);
    for (int c = 0; c < outputs; c++)
        memcpy(record + c * (t->out_size + MARGIN), starts[c], t->out_size + MARGIN);
    return t->outputs * (t->out_size + MARGIN);
}

static void compare_with_portable(pxf_isa isa)
{
    static uint8_t expected[AREA_SIZE];
    static uint8_t found[AREA_SIZE];
    if (isa > pxf_best_isa()) {
        skip_test("this processor lacks the instructions");
        return;
    }
    pxf_slots portable;
    pxf_slots vector;
    pxf_slots_init(&portable, PXF_ISA_C);
    pxf_slots_init(&vector, isa);
    for (size_t i = 0; i < offsetof(pxf_slots, sweeps_wide); i += sizeof vector.split)
        CHECK(memcmp((char *)&vector + i, (char *)&portable + i, sizeof vector.split) != 0 ||
                  i == offsetof(pxf_slots, sweep[PXF_SUM_SMALL]),
              "slot %zu is still the portable one", i / sizeof vector.split);

    for (const slot_test *slot = all_slots; slot < all_slots + slot_count; slot++) {
        for (int variant = 0; variant < slot->variants; variant++) {
            for (size_t count = 1; count < 600; count += count < 200 ? 1 : 13) {
                trial t = {.seed = 1000 * count + variant,
                           .variant = variant,
                           .count = count,
                           .wide = vector.sweeps_wide && count % 3};
                slot->make(&t);
                size_t size = run_trial(slot, &portable, &t, expected);
                run_trial(slot, &vector, &t, found);
                if (!CHECK(memcmp(expected, found, size) == 0, "%s %d differs on %zu", slot->name,
                           variant, count))
                    break;
            }
        }
    }
}

#ifdef __aarch64__
static void neon_equals_portable(void)
{
    compare_with_portable(PXF_ISA_NEON);
}

static const test_case tests[] = {TEST(neon_equals_portable)};
#else
static void avx2_equals_portable(void)
{
    compare_with_portable(PXF_ISA_AVX2);
}

static void avx512_equals_portable(void)
{
    compare_with_portable(PXF_ISA_AVX512);
}

static const test_case tests[] = {TEST(avx2_equals_portable), TEST(avx512_equals_portable)};
#endif

static double least_nanoseconds(const slot_test *slot, int variant, pxf_isa isa)
{
    pxf_slots slots;
    pxf_slots_init(&slots, isa);
    trial t = {.seed = 1,
               .variant = variant,
               .count = BENCH_COUNT,
               .wide = slots.sweeps_wide,
               .timed = true};
    slot->make(&t);
    int calls = isa == PXF_ISA_C ? 1 : 20;
    double least = INFINITY;
    for (int round = 0; round < (isa == PXF_ISA_C ? 10 : 200); round++) {
        struct timespec times[2];
        clock_gettime(CLOCK_MONOTONIC, &times[0]);
        for (int i = 0; i < calls; i++)
            slot->call(&slots, &t);
        clock_gettime(CLOCK_MONOTONIC, &times[1]);
        least = fmin(least, (double)(times[1].tv_sec - times[0].tv_sec) * 1e9 +
                                (double)(times[1].tv_nsec - times[0].tv_nsec));
    }
    return least / calls;
}

static void bench(const char *prefix)
{
    printf("nanoseconds for %d items\n%-12s", BENCH_COUNT, "slot");
    for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
        printf("%10s", pxf_isa_name(isa));
    for (const slot_test *slot = all_slots; slot < all_slots + slot_count; slot++) {
        for (int variant = 0;
             variant < slot->variants && strncmp(slot->name, prefix, strlen(prefix)) == 0;
             variant++) {
            printf("\n%-9s %2d", slot->name, variant);
            for (pxf_isa isa = 0; isa <= pxf_best_isa(); isa++)
                printf("%10.0f", least_nanoseconds(slot, variant, isa));
        }
    }
    putchar('\n');
}

int test_slots(const slot_test *slots, size_t count, int argc, char **argv)
{
    all_slots = slots;
    slot_count = count;
    areas = map_guarded(AREAS, AREA_SIZE);
    if (argc > 1 && strcmp(argv[1], "--bench") == 0) {
        bench(argc > 2 ? argv[2] : "");
        return 0;
    }
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}

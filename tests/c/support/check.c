#include "support/check.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum {
    MAX_REPORTS = 20,
    EXIT_SKIPPED = 77
};

static atomic_int failures;
static const char *skip_reason;

bool fail_check(const char *file, int line, const char *format, ...)
{
    if (atomic_fetch_add(&failures, 1) >= MAX_REPORTS)
        return false;
    va_list args;
    va_start(args, format);
    printf("%s:%d: ", file, line);
    vprintf(format, args);
    printf("\n");
    va_end(args);
    return false;
}

void skip_test(const char *reason)
{
    skip_reason = reason;
}

static bool is_chosen(const char *name, int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], name) == 0)
            return true;
    return argc < 2;
}

int run_tests(const test_case *tests, size_t count, int argc, char **argv)
{
    int passed = 0;
    int failed = 0;
    int skipped = 0;
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    for (size_t i = 0; i < count; i++) {
        if (!is_chosen(tests[i].name, argc, argv))
            continue;
        failures = 0;
        skip_reason = NULL;
        tests[i].run();
        if (failures) {
            printf("FAILED %s (%d checks)\n", tests[i].name, (int)failures);
            failed++;
        } else if (skip_reason) {
            printf("skipped %s: %s\n", tests[i].name, skip_reason);
            skipped++;
        } else {
            passed++;
        }
    }
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    if (failed || passed + skipped == 0)
        return 1;
    return passed ? 0 : EXIT_SKIPPED;
}

uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(*state >> 32);
}

int32_t random_between(uint64_t *state, int32_t low, int32_t high)
{
    return low + (int32_t)(next_random(state) % (uint32_t)(high - low + 1));
}

/* Each sanitizer's run time defines this. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
void __sanitizer_print_stack_trace(void) __attribute__((weak));

bool is_emulated(void)
{
    return getenv("PIXFUSE_TEST_EMULATED");
}

bool can_measure_memory(void)
{
    bool has_company = __sanitizer_print_stack_trace || is_emulated();
    if (has_company)
        skip_test("a sanitizer or an emulator takes memory of its own");
    return !has_company;
}

long peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

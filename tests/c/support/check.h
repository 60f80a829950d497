/* The C tests' harness. A program's arguments, if any, name the tests to run. */
#ifndef PXF_TESTS_CHECK_H
#define PXF_TESTS_CHECK_H

#include <pixfuse/pixfuse.h>

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Gives the exit status: 1 if a check failed, 77 if every test was skipped. */
int run_tests(const test_case *tests, size_t count, int argc, char **argv);

/* The current test counts as skipped, not as passed. */
void skip_test(const char *reason);

/* These record a failure and carry on; each gives whether it held. Any thread may call them. */
#define CHECK(condition, ...) ((condition) ? true : fail_check(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK_OK(call) CHECK((call) == PXF_OK, "%s: %s", #call, pxf_last_error())
#define CHECK_REFUSED(call, words)                             \
    CHECK((call) != PXF_OK && strstr(pxf_last_error(), words), \
          "expected a refusal with \"%s\"; the last error is \"%s\"", words, pxf_last_error())

bool fail_check(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool is_emulated(void);
/* False under a sanitizer or an emulator, and the test is then skipped. */
bool can_measure_memory(void);
/* The most that this process has had in memory. */
long peak_bytes(void);

/* A small generator, so that tests are the same everywhere. */
uint32_t next_random(uint64_t *state);
/* From `low` to `high`, both included. */
int32_t random_between(uint64_t *state, int32_t low, int32_t high);

#endif

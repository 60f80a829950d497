/*
 * Each allocation of the codecs' libraries fails in turn. They are out of the linker's sight, so
 * this program replaces glibc's allocator. A sanitizer does that itself, and the tests then skip.
 */
#include "test_cpu_support.h"

#include <pixfuse/io.h>

#include <errno.h>

static long until_failure; /* the allocation that takes this to 0 fails */
static long live;
static size_t least_failing; /* bytes */

#if defined(__GLIBC__) && !defined(PXF_SANITIZED)
static const bool can_fail = true;

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's names */
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);
/* NOLINTEND(bugprone-reserved-identifier) */

#define VISIBLE __attribute__((visibility("default")))

static bool fails(size_t size)
{
    if (size < least_failing || --until_failure != 0)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
VISIBLE void *aligned_alloc(size_t alignment, size_t size)
{
    void *memory = fails(size) ? NULL : __libc_memalign(alignment, size);
    live += memory != NULL;
    return memory;
}

VISIBLE int posix_memalign(void **memory, size_t alignment, size_t size)
{
    return (*memory = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

VISIBLE void *malloc(size_t size)
{
    return aligned_alloc(_Alignof(max_align_t), size);
}

VISIBLE void *calloc(size_t count, size_t size)
{
    void *memory = aligned_alloc(_Alignof(max_align_t), count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

VISIBLE void *realloc(void *old, size_t size)
{
    if (!old)
        return malloc(size);
    return fails(size) ? NULL : __libc_realloc(old, size);
}

VISIBLE void free(void *memory)
{
    live -= memory != NULL;
    __libc_free(memory);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
#else
static const bool can_fail = false;
#endif

typedef struct job {
    char path[64];
    pxf_batch image;
    pxf_write_options options;
    pxf_picture *right;
} job;

/* Fails one allocation, if it reaches it. On success, `picture` is what the file holds. */
typedef pxf_status attempt(const job *j, pxf_picture **picture, long failing, bool *reached);

static pxf_status read_file(const job *j, pxf_picture **picture, long failing, bool *reached)
{
    until_failure = failing;
    pxf_status status = pxf_read(picture, j->path, NULL);
    *reached = until_failure <= 0;
    until_failure = 0;
    return status;
}

static pxf_status write_file(const job *j, pxf_picture **picture, long failing, bool *reached)
{
    unlink(j->path);
    until_failure = failing;
    pxf_status status = pxf_write(j->path, &j->image, &j->options);
    *reached = until_failure <= 0;
    until_failure = 0;
    CHECK((status == PXF_OK) == (access(j->path, F_OK) == 0), "%s: status %d", j->path, status);
    return status == PXF_OK ? pxf_read(picture, j->path, NULL) : status;
}

static bool are_same(const pxf_picture *a, const pxf_picture *b)
{
    return a->size == b->size && memcmp(a->data, b->data, a->size) == 0 &&
           a->profile_size == b->profile_size &&
           (!a->profile || memcmp(a->profile, b->profile, a->profile_size) == 0);
}

static void fail_each_allocation(const job *j, attempt *run, const char *action)
{
    bool reached = true;
    long failing = 1;
    for (; reached; failing++) {
        long live_before = live;
        pxf_picture *picture = NULL;
        pxf_status status = run(j, &picture, failing, &reached);
        CHECK(status == PXF_OK ? are_same(picture, j->right)
                               : reached && status == PXF_ERROR_MEMORY,
              "%s %s, allocation %ld: %s", action, j->path, failing,
              status == PXF_OK ? "the picture differs" : pxf_last_error());
        pxf_picture_destroy(picture);
        CHECK(live == live_before, "%s %s, allocation %ld: %ld leaked", action, j->path, failing,
              live - live_before);
    }
    CHECK(failing > 3, "%s %s made only %ld allocations", action, j->path, failing - 2);
}

static void try_format(pxf_file_format format, int32_t channels, int32_t quality, bool reads)
{
    if (!can_fail || pxf_file_format_lacks(format)) {
        skip_test(can_fail ? "the codec is absent" : "the allocator cannot be replaced");
        return;
    }
    char folder[] = "/tmp/pixfuse-XXXXXX";
    uint64_t seed = 1;
    /* The least header that libpng takes, and then noise, or it finds the packed chunk too short.
     */
    uint8_t profile[256] = "\0\0\1\0none\2\0\0\0mntrRGB XYZ \0\0\0\0\0\0\0\0\0\0\0\0acsp";
    fill_samples(profile + 132, PXF_U8, sizeof profile - 132, &seed);
    job j = {.image = new_tensor(1, 24, 18, channels, PXF_U8, PXF_HWC, &seed),
             .options = pxf_write_defaults()};
    j.options.quality = quality;
    j.options.profile = profile;
    j.options.profile_size = sizeof profile;
    snprintf(j.path, sizeof j.path, "%s/picture.%s", (char *)must_have(mkdtemp(folder)),
             pxf_file_format_name(format));
    if (CHECK_OK(pxf_write(j.path, &j.image, &j.options)) &&
        CHECK_OK(pxf_read(&j.right, j.path, NULL)) &&
        CHECK(j.right->profile_size == sizeof profile, "%s has no profile", j.path)) {
        if (reads)
            fail_each_allocation(&j, read_file, "reading");
        fail_each_allocation(&j, write_file, "writing");
    }
    pxf_picture_destroy(j.right);
    free(pixels_of(&j.image));
    unlink(j.path);
    CHECK(rmdir(folder) == 0, "a file was left in %s", folder);
}

static void jpeg(void)
{
    try_format(PXF_FILE_JPEG, 3, 75, true);
}

static void png(void)
{
    try_format(PXF_FILE_PNG, 4, 100, true);
}

/* Without memory, libwebp 1.2's lossless decoder, which alpha also takes, frees a wild pointer. */
static void webp(void)
{
    try_format(PXF_FILE_WEBP, 3, 75, true);
    try_format(PXF_FILE_WEBP, 4, 75, false);
    try_format(PXF_FILE_WEBP, 4, 100, false);
}

/* libtiff itself leaks or crashes where its tables of tags find no memory, so only buffers fail. */
static void tiff_buffers(void)
{
    least_failing = 4096;
    try_format(PXF_FILE_TIFF, 4, 100, true);
    least_failing = 0;
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {TEST(jpeg), TEST(png), TEST(webp), TEST(tiff_buffers)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}

/* The cache of compiled kernels on disk. */
#include "gpu/disk_cache.h"
#include "support/twins.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Runs a kernel in a new context, and gives how many it had to compile. */
static uint64_t compiles_with_cache(const char *folder)
{
    pxf_context_options options = pxf_context_defaults();
    options.cache_dir = folder;
    pxf_context *gpu = open_gpu(&options);
    uint8_t byte = 10;
    void *pixel = upload(gpu, &byte, 1);
    pxf_batch image = pxf_tensor(pixel, 1, 1, 1, 1, PXF_U8, PXF_HWC);
    pxf_op op = pxf_brightness(pxf_all(2), pxf_all(1));
    CHECK_OK(pxf_run(gpu, &image, &image, &op, 1, NULL));
    CHECK(pxf_copy(gpu, &byte, pixel, 1, NULL) == PXF_OK && byte == 21, "the kernel is wrong");
    pxf_free(gpu, pixel);
    uint64_t compiles = pxf_context_count(gpu, PXF_COUNTER_COMPILES);
    pxf_context_destroy(gpu);
    return compiles;
}

static size_t for_entries(const char *folder, int (*action)(const char *path))
{
    char pattern[128];
    glob_t found = {0};
    (void)snprintf(pattern, sizeof pattern, "%s/*", folder);
    (void)glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    for (size_t i = 0; action && i < count; i++)
        CHECK(action(found.gl_pathv[i]) == 0, "cannot change %s", found.gl_pathv[i]);
    globfree(&found);
    return count;
}

static int damage(const char *path)
{
    return truncate(path, 1000);
}

static void test_the_cache_on_disk_only_saves_time(void)
{
    char folder[] = P_tmpdir "/pixfuse-cache-XXXXXX";
    pxf_context *gpu = open_gpu(NULL);
    pxf_context_destroy(gpu);
    if (!gpu || !CHECK(mkdtemp(folder), "no folder"))
        return;
    CHECK(compiles_with_cache(folder) == 1, "a cold cache");
    CHECK(compiles_with_cache(folder) == 0, "a warm cache");
    CHECK(for_entries(folder, damage) == 1 && compiles_with_cache(folder) == 1, "a damaged entry");
    CHECK(compiles_with_cache(folder) == 0, "the entry was mended");
    CHECK(chmod(folder, 0777) == 0 && compiles_with_cache(folder) == 1,
          "a folder that others can write to");
    CHECK(compiles_with_cache("/dev/null/none") == 1, "a folder that cannot be made");
    for_entries(folder, unlink);
    rmdir(folder);
}

static void test_the_cache_on_disk_is_capped(void)
{
    char folder[] = P_tmpdir "/pixfuse-cache-XXXXXX";
    char bytes[992] = "code";
    pxf_code code = {bytes, sizeof bytes};
    if (!CHECK(mkdtemp(folder), "no folder"))
        return;
    for (uint64_t i = 0; i < 12; i++) {
        usleep(11000); /* so that the entries' times differ on any file system's clock */
        pxf_cache_write(folder, (uint64_t[]){0, i}, &code, 5000);
    }
    CHECK(for_entries(folder, NULL) <= 5, "the cap was passed");
    CHECK(!pxf_cache_read(folder, (uint64_t[]){0, 0}, &code), "the oldest entry stayed");
    if (CHECK(pxf_cache_read(folder, (uint64_t[]){0, 11}, &code), "the newest entry went"))
        free(code.bytes);
    for_entries(folder, unlink);
    rmdir(folder);
}

int main(int argc, char **argv)
{
    const test_case tests[] = {TEST(test_the_cache_on_disk_only_saves_time),
                               TEST(test_the_cache_on_disk_is_capped)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}

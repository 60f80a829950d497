#include "gpu/disk_cache.h"

#include "gpu/hash.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* An entry is a checksum of its name and code, then the code. */
static const char prefix[] = "kernel-";

enum {
    LARGEST_ENTRY = 64 << 20
};

char *pxf_cache_folder(const char *chosen)
{
    if (!chosen)
        chosen = secure_getenv("PIXFUSE_CACHE_DIR");
    if (chosen)
        return *chosen ? strdup(chosen) : NULL;
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    char *folder = NULL;
    int length = caches && *caches == '/' ? asprintf(&folder, "%s/pixfuse", caches)
                 : home && *home          ? asprintf(&folder, "%s/.cache/pixfuse", home)
                                          : -1;
    return length < 0 ? NULL : folder;
}

/* Entries are code that will run, so a folder that others can write to is not used. */
static bool is_private(const char *folder)
{
    struct stat status;
    return stat(folder, &status) == 0 && S_ISDIR(status.st_mode) &&
           !(status.st_mode & (S_IWGRP | S_IWOTH)) &&
           (status.st_uid == geteuid() || status.st_uid == 0);
}

static bool path_of(const char *folder, const uint64_t name[2], const char *ending,
                    char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/%s%016" PRIx64 "%016" PRIx64 "%s", folder, prefix, name[0],
                    name[1], ending) < PATH_MAX;
}

static uint64_t checksum_of(const uint64_t name[2], const pxf_code *code)
{
    return pxf_hash(name[0] ^ name[1], code->bytes, code->size);
}

static bool read_entry(int file, const uint64_t name[2], pxf_code *code)
{
    struct stat status;
    uint64_t checksum;
    if (fstat(file, &status) != 0 || status.st_size > LARGEST_ENTRY ||
        read(file, &checksum, sizeof checksum) != sizeof checksum)
        return false;
    code->size = (size_t)status.st_size - sizeof checksum;
    code->bytes = calloc(code->size + 1, 1);
    if (code->bytes && read(file, code->bytes, code->size) == (ssize_t)code->size &&
        checksum == checksum_of(name, code))
        return true;
    free(code->bytes);
    code->bytes = NULL;
    return false;
}

bool pxf_cache_read(const char *folder, const uint64_t name[2], pxf_code *code)
{
    char path[PATH_MAX];
    if (!folder || !is_private(folder) || !path_of(folder, name, "", path))
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool found = read_entry(file, name, code);
    if (found)
        (void)futimens(file, NULL);
    close(file);
    return found;
}

static void make_folders(const char *folder)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/", folder);
    for (char *end = strchr(path + 1, '/'); end; end = strchr(end + 1, '/')) {
        *end = '\0';
        (void)mkdir(path, S_IRWXU);
        *end = '/';
    }
}

/* Adds up the entries last used after `cutoff`, removes the others, and finds the span of uses. */
static int64_t sweep(DIR *entries, double cutoff, double uses[2])
{
    int64_t total = 0;
    uses[0] = INFINITY;
    uses[1] = -INFINITY;
    rewinddir(entries);
    for (struct dirent *entry = readdir(entries); entry; entry = readdir(entries)) {
        struct stat status;
        if (strncmp(entry->d_name, prefix, strlen(prefix)) != 0 ||
            fstatat(dirfd(entries), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        double used = (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
        if (used <= cutoff) {
            (void)unlinkat(dirfd(entries), entry->d_name, 0);
            continue;
        }
        total += status.st_size;
        uses[0] = fmin(uses[0], used);
        uses[1] = fmax(uses[1], used);
    }
    return total;
}

static void trim(const char *folder, int64_t most_bytes)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    double uses[2];
    double cutoff = -INFINITY;
    while (sweep(entries, cutoff, uses) > most_bytes)
        cutoff = uses[0] + (uses[1] - uses[0]) / 4;
    closedir(entries);
}

void pxf_cache_write(const char *folder, const uint64_t name[2], const pxf_code *code,
                     int64_t most_bytes)
{
    char path[PATH_MAX];
    char temporary[PATH_MAX];
    if (!folder || !path_of(folder, name, "", path) || !path_of(folder, name, ".XXXXXX", temporary))
        return;
    make_folders(folder);
    int file = is_private(folder) ? mkostemp(temporary, O_CLOEXEC) : -1;
    if (file < 0)
        return;
    uint64_t checksum = checksum_of(name, code);
    bool written = write(file, &checksum, sizeof checksum) == sizeof checksum &&
                   write(file, code->bytes, code->size) == (ssize_t)code->size;
    if (close(file) != 0 || !written || rename(temporary, path) != 0)
        (void)unlink(temporary);
    trim(folder, most_bytes);
}

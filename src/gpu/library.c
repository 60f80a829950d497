#include "gpu/library.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

const char *pxf_find_symbols(void *library, const char *const *names, void *table)
{
    for (size_t i = 0; names[i]; i++) {
        void *symbol = dlsym(library, names[i]);
        if (!symbol)
            return names[i];
        memcpy((char *)table + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return NULL;
}

typedef struct search {
    const char *name;
    unsigned long long loads;
    bool is_new;
    char path[PATH_MAX];
} search;

static int look_at_library(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    search *s = data;
    if (!s->is_new && info->dlpi_adds == s->loads)
        return -1;
    s->is_new = true;
    s->loads = info->dlpi_adds;
    const char *slash = strrchr(info->dlpi_name, '/');
    if (!slash || strncmp(slash + 1, s->name, strlen(s->name)) != 0)
        return 0;
    (void)snprintf(s->path, sizeof s->path, "%s", info->dlpi_name);
    return 1;
}

void *pxf_loaded_library(pxf_lookout *lookout)
{
    void *library = atomic_load(&lookout->library);
    if (library)
        return library;
    search s; /* its path is too long to clear at each call */
    s.name = lookout->name;
    s.loads = atomic_load(&lookout->loads_when_missing);
    s.is_new = false;
    if (dl_iterate_phdr(look_at_library, &s) > 0)
        library = dlopen(s.path, RTLD_NOW | RTLD_NOLOAD);
    if (library)
        atomic_store(&lookout->library, library);
    else if (s.is_new)
        atomic_store(&lookout->loads_when_missing, s.loads);
    return library;
}

bool pxf_folder_of(const void *address, char *folder, size_t size)
{
    Dl_info library;
    const char *end = dladdr(address, &library) ? strrchr(library.dli_fname, '/') : NULL;
    return end && snprintf(folder, size, "%.*s", (int)(end - library.dli_fname),
                           library.dli_fname) < (int)size;
}

bool pxf_try_matches(const char *root, const char *folders, const char *name,
                     bool (*take)(const char *path))
{
    char pattern[PATH_MAX];
    if (!root ||
        snprintf(pattern, sizeof pattern, "%s/%s/%s", root, folders, name) >= (int)sizeof pattern)
        return false;
    glob_t matches = {0};
    bool found = false;
    if (glob(pattern, 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc && !found; i++)
            found = take(matches.gl_pathv[i]);
    globfree(&matches);
    return found;
}

#include "machine.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct allocation {
    struct allocation *next;
    char *memory;
    size_t size;
    int gpu;
} allocation;

typedef struct loaded_code {
    const shim_export *kernel; /* null for a real compiler's code */
    int gpu;
} loaded_code;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;
static atomic_int starter, until_failure, things_held;

SHIM_API void shim_fail_after(int successes)
{
    until_failure = successes + 1;
}

SHIM_API int shim_things_held(void)
{
    return things_held;
}

/* Allocations, pools and modules all take a GPU's memory. */
static void *hold(size_t size)
{
    void *memory = NULL;
    if ((until_failure > 0 && --until_failure == 0) || size > (size_t)1 << 36 ||
        posix_memalign(&memory, 256, size) != 0)
        return NULL;
    things_held++;
    return memset(memory, 0xFF, size);
}

static void let_go(void *memory)
{
    things_held--;
    free(memory);
}

bool is_started(void)
{
    return starter == getpid();
}

int shim_init(unsigned flags)
{
    atomic_compare_exchange_strong(&starter, &(int){0}, getpid());
    return is_started() ? 0 : NOT_STARTED;
}

/* clang-format off */
DOES(shim_device_count, (int *count), *count = GPUS)
DOES(shim_device_at, (int *device, int ordinal), *device = ordinal)
DOES(shim_device_name, (char *name, int size, int device), (void)snprintf(name, size, "host shim"))
DOES(shim_exchange_capture_mode, (int *mode), )
DOES(shim_unload, (void *module), let_go(module))
DOES(shim_find_kernel, (void **kernel, void *module, const char *name), *kernel = module)
DOES(shim_destroy_pool, (void *pool), let_go(pool))
DOES(shim_set_pool_attribute, (void *pool, int attribute, void *value), )
DOES(shim_synchronize, (void *stream), )
/* clang-format on */

int shim_create_pool(void **pool, const pxf_pool_options *options)
{
    *pool = hold(sizeof(int));
    if (*pool)
        *(int *)*pool = options->location;
    return *pool ? 0 : PXF_DRIVER_OUT_OF_MEMORY;
}

int shim_alloc(void **memory, size_t size)
{
    allocation *added = malloc(sizeof *added);
    *memory = added ? hold(size) : NULL;
    if (!*memory) {
        free(added);
        return PXF_DRIVER_OUT_OF_MEMORY;
    }
    pthread_mutex_lock(&lock);
    *added = (allocation){allocations, *memory, size, current_gpu};
    allocations = added;
    pthread_mutex_unlock(&lock);
    return 0;
}

/* The caller holds the lock. */
static allocation **find(const void *address)
{
    allocation **link = &allocations;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->memory >= (*link)->size)
        link = &(*link)->next;
    return link;
}

pxf_place find_allocation(const void *address)
{
    pthread_mutex_lock(&lock);
    const allocation *found = *find(address);
    pxf_place place = {0};
    if (found)
        place = (pxf_place){.gpu = found->gpu,
                            .low = (uintptr_t)found->memory,
                            .high = (uintptr_t)found->memory + found->size};
    pthread_mutex_unlock(&lock);
    return place;
}

int shim_free(void *memory)
{
    pthread_mutex_lock(&lock);
    allocation **link = find(memory);
    allocation *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    if (!found)
        return INVALID_VALUE;
    let_go(found->memory);
    free(found);
    return 0;
}

int shim_alloc_in_stream(void **memory, size_t size, void *pool, void *stream)
{
    return *(int *)pool == current_gpu ? shim_alloc(memory, size) : INVALID_VALUE;
}

int shim_free_in_stream(void *memory, void *stream)
{
    return shim_free(memory);
}

int shim_fill_words(void *memory, int value, size_t count, void *stream)
{
    for (size_t i = 0; i < count; i++)
        ((int *)memory)[i] = value;
    return 0;
}

static const shim_export *open_kernel(const shim_code *header)
{
    int file = memfd_create("kernel", MFD_CLOEXEC); /* stays open, since its number is its name */
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *loaded = write(file, header + 1, header->size) == (ssize_t)header->size
                       ? dlopen(path, RTLD_NOW)
                       : NULL;
    return loaded ? dlsym(loaded, "shim_exported") : NULL;
}

/* A real compiler's code loads too, so that it can be prepared; it only cannot be launched. */
int load_code(void **loaded, const void *code)
{
    const shim_code *header = code;
    bool is_ours = strncmp(header->magic, SHIM_MAGIC, sizeof header->magic) == 0;
    const shim_export *kernel = is_ours ? open_kernel(header) : NULL;
    if (is_ours && !kernel)
        return INVALID_IMAGE;
    loaded_code *made = *loaded = hold(sizeof *made);
    if (made)
        *made = (loaded_code){kernel, current_gpu};
    return made ? 0 : PXF_DRIVER_OUT_OF_MEMORY;
}

int launch_kernel(void *loaded, const pxf_grid *grid, unsigned width, size_t most_parameter_bytes,
                  const void *parameters)
{
    const loaded_code *m = loaded;
    if (!m->kernel || m->gpu != current_gpu || m->kernel->parameter_bytes > most_parameter_bytes ||
        !grid->blocks[0] || grid->blocks[1] - 1 >= 65535 || grid->blocks[2] - 1 >= 65535 ||
        grid->threads[0] * grid->threads[1] > m->kernel->most_threads ||
        grid->shared_bytes > SHARED_BYTES)
        return INVALID_VALUE;
    run_grid(m->kernel->run, grid, width, parameters);
    return 0;
}

/*
 * The GPUs behind both of the shim's drivers. Their memory is the host's, and streams run at once.
 */
#ifndef PXF_TESTS_MACHINE_H
#define PXF_TESTS_MACHINE_H

#include "gpu/driver.h"
#include "shim.h"

/* The two makers give these the same numbers. */
enum {
    INVALID_VALUE = 1,
    NOT_STARTED = 3,
    INVALID_IMAGE = 200
};

enum {
    SHARED_BYTES = 64 << 10,
    /* With one, small images already get the tiles that large ones get on a GPU. */
    MULTIPROCESSORS = 1,
    GPUS = 2
};

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DOES(name, parameters, action) \
    SHIM_API int name parameters       \
    {                                  \
        action;                        \
        return 0;                      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* machine.c has the calls that are alike, under the names of the driver that it is built into. */
#ifdef SHIM_HIP
#define NAME_CALL(name, cuda, hip, parameters) SHIM_API int shim_##name parameters __asm__(#hip);
#else
#define NAME_CALL(name, cuda, hip, parameters) SHIM_API int shim_##name parameters __asm__(#cuda);
#endif
PXF_DRIVER_CALLS(NAME_CALL)

extern _Thread_local int current_gpu; /* or -1 */

/* False before the driver has started, and in a child forked since. */
bool is_started(void);
/* The allocation that holds an address; of no size if there is none. */
pxf_place find_allocation(const void *address);
int load_code(void **loaded, const void *code);
int launch_kernel(void *loaded, const pxf_grid *grid, unsigned width, size_t most_parameter_bytes,
                  const void *parameters);

/* In fibres.c. */
void run_grid(shim_kernel *kernel, const pxf_grid *shape, unsigned width, const void *parameters);

#endif

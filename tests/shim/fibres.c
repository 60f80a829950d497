/* Runs a grid a block at a time. A warp runs as far as it can, so a missing barrier shows. */
#include "shim.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum {
    WARP = 32,
    MOST_THREADS = SHIM_MOST_WARPS * WARP,
    STACK_BYTES = 128 << 10
};

typedef enum fibre_state {
    READY,
    AT_WARP_BARRIER,
    AT_BLOCK_BARRIER,
    DONE
} fibre_state;

static struct {
    ucontext_t context;
    fibre_state state;
    _Alignas(16) char stack[STACK_BYTES];
} fibres[MOST_THREADS];

static ucontext_t scheduler;
static shim_thread running;
static shim_kernel *kernel_to_run;
static const void *its_parameters;

static void leave_fibre(fibre_state state)
{
    volatile bool resumed = false;
    unsigned index = running.thread.y * WARP + running.thread.x;
    fibres[index].state = state;
    /* Not swapcontext, which AddressSanitizer makes slow. */
    getcontext(&fibres[index].context);
    if (!resumed) {
        resumed = true;
        setcontext(&scheduler);
    }
}

static void wait_at_barrier(int for_whole_block)
{
    leave_fibre(for_whole_block ? AT_BLOCK_BARRIER : AT_WARP_BARRIER);
}

static void fibre_main(void)
{
    kernel_to_run(&running, its_parameters);
    fibres[running.thread.y * WARP + running.thread.x].state = DONE;
}

static void resume(unsigned index)
{
    volatile bool returned = false;
    running.thread = (shim_index){index % WARP, index / WARP, 0};
    getcontext(&scheduler);
    if (!returned) {
        returned = true;
        setcontext(&fibres[index].context);
    }
}

/* Gives whether the warp waits for the block, rather than having finished. */
static bool run_warp(unsigned warp, bool backwards)
{
    for (;;) {
        unsigned in_state[DONE + 1] = {0};
        for (unsigned k = 0; k < WARP; k++) {
            unsigned index = warp * WARP + (backwards ? WARP - 1 - k : k);
            if (fibres[index].state != DONE)
                resume(index);
            in_state[fibres[index].state]++;
        }
        if (in_state[AT_WARP_BARRIER] == 0)
            return in_state[AT_BLOCK_BARRIER] > 0;
        if (in_state[AT_WARP_BARRIER] != WARP) {
            (void)fputs("a part of a warp waits at a barrier that the rest passed by\n", stderr);
            abort();
        }
    }
}

static void start_fibre(unsigned index)
{
    ucontext_t *context = &fibres[index].context;
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = fibres[index].stack, .ss_size = STACK_BYTES};
    context->uc_link = &scheduler;
    makecontext(context, fibre_main, 0);
    fibres[index].state = READY;
}

static void run_block(unsigned warps, bool backwards)
{
    for (unsigned i = 0; i < warps * WARP; i++)
        start_fibre(i);
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (unsigned w = 0; w < warps; w++)
            waiting |= run_warp(backwards ? warps - 1 - w : w, backwards);
    }
}

void shim_launch(shim_kernel *kernel, const void *parameters, shim_index grid, unsigned warps,
                 size_t shared_bytes)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    kernel_to_run = kernel;
    its_parameters = parameters;
    running.wait = wait_at_barrier;
    running.shared = malloc(shared_bytes + (shared_bytes == 0));
    for (size_t i = 0; running.shared && i < (size_t)grid.x * grid.y * grid.z; i++) {
        running.block = (shim_index){i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y};
        memset(running.shared, 0xFF,
               shared_bytes); /* NaN, for whatever is read before it is written */
        run_block(warps, i % 2);
    }
    free(running.shared);
    pthread_mutex_unlock(&lock);
}

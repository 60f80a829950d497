/* Runs a grid a block at a time. A wavefront runs as far as it can, so a missing barrier shows. */
#include "machine.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum {
    WARP = SHIM_WARP,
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
    size_t site; /* of the block's barrier */
    _Alignas(16) char stack[STACK_BYTES];
} fibres[SHIM_MOST_THREADS];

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

static void wait_for_warp(void)
{
    leave_fibre(AT_WARP_BARRIER);
}

/* The depth of the stack tells apart most of the ways to one call. */
static void wait_for_block(size_t site)
{
    unsigned index = running.thread.y * WARP + running.thread.x;
    fibres[index].site = site ^ (size_t)((char *)__builtin_frame_address(0) - fibres[index].stack)
                                    << 40;
    leave_fibre(AT_BLOCK_BARRIER);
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

static void require(bool holds, const char *mistake)
{
    if (!holds) {
        (void)fprintf(stderr, "%s\n", mistake);
        abort();
    }
}

/* Takes a warp to its next barrier; true if that is the warp's own. */
static bool step_warp(unsigned first, bool backwards)
{
    unsigned waiting = 0;
    for (unsigned k = 0; k < WARP; k++) {
        unsigned index = first + (backwards ? WARP - 1 - k : k);
        if (fibres[index].state == READY || fibres[index].state == AT_WARP_BARRIER)
            resume(index);
        waiting += fibres[index].state == AT_WARP_BARRIER;
    }
    require(waiting % WARP == 0, "a part of a warp waits at a barrier that the rest passed by");
    return waiting;
}

/* A wavefront comes to the block's barrier as one. Gives whether it has, rather than finished. */
static bool pass_block_barrier(unsigned first, unsigned end)
{
    size_t site = 0;
    for (unsigned i = first; i < end; i++) {
        if (fibres[i].state != AT_BLOCK_BARRIER)
            continue;
        require(!site || site == fibres[i].site,
                "the parts of a wavefront wait at different barriers");
        site = fibres[i].site;
        fibres[i].state = READY;
    }
    return site;
}

/* Its warps go in step, as far as each goes. */
static bool run_wavefront(unsigned first, unsigned end, bool backwards)
{
    for (bool moving = true; moving;) {
        moving = false;
        for (unsigned k = 0; k < end - first; k += WARP)
            moving |= step_warp(backwards ? end - WARP - k : first + k, backwards);
    }
    return pass_block_barrier(first, end);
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

static void run_block(unsigned threads, bool backwards)
{
    unsigned width = running.width;
    unsigned wavefronts = (threads + width - 1) / width;
    for (unsigned i = 0; i < threads; i++)
        start_fibre(i);
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (unsigned w = 0; w < wavefronts; w++) {
            unsigned first = (backwards ? wavefronts - 1 - w : w) * width;
            waiting |=
                run_wavefront(first, first + width < threads ? first + width : threads, backwards);
        }
    }
}

void run_grid(shim_kernel *kernel, const pxf_grid *shape, unsigned width, const void *parameters)
{
    shim_index grid = {shape->blocks[0], shape->blocks[1], shape->blocks[2]};
    size_t shared_bytes = shape->shared_bytes;
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    kernel_to_run = kernel;
    its_parameters = parameters;
    running = (shim_thread){
        .width = width, .wait_for_warp = wait_for_warp, .wait_for_block = wait_for_block};
    running.shared = malloc(shared_bytes + (shared_bytes == 0));
    for (size_t i = 0; running.shared && i < (size_t)grid.x * grid.y * grid.z; i++) {
        running.block = (shim_index){i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y};
        memset(running.shared, 0xFF,
               shared_bytes); /* NaN, for whatever is read before it is written */
        run_block(shape->threads[1] * WARP, i % 2);
    }
    free(running.shared);
    pthread_mutex_unlock(&lock);
}

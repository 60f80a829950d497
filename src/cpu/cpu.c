/* Cuts each pass into tasks, and gives each task a workspace to run in. */
#include "cpu/cpu.h"

#include "cpu/measure.h"
#include "cpu/pool.h"
#include "cpu/tables.h"
#include "cpu/unit.h"

#include <stdlib.h>

enum {
    MAX_THREADS = 1024,
    MAX_ROUNDS = 4,          /* so that a slow or late thread holds nobody up for long */
    MIN_TASK_COST = 1 << 17, /* in samples moved: some tens of microseconds */
    MIN_STRIP_ROWS = 8,      /* each strip starts its ring afresh */
    MIN_STREAMED = 20 << 20  /* bytes: a target this large would only flush the caches */
};

/* What a thread keeps from task to task and from call to call. */
typedef struct workspace {
    pxf_slab slab;
    pxf_table_cache tables;
} workspace;

/* Taken and put back by exchange, so there is no lock that a fork could leave held. */
typedef struct shelf {
    _Alignas(PXF_CACHE_LINE) _Atomic(workspace *) idle;
} shelf;

struct pxf_cpu {
    pxf_slots slots;
    pxf_isa isa;
    pxf_pool pool;
    pxf_parallel_for *parallel_for;
    void *parallel_user;
    uint32_t shelf_count;
    shelf shelves[];
};

/* The shelf that this thread used last, whose workspace is likely to be in its core's cache. */
static _Thread_local uint32_t usual_shelf;

static void free_workspace(workspace *space)
{
    if (!space)
        return;
    pxf_slab_free(&space->slab);
    pxf_table_cache_free(&space->tables);
    free(space);
}

static workspace *take_workspace(pxf_cpu *cpu)
{
    for (uint32_t i = 0; i < cpu->shelf_count; i++) {
        uint32_t index = (usual_shelf + i) % cpu->shelf_count;
        _Atomic(workspace *) *idle = &cpu->shelves[index].idle;
        workspace *space = *idle ? atomic_exchange(idle, NULL) : NULL;
        if (space) {
            usual_shelf = index;
            return space;
        }
    }
    return calloc(1, sizeof(workspace));
}

static void put_workspace(pxf_cpu *cpu, workspace *space)
{
    for (uint32_t i = 0; i < cpu->shelf_count; i++) {
        uint32_t index = (usual_shelf + i) % cpu->shelf_count;
        workspace *none = NULL;
        if (atomic_compare_exchange_strong(&cpu->shelves[index].idle, &none, space)) {
            usual_shelf = index;
            return;
        }
    }
    free_workspace(space);
}

static pxf_status choose_isa(pxf_isa *isa)
{
    const char *cap = getenv("PIXFUSE_ISA");
    *isa = pxf_best_isa();
    if (!cap || !*cap)
        return PXF_OK;
    for (pxf_isa named = 0; named < PXF_ISAS; named++) {
        if (strcmp(cap, pxf_isa_name(named)) == 0) {
            *isa = named < *isa ? named : *isa;
            return PXF_OK;
        }
    }
    return pxf_set_error(PXF_ERROR_ARGUMENT, "PIXFUSE_ISA is \"%s\"; use %s", cap,
                         pxf_isa_choices());
}

pxf_status pxf_cpu_create(pxf_cpu **cpu, const pxf_context_options *options)
{
    pxf_isa isa;
    pxf_status status = choose_isa(&isa);
    if (status != PXF_OK)
        return status;
    int32_t threads =
        pxf_min(options->threads > 0 ? options->threads : pxf_usable_cores(), MAX_THREADS);
    uint32_t shelf_count = threads + 32; /* for callers who come at the same time */
    size_t size = sizeof(pxf_cpu) + shelf_count * sizeof(shelf);
    pxf_cpu *self = aligned_alloc(_Alignof(pxf_cpu), size);
    if (!self)
        return pxf_set_error(PXF_ERROR_MEMORY, "out of memory for a context");
    memset(self, 0, size);
    pxf_slots_init(&self->slots, isa);
    self->isa = isa;
    self->pool.threads = threads;
    self->parallel_for = options->parallel_for ? options->parallel_for : pxf_pool_run;
    self->parallel_user = options->parallel_for ? options->parallel_user : &self->pool;
    self->shelf_count = shelf_count;
    *cpu = self;
    return PXF_OK;
}

void pxf_cpu_destroy(pxf_cpu *cpu)
{
    if (!cpu)
        return;
    pxf_pool_stop(&cpu->pool);
    for (uint32_t i = 0; i < cpu->shelf_count; i++)
        free_workspace(cpu->shelves[i].idle);
    free(cpu);
}

const char *pxf_cpu_isa_name(const pxf_cpu *cpu)
{
    return pxf_isa_name(cpu->isa);
}

int32_t pxf_cpu_threads(const pxf_cpu *cpu)
{
    return cpu->pool.threads;
}

/*
 * A pass's rows, slice after slice and image after image, lie on one line, each as long as it
 * costs. A task is a piece of that line: part of a large image, or many small ones.
 */
typedef struct job {
    pxf_cpu *cpu;
    const pxf_plan *plan;
    const pxf_pass *pass;
    double cost;
    size_t tasks;
    size_t round; /* tasks of one size. Each round's are half the last's, but for the final one */
    bool streams;
    atomic_bool failed;
} job;

static bool costs_vary(const pxf_pass *pass)
{
    return pass->geometry_varies || pass->subset;
}

/* Of one slice, in samples moved or the like. */
static double slice_cost(const pxf_pass *pass, int32_t image)
{
    if (!pxf_is_among(pass->subset, image))
        return 1;
    const pxf_geometry *geometry = pxf_pass_geometry(pass, image);
    const pxf_stencil *stencil = &pass->step.stencil;
    double in = (double)geometry->before[PXF_X].size * geometry->before[PXF_Y].size;
    double out = (double)geometry->after[PXF_X].size * geometry->after[PXF_Y].size;
    double taps = 1;
    if (pass->step.kind == PXF_STEP_WARP)
        taps = 8 * pxf_warp_taps(pass->step.warp.filter);
    else if (pass->step.kind >= PXF_STEP_STENCIL)
        taps = 0.25 * (stencil->separable ? stencil->size[PXF_X] + stencil->size[PXF_Y]
                                          : (double)stencil->size[PXF_X] * stencil->size[PXF_Y]);
    double cost = out * (taps + pass->before.stage_count + pass->after.stage_count);
    if (pass->step.kind == PXF_STEP_RESAMPLE)
        cost += pass->step.resample.antialias ? 2 * in + out : 2 * out;
    return cost * pass->source_lanes + 4096;
}

/* The first row, of an image's slices laid end to end, that lies past a share of its cost. */
static int64_t row_at(double share, int32_t slices, int32_t height)
{
    int64_t rows = (int64_t)slices * height;
    if (share <= 0 || share >= 1)
        return share <= 0 ? 0 : rows;
    int64_t row = (int64_t)(share * (double)rows);
    return height < 4 * MIN_STRIP_ROWS ? row : row - row % height % MIN_STRIP_ROWS;
}

static bool run_rows(pxf_unit *unit, int64_t first, int64_t end)
{
    int32_t height = unit->geometry->after[PXF_Y].size;
    bool done = true;
    for (int64_t row = first; done && row < end; row += unit->bottom - unit->top) {
        unit->first_channel = (int32_t)(row / height) * unit->pass->source_lanes;
        unit->top = (int32_t)(row % height);
        unit->bottom = end - row < height - unit->top ? unit->top + (int32_t)(end - row) : height;
        done = pxf_unit_run(unit);
        pxf_slab_reset(unit->slab);
    }
    return done;
}

static bool run_piece(const job *work, workspace *space, double begin, double end)
{
    const pxf_pass *pass = work->pass;
    pxf_unit unit = {&work->cpu->slots, &space->slab, &space->tables,
                     work->plan,        pass,         .streams = work->streams};
    double cost = slice_cost(pass, 0) * pass->slices;
    if (!costs_vary(pass) && begin > cost)
        unit.image = (int32_t)(begin / cost) - 1;
    for (double start = unit.image * cost; unit.image < work->plan->count && start < end;
         unit.image++) {
        if (costs_vary(pass))
            cost = slice_cost(pass, unit.image) * pass->slices;
        unit.geometry = pxf_pass_geometry(pass, unit.image);
        int32_t height = unit.geometry->after[PXF_Y].size;
        if (!run_rows(&unit, row_at((begin - start) / cost, pass->slices, height),
                      row_at((end - start) / cost, pass->slices, height)))
            return false;
        start = costs_vary(pass) ? start + cost : (unit.image + 1) * cost;
    }
    return true;
}

static double task_start(const job *work, size_t index)
{
    if (index == work->tasks)
        return INFINITY;
    size_t round = index / work->round;
    double left = work->cost / (double)(1U << round);
    double share = (round + 1) * work->round == work->tasks ? left : left / 2;
    return work->cost - left + share * (double)(index % work->round) / (double)work->round;
}

static void run_task(void *data, size_t index)
{
    job *work = data;
    workspace *space = take_workspace(work->cpu);
    if (!space || !run_piece(work, space, task_start(work, index), task_start(work, index + 1)))
        work->failed = true;
    if (space)
        put_workspace(work->cpu, space);
}

/*
 * The library's threads take tasks in order, so ever smaller ones let them finish together, however
 * their speeds differ. A caller's pool may deal them out in advance, and gets equal ones.
 */
static void count_tasks(job *work)
{
    size_t threads = work->cpu->pool.threads;
    size_t most = threads == 1 ? 1 : (size_t)fmax(fmin(work->cost / MIN_TASK_COST, 1 << 20), 1);
    size_t rounds = 1;
    work->round = most < threads ? most : threads;
    if (work->cpu->parallel_for == pxf_pool_run) {
        while (rounds < MAX_ROUNDS && work->round << rounds <= most)
            rounds++;
    } else {
        work->round *= pxf_min((int32_t)(most / work->round), MAX_ROUNDS);
    }
    work->tasks = rounds * work->round;
}

static bool run_pass(pxf_cpu *cpu, const pxf_plan *plan, const pxf_pass *pass)
{
    job work = {.cpu = cpu, .plan = plan, .pass = pass};
    int32_t distinct = costs_vary(pass) ? plan->count : 1;
    double repeats = (double)pass->slices * (costs_vary(pass) ? 1 : plan->count);
    double pixels = 0;
    for (int32_t image = 0; image < distinct; image++) {
        const pxf_axis *after = pxf_pass_geometry(pass, image)->after;
        work.cost += slice_cost(pass, image) * repeats;
        if (pxf_is_among(pass->subset, image))
            pixels += (double)after[PXF_X].size * after[PXF_Y].size * repeats;
    }
    /* A filter's rows are quicker straight into the target, which it prefetches. */
    work.streams =
        cpu->slots.stream && pass->step.kind != PXF_STEP_STENCIL &&
        pass->step.kind != PXF_STEP_MEDIAN &&
        pixels * pass->target_lanes * PXF_SAMPLE_SIZE(pass->target.dtype) >= MIN_STREAMED;
    count_tasks(&work);
    if (work.tasks > 1)
        cpu->parallel_for(cpu->parallel_user, run_task, &work, work.tasks);
    else
        run_task(&work, 0);
    return !work.failed;
}

pxf_status pxf_cpu_run(pxf_cpu *cpu, const pxf_plan *plan)
{
    for (const pxf_pass *pass = plan->passes; pass && plan->count > 0; pass = pass->next) {
        pxf_measure_clear(plan, pass);
        if (!run_pass(cpu, plan, pass))
            return pxf_set_error(PXF_ERROR_MEMORY, "out of memory for the CPU's row buffers");
        pxf_measure_finish(plan, pass);
    }
    return PXF_OK;
}

/* Runs a plan on a GPU. All kernels are loaded before the first is launched, so a failure writes
 * nothing. */
#include "gpu/launch.h"

#include <stdlib.h>

/*
 * A launch's parameters, with room for the largest table. The kernel takes only what it declares.
 */
typedef struct parameters {
    pxf_launch_header header;
    uint64_t table[PXF_LARGEST_TABLE_BYTES / sizeof(uint64_t)];
} parameters;

/* A pass that is ready to go. */
typedef struct ready_pass {
    struct ready_pass *next;
    void *kernel, *upload_kernel;
    pxf_launch launch;
} ready_pass;

static pxf_status upload_kernel(const pxf_gpu_visit *visit, void **kernel)
{
    pxf_kernel_form form = {.kernel = PXF_KERNEL_UPLOAD,
                            .table_size_class = visit->device->limits.largest_table_class,
                            .source.lanes = 1};
    return pxf_gpu_kernel(visit, &form, kernel);
}

static pxf_status make_ready(const pxf_gpu_visit *visit, const pxf_plan *plan, const pxf_pass *pass,
                             pxf_kernel_choice choice, ready_pass *ready)
{
    ready->next = NULL;
    pxf_describe_launch(plan, pass, choice, &visit->device->limits, &ready->launch);
    if (ready->launch.form.table_size_class == PXF_TABLE_IN_MEMORY)
        PXF_TRY(upload_kernel(visit, &ready->upload_kernel));
    return pxf_gpu_kernel(visit, &ready->launch.form, &ready->kernel);
}

static pxf_status upload(const pxf_gpu_visit *visit, void *kernel, const char *table, size_t size,
                         uint64_t address, parameters *values)
{
    size_t room = (size_t)pxf_table_bytes(visit->device->limits.largest_table_class) -
                  sizeof(pxf_upload_record);
    values->header = (pxf_launch_header){0};
    for (size_t done = 0; done < size; done += room) {
        size_t bytes = size - done < room ? size - done : room;
        pxf_upload_record piece = {address + done, bytes / sizeof(uint64_t)};
        memcpy(mempcpy(values->table, &piece, sizeof piece), table + done, bytes);
        uint32_t blocks = (uint32_t)pxf_ceil_div((int32_t)piece.words, PXF_WARP_SIZE);
        PXF_TRY(pxf_gpu_launch(visit, kernel, (uint32_t[]){blocks, 1, 1}, 1, values));
    }
    return PXF_OK;
}

static pxf_status launch_images(const pxf_gpu_visit *visit, const ready_pass *ready, int32_t first,
                                int32_t count, uint64_t table_address, parameters *values)
{
    const pxf_launch *launch = &ready->launch;
    values->header = launch->header;
    values->header.first_image = first;
    values->header.table_address = table_address;
    uint32_t grid[3] = {launch->blocks, (uint32_t)launch->pass->slices,
                        (uint32_t)pxf_images_taken(launch, first, count)};
    return grid[2] ? pxf_gpu_launch(visit, ready->kernel, grid, launch->warps, values) : PXF_OK;
}

static pxf_status launch_with_table_in_memory(const pxf_gpu_visit *visit, const ready_pass *ready,
                                              int32_t first, int32_t count, parameters *values)
{
    size_t size = pxf_table_size(&ready->launch, count);
    uint64_t address;
    PXF_TRY(pxf_gpu_borrow(visit, size, &address));
    char *table = calloc(size, 1);
    if (table)
        pxf_write_table(&ready->launch, first, count, table);
    pxf_status status = table ? upload(visit, ready->upload_kernel, table, size, address, values)
                              : pxf_out_of_memory();
    free(table);
    if (status == PXF_OK)
        status = launch_images(visit, ready, first, count, address, values);
    pxf_gpu_give_back(visit, address);
    return status;
}

static pxf_status launch_batch(const pxf_gpu_visit *visit, const ready_pass *ready,
                               parameters *values)
{
    const pxf_launch *launch = &ready->launch;
    int32_t count;
    for (int32_t first = 0; first < launch->plan->count; first += count) {
        count = pxf_min(launch->most_images, launch->plan->count - first);
        if (launch->form.table_size_class == PXF_TABLE_IN_MEMORY) {
            PXF_TRY(launch_with_table_in_memory(visit, ready, first, count, values));
        } else {
            pxf_write_table(launch, first, count, (char *)values->table);
            PXF_TRY(launch_images(visit, ready, first, count, 0, values));
        }
    }
    return PXF_OK;
}

static pxf_status clear_tallies(const pxf_gpu_visit *visit, const pxf_measure *measure)
{
    size_t words = (measure->results - measure->tallies) / sizeof(uint32_t);
    int result = visit->driver->fill_words((void *)measure->tallies, 0, words, visit->stream);
    return pxf_driver_status(visit->driver, result, "clear a measure's tallies");
}

static pxf_status launch_pass(const pxf_gpu_visit *visit, const ready_pass *ready)
{
    parameters values;
    if (ready->launch.pass->measure.rule.kind)
        PXF_TRY(clear_tallies(visit, &ready->launch.pass->measure));
    return launch_batch(visit, ready, &values);
}

static pxf_status run(const pxf_gpu_visit *visit, pxf_arena *arena, pxf_plan *plan)
{
    ready_pass first; /* most plans have no other */
    ready_pass *ready = &first;
    for (pxf_pass *pass = plan->passes;; pass = pass->next, ready = ready->next) {
        PXF_TRY(pxf_join_rows(arena, pass, plan->count));
        PXF_TRY(make_ready(visit, plan, pass, pxf_choose_kernel(plan, pass), ready));
        if (!pass->next)
            break;
        PXF_TAKE(arena, ready->next, 1);
    }
    uint64_t borrowed = 0;
    if (plan->scratch_size && !plan->scratch) {
        PXF_TRY(pxf_gpu_borrow(visit, plan->scratch_size, &borrowed));
        plan->scratch = borrowed;
    }
    pxf_place_measures(plan);
    pxf_status status = PXF_OK;
    for (ready = &first; ready && status == PXF_OK; ready = ready->next)
        status = launch_pass(visit, ready);
    if (borrowed)
        pxf_gpu_give_back(visit, borrowed);
    return status;
}

pxf_status pxf_gpu_run(pxf_gpu *gpu, int32_t ordinal, pxf_arena *arena, pxf_plan *plan,
                       void *stream)
{
    pxf_gpu_visit visit;
    PXF_TRY(pxf_gpu_enter(gpu, ordinal, stream, &visit));
    return pxf_gpu_leave(&visit, run(&visit, arena, plan));
}

/* Later runs may have other sizes and addresses, so a pass gets the kernels for all of them. */
static pxf_status prepare(const pxf_gpu_visit *visit, pxf_arena *arena, const pxf_plan *plan)
{
    ready_pass ready;
    for (pxf_pass *pass = plan->passes; pass; pass = pass->next) {
        PXF_TRY(pxf_join_rows(arena, pass, plan->count));
        pxf_kernel_choice choices[PXF_MOST_CHOICES];
        size_t count = pxf_kernel_choices(plan, pass, choices);
        for (size_t i = 0; i < count; i++)
            PXF_TRY(make_ready(visit, plan, pass, choices[i], &ready));
    }
    return PXF_OK;
}

pxf_status pxf_gpu_prepare(pxf_gpu *gpu, int32_t ordinal, pxf_arena *arena, const pxf_plan *plan)
{
    pxf_gpu_visit visit;
    PXF_TRY(pxf_gpu_enter(gpu, ordinal, NULL, &visit));
    return pxf_gpu_leave(&visit, prepare(&visit, arena, plan));
}

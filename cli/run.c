/* pixfuse run: its steps in order, and the closing report. */
#include "job.h"

#include <stdio.h>
#include <stdlib.h>

static bool check_request(const request *req)
{
    if (req->input_count == 0)
        return complain("run needs an input: -i FILE or -i FOLDER");
    return req->output || complain("run needs an output: -o FOLDER or -o FILE.npy");
}

static bool open_device(job *work)
{
    pxf_context_options options = pxf_context_defaults();
    options.device = (pxf_device)work->req->device;
    /* With a file for every thread, a pool would only get in their way. */
    bool has_enough = work->count >= (size_t)work->req->threads && !chain_mixes(&work->steps);
    options.threads = has_enough ? 1 : (int32_t)work->req->threads;
    return succeeded(pxf_context_create_with(&work->ctx, &options));
}

static size_t count_of(const job *work, item_state state)
{
    size_t count = 0;
    for (size_t i = 0; i < work->count; i++)
        count += work->items[i].state == state;
    return count;
}

static exit_status report(const job *work)
{
    size_t written = count_of(work, ITEM_WRITTEN);
    size_t skipped = count_of(work, ITEM_SKIPPED);
    size_t failed = work->count - written - skipped;
    if (written + skipped > 0) {
        printf("Wrote %zu image%s to %s, using the %s", written, plural(written), work->req->output,
               pxf_context_device(work->ctx) == PXF_DEVICE_CPU ? "CPU" : "GPU");
        if (skipped > 0)
            printf("; skipped %zu that had been written", skipped);
        if (work->passed_over > 0)
            printf("; passed over %zu other file%s", work->passed_over, plural(work->passed_over));
        puts(".");
    }
    bool has_gaps = written > 0 && writes_tensor(work->req);
    if (failed > 0 && work->count > 1)
        complain("%zu of %zu images failed%s", failed, work->count,
                 has_gaps ? ", and the tensor holds only the others" : "");
    return failed > 0 ? EXIT_INCOMPLETE : EXIT_DONE;
}

static exit_status run_job(job *work)
{
    if (!chain_parse(&work->steps, work->req) || !check_request(work->req) ||
        !read_operands(work) || !find_inputs(work))
        return EXIT_REFUSED;
    if (!open_device(work))
        return EXIT_NO_DEVICE;
    if (!chain_check(&work->steps, work->count) || !plan_outputs(work) || !check_clashes(work) ||
        !make_output_folders(work))
        return EXIT_REFUSED;
    return process_items(work) ? report(work) : EXIT_INCOMPLETE;
}

exit_status run_command(const request *req)
{
    job work = {.req = req};
    exit_status status = run_job(&work);
    for (size_t i = 0; i < work.count; i++) {
        free(work.items[i].path);
        free(work.items[i].output_path);
        free(work.items[i].result);
    }
    free(work.items);
    chain_free(&work.steps);
    pxf_context_destroy(work.ctx);
    return status;
}

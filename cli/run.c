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
    options.threads = (int32_t)work->req->threads;
    return succeeded(pxf_context_create_with(&work->ctx, &options));
}

static exit_status report(const job *work)
{
    size_t written = 0;
    for (size_t i = 0; i < work->count; i++)
        written += work->items[i].state == ITEM_WRITTEN;
    if (written > 0) {
        printf("Wrote %zu image%s to %s, using the %s", written, plural(written), work->req->output,
               pxf_context_device(work->ctx) == PXF_DEVICE_CPU ? "CPU" : "GPU");
        if (work->passed_over > 0)
            printf("; passed over %zu other file%s or folder%s", work->passed_over,
                   plural(work->passed_over), plural(work->passed_over));
        puts(".");
    }
    if (written == work->count)
        return EXIT_DONE;
    bool has_gaps = written > 0 && writes_tensor(work->req);
    if (work->count > 1)
        complain("%zu of %zu images failed%s", work->count - written, work->count,
                 has_gaps ? ", and the tensor holds only the others" : "");
    return EXIT_INCOMPLETE;
}

static exit_status run_job(job *work)
{
    if (!chain_parse(&work->steps, work->req) || !check_request(work->req) || !read_operands(work))
        return EXIT_REFUSED;
    if (!open_device(work))
        return EXIT_NO_DEVICE;
    if (!find_inputs(work) || !chain_check(&work->steps, work->count) || !plan_outputs(work) ||
        !make_output_folder(work))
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
    }
    free(work.items);
    chain_free(&work.steps);
    pxf_context_destroy(work.ctx);
    return status;
}

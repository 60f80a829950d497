/* A call's status and steps. */
#include "call.h"

#include <stdarg.h>
#include <stdio.h>

void pxf_rpp_fail(rpp_call *c, RppStatus status, const char *format, ...)
{
    if (c->status != RPP_SUCCESS)
        return;
    char reason[768];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    (void)pxf_set_error(PXF_ERROR_ARGUMENT, "%s: %s", c->request.name, reason);
    c->status = status;
    c->count = 0;
}

void pxf_rpp_check(rpp_call *c, pxf_status status)
{
    static const RppStatus statuses[] = {
        [PXF_ERROR_ARGUMENT] = RPP_ERROR_INVALID_ARGUMENTS,
        [PXF_ERROR_UNSUPPORTED] = RPP_ERROR_NOT_IMPLEMENTED,
        [PXF_ERROR_MEMORY] = RPP_ERROR_NOT_ENOUGH_MEMORY,
        [PXF_ERROR_NO_DEVICE] = RPP_ERROR_INCOMPATIBLE_BACKEND,
        [PXF_ERROR_DEVICE] = RPP_ERROR_HIP_RUNTIME,
    };
    REQUIRE(status == PXF_OK, status <= PXF_ERROR_DEVICE ? statuses[status] : RPP_ERROR, "%s",
            pxf_last_error());
}

void pxf_rpp_open(rpp_call *c, const rpp_request *request)
{
    memset(c, 0, offsetof(rpp_call, steps));
    c->request = *request;
    c->options = pxf_run_defaults();
    REQUIRE(request->handle, RPP_ERROR_INVALID_ARGUMENTS, "rppHandle is null");
    REQUIRE((unsigned)request->backend <= RPP_HIP_BACKEND, RPP_ERROR_INCOMPATIBLE_BACKEND,
            "executionBackend is neither RPP_HOST_BACKEND nor RPP_HIP_BACKEND");
    if (!request->handle)
        return;
    c->ctx = request->backend == RPP_HIP_BACKEND ? request->handle->gpu : request->handle->cpu;
    c->options.stream = request->handle->stream;
    REQUIRE(c->ctx, RPP_ERROR_INCOMPATIBLE_BACKEND,
            "RPP_HIP_BACKEND needs a handle that was created for it");
}

void pxf_rpp_step(rpp_call *c, const char *name, const pxf_arg *args, size_t count)
{
    pxf_op *step = &c->steps[c->step_count++];
    step->name = name;
    step->arg_count = count;
    for (size_t i = 0; i < count; i++)
        step->args[i] = args[i];
}

/* An I8 sample is its U8 level less 128, which is that byte with the top bit flipped. */
static void shift(rpp_call *c)
{
    if (c->is_shifted)
        STEP("bitwise_xor", {"value", pxf_all(128)});
}

void pxf_rpp_begin(rpp_call *c, const rpp_request *request)
{
    pxf_rpp_open(c, request);
    pxf_rpp_read_tensors(c);
    shift(c);
}

void pxf_rpp_clamp_floats(rpp_call *c)
{
    if (c->white == 1) {
        STEP("maximum", {"value", pxf_all(0)});
        STEP("minimum", {"value", pxf_all(1)});
    }
}

void pxf_rpp_run(rpp_call *c, pxf_batch src, pxf_batch dst)
{
    if (c->count && dst.count)
        pxf_rpp_check(c, pxf_run_with(c->ctx, &src, &dst, c->steps, c->step_count, &c->options));
    c->step_count = c->is_shifted; /* the shift starts every run */
}

void pxf_rpp_run_images(rpp_call *c)
{
    if (c->request.traits & CLAMPS_FLOATS)
        pxf_rpp_clamp_floats(c);
    shift(c);
    pxf_batch src = pxf_rpp_regions(c, &c->source, c->regions);
    pxf_rpp_run(c, src, pxf_rpp_regions(c, &c->target, c->results));
}

RppStatus pxf_rpp_end(rpp_call *c)
{
    pxf_rpp_run_images(c);
    return pxf_rpp_close(c);
}

/* pixfuse explain: the plan for an imagined source. */
#include "chain.h"

#include <stdio.h>
#include <stdlib.h>

static int32_t channels_of(pxf_color color)
{
    switch (color) {
    case PXF_COLOR_GRAY:
        return 1;
    case PXF_COLOR_GRAY_ALPHA:
        return 2;
    case PXF_COLOR_RGBA:
    case PXF_COLOR_BGRA:
        return 4;
    default:
        return 3;
    }
}

static pxf_batch imagined_source(const request *req, const chain *steps)
{
    pxf_layout layout = PXF_HWC;
    if (req->source_layout != NOT_GIVEN)
        layout = (pxf_layout)req->source_layout;
    else if (strcmp(steps->ops[0].name, "yuv_to_rgb") == 0)
        layout = PXF_NV12;

    bool is_yuv = layout >= PXF_NV12;
    pxf_color color = is_yuv ? PXF_COLOR_ANY : (pxf_color)req->source_color;
    pxf_batch source =
        pxf_tensor(NULL, chain_each_count(steps), (int32_t)req->width, (int32_t)req->height,
                   channels_of(color), (pxf_dtype)req->source_dtype, layout);
    source.color = color;
    return source;
}

/* Describes what the first `length` operations give. `images` has room for the source's count. */
static bool imagine_result(const request *req, pxf_batch *result, pxf_image *images,
                           const pxf_batch *source, const pxf_op *ops, size_t length)
{
    pxf_run_options options = request_run_options(req, 0);
    pxf_shape *shapes = allocate((size_t)source->count, sizeof *shapes);
    bool ok = succeeded(pxf_output_shapes(source, ops, length, &options, shapes, source->count));
    for (int32_t i = 0; i < source->count; i++)
        images[i] = pxf_image_at(NULL, shapes[i].width, shapes[i].height, 0);
    *result =
        pxf_image_list(images, source->count, shapes->channels, shapes->dtype, shapes->layout);
    result->color = shapes->color;
    free(shapes);
    return ok;
}

static bool print_plan(const request *req, const chain *steps, const pxf_batch *source,
                       pxf_batch *result)
{
    if (req->dtype != NOT_GIVEN)
        result->dtype = (pxf_dtype)req->dtype;
    if (req->layout != NOT_GIVEN)
        result->layout = (pxf_layout)req->layout;
    pxf_run_options options = request_run_options(req, 0);

    char *text = NULL;
    if (!succeeded(pxf_explain(&text, source, result, steps->ops, steps->length, &options)))
        return false;
    fputs(text, stdout);
    pxf_text_free(text);
    return true;
}

static bool explain(const request *req, const chain *steps)
{
    if (steps->length == 0)
        return complain("explain needs a chain, such as: resize width=224 height=224");
    pxf_batch source = imagined_source(req, steps);
    size_t count = (size_t)source.count;
    pxf_image *images = allocate((steps->operand_count + 1) * count, sizeof *images);

    /* A second image is taken to be like the one that it meets. */
    bool ok = true;
    for (size_t i = 0; ok && i < steps->operand_count; i++)
        ok = imagine_result(req, &steps->operands[i].batch, images + (i + 1) * count, &source,
                            steps->ops, steps->operands[i].op_index);
    pxf_batch result;
    ok = ok && imagine_result(req, &result, images, &source, steps->ops, steps->length) &&
         print_plan(req, steps, &source, &result);
    free(images);
    return ok;
}

exit_status explain_command(const request *req)
{
    chain steps;
    bool ok = chain_parse(&steps, req) && explain(req, &steps);
    chain_free(&steps);
    return ok ? EXIT_DONE : EXIT_REFUSED;
}

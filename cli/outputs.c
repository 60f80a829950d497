/* The name and shape of every output, and whether it can be written. */
#include "job.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_SHRINK = 8
};

static bool writes_folder(const request *req)
{
    return !writes_tensor(req) &&
           (pxf_file_format_of(req->output) == PXF_FILE_UNKNOWN || is_folder(req->output));
}

static bool check_options(const job *work)
{
    const request *req = work->req;
    if (req->dtype == PXF_BF16)
        return complain("no file holds bf16; use --dtype f16 or f32");
    if (writes_folder(req))
        return true;
    if (work->count > 1 && !writes_tensor(req))
        return complain("%s can hold one image, but there are %zu; name a folder or a .npy file",
                        req->output, work->count);
    return req->format == NOT_GIVEN || req->format == (int)pxf_file_format_of(req->output) ||
           complain("--format disagrees with the name %s", req->output);
}

/* What the first `length` operations make of an item, if it were of the shape `from`. */
static pxf_status shape_after(const job *work, size_t index, size_t length, pxf_shape from,
                              pxf_shape *shape)
{
    pxf_batch source = pxf_picture_batch(&(pxf_picture){.shape = from});
    pxf_op *ops = chain_slice(&work->steps, index, 1);
    pxf_run_options options = request_run_options(work->req, index);
    pxf_status status = pxf_output_shapes(&source, ops, length, &options, shape, 1);
    free(ops);
    return status;
}

/* The resize must give the size that it would have, from at least twice as many pixels each way. */
static bool is_as_good(const job *work, size_t index, pxf_shape draft, const pxf_shape *wanted)
{
    pxf_shape made;
    bool is_wide = draft.width >= 2 * wanted->width;
    bool is_tall = draft.height >= 2 * wanted->height;
    bool has_bars = strcmp(work->steps.ops->name, "letterbox") == 0;
    return (has_bars ? is_wide || is_tall : is_wide && is_tall) &&
           shape_after(work, index, 1, draft, &made) == PXF_OK && same_size(&made, wanted);
}

static void choose_shrink(const job *work, size_t index)
{
    item *input = &work->items[index];
    const char *first = work->steps.length ? work->steps.ops->name : "";
    pxf_shape wanted;
    if (input->format != PXF_FILE_JPEG ||
        (strcmp(first, "resize") != 0 && strcmp(first, "letterbox") != 0) ||
        shape_after(work, index, 1, input->shape, &wanted) != PXF_OK)
        return;
    for (int32_t shrink = MOST_SHRINK; shrink > 1 && !input->shrink; shrink /= 2) {
        pxf_shape draft = input->shape;
        draft.width = (draft.width + shrink - 1) / shrink;
        draft.height = (draft.height + shrink - 1) / shrink;
        if (is_as_good(work, index, draft, &wanted)) {
            input->shape = draft;
            input->shrink = shrink;
        }
    }
}

static bool find_output_shape(const job *work, size_t index)
{
    item *input = &work->items[index];
    if (work->req->draft && !work->req->masks)
        choose_shrink(work, index);
    if (shape_after(work, index, work->steps.length, input->shape, &input->output_shape) != PXF_OK)
        return complain("%s: %s", input->path, pxf_last_error());
    if (work->req->dtype != NOT_GIVEN)
        input->output_shape.dtype = (pxf_dtype)work->req->dtype;
    if (work->req->layout != NOT_GIVEN)
        input->output_shape.layout = (pxf_layout)work->req->layout;
    const pxf_shape *shape = &input->output_shape;
    return shape->layout < PXF_NV12 || (shape->width | shape->height) % 2 == 0 ||
           complain("%s gives %dx%d, but a file of %s needs even sides; add a crop or a resize",
                    input->path, shape->width, shape->height, pxf_layout_name(shape->layout));
}

static bool has_alpha(const pxf_shape *shape)
{
    return shape->channels == 2 || shape->channels == 4;
}

static pxf_color without_alpha(pxf_color color)
{
    if (color == PXF_COLOR_GRAY_ALPHA)
        return PXF_COLOR_GRAY;
    return color == PXF_COLOR_BGRA ? PXF_COLOR_BGR : PXF_COLOR_RGB;
}

static bool holds(pxf_file_format format, const pxf_shape *shape)
{
    return pxf_file_format_holds(format, shape->dtype, shape->channels);
}

/* The input's format, unless that would lose alpha or depth: then PNG. */
static pxf_file_format choose_format(const request *req, const item *input)
{
    if (!writes_folder(req))
        return pxf_file_format_of(req->output);
    if (req->format != NOT_GIVEN)
        return (pxf_file_format)req->format;
    return holds(input->format, &input->output_shape) ? input->format : PXF_FILE_PNG;
}

/* The images of a batch are numbered, with as many digits each. */
static char *choose_path(const request *req, const item *input)
{
    if (!writes_folder(req))
        return format_text("%s", req->output);
    const char *name = input->path + input->name_at;
    if (input->images == 1 && req->format == NOT_GIVEN &&
        pxf_file_format_of(name) == input->output_format)
        return join_path(req->output, name);
    const char *dot = strrchr(base_name(name), '.');
    int stem = (int)(dot && dot != base_name(name) ? (size_t)(dot - name) : strlen(name));
    const char *extension = pxf_file_format_name(input->output_format);
    int digits = snprintf(NULL, 0, "%d", input->images - 1);
    char *renamed = input->images > 1
                        ? format_text("%.*s-%0*d.%s", stem, name, digits, input->index, extension)
                        : format_text("%.*s.%s", stem, name, extension);
    char *path = join_path(req->output, renamed);
    free(renamed);
    return path;
}

/* Asks the run for what the file can hold. The channels stay in the order that the chain gives. */
static bool fit_shape_to_format(const request *req, item *input)
{
    pxf_shape *shape = &input->output_shape;
    pxf_file_format format = input->output_format;
    const char *name = pxf_file_format_name(format);
    if (pxf_file_format_lacks(format))
        return complain("%s files need %s, which was absent when pixfuse was built", name,
                        pxf_file_format_lacks(format));
    if (shape->layout != PXF_HWC && format != PXF_FILE_NPY)
        return complain("no picture file is planar; for the layout %s, write -o FILE.npy",
                        pxf_layout_name(shape->layout));
    if (shape->dtype == PXF_U16 && req->dtype == NOT_GIVEN &&
        !pxf_file_format_holds(format, PXF_U16, 1))
        shape->dtype = PXF_U8;
    if (!pxf_file_format_holds(format, shape->dtype, 1))
        return complain("%s gives %s, which a %s file cannot hold; write -o FILE.npy, or use %s",
                        input->path, pxf_dtype_name(shape->dtype), name,
                        shape->dtype == PXF_U16 ? "--format png"
                                                : "--dtype u8 to clip it to black and white");
    if (!holds(format, shape) && has_alpha(shape) && shape->color != PXF_COLOR_ANY) {
        shape->channels--;
        shape->color = without_alpha(shape->color);
    }
    return holds(format, shape) ||
           complain("%s gives %d channels, which a %s file cannot hold; write -o FILE.npy",
                    input->path, shape->channels, name);
}

static bool plan_file(const request *req, item *input)
{
    input->output_format = choose_format(req, input);
    input->output_path = choose_path(req, input);
    return fit_shape_to_format(req, input);
}

static bool check_same_shape(const item *first, const item *other)
{
    const pxf_shape *a = &first->output_shape;
    const pxf_shape *b = &other->output_shape;
    if (!same_size(a, b))
        return complain("a .npy file needs one size, but %s gives %dx%d and %s gives %dx%d; add "
                        "'resize width=W height=H' or 'letterbox width=W height=H' to the chain",
                        first->path, a->width, a->height, other->path, b->width, b->height);
    if (a->channels != b->channels)
        return complain("a .npy file needs one number of channels, but %s gives %d and %s gives "
                        "%d; add '--channels 3'",
                        first->path, a->channels, other->path, b->channels);
    if (a->dtype != b->dtype)
        return complain("a .npy file needs one type, but %s gives %s and %s gives %s; add "
                        "'--dtype u8'",
                        first->path, pxf_dtype_name(a->dtype), other->path,
                        pxf_dtype_name(b->dtype));
    return true;
}

static bool plan_items(const job *work)
{
    const item *first = NULL;
    for (size_t i = 0; i < work->count; i++) {
        item *input = &work->items[i];
        if (input->state != ITEM_PENDING)
            continue;
        if (!first)
            first = input;
        if (!find_output_shape(work, i) ||
            !(writes_tensor(work->req) ? check_same_shape(first, input)
                                       : plan_file(work->req, input)))
            return false;
    }
    return true;
}

/* Outputs appear whole, so one that is there is finished. */
static void skip_existing(const job *work)
{
    for (item *input = work->items; input < work->items + work->count; input++)
        if (input->state == ITEM_PENDING &&
            access(input->output_path ? input->output_path : work->req->output, F_OK) == 0)
            input->state = ITEM_SKIPPED;
}

bool plan_outputs(job *work)
{
    bool ok = check_options(work) && plan_items(work);
    if (ok && work->req->skip_existing)
        skip_existing(work);
    return ok;
}

/* Every part of the path that a slash ends is a folder. */
static bool make_folders_of(const char *file)
{
    char *path = format_text("%s", file);
    bool ok = true;
    for (char *slash = strchr(path + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int error = mkdir(path, 0777) == 0 ? 0 : errno;
        if (error && !is_folder(path))
            ok = complain("%s: cannot make this folder: %s", path, strerror(error));
        *slash = '/';
    }
    free(path);
    return ok;
}

bool make_output_folders(const job *work)
{
    const char *made = "";
    for (const item *input = work->items; input < work->items + work->count; input++) {
        const char *path = input->output_path ? input->output_path : work->req->output;
        if (input->state != ITEM_PENDING ||
            strncmp(path, made, (size_t)(base_name(path) - path)) == 0)
            continue;
        if (!make_folders_of(made = path))
            return false;
    }
    return true;
}

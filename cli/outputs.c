/* The name and shape of every output, and all that can be refused before one is written. */
#include "job.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool writes_folder(const request *req)
{
    return !writes_tensor(req) &&
           (pxf_file_format_of(req->output) == PXF_FILE_UNKNOWN || is_folder(req->output));
}

static bool check_tensor_options(const request *req)
{
    if (req->format != NOT_GIVEN)
        return complain("--format is for pictures, but %s is a tensor", req->output);
    return req->dtype != PXF_BF16 || complain("NumPy has no bf16; use --dtype f16 or f32");
}

static bool check_picture_options(const job *work)
{
    const request *req = work->req;
    if (req->dtype != NOT_GIVEN && req->dtype != PXF_U8 && req->dtype != PXF_U16)
        return complain("no picture file holds %s; use --dtype u8 or u16, or write -o FILE.npy",
                        pxf_dtype_name((pxf_dtype)req->dtype));
    if (writes_folder(req))
        return true;
    if (work->count > 1)
        return complain("%s can hold one image, but there are %zu; name a folder or a .npy file",
                        req->output, work->count);
    return req->format == NOT_GIVEN || req->format == (int)pxf_file_format_of(req->output) ||
           complain("--format disagrees with the name %s", req->output);
}

static bool find_output_shape(const job *work, size_t index)
{
    item *input = &work->items[index];
    pxf_batch source = pxf_picture_batch(&(pxf_picture){.shape = input->shape});
    const pxf_op *ops = chain_slice(&work->steps, index, 1);
    pxf_run_options options = request_run_options(work->req, index);
    if (pxf_output_shapes(&source, ops, work->steps.length, &options, &input->output_shape, 1) !=
        PXF_OK)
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

/* The input's format, unless that would lose alpha or depth: then PNG. */
static pxf_file_format choose_format(const request *req, const item *input)
{
    if (!writes_folder(req))
        return pxf_file_format_of(req->output);
    if (req->format != NOT_GIVEN)
        return (pxf_file_format)req->format;
    bool too_deep = input->format == PXF_FILE_JPEG && input->output_shape.dtype == PXF_U16;
    return too_deep || has_alpha(&input->output_shape) ? PXF_FILE_PNG : input->format;
}

static char *choose_path(const request *req, const item *input)
{
    if (!writes_folder(req))
        return format_text("%s", req->output);
    const char *slash = req->output[strlen(req->output) - 1] == '/' ? "" : "/";
    const char *name = base_name(input->path);
    if (req->format == NOT_GIVEN && pxf_file_format_of(name) == input->output_format)
        return format_text("%s%s%s", req->output, slash, name);
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    return format_text("%s%s%.*s.%s", req->output, slash, stem, name,
                       pxf_file_format_name(input->output_format));
}

/* Asks the run for what the file can hold. The order of the channels is left as the chain has it.
 */
static bool fit_shape_to_format(const request *req, item *input)
{
    pxf_shape *shape = &input->output_shape;
    if (shape->layout != PXF_HWC)
        return complain("no picture file is planar; for the layout %s, write -o FILE.npy",
                        pxf_layout_name(shape->layout));
    if (shape->dtype != PXF_U8 && shape->dtype != PXF_U16)
        return complain("the chain gives %s, which no picture file holds; write -o FILE.npy, or "
                        "add --dtype u8 to clip it to black and white",
                        pxf_dtype_name(shape->dtype));
    if (input->output_format == PXF_FILE_JPEG) {
        if (req->dtype == PXF_U16)
            return complain("JPEG cannot hold u16; use --format png or pnm");
        shape->dtype = PXF_U8;
    }
    if (input->output_format != PXF_FILE_PNG && has_alpha(shape) && shape->color != PXF_COLOR_ANY) {
        shape->channels--;
        shape->color = without_alpha(shape->color);
    }
    return true;
}

static bool plan_picture(const request *req, item *input)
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
                        "%d; start the chain with 'convert_color to=rgb'",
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
                                       : plan_picture(work->req, input)))
            return false;
    }
    return true;
}

typedef struct claim {
    const char *output;
    const char *input;
} claim;

static int compare_claims(const void *left, const void *right)
{
    return strcmp(((const claim *)left)->output, ((const claim *)right)->output);
}

static bool check_names_differ(const job *work)
{
    claim *claims = allocate(work->count, sizeof *claims);
    size_t count = 0;
    for (const item *input = work->items; input < work->items + work->count; input++)
        if (input->output_path)
            claims[count++] = (claim){input->output_path, input->path};
    qsort(claims, count, sizeof *claims, compare_claims);

    bool ok = true;
    for (size_t i = 1; ok && i < count; i++)
        if (compare_claims(&claims[i - 1], &claims[i]) == 0)
            ok = complain("%s and %s would both be written to %s; rename one, or run them apart",
                          claims[i - 1].input, claims[i].input, claims[i].output);
    free(claims);
    return ok;
}

/* A file by its identity, which links and other spellings of its path share. */
typedef struct file_id {
    dev_t device;
    ino_t inode;
    const char *path;
} file_id;

static bool identify(file_id *id, const char *path)
{
    struct stat file;
    if (!path || stat(path, &file) != 0)
        return false;
    *id = (file_id){file.st_dev, file.st_ino, path};
    return true;
}

static int compare_ids(const void *left, const void *right)
{
    const file_id *a = left;
    const file_id *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool check_spares_inputs(const char *output, const file_id *inputs, size_t count)
{
    file_id id;
    const file_id *same =
        identify(&id, output) ? bsearch(&id, inputs, count, sizeof id, compare_ids) : NULL;
    return !same || complain("writing %s would replace the input %s; name another output", output,
                             same->path);
}

static bool check_inputs_survive(const job *work)
{
    file_id *inputs = allocate(work->count + work->steps.operand_count, sizeof *inputs);
    size_t count = 0;
    for (size_t i = 0; i < work->count; i++)
        count += identify(&inputs[count], work->items[i].path);
    for (size_t i = 0; i < work->steps.operand_count; i++)
        count += identify(&inputs[count], work->steps.operands[i].path);
    qsort(inputs, count, sizeof *inputs, compare_ids);

    bool ok = check_spares_inputs(work->req->output, inputs, count);
    for (size_t i = 0; ok && i < work->count; i++)
        ok = check_spares_inputs(work->items[i].output_path, inputs, count);
    free(inputs);
    return ok;
}

bool plan_outputs(job *work)
{
    bool options_fit =
        writes_tensor(work->req) ? check_tensor_options(work->req) : check_picture_options(work);
    return options_fit && plan_items(work) && check_names_differ(work) &&
           check_inputs_survive(work);
}

bool make_output_folder(const job *work)
{
    /* Every part of the path that a slash ends is a folder. */
    char *path = format_text("%s%s", work->req->output, writes_folder(work->req) ? "/" : "");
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

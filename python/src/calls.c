/* The functions that take images and a chain: run, and the questions about a run. */
#include "binding.h"

/* They all take these arguments, in this order. */
enum {
    STEPS,
    SRC,
    LAYOUT,
    OUT_LAYOUT,
    DTYPE,
    COLOR,
    OUT,
    STRICT,
    DEVICE,
    STREAM,
    SEED,
    SAMPLE,
    MASK_FILL,
    ARG_COUNT
};

enum {
    UNNAMED = -1
};

typedef struct call {
    scope scope;
    PyObject *const *args;
    int out_layout, dtype;
    pxf_run_options options;
    images source, target;
    chain chain;
    pxf_shape *shapes;
    bool stacks;
} call;

static const char *name_of(int keyword, int value)
{
    switch (keyword) {
    case DTYPE:
        return pxf_dtype_name((pxf_dtype)value);
    case COLOR:
        return pxf_color_name((pxf_color)value);
    case DEVICE:
        return pxf_device_name((pxf_device)value);
    default:
        return keyword == LAYOUT || value <= PXF_I420 ? pxf_layout_name((pxf_layout)value) : NULL;
    }
}

static int value_named(int keyword, PyObject *name)
{
    for (int i = 0; PyUnicode_Check(name) && name_of(keyword, i); i++)
        if (PyUnicode_CompareWithASCIIString(name, name_of(keyword, i)) == 0)
            return i;
    return UNNAMED;
}

/* None leaves `value` as it is. */
static bool read_choice(call *c, int keyword, const char *key, int *value)
{
    PyObject *name = c->args[keyword];
    if (name == Py_None)
        return true;
    *value = value_named(keyword, name);
    if (*value == UNNAMED && keyword == DTYPE) {
        name = scope_hold(&c->scope, PyObject_CallFunctionObjArgs(python.dtype_name, name, NULL));
        if (!name)
            return false;
        *value = value_named(keyword, name);
    }
    if (*value != UNNAMED)
        return true;
    char known[256] = "";
    for (int i = 0; name_of(keyword, i); i++)
        (void)snprintf(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                       name_of(keyword, i));
    PyErr_Format(PyUnicode_Check(name) ? PyExc_ValueError : PyExc_TypeError,
                 "%s is %R; it must be one of %s", key, name, known);
    return false;
}

/* A long list for a per-channel parameter was probably meant for the images. */
static bool explain_failure(const call *c)
{
    if (!PyErr_ExceptionMatches(PyExc_ValueError) || !strstr(pxf_last_error(), "or one for each") ||
        c->chain.count < 2)
        return false;
    return fail(PyExc_ValueError, "%s. For a value per image, use pixfuse.each(values)",
                pxf_last_error());
}

/* None for pictures. */
static bool read_mask_fill(call *c)
{
    if (c->args[MASK_FILL] == Py_None)
        return true;
    c->options.flags |= PXF_RUN_MASKS;
    c->options.mask_fill = PyFloat_AsDouble(c->args[MASK_FILL]);
    return !PyErr_Occurred();
}

static bool begin(call *c, PyObject *const *args, Py_ssize_t count)
{
    if (!scope_open(&c->scope))
        return false;
    if (count != ARG_COUNT)
        return fail(PyExc_TypeError, "expected %d arguments, not %zd", ARG_COUNT, count);
    c->args = args;
    c->out_layout = c->dtype = UNNAMED;
    int layout = PXF_HWC;
    int color = PXF_COLOR_ANY;
    int strict = PyObject_IsTrue(args[STRICT]);
    c->options = pxf_run_defaults();
    c->options.flags = strict ? PXF_RUN_STRICT : 0;
    if (strict < 0 || !read_choice(c, LAYOUT, "layout", &layout) ||
        !read_choice(c, OUT_LAYOUT, "out_layout", &c->out_layout) ||
        !read_choice(c, DTYPE, "dtype", &c->dtype) || !read_choice(c, COLOR, "color", &color) ||
        !read_images(&c->scope, args[SRC], "src", (pxf_layout)layout, TO_READ, &c->source))
        return false;
    if (args[COLOR] != Py_None)
        c->source.batch.color = (pxf_color)color;
    return read_chain(&c->scope, args[STEPS], &c->source, &c->chain) &&
           read_chance(&c->scope, args[SEED], args[SAMPLE], &c->chain, &c->options) &&
           read_mask_fill(c);
}

static PyObject *end(call *c, PyObject *result)
{
    scope_close(&c->scope);
    return result;
}

static bool is_single(const call *c)
{
    return c->source.is_single && !c->chain.has_each;
}

/* Finds the shapes, and settles what the keywords left open. */
static bool plan_outputs(call *c)
{
    if (!find_shapes(&c->scope, &c->chain, &c->options, &c->shapes, &c->stacks))
        return explain_failure(c);
    if (c->out_layout == UNNAMED)
        c->out_layout = (int)c->shapes->layout;
    if (c->dtype == UNNAMED)
        c->dtype = (int)c->shapes->dtype;
    return true;
}

/* The axes of one output, or of all if they are stacked. */
static PyObject *axes_of(const call *c, const pxf_shape *shape)
{
    int width = shape->width;
    int height = shape->height;
    int channels = shape->channels;
    if (c->out_layout >= PXF_NV12)
        return axes_of_frames(shape, c->stacks && !is_single(c) ? c->chain.count : -1);
    bool planar = c->out_layout == PXF_CHW;
    int axes[] = {planar ? channels : height, planar ? height : width, planar ? width : channels};
    if (c->stacks && !is_single(c))
        return Py_BuildValue("(iiii)", c->chain.count, axes[0], axes[1], axes[2]);
    if (c->source.is_flat && channels == 1 && c->out_layout == (int)c->source.batch.layout)
        return Py_BuildValue("(ii)", height, width);
    return Py_BuildValue("(iii)", axes[0], axes[1], axes[2]);
}

static PyObject *new_array(const call *c, const pxf_shape *shape)
{
    PyObject *axes = axes_of(c, shape);
    PyObject *dtype = PyUnicode_FromString(pxf_dtype_name((pxf_dtype)c->dtype));
    const array *like = &c->source.first;
    PyObject *made = axes && dtype ? PyObject_CallMethodObjArgs(like->kind, python.empty,
                                                                like->object, axes, dtype, NULL)
                                   : NULL;
    Py_XDECREF(axes);
    Py_XDECREF(dtype);
    return made;
}

/* What `make` gives for the stack, or a list of what it gives for each output. */
static PyObject *map_outputs(const call *c, PyObject *(*make)(const call *, const pxf_shape *))
{
    if (c->stacks)
        return make(c, c->shapes);
    PyObject *list = PyList_New(c->chain.count);
    for (int32_t i = 0; list && i < c->chain.count; i++) {
        PyObject *item = make(c, &c->shapes[i]);
        if (!item || PyList_SetItem(list, i, item) != 0)
            Py_CLEAR(list);
    }
    return list;
}

static bool names_layout(const chain *c)
{
    for (const pxf_op *op = c->ops; op < c->ops + c->length; op++)
        for (size_t i = 0; i < op->arg_count; i++)
            if (strcmp(op->args[i].key, "out_layout") == 0)
                return true;
    return false;
}

static bool read_target(call *c, PyObject *out, intent use)
{
    if (c->chain.count == 0 && PyList_Check(out) && PyList_Size(out) == 0)
        return true;
    if (!read_images(&c->scope, out, "out", (pxf_layout)c->out_layout, use, &c->target) ||
        !check_same_device(&c->target.first, "out", &c->source.first))
        return false;
    const pxf_batch *batch = &c->target.batch;
    if (c->dtype != UNNAMED && c->dtype != (int)batch->dtype)
        return fail(PyExc_ValueError, "dtype is %s, but out is %s",
                    pxf_dtype_name((pxf_dtype)c->dtype), pxf_dtype_name(batch->dtype));
    return batch->count == c->chain.count ||
           fail(PyExc_ValueError, "out has %d image(s), but the chain gives %d", batch->count,
                c->chain.count);
}

/* A borrowed reference to the caller's `out`, or to new arrays. */
static PyObject *prepare_target(call *c)
{
    PyObject *out = c->args[OUT];
    if (out == Py_None) {
        out = plan_outputs(c) ? scope_hold(&c->scope, map_outputs(c, new_array)) : NULL;
        return out && read_target(c, out, TO_FILL) ? out : NULL;
    }
    /* Asking for the shapes would lower the chain twice, so that is kept for when it must be. */
    if (c->out_layout == UNNAMED && names_layout(&c->chain)) {
        if (!find_shapes(&c->scope, &c->chain, &c->options, &c->shapes, &c->stacks))
            return NULL;
        c->out_layout = (int)c->shapes->layout;
    }
    if (c->out_layout == UNNAMED)
        c->out_layout = c->source.batch.layout == PXF_CHW ? PXF_CHW : PXF_HWC;
    return read_target(c, out, TO_OVERWRITE) ? out : NULL;
}

static pxf_context *choose_context(call *c)
{
    int device = PXF_DEVICE_AUTO;
    if (!read_choice(c, DEVICE, "device", &device))
        return NULL;
    bool on_gpu = c->source.first.gpu != HOST;
    pxf_device found = on_gpu ? c->source.first.device : PXF_DEVICE_CPU;
    if (device == PXF_DEVICE_CUDA && found == PXF_DEVICE_HIP) /* which is PyTorch's name for it */
        device = PXF_DEVICE_HIP;
    /* The context comes first, so that a GPU that is missing is reported as that. */
    PyObject *capsule = scope_hold(&c->scope, context_for(device ? (pxf_device)device : found));
    if (!capsule)
        return NULL;
    if (device != PXF_DEVICE_AUTO && device != (int)found)
        fail(PyExc_ValueError, "device is '%s', but src is %s; move it first",
             name_of(DEVICE, device), on_gpu ? "on a GPU" : "in host memory");
    else if (!on_gpu && c->args[STREAM] != Py_None)
        fail(PyExc_ValueError, "stream is given, but src is in host memory");
    else
        return context_in(capsule);
    return NULL;
}

static bool launch(call *c, pxf_context *ctx)
{
    PyThreadState *state = PyEval_SaveThread();
    pxf_status status = pxf_run_with(ctx, &c->source.batch, &c->target.batch, c->chain.ops,
                                     c->chain.length, &c->options);
    PyEval_RestoreThread(state);
    return succeeded(status) || explain_failure(c);
}

/* Reading a byte of the result waits on the GPU that holds it, whichever one is current. */
static bool wait_for_result(call *c, pxf_context *ctx)
{
    char byte;
    PyThreadState *state = PyEval_SaveThread();
    pxf_status status = pxf_copy(ctx, &byte, c->target.first.data, 1, c->options.stream);
    PyEval_RestoreThread(state);
    return succeeded(status);
}

static bool launch_on_stream(call *c, pxf_context *ctx, PyObject *stream)
{
    c->options.stream = stream ? PyLong_AsVoidPtr(stream) : NULL;
    return !PyErr_Occurred() && launch(c, ctx);
}

static bool launch_on_gpu(call *c, pxf_context *ctx)
{
    scope *s = &c->scope;
    PyObject *gpu = scope_hold(s, PyLong_FromLong(c->source.first.gpu));
    if (!gpu)
        return false;
    if (c->args[STREAM] == Py_None && !s->mixes_kinds) {
        PyObject *current = scope_hold(
            s, PyObject_CallMethodObjArgs(s->device_kind, python.current_stream, gpu, NULL));
        if (current != Py_None)
            return launch_on_stream(c, ctx, current);
    }
    PyObject *stream =
        scope_hold(s, PyObject_CallFunctionObjArgs(python.before_launch, s->device_arrays, gpu,
                                                   c->args[STREAM], NULL));
    if (!launch_on_stream(c, ctx, stream))
        return false;
    PyObject *waits =
        scope_hold(s, PyObject_CallFunctionObjArgs(python.after_launch, s->device_arrays, gpu,
                                                   stream, c->args[STREAM], NULL));
    return waits && (waits != Py_True || wait_for_result(c, ctx));
}

PyObject *run(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    (void)module;
    call c;
    pxf_context *ctx = begin(&c, args, count) ? choose_context(&c) : NULL;
    PyObject *out = ctx ? prepare_target(&c) : NULL;
    bool ok = out && (c.chain.count == 0 ||
                      (c.source.first.gpu == HOST ? launch(&c, ctx) : launch_on_gpu(&c, ctx)));
    return end(&c, ok ? Py_NewRef(out) : NULL);
}

PyObject *output_shape(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    (void)module;
    call c;
    return end(&c, begin(&c, args, count) && plan_outputs(&c) ? map_outputs(&c, axes_of) : NULL);
}

/* The first output's axes, type and layout. */
PyObject *output_form(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    (void)module;
    call c;
    if (!begin(&c, args, count) || !plan_outputs(&c))
        return end(&c, NULL);
    return end(&c, Py_BuildValue("Nss", axes_of(&c, c.shapes), name_of(DTYPE, c.dtype),
                                 name_of(LAYOUT, c.out_layout)));
}

static PyObject *explain_passes(call *c)
{
    int32_t count = c->chain.count;
    pxf_image *list = scope_alloc(&c->scope, (size_t)count, sizeof *list);
    if (!list)
        return NULL;
    for (int32_t i = 0; i < count; i++)
        list[i] = pxf_image_at(NULL, c->shapes[i].width, c->shapes[i].height, 0);
    pxf_batch target =
        pxf_tensor(NULL, count, c->shapes->width, c->shapes->height, c->shapes->channels,
                   (pxf_dtype)c->dtype, (pxf_layout)c->out_layout);
    target.images = c->stacks ? NULL : list;
    char *text = NULL;
    pxf_status status =
        pxf_explain(&text, &c->source.batch, &target, c->chain.ops, c->chain.length, &c->options);
    return take_text(status, text);
}

PyObject *explain(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    (void)module;
    call c;
    return end(&c, begin(&c, args, count) && plan_outputs(&c) ? explain_passes(&c) : NULL);
}

/* The matrices as bytes, and whether they have a batch axis. */
PyObject *source_transforms(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    (void)module;
    call c;
    if (!begin(&c, args, count))
        return end(&c, NULL);
    pxf_transform *found = scope_alloc(&c.scope, (size_t)c.chain.count, sizeof *found);
    if (!found || !succeeded(pxf_source_transforms(&c.source.batch, c.chain.ops, c.chain.length,
                                                   &c.options, found, c.chain.count)))
        return end(&c, NULL);
    return end(&c, Py_BuildValue("y#O", found, (Py_ssize_t)(c.chain.count * sizeof *found),
                                 is_single(&c) ? Py_False : Py_True));
}

/* Takes one more: (index, key). Gives doubles as bytes, and whether they are a batch's. */
PyObject *drawn_values(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    (void)module;
    call c;
    Py_ssize_t index;
    const char *key;
    if (!begin(&c, args, count - 1) || !PyArg_ParseTuple(args[ARG_COUNT], "ns", &index, &key))
        return end(&c, NULL);
    double *values = scope_alloc(&c.scope, (size_t)c.chain.count, sizeof *values);
    if (!values ||
        !succeeded(pxf_drawn_values(&c.source.batch, c.chain.ops, c.chain.length, &c.options,
                                    (size_t)index, key, values, c.chain.count)))
        return end(&c, NULL);
    return end(&c, Py_BuildValue("y#O", values, (Py_ssize_t)(c.chain.count * sizeof *values),
                                 is_single(&c) ? Py_False : Py_True));
}

static PyObject *move_labels(call *c, PyObject *request)
{
    int kind, direction, groups;
    const char *numbers, *owners;
    Py_ssize_t size, owners_size;
    if (!PyArg_ParseTuple(request, "iiiy#y#", &kind, &direction, &groups, &numbers, &size, &owners,
                          &owners_size))
        return NULL;
    if (groups != c->chain.count) {
        fail(PyExc_ValueError, "there are labels for %d image(s), but the chain gives %d", groups,
             c->chain.count);
        return NULL;
    }
    size_t count = (size_t)owners_size / sizeof(int32_t);
    size_t length = kind == PXF_LABEL_BOXES ? 4 : 2;
    double *moved = scope_alloc(&c->scope, count * length, sizeof *moved);
    if (!moved || (size_t)size != count * length * sizeof *moved)
        return moved ? PyErr_Format(PyExc_ValueError, "the labels do not fit their images") : NULL;
    memcpy(moved, numbers, (size_t)size);
    pxf_labels labels = pxf_labels_of((pxf_label_kind)kind, moved, count, (const int32_t *)owners);
    pxf_status status = pxf_map_labels(&c->source.batch, c->chain.ops, c->chain.length, &c->options,
                                       c->chain.count, &labels, (pxf_direction)direction);
    return succeeded(status) ? PyByteArray_FromStringAndSize((char *)moved, size) : NULL;
}

/* Takes one more: (kind, direction, images, the doubles as bytes, each label's image as bytes). */
PyObject *map_labels(PyObject *module, PyObject *const *args, Py_ssize_t count)
{
    (void)module;
    call c;
    return end(&c, begin(&c, args, count - 1) ? move_labels(&c, args[ARG_COUNT]) : NULL);
}

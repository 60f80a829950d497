/*
 * From steps to operations. A step is a capsule from parse_chain, or a tuple: the operation's
 * index in the catalogue, then a value or None for each of its parameters.
 */
#include "binding.h"
#include "dlpack.h"

static const char step_capsule[] = "pixfuse.step";

/* Where one argument is being read. */
typedef struct slot {
    scope *scope;
    const chain *chain;
    pxf_op *op;
    const pxf_param_info *param;
    pxf_layout layout; /* of the images at this point of the chain */
    int64_t grid[2];   /* the width and height that a kernel's axes give; 0 if there is none */
    bool grid_is_row;
} slot;

const pxf_param_info *find_param(const pxf_op *op, const char *key)
{
    const pxf_op_info *info = pxf_op_info_find(op->name);
    for (size_t i = 0; i < info->param_count; i++)
        if (strcmp(pxf_param_info_at(info, i)->name, key) == 0)
            return pxf_param_info_at(info, i);
    return NULL;
}

const pxf_value *find_value(const pxf_op *op, const char *key)
{
    for (size_t i = 0; i < op->arg_count; i++)
        if (strcmp(op->args[i].key, key) == 0)
            return &op->args[i].value;
    return NULL;
}

static bool refuse(const slot *at, PyObject *type, const char *why)
{
    return fail(type, "%s: %s %s", at->op->name, at->param->name, why);
}

static bool read_word(const slot *at, PyObject *object, pxf_value *value)
{
    if (strcmp(at->param->name, "dtype") == 0)
        object =
            scope_hold(at->scope, PyObject_CallFunctionObjArgs(python.dtype_name, object, NULL));
    if (!object)
        return false;
    if (!PyUnicode_Check(object))
        return refuse(at, PyExc_TypeError, "must be a string");
    Py_ssize_t length;
    *value = pxf_word(PyUnicode_AsUTF8AndSize(object, &length));
    return value->as.word && (strlen(value->as.word) == (size_t)length ||
                              refuse(at, PyExc_ValueError, "holds a null character"));
}

static bool read_second(const slot *at, PyObject *object, pxf_value *value)
{
    const images *source = at->chain->source;
    images *second = scope_alloc(at->scope, 1, sizeof *second);
    if (!second)
        return false;
    *value = pxf_images(&second->batch);
    if (!source) /* its layout is not known yet, and a check does not look at it */
        return true;
    return read_images(at->scope, object, at->param->name, at->layout, TO_READ, second) &&
           check_same_device(&second->first, at->param->name, &source->first);
}

static int element_of(const array *a)
{
    if (a->code == DL_FLOAT || a->code == DL_INT) {
        bool whole = a->code == DL_INT;
        return a->size == 4   ? (whole ? PXF_ELEMENT_I32 : PXF_ELEMENT_F32)
               : a->size == 8 ? (whole ? PXF_ELEMENT_I64 : PXF_ELEMENT_F64)
                              : -1;
    }
    return (a->code == DL_UINT || a->code == DL_BOOL) && a->size == 1 ? PXF_ELEMENT_U8 : -1;
}

/* Whether the library can read it in place: each value dense, and the values a stride apart. */
static bool is_readable(const array *a, bool each)
{
    if (element_of(a) < 0 || a->swapped || (uintptr_t)a->data % a->size != 0)
        return false;
    int64_t dense = a->size;
    for (int i = a->ndim - 1; i >= each; dense *= a->shape[i--])
        if (a->shape[i] > 1 && a->strides[i] != dense)
            return false;
    int64_t stride = llabs(a->strides[0]);
    return !each || a->shape[0] < 2 ||
           (stride >= dense && stride <= INT32_MAX && stride % a->size == 0);
}

static bool ends_in_matrix(const pxf_param_info *param, const array *a)
{
    return (param->length == 6 || param->length == 9) && a->ndim >= 2 &&
           a->shape[a->ndim - 1] == 3 && (a->shape[a->ndim - 2] == 2 || a->shape[a->ndim - 2] == 3);
}

/* The most axes that one image's value has. An array with one more has a value for each image. */
static int axes_of_value(const pxf_param_info *param, const array *a)
{
    return param->length == PXF_LENGTH_ANY || ends_in_matrix(param, a) ? 2 : param->length != 1;
}

static bool check_last_rows(const slot *at, const array *a, bool each)
{
    array wide = *a;
    if (element_of(a) != PXF_ELEMENT_F64 &&
        !copy_array(at->scope, python.dense_numbers, at->param->name, &wide))
        return false;
    for (int64_t i = 0; i < (each ? wide.shape[0] : 1); i++) {
        const double *m = (const double *)(wide.data + i * wide.strides[0]);
        /* The inverse of an affine matrix may have rounding errors there. */
        if (!(fabs(m[6]) + fabs(m[7]) < 1e-9 && fabs(m[8] - 1) < 1e-6))
            return refuse(at, PyExc_ValueError, "is not affine: its last row must be 0, 0, 1");
    }
    return true;
}

static bool describe_numbers(slot *at, const array *a, bool each, pxf_value *value)
{
    double length = 1;
    for (int i = each; i < a->ndim; i++)
        length *= (double)a->shape[i];
    if (length < 1 || length > INT32_MAX || a->shape[0] > INT32_MAX)
        return refuse(at, PyExc_ValueError, length < 1 ? "is empty" : "is too long");
    if (ends_in_matrix(at->param, a) && length == 9 && at->param->length == 6) {
        if (a->gpu == HOST && !check_last_rows(at, a, each))
            return false;
        length = 6;
    }
    *value = pxf_array(each ? PXF_VALUE_EACH : PXF_VALUE_LIST, a->data, (pxf_element)element_of(a),
                       (int32_t)length);
    value->count = each ? (int32_t)a->shape[0] : 0;
    value->stride = value->count > 1 ? (int32_t)a->strides[0] : 0;
    int axes = a->ndim - each;
    if ((strcmp(at->param->name, "kernel") == 0 || strcmp(at->param->name, "table") == 0) &&
        axes > 0) {
        at->grid[0] = a->shape[a->ndim - 1];
        at->grid[1] = axes == 2 ? a->shape[a->ndim - 2] : 1;
        at->grid_is_row = axes == 1;
    }
    return true;
}

static bool check_place(const slot *at, const array *a)
{
    if (a->gpu == HOST)
        return true;
    if (!(at->param->flags & PXF_PARAM_DEVICE))
        return refuse(at, PyExc_ValueError, "is on a GPU, but is needed on the host");
    return !at->chain->source || check_same_device(a, at->param->name, &at->chain->source->first);
}

static bool read_numbers(slot *at, PyObject *object, pxf_value *value)
{
    scope *s = at->scope;
    bool each = Py_TYPE(object) == (PyTypeObject *)python.each;
    if (each)
        object = scope_hold(s, PyObject_GetAttr(object, python.values));
    if (object && !is_array(object))
        object = scope_hold(
            s, PyObject_CallFunction(python.numbers, "Oss", object, at->op->name, at->param->name));
    array a;
    if (!object || !read_array(s, object, at->param->name, TO_READ, &a) || !check_place(at, &a))
        return false;
    if (a.code > DL_FLOAT && a.code != DL_BFLOAT && a.code != DL_BOOL)
        return refuse(at, PyExc_TypeError, "must hold real numbers");
    int axes = axes_of_value(at->param, &a);
    if (a.ndim > axes + 1 || a.ndim < each)
        return refuse(at, PyExc_ValueError, a.ndim ? "has too many axes" : "has no batch axis");
    if (a.ndim == 1 && a.shape[0] == 0 && at->param->length > 1) { /* [] is no boxes */
        *value = pxf_array(PXF_VALUE_EACH, NULL, PXF_ELEMENT_F64, at->param->length);
        return true;
    }
    each = each || a.ndim > axes;
    if (!is_readable(&a, each) && !copy_array(s, python.dense_numbers, at->param->name, &a))
        return false;
    return describe_numbers(at, &a, each, value);
}

static bool read_value(slot *at, PyObject *object, pxf_value *value)
{
    if (at->param->type == PXF_PARAM_IMAGES)
        return read_second(at, object, value);
    if (at->param->type == PXF_PARAM_CHOICE)
        return read_word(at, object, value);
    if (Py_TYPE(object) == (PyTypeObject *)python.uniform) {
        *value = pxf_uniform(0, 0);
        return PyArg_ParseTuple(object, "dd", &value->as.range[0], &value->as.range[1]);
    }
    if (!PyLong_Check(object) && !PyFloat_Check(object))
        return read_numbers(at, object, value);
    *value = pxf_all(PyFloat_AsDouble(object));
    return value->as.number != -1 || !PyErr_Occurred() ||
           refuse(at, PyExc_ValueError, "is too large");
}

/* A kernel's axes give the operation its width and height. */
static bool set_grid(const slot *at)
{
    static const char *const keys[] = {"width", "height"};
    if (at->grid_is_row && (find_value(at->op, keys[0]) || find_value(at->op, keys[1])))
        return true;
    for (int axis = 0; axis < 2; axis++) {
        const pxf_value *given = find_value(at->op, keys[axis]);
        if (given && given->kind == PXF_VALUE_NUMBER && given->as.number != (double)at->grid[axis])
            return fail(PyExc_ValueError, "%s: %s is %g, but the kernel's shape gives %lld",
                        at->op->name, keys[axis], given->as.number, (long long)at->grid[axis]);
        if (find_param(at->op, keys[axis]))
            pxf_set(at->op, keys[axis], pxf_all((double)at->grid[axis]));
    }
    return true;
}

static bool read_step(slot *at, PyObject *step)
{
    if (PyCapsule_IsValid(step, step_capsule)) {
        *at->op = *(const pxf_op *)PyCapsule_GetPointer(step, step_capsule);
        return true;
    }
    PyObject *index = PyTuple_GetItem(step, 0);
    const pxf_op_info *info = index ? pxf_op_info_at(PyLong_AsSize_t(index)) : NULL;
    if (!info || PyTuple_Size(step) != (Py_ssize_t)info->param_count + 1)
        return fail(PyExc_TypeError, "a step does not fit the catalogue");
    at->op->name = info->name;
    at->op->arg_count = 0;
    for (size_t i = 0; i < info->param_count; i++) {
        PyObject *object = PyTuple_GetItem(step, (Py_ssize_t)i + 1);
        if (object == Py_None)
            continue;
        at->param = pxf_param_info_at(info, i);
        pxf_value value;
        if (!read_value(at, object, &value))
            return false;
        pxf_set(at->op, at->param->name, value);
    }
    return at->grid[0] == 0 || set_grid(at);
}

/* A source of one image has as many outputs as the first per-image argument has values. */
static bool count_outputs(const pxf_op *op, chain *c)
{
    for (const pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++) {
        int32_t count = arg->value.count;
        if (arg->value.kind == PXF_VALUE_IMAGES && arg->value.as.images->count != 1)
            count = arg->value.as.images->count;
        else if (arg->value.kind != PXF_VALUE_EACH)
            continue;
        if (!c->has_each && c->source->batch.count == 1)
            c->count = count;
        c->has_each = true;
        if (count != c->count)
            return fail(PyExc_ValueError, "%s: %s has values for %d images, but there are %d",
                        op->name, arg->key, count, c->count);
    }
    return true;
}

bool read_chain(scope *s, PyObject *steps, const images *source, chain *c)
{
    Py_ssize_t length = PyTuple_Size(steps);
    if (length < 0)
        return false;
    *c = (chain){scope_alloc(s, (size_t)length, sizeof *c->ops), (size_t)length, source,
                 source ? source->batch.count : 0, false};
    pxf_layout layout = source && source->batch.layout == PXF_CHW ? PXF_CHW : PXF_HWC;
    for (Py_ssize_t i = 0; c->ops && i < length; i++) {
        slot at = {.scope = s, .chain = c, .op = &c->ops[i], .layout = layout};
        if (!read_step(&at, PyTuple_GetItem(steps, i)) || (source && !count_outputs(at.op, c)))
            return false;
    }
    return c->ops != NULL;
}

static void destroy_parsed(PyObject *capsule)
{
    pxf_chain_destroy(PyCapsule_GetPointer(capsule, NULL));
}

static void release_owner(PyObject *step)
{
    Py_XDECREF((PyObject *)PyCapsule_GetContext(step));
}

static PyObject *split_into_steps(PyObject *owner)
{
    pxf_chain *parsed = PyCapsule_GetPointer(owner, NULL);
    PyObject *steps = PyTuple_New((Py_ssize_t)pxf_chain_length(parsed));
    for (size_t i = 0; steps && i < pxf_chain_length(parsed); i++) {
        PyObject *step = PyCapsule_New(pxf_chain_ops(parsed) + i, step_capsule, release_owner);
        if (!step || PyCapsule_SetContext(step, Py_NewRef(owner)) != 0 ||
            PyTuple_SetItem(steps, (Py_ssize_t)i, step) != 0)
            Py_CLEAR(steps);
    }
    return steps;
}

PyObject *parse_chain(PyObject *module, PyObject *text)
{
    (void)module;
    const char *chars;
    pxf_chain *parsed;
    if (!PyArg_Parse(text, "s:Pipeline", &chars) || !succeeded(pxf_chain_parse(&parsed, chars)))
        return NULL;
    PyObject *owner = PyCapsule_New(parsed, NULL, destroy_parsed);
    if (!owner) {
        pxf_chain_destroy(parsed);
        return NULL;
    }
    PyObject *steps = split_into_steps(owner);
    Py_DECREF(owner);
    return steps;
}

PyObject *check_chain(PyObject *module, PyObject *steps)
{
    (void)module;
    /* With no outputs the library checks the arguments alone. */
    pxf_batch none = pxf_tensor(NULL, 0, 1, 1, 1, PXF_U8, PXF_HWC);
    scope s;
    chain c;
    bool ok = scope_open(&s) && read_chain(&s, steps, NULL, &c) &&
              succeeded(pxf_output_shapes(&none, c.ops, c.length, NULL, NULL, 0));
    scope_close(&s);
    return ok ? Py_NewRef(Py_None) : NULL;
}

PyObject *format_chain(PyObject *module, PyObject *steps)
{
    (void)module;
    scope s;
    chain c;
    PyObject *result = NULL;
    if (scope_open(&s) && read_chain(&s, steps, NULL, &c)) {
        char *text = NULL;
        pxf_status status = pxf_format(&text, c.ops, c.length);
        result = take_text(status, text);
    }
    scope_close(&s);
    return result;
}

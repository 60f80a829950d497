/* From any framework's array to an address, a shape and strides. */
#include "binding.h"
#include "dlpack.h"

/* A borrowed reference, or null with no exception for an object that is no array. */
static PyObject *kind_of(PyObject *object)
{
    PyObject *kind = PyDict_GetItem(python.kinds, (PyObject *)Py_TYPE(object));
    if (!kind) {
        kind = PyObject_CallFunctionObjArgs(python.kind_of, object, NULL);
        Py_XDECREF(kind); /* the table holds it now */
    }
    return kind == Py_None ? NULL : kind;
}

bool is_array(PyObject *object)
{
    PyObject *kind = kind_of(object);
    if (!kind)
        PyErr_Clear();
    return kind != NULL;
}

static bool check_axes(const char *name, int ndim)
{
    return ndim <= MAX_AXES ||
           fail(PyExc_ValueError, "%s has %d axes; the most is %d", name, ndim, MAX_AXES);
}

/* NumPy has no bfloat16 of its own, and describes that of ml_dtypes as two plain bytes. */
static bool is_bfloat16(scope *s, PyObject *object)
{
    PyObject *dtype = scope_hold(s, PyObject_GetAttrString(object, "dtype"));
    PyObject *name = dtype ? scope_hold(s, PyObject_GetAttrString(dtype, "name")) : NULL;
    return name && PyUnicode_CompareWithASCIIString(name, "bfloat16") == 0;
}

/* NumPy's DLPack export refuses bfloat16, odd strides and, before 2.1, read-only arrays. */
static bool read_numpy(scope *s, const char *name, array *a)
{
    PyObject *capsule = scope_hold(s, PyObject_GetAttr(a->object, python.array_struct));
    const numpy_struct *np = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    if (!np || !check_axes(name, np->ndim))
        return false;
    a->data = np->data;
    a->ndim = np->ndim;
    a->size = (uint8_t)np->item_size;
    a->swapped = !(np->flags & NUMPY_NATIVE_ORDER);
    a->read_only = !(np->flags & NUMPY_WRITABLE);
    a->code = np->kind == 'u'             ? DL_UINT
              : np->kind == 'i'           ? DL_INT
              : np->kind == 'f'           ? DL_FLOAT
              : np->kind == 'b'           ? DL_BOOL
              : is_bfloat16(s, a->object) ? DL_BFLOAT
                                          : DL_OPAQUE;
    for (int i = 0; i < np->ndim; i++) {
        a->shape[i] = np->shape[i];
        a->strides[i] = np->strides[i];
    }
    return !PyErr_Occurred();
}

static const dl_tensor *open_capsule(PyObject *capsule, const char *name, array *a)
{
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned"))
        return PyCapsule_GetPointer(capsule, "dltensor");
    const dl_versioned *versioned = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    if (versioned->major != 1) {
        fail(PyExc_TypeError, "%s uses version %u of DLPack, not 1", name, versioned->major);
        return NULL;
    }
    a->read_only = versioned->flags & (DL_READ_ONLY | DL_IS_COPY);
    return &versioned->tensor;
}

/* PXF_DEVICE_AUTO for one that pixfuse does not have. */
static pxf_device device_of_type(int type)
{
    if (type == DL_CPU || type == DL_CUDA_HOST || type == DL_ROCM_HOST)
        return PXF_DEVICE_CPU;
    return type == DL_CUDA || type == DL_CUDA_MANAGED ? PXF_DEVICE_CUDA
           : type == DL_ROCM                          ? PXF_DEVICE_HIP
                                                      : PXF_DEVICE_AUTO;
}

/* The capsule is never marked as used, so it frees its tensor when the scope lets go of it. */
static bool read_dlpack(scope *s, const char *name, intent use, array *a)
{
    PyObject *overwrites = use == TO_OVERWRITE ? Py_True : Py_False;
    PyObject *capsule = scope_hold(
        s, PyObject_CallMethodObjArgs(a->kind, python.export, a->object, overwrites, NULL));
    const dl_tensor *t = capsule ? open_capsule(capsule, name, a) : NULL;
    if (!t || !check_axes(name, t->ndim))
        return false;
    a->device = device_of_type(t->device_type);
    if (a->device == PXF_DEVICE_AUTO)
        return fail(PyExc_ValueError, "%s is on DLPack device type %d, not a CPU, CUDA or ROCm",
                    name, t->device_type);
    a->gpu = a->device == PXF_DEVICE_CPU ? HOST : t->device_id;
    a->data = t->data ? (char *)t->data + t->byte_offset : NULL;
    a->ndim = t->ndim;
    a->code = t->lanes == 1 ? t->code : DL_OPAQUE;
    a->size = t->bits / 8;
    uint64_t dense = 1;
    for (int i = t->ndim - 1; i >= 0; dense *= (uint64_t)t->shape[i--]) {
        a->shape[i] = t->shape[i];
        a->strides[i] = (int64_t)((t->strides ? (uint64_t)t->strides[i] : dense) * a->size);
    }
    return true;
}

static bool note_device_array(scope *s, const array *a)
{
    if (!s->device_arrays) {
        /* The library tells a GPU's addresses from the host's only once it has the driver. */
        if (!scope_hold(s, context_for(a->device)))
            return false;
        s->device_arrays = scope_hold(s, PyList_New(0));
        s->device_kind = a->kind;
    }
    s->mixes_kinds |= a->kind != s->device_kind;
    return s->device_arrays && PyList_Append(s->device_arrays, a->object) == 0;
}

bool read_array(scope *s, PyObject *object, const char *name, intent use, array *a)
{
    *a = (array){.object = object, .kind = kind_of(object), .device = PXF_DEVICE_CPU, .gpu = HOST};
    if (!a->kind) {
        if (!PyErr_Occurred())
            PyErr_Format(
                PyExc_TypeError,
                "%s must be an array of NumPy, PyTorch, CuPy or JAX, or a Pillow image, not %R",
                name, Py_TYPE(object));
        return false;
    }
    bool is_numpy = PyObject_TypeCheck(object, (PyTypeObject *)python.ndarray);
    if (!(is_numpy ? read_numpy(s, name, a) : read_dlpack(s, name, use, a)))
        return false;
    if (use == TO_OVERWRITE && a->read_only)
        return fail(PyExc_ValueError, "%s is read-only", name);
    return a->gpu == HOST || note_device_array(s, a);
}

bool copy_array(scope *s, PyObject *method, const char *name, array *a)
{
    PyObject *copy = scope_hold(s, PyObject_CallMethodObjArgs(a->kind, method, a->object, NULL));
    return copy && read_array(s, copy, name, TO_READ, a);
}

static const char *place_of(const array *a, char *buffer, size_t size)
{
    if (a->gpu == HOST)
        return "in host memory";
    (void)snprintf(buffer, size, "on GPU %d", a->gpu);
    return buffer;
}

bool check_same_device(const array *a, const char *name, const array *source)
{
    char places[2][32];
    return a->gpu == source->gpu ||
           fail(PyExc_ValueError, "%s is %s, but the first image is %s; put them on one device",
                name, place_of(a, places[0], sizeof *places),
                place_of(source, places[1], sizeof *places));
}

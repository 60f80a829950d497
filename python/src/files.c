/* Files in and out, one at a time. pixfuse._files is the other half. */
#include "binding.h"

static void destroy_picture(PyObject *capsule)
{
    pxf_picture_destroy(PyCapsule_GetPointer(capsule, NULL));
}

/* The capsule that owns the pixels, their address, the fields of a FileInfo, and the profile. */
static PyObject *describe_picture(pxf_picture *picture)
{
    PyObject *owner = PyCapsule_New(picture, NULL, destroy_picture);
    if (!owner) {
        pxf_picture_destroy(picture);
        return NULL;
    }
    const pxf_shape *shape = &picture->shape;
    return Py_BuildValue("NN(siiisii)y#", owner, PyLong_FromVoidPtr(picture->data),
                         pxf_file_format_name(picture->format), shape->width, shape->height,
                         shape->channels, pxf_dtype_name(shape->dtype), picture->orientation,
                         picture->count, picture->profile, (Py_ssize_t)picture->profile_size);
}

/* Takes a path or a file's content as bytes, which of the two it is, and the options. */
PyObject *read_file(PyObject *module, PyObject *args)
{
    (void)module;
    const char *source;
    Py_ssize_t size;
    int is_path, only_header, upright;
    long long max_pixels;
    pxf_read_options options = pxf_read_defaults();
    pxf_box *box = &options.region;
    if (!PyArg_ParseTuple(args, "y#pppLii(iiii)i:read", &source, &size, &is_path, &only_header,
                          &upright, &max_pixels, &options.channels, &options.index, &box->x,
                          &box->y, &box->width, &box->height, &options.max_shrink))
        return NULL;
    options.flags = (only_header ? PXF_READ_HEADER : 0) | (upright ? 0 : PXF_READ_AS_STORED);
    options.max_pixels = max_pixels;
    pxf_picture *picture;
    PyThreadState *state = PyEval_SaveThread();
    pxf_status status = is_path ? pxf_read(&picture, source, &options)
                                : pxf_read_bytes(&picture, source, (size_t)size, &options);
    PyEval_RestoreThread(state);
    /* To a caller, what is no picture is one more kind of bad file. */
    return succeeded(status == PXF_ERROR_UNSUPPORTED ? PXF_ERROR_FILE : status)
               ? describe_picture(picture)
               : NULL;
}

static bool write_images(const char *path, const images *source, const pxf_write_options *options)
{
    if (source->first.gpu != HOST)
        return fail(PyExc_ValueError, "image is on a GPU; move it to host memory first");
    PyThreadState *state = PyEval_SaveThread();
    pxf_status status = pxf_write(path, &source->batch, options);
    PyEval_RestoreThread(state);
    return succeeded(status);
}

/* Takes a path, dense images, whether they are planar, a name like "x.png" that gives the format,
 * the quality and the profile. */
PyObject *write_file(PyObject *module, PyObject *args)
{
    (void)module;
    const char *path, *named;
    PyObject *object;
    int planar;
    Py_ssize_t profile_size;
    pxf_write_options options = pxf_write_defaults();
    if (!PyArg_ParseTuple(args, "yOpziz#:write", &path, &object, &planar, &named, &options.quality,
                          &options.profile, &profile_size))
        return NULL;
    options.profile_size = (size_t)profile_size;
    options.format = named ? pxf_file_format_of(named) : PXF_FILE_UNKNOWN;
    if (named && options.format == PXF_FILE_UNKNOWN)
        return PyErr_Format(PyExc_ValueError,
                            "format must be jpg, png, pnm, bmp, webp, tif or npy");
    scope s;
    images source;
    bool ok = scope_open(&s) &&
              read_images(&s, object, "image", planar ? PXF_CHW : PXF_HWC, TO_READ, &source) &&
              write_images(path, &source, &options);
    scope_close(&s);
    return ok ? Py_NewRef(Py_None) : NULL;
}

PyObject *is_named_like_a_picture(PyObject *module, PyObject *name)
{
    (void)module;
    const char *chars;
    return PyArg_Parse(name, "y", &chars) ? PyBool_FromLong(pxf_is_named_like_a_picture(chars))
                                          : NULL;
}

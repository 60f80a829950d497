/* A call's temporaries, and its failures. */
#include "binding.h"

#include <stdarg.h>

bool scope_open(scope *s)
{
    *s = (scope){.held = PyList_New(0)};
    return s->held != NULL;
}

void scope_close(scope *s)
{
    /* A DLPack capsule's destructor may run Python code, which must not meet an exception. */
    PyObject *type;
    PyObject *value;
    PyObject *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    Py_XDECREF(s->held);
    PyErr_Restore(type, value, traceback);
}

PyObject *scope_hold(scope *s, PyObject *object)
{
    if (!object)
        return NULL;
    int failed = PyList_Append(s->held, object);
    Py_DECREF(object);
    return failed ? NULL : object;
}

void *scope_alloc(scope *s, size_t count, size_t size)
{
    if (count > (size_t)PY_SSIZE_T_MAX / size - 1)
        return PyErr_NoMemory();
    PyObject *bytes =
        scope_hold(s, PyBytes_FromStringAndSize(NULL, (Py_ssize_t)((count + 1) * size)));
    return bytes ? PyBytes_AsString(bytes) : NULL;
}

bool fail(PyObject *type, const char *format, ...)
{
    char message[1024];
    va_list args;
    va_start(args, format);
    (void)vsnprintf(message, sizeof message, format, args);
    va_end(args);
    PyErr_Format(type, "%s", message); /* this replaces a character that was cut in two */
    return false;
}

bool succeeded(pxf_status status)
{
    if (status == PXF_OK)
        return true;
    PyObject *type = status == PXF_ERROR_ARGUMENT || status == PXF_ERROR_UNSUPPORTED
                         ? PyExc_ValueError
                     : status == PXF_ERROR_MEMORY ? PyExc_MemoryError
                     : status == PXF_ERROR_FILE   ? PyExc_OSError
                                                  : PyExc_RuntimeError;
    PyErr_Format(type, "%s", pxf_last_error());
    return false;
}

PyObject *take_text(pxf_status status, char *text)
{
    if (!succeeded(status))
        return NULL;
    PyObject *string = PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
    pxf_text_free(text);
    return string;
}

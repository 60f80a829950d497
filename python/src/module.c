/* The module pixfuse._core: its functions, and the catalogue as plain tuples. */
#include "binding.h"

python_side python;

/* Takes over `item`. On a failure, which a null `item` is too, drops the list. */
static void append(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) != 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

static PyObject *describe_param(const pxf_param_info *param)
{
    static const char *const types[] = {"int", "float", "bool", "choice", "images"};
    PyObject *choices = PyList_New(0);
    for (size_t i = 0; choices && param->choices && param->choices[i]; i++)
        append(&choices, PyUnicode_FromString(param->choices[i]));
    return Py_BuildValue("(sssIidN)", param->name, param->doc, types[param->type], param->flags,
                         param->length, param->default_value, choices);
}

static PyObject *describe_op(const pxf_op_info *op)
{
    PyObject *params = PyList_New(0);
    for (size_t i = 0; params && i < op->param_count; i++)
        append(&params, describe_param(pxf_param_info_at(op, i)));
    return Py_BuildValue("(sssIN)", op->name, op->summary, op->formula, op->flags, params);
}

static PyObject *catalog(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *ops = PyList_New(0);
    for (size_t i = 0; ops && pxf_op_info_at(i); i++)
        append(&ops, describe_op(pxf_op_info_at(i)));
    return ops;
}

/* The references are kept for the life of the process, as the module is. */
static bool bind_python_side(void)
{
    const struct {
        PyObject **object;
        const char *name;
    } objects[] = {{&python.ndarray, "NDARRAY"},           {&python.each, "Each"},
                   {&python.uniform, "Uniform"},           {&python.kinds, "KINDS"},
                   {&python.kind_of, "kind_of"},           {&python.numbers, "numbers"},
                   {&python.dtype_name, "dtype_name"},     {&python.before_launch, "before_launch"},
                   {&python.after_launch, "after_launch"}, {&python.from_pillow, "from_pillow"}},
      names[] = {{&python.array_struct, "__array_struct__"},
                 {&python.export, "export"},
                 {&python.empty, "empty"},
                 {&python.dense, "dense"},
                 {&python.dense_numbers, "dense_numbers"},
                 {&python.current_stream, "current_stream"},
                 {&python.values, "values"}};
    PyObject *arrays = PyImport_ImportModule("pixfuse._arrays");
    for (size_t i = 0; !PyErr_Occurred() && i < sizeof objects / sizeof *objects; i++)
        *objects[i].object = PyObject_GetAttrString(arrays, objects[i].name);
    for (size_t i = 0; !PyErr_Occurred() && i < sizeof names / sizeof *names; i++)
        *names[i].object = PyUnicode_InternFromString(names[i].name);
    Py_XDECREF(arrays);
    return !PyErr_Occurred();
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

static PyMethodDef functions[] = {
    {"run", FAST(run), NULL},
    {"explain", FAST(explain), NULL},
    {"output_shape", FAST(output_shape), NULL},
    {"output_form", FAST(output_form), NULL},
    {"source_transforms", FAST(source_transforms), NULL},
    {"drawn_values", FAST(drawn_values), NULL},
    {"map_labels", FAST(map_labels), NULL},
    {"parse_chain", parse_chain, METH_O, NULL},
    {"check_chain", check_chain, METH_O, NULL},
    {"format_chain", format_chain, METH_O, NULL},
    {"read_file", read_file, METH_VARARGS, NULL},
    {"write_file", write_file, METH_VARARGS, NULL},
    {"is_named_like_a_picture", is_named_like_a_picture, METH_O, NULL},
    {"load_files", load_files, METH_VARARGS, NULL},
    {"open_nvjpeg", open_nvjpeg, METH_VARARGS, NULL},
    {"usable_cores", usable_cores, METH_NOARGS, NULL},
    {"catalog", catalog, METH_NOARGS, NULL},
    {"set_threads", set_threads, METH_O, NULL},
    {"describe", describe, METH_NOARGS, NULL},
    {"counters", counters, METH_NOARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pixfuse._core", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = bind_python_side() ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddStringConstant(module, "version", pxf_version()) != 0)
        Py_CLEAR(module);
    return module;
}

/* What the files of the extension share. A function that gives false has raised an exception. */
#ifndef PXF_PYTHON_BINDING_H
#define PXF_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <pixfuse/io.h>

#include <math.h>

/* What the extension takes from pixfuse._arrays, and the names of the methods that it calls. */
typedef struct python_side {
    PyObject *ndarray, *each, *uniform, *kinds, *kind_of, *numbers, *dtype_name, *from_pillow;
    PyObject *before_launch, *after_launch;
    PyObject *array_struct, *export, *empty, *dense, *dense_numbers, *current_stream, *values;
} python_side;

extern python_side python;

enum {
    HOST = -1, /* in place of a GPU's number */
    MAX_AXES = 4
};

/* One call's temporary objects and memory, and what its arrays say about where it runs. */
typedef struct scope {
    PyObject *held;
    PyObject *device_arrays; /* a list, or null if there are none */
    PyObject *device_kind;   /* of the first of them */
    bool mixes_kinds;
} scope;

/* Any framework's array. The scope keeps its memory alive. */
typedef struct array {
    PyObject *object;
    PyObject *kind; /* a pixfuse._arrays.Kind */
    char *data;
    pxf_device device;
    int ndim, gpu;
    int64_t shape[MAX_AXES], strides[MAX_AXES]; /* in bytes */
    uint8_t code, size;                         /* DLPack's type code, and bytes */
    bool swapped, read_only;
} array;

typedef enum intent {
    TO_READ,
    TO_OVERWRITE, /* an array of the caller's */
    TO_FILL       /* an array that this call made */
} intent;

/* An array or a list of arrays, as a batch. */
typedef struct images {
    pxf_batch batch;
    array first;
    bool is_list;
    bool is_single; /* one image, with no batch axis */
    bool is_flat;   /* with no channel axis */
} images;

typedef struct chain {
    pxf_op *ops;
    size_t length;
    const images *source; /* null if the chain is only checked or printed */
    int32_t count;        /* of outputs */
    bool has_each;        /* some argument has a value for each image */
} chain;

/* The first operation of a loader's chain, if it lets less of a file be decoded. */
typedef struct opening {
    pxf_op op;
    bool crops, shrinks;
} opening;

/* scope.c */
bool scope_open(scope *s);
void scope_close(scope *s);
/* Takes over a new reference, which may be null. */
PyObject *scope_hold(scope *s, PyObject *object);
void *scope_alloc(scope *s, size_t count, size_t size);
bool fail(PyObject *type, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Raises the library's message unless the status is PXF_OK. */
bool succeeded(pxf_status status);
/* Takes over a string of the library's. */
PyObject *take_text(pxf_status status, char *text);

/* contexts.c: a new reference to a capsule, so that set_threads cannot free what is in use. */
PyObject *context_for(pxf_device device);
/* For a caller that has its own threads. */
PyObject *serial_context(void);
pxf_context *context_in(PyObject *capsule);
PyObject *set_threads(PyObject *module, PyObject *count);
PyObject *usable_cores(PyObject *module, PyObject *unused);
PyObject *describe(PyObject *module, PyObject *unused);
PyObject *counters(PyObject *module, PyObject *unused);

/* arrays.c. `name` is the argument's, for messages. */
bool is_array(PyObject *object);
bool read_array(scope *s, PyObject *object, const char *name, intent use, array *a);
/* Replaces an array by what one of its kind's methods makes of it. */
bool copy_array(scope *s, PyObject *method, const char *name, array *a);
bool check_same_device(const array *a, const char *name, const array *source);

/* images.c */
/* The axes of a 4:2:0 frame in one array, after `count` unless that is negative. */
PyObject *axes_of_frames(const pxf_shape *shape, int32_t count);
bool read_images(scope *s, PyObject *object, const char *name, pxf_layout layout, intent use,
                 images *result);

/* chain.c */
bool read_chain(scope *s, PyObject *steps, const images *source, chain *c);
const pxf_param_info *find_param(const pxf_op *op, const char *key);
const pxf_value *find_value(const pxf_op *op, const char *key);
PyObject *parse_chain(PyObject *module, PyObject *text);
PyObject *check_chain(PyObject *module, PyObject *steps);
PyObject *format_chain(PyObject *module, PyObject *steps);

/* chance.c. A list of samples gives a source of one image as many outputs. */
bool read_chance(scope *s, PyObject *seed, PyObject *sample, chain *c, pxf_run_options *options);

/* shapes.c. Gives one shape even if there are no outputs. */
bool find_shapes(scope *s, const chain *c, const pxf_run_options *options, pxf_shape **shapes,
                 bool *stacks);

/* calls.c */
PyObject *run(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *explain(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *output_shape(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *output_form(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *source_transforms(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *drawn_values(PyObject *module, PyObject *const *args, Py_ssize_t count);
PyObject *map_labels(PyObject *module, PyObject *const *args, Py_ssize_t count);

/* files.c */
PyObject *read_file(PyObject *module, PyObject *args);
PyObject *write_file(PyObject *module, PyObject *args);
PyObject *is_named_like_a_picture(PyObject *module, PyObject *name);

/* regions.c. This changes the chain into one that takes what find_needs asks for. */
opening split_opening(chain *c, bool draft);
/* Sets the region and the shrink to read a file with. It needs no GIL. */
pxf_status find_needs(const opening *first, const pxf_picture *header, const pxf_run_options *run,
                      pxf_read_options *read);

/* loading.c */
PyObject *load_files(PyObject *module, PyObject *args);

/* nvjpeg.c */
PyObject *open_nvjpeg(PyObject *module, PyObject *args);
uint64_t nvjpeg_decodes(void);

#endif

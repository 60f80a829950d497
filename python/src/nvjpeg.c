/* Batches of JPEG files through nvJPEG, on the GPU's own decoders where it has them. */
#include "nvjpeg.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <sys/stat.h>

enum {
    BACKEND_DEFAULT = 0,
    BACKEND_HARDWARE = 3,
    PACKED_RGB = 5,
    MOST_COMPONENTS = 4,
    MOST_GPUS = 64,
    LARGEST_FILE = 1 << 28
};

typedef struct destination {
    void *planes[MOST_COMPONENTS];
    size_t pitches[MOST_COMPONENTS];
} destination;

/* Each gives 0, or an error's number. The order is that of `symbols`. */
static struct {
    int (*create)(int backend, void *allocator, void *pinned_allocator, unsigned flags,
                  void **handle);
    int (*create_state)(void *handle, void **state);
    int (*destroy_state)(void *state);
    int (*create_header)(void *handle, void **header);
    int (*destroy_header)(void *header);
    int (*parse_header)(void *handle, const unsigned char *bytes, size_t size, void *header);
    int (*describe)(void *handle, const unsigned char *bytes, size_t size, int *components,
                    int *subsampling, int *widths, int *heights);
    int (*find_objection)(void *handle, void *header, int *objection);
    int (*begin_batch)(void *handle, void *state, int count, int threads, int format);
    int (*decode_batch)(void *handle, void *state, const unsigned char *const *bytes,
                        const size_t *sizes, destination *destinations, void *stream);
} calls;

static const char *const symbols[] = {
    "nvjpegCreateEx",         "nvjpegJpegStateCreate",        "nvjpegJpegStateDestroy",
    "nvjpegJpegStreamCreate", "nvjpegJpegStreamDestroy",      "nvjpegJpegStreamParseHeader",
    "nvjpegGetImageInfo",     "nvjpegDecodeBatchedSupported", "nvjpegDecodeBatchedInitialize",
    "nvjpegDecodeBatched"};

struct nvjpeg {
    void *handle, *state, *header;
};

static void *handles[MOST_GPUS]; /* threads share them, and they last as long as the process */
static _Atomic uint64_t decodes;

uint64_t nvjpeg_decodes(void)
{
    return decodes;
}

static bool load_library(const char *path)
{
    void *found[sizeof symbols / sizeof *symbols];
    _Static_assert(sizeof found == sizeof calls, "each call has a symbol");
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        return fail(PyExc_RuntimeError, "cannot open nvJPEG: %s", dlerror());
    for (size_t i = 0; i < sizeof found / sizeof *found; i++) {
        found[i] = dlsym(library, symbols[i]);
        if (!found[i])
            return fail(PyExc_RuntimeError, "%s lacks %s", path, symbols[i]);
    }
    memcpy(&calls, (const void *)found, sizeof calls);
    return true;
}

static int start(nvjpeg *decoder, void **shared)
{
    int error = 0;
    decoder->handle = *shared;
    if (!*shared && calls.create(BACKEND_HARDWARE, NULL, NULL, 0, &decoder->handle) != 0)
        error = calls.create(BACKEND_DEFAULT, NULL, NULL, 0, &decoder->handle);
    if (error)
        return error;
    *shared = decoder->handle;
    error = calls.create_state(decoder->handle, &decoder->state);
    return error ? error : calls.create_header(decoder->handle, &decoder->header);
}

static void destroy(PyObject *capsule)
{
    nvjpeg *decoder = PyCapsule_GetPointer(capsule, NULL);
    if (decoder->header)
        calls.destroy_header(decoder->header);
    if (decoder->state)
        calls.destroy_state(decoder->state);
    free(decoder);
}

/* Takes the library's path, and the number of the thread's current GPU. */
PyObject *open_nvjpeg(PyObject *module, PyObject *args)
{
    (void)module;
    const char *path;
    unsigned gpu;
    if (!PyArg_ParseTuple(args, "yI", &path, &gpu) || (!calls.create && !load_library(path)))
        return NULL;
    if (gpu >= MOST_GPUS)
        return PyErr_Format(PyExc_ValueError, "nvJPEG serves GPUs 0 to %d", MOST_GPUS - 1);
    nvjpeg *decoder = calloc(1, sizeof *decoder);
    if (!decoder)
        return PyErr_NoMemory();
    PyObject *capsule = PyCapsule_New(decoder, NULL, destroy);
    if (!capsule) {
        free(decoder);
        return NULL;
    }
    int error = start(decoder, &handles[gpu]);
    if (!error)
        return capsule;
    Py_DECREF(capsule);
    return PyErr_Format(PyExc_RuntimeError, "nvJPEG does not start: its status is %d", error);
}

static bool read_whole_file(const char *path, nvjpeg_file *file)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return false;
    struct stat facts;
    if (fstat(fileno(stream), &facts) == 0 && facts.st_size > 2 && facts.st_size < LARGEST_FILE) {
        file->size = (size_t)facts.st_size;
        file->bytes = malloc(file->size);
    }
    bool ok = file->bytes && fread(file->bytes, 1, file->size, stream) == file->size;
    (void)fclose(stream);
    return ok;
}

/* nvJPEG does not notice that a file is cut short, so it gets only those with their last mark. */
static bool is_decodable(nvjpeg *decoder, const nvjpeg_file *file, const pxf_shape *shape)
{
    int components, subsampling, objection, widths[MOST_COMPONENTS], heights[MOST_COMPONENTS];
    return memcmp(file->bytes + file->size - 2, "\xFF\xD9", 2) == 0 &&
           !calls.describe(decoder->handle, file->bytes, file->size, &components, &subsampling,
                           widths, heights) &&
           components == 3 && widths[0] == shape->width && heights[0] == shape->height &&
           !calls.parse_header(decoder->handle, file->bytes, file->size, decoder->header) &&
           !calls.find_objection(decoder->handle, decoder->header, &objection) && !objection;
}

bool nvjpeg_take(nvjpeg *decoder, const char *path, const pxf_shape *shape, nvjpeg_file *file)
{
    *file = (nvjpeg_file){0};
    if (read_whole_file(path, file) && is_decodable(decoder, file, shape))
        return true;
    free(file->bytes);
    file->bytes = NULL;
    return false;
}

bool nvjpeg_decode(nvjpeg *decoder, const nvjpeg_file *files, int count, void *stream)
{
    const unsigned char *bytes[NVJPEG_MOST_FILES];
    size_t sizes[NVJPEG_MOST_FILES];
    destination targets[NVJPEG_MOST_FILES];
    for (int i = 0; i < count; i++) {
        bytes[i] = files[i].bytes;
        sizes[i] = files[i].size;
        targets[i] = (destination){{files[i].target.data}, {(size_t)files[i].target.row_stride}};
    }
    if (calls.begin_batch(decoder->handle, decoder->state, count, 1, PACKED_RGB) ||
        calls.decode_batch(decoder->handle, decoder->state, bytes, sizes, targets, stream))
        return false;
    decodes += (uint64_t)count;
    return true;
}

/*
 * A loader's unit of work: a few files through a chain into their rows of a batch, without the GIL.
 * On the CPU each goes through while it is in the cache. For a GPU they wait, and go in groups.
 */
#include "nvjpeg.h"

enum {
    MOST_FILES = NVJPEG_MOST_FILES,
    GROUP_BYTES = 16 << 20, /* of decoded pixels, so that large photos do not pile up */
    ALIGNMENT = 256
};

typedef struct item {
    const char *path;
    uint64_t sample;
    pxf_read_options read;
    pxf_picture *picture; /* while it waits; a header alone if nvJPEG is to decode it */
    void *converted;      /* its pixels, if the file has another type */
    nvjpeg_file jpeg;
    pxf_image source;
    char *fault;
} item;

typedef struct job {
    scope scope;
    chain chain;
    opening opening;
    images target;
    pxf_run_options run;
    pxf_read_options read;
    pxf_dtype dtype; /* that the chain is given */
    pxf_context *cpu, *gpu;
    nvjpeg *decoder;
    PyObject *reserve;
    PyThreadState *thread;
    item items[MOST_FILES];
    int count;
} job;

/* Reading. */

static void forget_pixels(item *file)
{
    pxf_picture_destroy(file->picture);
    free(file->converted);
    free(file->jpeg.bytes);
    file->picture = file->converted = file->jpeg.bytes = NULL;
}

static pxf_batch sources_of(const job *work, const pxf_image *list, int count)
{
    static const pxf_color colors[] = {PXF_COLOR_GRAY, PXF_COLOR_GRAY_ALPHA, PXF_COLOR_RGB,
                                       PXF_COLOR_RGBA};
    pxf_batch batch = pxf_image_list(list, count, work->read.channels, work->dtype, PXF_HWC);
    batch.color = colors[batch.channels - 1];
    return batch;
}

static pxf_run_options options_for(const job *work, const uint64_t *samples)
{
    pxf_run_options options = work->run;
    options.samples = samples;
    return options;
}

/* The codecs name the file in their messages, and the chain does not. */
static pxf_status blame(const item *file, pxf_status status)
{
    if (status == PXF_OK)
        return status;
    char reason[512];
    (void)snprintf(reason, sizeof reason, "%s", pxf_last_error());
    return pxf_set_error(status, "%s: %s", file->path, reason);
}

static pxf_status check_fit(const job *work, const item *file)
{
    pxf_batch source = sources_of(work, &file->source, 1);
    pxf_run_options options = options_for(work, &file->sample);
    pxf_shape shape;
    pxf_status status =
        pxf_output_shapes(&source, work->chain.ops, work->chain.length, &options, &shape, 1);
    const pxf_image *row = &work->target.batch.first;
    if (status == PXF_OK && (shape.width != row->width || shape.height != row->height))
        status = pxf_set_error(PXF_ERROR_ARGUMENT,
                               "it gives %dx%d, but the first file gives %dx%d; resize or crop to "
                               "one size",
                               shape.width, shape.height, row->width, row->height);
    return blame(file, status);
}

static size_t decoded_size(const job *work, const item *file)
{
    return (size_t)file->source.width * (size_t)file->source.height * (size_t)work->read.channels *
           pxf_dtype_size(work->dtype);
}

static pxf_status convert(const job *work, item *file, const pxf_batch *from)
{
    file->converted = malloc(decoded_size(work, file));
    if (!file->converted)
        return pxf_set_error(PXF_ERROR_MEMORY, "%s: out of memory", file->path);
    file->source.planes[0].data = file->converted;
    pxf_batch to = sources_of(work, &file->source, 1);
    return blame(file, pxf_run(work->cpu, from, &to, NULL, 0, NULL));
}

static pxf_status decode_on_cpu(const job *work, item *file)
{
    forget_pixels(file);
    pxf_picture *picture;
    pxf_status status = pxf_read(&picture, file->path, &file->read);
    if (status != PXF_OK)
        return status;
    file->picture = picture;
    pxf_batch decoded = pxf_picture_batch(picture);
    file->source = decoded.first;
    status = check_fit(work, file);
    return status == PXF_OK && decoded.dtype != work->dtype ? convert(work, file, &decoded)
                                                            : status;
}

static pxf_status read_header(const job *work, item *file)
{
    pxf_read_options header = work->read;
    header.flags |= PXF_READ_HEADER;
    pxf_status status = pxf_read(&file->picture, file->path, &header);
    if (status != PXF_OK)
        return status;
    pxf_run_options options = options_for(work, &file->sample);
    file->read.region = file->picture->region;
    return blame(file, find_needs(&work->opening, file->picture, &options, &file->read));
}

static pxf_status fetch(const job *work, item *file)
{
    if (!work->decoder && !work->opening.crops && !work->opening.shrinks)
        return decode_on_cpu(work, file);
    pxf_status status = read_header(work, file);
    if (status != PXF_OK)
        return status;
    if (!work->decoder || file->picture->format != PXF_FILE_JPEG ||
        file->picture->orientation != 1 ||
        !nvjpeg_take(work->decoder, file->path, &file->picture->shape, &file->jpeg))
        return decode_on_cpu(work, file);
    file->source = pxf_image_at(NULL, file->read.region.width, file->read.region.height, 0);
    return check_fit(work, file);
}

/* A failure that is the file's own is noted, and the others go on. */
static pxf_status excuse(item *file, pxf_status status)
{
    if (status != PXF_ERROR_FILE && status != PXF_ERROR_UNSUPPORTED && status != PXF_ERROR_ARGUMENT)
        return status;
    forget_pixels(file);
    file->fault = strdup(pxf_last_error());
    return file->fault ? PXF_OK : pxf_set_error(PXF_ERROR_MEMORY, "out of memory");
}

/* The way to the GPU. */

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static size_t nvjpeg_pitch(const item *file)
{
    return aligned((size_t)file->picture->shape.width * 3);
}

/* What the waiting files need on the GPU: those that nvJPEG is to decode, or the others. */
static size_t waiting_bytes(const job *work, bool for_nvjpeg)
{
    size_t total = 0;
    for (const item *file = work->items; file < work->items + work->count; file++)
        if (file->picture && for_nvjpeg == (file->jpeg.bytes != NULL))
            total += for_nvjpeg ? nvjpeg_pitch(file) * (size_t)file->picture->shape.height
                                : aligned(decoded_size(work, file));
    return total;
}

/* The framework owns the memory, so that its allocator knows of it. */
static pxf_status reserve(job *work, size_t pinned_size, size_t size, char **pinned, char **device)
{
    PyEval_RestoreThread(work->thread);
    PyObject *pair =
        PyObject_CallFunction(work->reserve, "nn", (Py_ssize_t)pinned_size, (Py_ssize_t)size);
    unsigned long long addresses[2] = {0};
    bool ok = pair && PyArg_ParseTuple(pair, "KK", &addresses[0], &addresses[1]);
    Py_XDECREF(pair);
    work->thread = PyEval_SaveThread();
    *pinned = (char *)(uintptr_t)addresses[0];
    *device = (char *)(uintptr_t)addresses[1];
    return ok ? PXF_OK : PXF_ERROR_MEMORY;
}

static pxf_status upload(job *work, char *pinned, char *device)
{
    size_t used = 0;
    for (item *file = work->items; file < work->items + work->count; file++) {
        if (!file->picture || file->jpeg.bytes)
            continue;
        size_t size = decoded_size(work, file);
        memcpy(pinned + used, file->converted ? file->converted : file->picture->data, size);
        file->source.planes[0].data = device + used;
        used += aligned(size);
    }
    return pxf_copy(work->gpu, device, pinned, used, work->run.stream);
}

static bool decode_on_gpu(job *work, char *device)
{
    nvjpeg_file files[MOST_FILES];
    int count = 0;
    for (item *file = work->items; file < work->items + work->count; file++) {
        if (!file->jpeg.bytes)
            continue;
        int64_t pitch = (int64_t)nvjpeg_pitch(file);
        const pxf_box *region = &file->read.region;
        files[count] = file->jpeg;
        files[count++].target = (pxf_plane){device, pitch};
        file->source.planes[0] =
            (pxf_plane){device + region->y * pitch + (int64_t)region->x * 3, pitch};
        device += pitch * file->picture->shape.height;
    }
    return count == 0 || nvjpeg_decode(work->decoder, files, count, work->run.stream);
}

/* nvJPEG does not say which file it failed on. The CPU's decoder does. */
static pxf_status hand_back_to_cpu(job *work)
{
    pxf_status status = pxf_synchronize(work->gpu, work->run.stream);
    for (item *file = work->items; status == PXF_OK && file < work->items + work->count; file++)
        if (file->jpeg.bytes)
            status = excuse(file, decode_on_cpu(work, file));
    return status;
}

static pxf_status move_to_gpu(job *work)
{
    for (;;) {
        char *pinned, *device;
        size_t copied = waiting_bytes(work, false);
        pxf_status status =
            reserve(work, copied, copied + waiting_bytes(work, true), &pinned, &device);
        if (status != PXF_OK)
            return status;
        if (decode_on_gpu(work, device + copied))
            return upload(work, pinned, device);
        status = hand_back_to_cpu(work);
        if (status != PXF_OK)
            return status;
    }
}

/* Running. */

static pxf_status run_waiting(const job *work)
{
    pxf_image sources[MOST_FILES], rows[MOST_FILES];
    uint64_t samples[MOST_FILES];
    pxf_batch to = work->target.batch;
    int count = 0;
    for (int i = 0; i < work->count; i++) {
        if (!work->items[i].picture)
            continue;
        sources[count] = work->items[i].source;
        samples[count] = work->items[i].sample;
        rows[count] = to.first;
        rows[count++].planes[0].data = (char *)to.first.planes[0].data + i * to.image_stride;
    }
    pxf_batch from = sources_of(work, sources, count);
    to.images = rows;
    to.count = count;
    pxf_run_options options = options_for(work, samples);
    return count ? pxf_run_with(work->gpu ? work->gpu : work->cpu, &from, &to, work->chain.ops,
                                work->chain.length, &options)
                 : PXF_OK;
}

/* On return the rows are written, so that the batch needs no event and the buffers are free. */
static pxf_status finish_waiting(job *work)
{
    pxf_status status = work->gpu ? move_to_gpu(work) : PXF_OK;
    if (status == PXF_OK)
        status = run_waiting(work);
    pxf_status waited = work->gpu ? pxf_synchronize(work->gpu, work->run.stream) : PXF_OK;
    for (int i = 0; i < work->count; i++)
        forget_pixels(&work->items[i]);
    return status == PXF_OK ? waited : status;
}

static pxf_status load_all(job *work)
{
    pxf_status status = PXF_OK;
    for (int i = 0; status == PXF_OK && i < work->count; i++) {
        status = excuse(&work->items[i], fetch(work, &work->items[i]));
        bool waits = work->gpu && i + 1 < work->count &&
                     waiting_bytes(work, false) + waiting_bytes(work, true) < GROUP_BYTES;
        if (status == PXF_OK && !waits)
            status = finish_waiting(work);
    }
    return status;
}

/* The call. */

static bool read_settings(job *work, PyObject *settings, int *planar)
{
    PyObject *steps;
    int dtype, draft;
    unsigned long long seed;
    long long max_pixels;
    if (!PyArg_ParseTuple(settings, "OKiiLpp", &steps, &seed, &work->read.channels, &dtype,
                          &max_pixels, &draft, planar) ||
        !read_chain(&work->scope, steps, NULL, &work->chain))
        return false;
    work->run.seed = seed;
    work->read.max_pixels = max_pixels;
    work->dtype = (pxf_dtype)dtype;
    work->opening = split_opening(&work->chain, draft);
    return (work->read.channels >= 1 && work->read.channels <= 4) ||
           fail(PyExc_ValueError, "channels must be from 1 to 4");
}

static bool read_items(job *work, PyObject *files)
{
    Py_ssize_t count = PyTuple_Size(files);
    if (count > MOST_FILES || count != work->target.batch.count || work->target.batch.images)
        return fail(PyExc_ValueError, "the files do not fit their rows");
    for (; work->count < count; work->count++) {
        item *file = &work->items[work->count];
        unsigned long long sample;
        if (!PyArg_ParseTuple(PyTuple_GetItem(files, work->count), "yK", &file->path, &sample))
            return false;
        file->sample = sample;
        file->read = work->read;
    }
    return true;
}

static bool read_devices(job *work, PyObject *gpu_side)
{
    PyObject *cpu = scope_hold(&work->scope, serial_context());
    work->cpu = cpu ? context_in(cpu) : NULL;
    if (!cpu || gpu_side == Py_None)
        return cpu != NULL;
    unsigned long long stream;
    PyObject *decoder;
    int is_hip;
    if (!PyArg_ParseTuple(gpu_side, "pKOO", &is_hip, &stream, &work->reserve, &decoder))
        return false;
    PyObject *gpu =
        scope_hold(&work->scope, context_for(is_hip ? PXF_DEVICE_HIP : PXF_DEVICE_CUDA));
    if (!gpu)
        return false;
    work->gpu = context_in(gpu);
    work->run.stream = (void *)(uintptr_t)stream;
    work->decoder = decoder == Py_None ? NULL : PyCapsule_GetPointer(decoder, NULL);
    return !PyErr_Occurred();
}

static bool begin(job *work, PyObject *args)
{
    PyObject *settings, *files, *rows, *gpu_side;
    int planar;
    return scope_open(&work->scope) &&
           PyArg_ParseTuple(args, "OO!OO", &settings, &PyTuple_Type, &files, &rows, &gpu_side) &&
           read_settings(work, settings, &planar) &&
           read_images(&work->scope, rows, "out", planar ? PXF_CHW : PXF_HWC, TO_FILL,
                       &work->target) &&
           read_items(work, files) && read_devices(work, gpu_side);
}

static PyObject *list_faults(const job *work)
{
    PyObject *faults = PyList_New(work->count);
    for (int i = 0; faults && i < work->count; i++) {
        const char *text = work->items[i].fault;
        PyObject *fault = text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                               : Py_NewRef(Py_None);
        if (!fault || PyList_SetItem(faults, i, fault) != 0)
            Py_CLEAR(faults);
    }
    return faults;
}

/*
 * Takes a pixfuse._loader._Settings; a (path, sample) for each file; the rows to fill; and None, or
 * a GPU's (stream, reserve, nvJPEG or None). Gives None or a complaint for each file.
 */
PyObject *load_files(PyObject *module, PyObject *args)
{
    (void)module;
    job work = {.run = pxf_run_defaults(), .read = pxf_read_defaults()};
    PyObject *faults = NULL;
    if (begin(&work, args)) {
        work.thread = PyEval_SaveThread();
        pxf_status status = load_all(&work);
        PyEval_RestoreThread(work.thread);
        faults = !PyErr_Occurred() && succeeded(status) ? list_faults(&work) : NULL;
    }
    for (int i = 0; i < work.count; i++) {
        forget_pixels(&work.items[i]);
        free(work.items[i].fault);
    }
    scope_close(&work.scope);
    return faults;
}

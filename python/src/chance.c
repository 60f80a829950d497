/* A call's seed and sample numbers. */
#include "binding.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

static _Atomic uint64_t next_seed;

static void start_seeds(void)
{
    uint64_t start;
    if (getentropy(&start, sizeof start) != 0)
        start = (uint64_t)time(NULL) << 32 ^ (uint64_t)getpid() << 40;
    next_seed = start;
}

/* Forked workers would otherwise all draw the same. */
static void start_seeds_in_each_process(void)
{
    start_seeds();
    pthread_atfork(NULL, NULL, start_seeds);
}

static uint64_t fresh_seed(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_seeds_in_each_process);
    return next_seed++;
}

static bool read_whole(scope *s, PyObject *object, const char *name, uint64_t *number)
{
    PyObject *whole = PyLong_Check(object) ? object : scope_hold(s, PyNumber_Index(object));
    if (!whole)
        return fail(PyExc_TypeError, "%s must be a whole number", name);
    *number = PyLong_AsUnsignedLongLongMask(whole);
    return true;
}

static bool read_samples(scope *s, PyObject *list, chain *c, pxf_run_options *options)
{
    Py_ssize_t count = PySequence_Size(list);
    if (!c->has_each && c->source->batch.count == 1 && count <= INT32_MAX)
        c->count = (int32_t)count;
    c->has_each = true;
    if (count != c->count)
        return fail(PyExc_ValueError, "sample has %zd numbers, but there are %d images", count,
                    c->count);
    uint64_t *samples = scope_alloc(s, (size_t)count, sizeof *samples);
    for (Py_ssize_t i = 0; samples && i < count; i++) {
        PyObject *item = scope_hold(s, PySequence_GetItem(list, i));
        if (!item || !read_whole(s, item, "each sample", &samples[i]))
            return false;
    }
    options->samples = samples;
    return samples != NULL;
}

bool read_chance(scope *s, PyObject *seed, PyObject *sample, chain *c, pxf_run_options *options)
{
    options->seed = fresh_seed();
    if (seed != Py_None && !read_whole(s, seed, "seed", &options->seed))
        return false;
    if (!PyLong_Check(sample) && PyObject_Size(sample) >= 0)
        return read_samples(s, sample, c, options);
    PyErr_Clear();
    return read_whole(s, sample, "sample", &options->first_sample);
}

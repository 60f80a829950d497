/* Messages, memory and threads. */
#include "cli.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Guarded by the lock of stderr. */
static bool progress_is_shown;

static void erase_progress(void)
{
    if (progress_is_shown)
        fputs("\r\033[K", stderr);
    progress_is_shown = false;
}

bool complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    flockfile(stderr);
    erase_progress();
    fputs("pixfuse: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(args);
    return false;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void show_progress(size_t done, size_t total)
{
    static double start, last;
    flockfile(stderr);
    double now = seconds_now();
    start = done ? start : now;
    if (done == total) {
        erase_progress();
    } else if (now - last >= 0.1 && isatty(STDERR_FILENO)) {
        erase_progress();
        fprintf(stderr, "%zu of %zu images", done, total);
        if (done)
            fprintf(stderr, ", %.0f a second, about %.0f s left", (double)done / (now - start),
                    (now - start) / (double)done * (double)(total - done));
        progress_is_shown = true;
        last = now;
    }
    funlockfile(stderr);
}

bool succeeded(pxf_status status)
{
    return status == PXF_OK || complain("%s", pxf_last_error());
}

static void *or_exit(void *memory)
{
    if (!memory) {
        complain("out of memory");
        exit(EXIT_INCOMPLETE);
    }
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return or_exit(calloc(count ? count : 1, size));
}

void *reallocate(void *memory, size_t count, size_t size)
{
    return or_exit(reallocarray(memory, count, size));
}

char *format_text(const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return or_exit(length < 0 ? NULL : text);
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

char *join_path(const char *folder, const char *name)
{
    return format_text("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

typedef struct task_queue {
    void (*task)(void *data, size_t index);
    void *data;
    size_t count;
    atomic_size_t next;
} task_queue;

static void *drain(void *argument)
{
    task_queue *queue = argument;
    for (size_t i = queue->next++; i < queue->count; i = queue->next++)
        queue->task(queue->data, i);
    return NULL;
}

size_t core_count(void)
{
    pxf_context *ctx = NULL;
    int32_t cores =
        pxf_context_create(&ctx, PXF_DEVICE_CPU) == PXF_OK ? pxf_context_threads(ctx) : 1;
    pxf_context_destroy(ctx);
    return (size_t)cores;
}

void run_parallel(size_t threads, void (*task)(void *data, size_t index), void *data, size_t count)
{
    task_queue queue = {.task = task, .data = data, .count = count};
    pthread_t *workers = allocate(threads, sizeof *workers);
    /* This thread works too, so one that cannot be started only costs time. */
    size_t started = 0;
    while (started + 1 < threads && started + 1 < count &&
           pthread_create(&workers[started], NULL, drain, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(workers[--started], NULL);
    free(workers);
}

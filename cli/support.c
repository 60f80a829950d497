/* Messages, memory and threads. */
#include "cli.h"

#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

bool complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    flockfile(stderr);
    fputs("pixfuse: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(args);
    return false;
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

static size_t core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

void run_parallel(int threads, void (*task)(void *data, size_t index), void *data, size_t count)
{
    size_t wanted = threads > 0 ? (size_t)threads : core_count();
    task_queue queue = {.task = task, .data = data, .count = count};
    pthread_t *workers = allocate(wanted, sizeof *workers);
    /* This thread works too, so one that cannot be started only costs time. */
    size_t started = 0;
    while (started + 1 < wanted && started + 1 < count &&
           pthread_create(&workers[started], NULL, drain, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(workers[--started], NULL);
    free(workers);
}

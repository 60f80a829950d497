#include "cpu/pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

/* About 80 microseconds: waking a sleeper takes as long, and a chain's passes come back to back. */
enum {
    SPINS = 4000,
    LOCK_PAUSES = 8
};

/* It lives on its caller's stack, so the caller waits for every helper to let go of it. */
typedef struct batch {
    struct batch *next;
    void (*task)(void *data, size_t index);
    void *data;
    size_t count;
    atomic_size_t taken;
    atomic_uint helpers;
} batch;

typedef struct pxf_crew {
    unsigned forks; /* that this process had behind it when the threads started */
    struct pxf_crew *inherited;
    pthread_mutex_t lock;
    pthread_cond_t posted, released;
    batch *batches;
    atomic_uint posts;
    bool stopping;
    int32_t size;
    pthread_t threads[];
} pxf_crew;

static atomic_uint forks;

static void count_fork(void)
{
    forks++;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, count_fork);
}

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* A whole crew wants the lock at once, each for a moment. To sleep for it would cost far more. */
static void lock(pxf_crew *crew)
{
    for (int i = 0; i < SPINS; i += LOCK_PAUSES) {
        if (pthread_mutex_trylock(&crew->lock) == 0)
            return;
        for (int k = 0; k < LOCK_PAUSES; k++)
            relax();
    }
    pthread_mutex_lock(&crew->lock);
}

static void drain(batch *work)
{
    for (size_t index; (index = work->taken++) < work->count;)
        work->task(work->data, index);
}

static batch *open_batch(const pxf_crew *crew)
{
    batch *work = crew->batches;
    while (work && work->taken >= work->count)
        work = work->next;
    return work;
}

/* The lock is held before and after. */
static void await_post(pxf_crew *crew)
{
    unsigned seen = crew->posts;
    pthread_mutex_unlock(&crew->lock);
    for (int i = 0; i < SPINS && crew->posts == seen; i++)
        relax();
    lock(crew);
    while (crew->posts == seen)
        pthread_cond_wait(&crew->posted, &crew->lock);
}

static void *serve(void *argument)
{
    pxf_crew *crew = argument;
    lock(crew);
    while (!crew->stopping) {
        batch *work = open_batch(crew);
        if (!work) {
            await_post(crew);
            continue;
        }
        work->helpers++;
        pthread_mutex_unlock(&crew->lock);
        drain(work);
        lock(crew);
        if (--work->helpers == 0)
            pthread_cond_broadcast(&crew->released);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

static void start_threads(pxf_crew *crew, int32_t count)
{
    /* The program's signals belong to its own threads; a fault belongs to the one that made it. */
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    while (crew->size < count && pthread_create(&crew->threads[crew->size], NULL, serve, crew) == 0)
        crew->size++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

/* A crew from before a fork has no threads here and its lock may be held, so it is set aside. */
static pxf_crew *current_crew(pxf_pool *pool)
{
    pxf_crew *old = pool->crew;
    if (old && old->forks == forks)
        return old;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pxf_crew *crew = calloc(1, sizeof *crew + pool->threads * sizeof(pthread_t));
    if (!crew)
        return NULL;
    crew->forks = forks;
    crew->inherited = old;
    crew->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    crew->posted = crew->released = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    if (!atomic_compare_exchange_strong(&pool->crew, &old, crew)) {
        free(crew);
        return old;
    }
    start_threads(crew, pool->threads - 1);
    return crew;
}

static void post(pxf_crew *crew, batch *work, bool wake_all)
{
    lock(crew);
    work->next = crew->batches;
    crew->batches = work;
    crew->posts++;
    pthread_mutex_unlock(&crew->lock);
    if (wake_all)
        pthread_cond_broadcast(&crew->posted);
    for (size_t i = 1; !wake_all && i < work->count; i++)
        pthread_cond_signal(&crew->posted);
}

static void withdraw(pxf_crew *crew, batch *work)
{
    for (int i = 0; i < SPINS && work->helpers > 0; i++)
        relax();
    lock(crew);
    batch **link = &crew->batches;
    while (*link != work)
        link = &(*link)->next;
    *link = work->next;
    while (work->helpers > 0)
        pthread_cond_wait(&crew->released, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
}

void pxf_pool_run(void *user, void (*task)(void *data, size_t index), void *data, size_t count)
{
    pxf_pool *pool = user;
    pxf_crew *crew = current_crew(pool);
    batch work = {.task = task, .data = data, .count = count};
    if (crew)
        post(crew, &work, count >= (size_t)pool->threads);
    drain(&work);
    if (crew)
        withdraw(crew, &work);
}

void pxf_pool_stop(pxf_pool *pool)
{
    pxf_crew *crew = pool->crew;
    if (crew && crew->forks == forks) {
        lock(crew);
        crew->stopping = true;
        crew->posts++;
        pthread_cond_broadcast(&crew->posted);
        pthread_mutex_unlock(&crew->lock);
        for (int32_t i = 0; i < crew->size; i++)
            pthread_join(crew->threads[i], NULL);
    }
    while (crew) {
        pxf_crew *inherited = crew->inherited;
        free(crew);
        crew = inherited;
    }
}

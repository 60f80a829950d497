/*
 * What a machine's threads can do at best. `ceilings THREADS` shares out some arithmetic that needs
 * no memory, and then a large copy, and prints the median time of each in microseconds.
 */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    PIECES = 512,
    PIECE_SIZE = 1 << 18, /* so the copy moves as much as the batches do */
    ROUNDS = 7,
    MAX_THREADS = 1024
};

typedef float floats __attribute__((vector_size(16)));

static char *source, *target;
static void (*work)(int piece);
static atomic_int absent, taken;

/* Enough independent sums to fill a core's ports, so that a sibling thread finds none free. */
static void calculate(int piece)
{
    floats sums[12];
    memcpy(sums, source, sizeof sums);
    for (int i = 0; i < 10000; i++) {
#pragma GCC unroll 12
        for (int k = 0; k < 12; k++)
            sums[k] = sums[k] * 0.5F + 1;
    }
    memcpy(target + (size_t)piece * PIECE_SIZE, sums, sizeof sums);
}

static void copy(int piece)
{
    memcpy(target + (size_t)piece * PIECE_SIZE, source + (size_t)piece * PIECE_SIZE, PIECE_SIZE);
}

static double microseconds(void)
{
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)(time.tv_sec % 100000) * 1e6 + (double)time.tv_nsec / 1e3;
}

/* The clock starts when all threads have. */
static void *take_pieces(void *elapsed)
{
    for (absent--; absent > 0;) {
    }
    double start = microseconds();
    for (int piece; (piece = taken++) < PIECES;)
        work(piece);
    *(double *)elapsed = microseconds() - start;
    return NULL;
}

static double time_round(int count)
{
    static pthread_t threads[MAX_THREADS];
    static double times[MAX_THREADS];
    absent = count;
    taken = 0;
    for (int i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, take_pieces, &times[i]) != 0)
            exit(1);
    double longest = 0;
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
        longest = times[i] > longest ? times[i] : longest;
    }
    return longest;
}

static double median_time(int count)
{
    double sorted[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        double time = time_round(count);
        int place = round;
        for (; place > 0 && sorted[place - 1] > time; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = time;
    }
    return sorted[ROUNDS / 2];
}

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    size_t size = (size_t)PIECES * PIECE_SIZE;
    source = malloc(2 * size);
    if (count < 1 || count > MAX_THREADS || !source)
        return 1;
    target = source + size;
    memset(source, 0x3F, 2 * size);
    work = calculate;
    printf("%.0f\n", median_time((int)count));
    work = copy;
    printf("%.0f\n", median_time((int)count));
    return 0;
}

/*
 * Each thread takes the next file and sees it through, so reading, decoding, processing and
 * encoding overlap. A thread waits while the files under way take too much memory.
 */
#include "job.h"

#include <pthread.h>

enum {
    MOST_BYTES_IN_SPAN = 256 << 20,
    MOST_BYTES_UNDER_WAY = 1 << 30, /* one image may exceed either alone */
    LEAST_FOOTPRINT = 1 << 20 /* which bounds how many results wait for their turn in a tensor */
};

typedef struct schedule {
    const job *work;
    bool mixes; /* then one thread takes many files at once, and the others help it with each */
    pxf_npy_writer *tensor;
    pthread_mutex_t lock; /* of all below, and of the items' is_processed */
    pthread_cond_t has_room;
    size_t taken, retired; /* items */
    size_t bytes_under_way;
    bool is_appending, has_failed;
} schedule;

static size_t cost_of(const item *input)
{
    return footprint(input) > LEAST_FOOTPRINT ? footprint(input) : LEAST_FOOTPRINT;
}

static span next_span(const schedule *self, size_t *bytes)
{
    const job *work = self->work;
    span batch = {work, &work->items[self->taken], 1};
    *bytes = cost_of(batch.items);
    while (self->mixes && self->taken + batch.count < work->count && batch.count < MOST_IN_SPAN &&
           *bytes + cost_of(&batch.items[batch.count]) <= MOST_BYTES_IN_SPAN)
        *bytes += cost_of(&batch.items[batch.count++]);
    return batch;
}

static bool take_span(schedule *self, span *batch)
{
    while (!self->has_failed && self->taken < self->work->count) {
        size_t bytes = 0;
        *batch = next_span(self, &bytes);
        if (self->bytes_under_way == 0 || self->bytes_under_way + bytes <= MOST_BYTES_UNDER_WAY) {
            self->bytes_under_way += bytes;
            self->taken += batch->count;
            return true;
        }
        pthread_cond_wait(&self->has_room, &self->lock);
    }
    return false;
}

static void retire(schedule *self, const item *input)
{
    self->bytes_under_way -= cost_of(input);
    show_progress(++self->retired, self->work->count);
}

/* Results go into a tensor in order, by whichever thread finds that the next one is there. */
static void append_in_order(schedule *self)
{
    const job *work = self->work;
    while (!self->is_appending && !self->has_failed && self->retired < work->count &&
           work->items[self->retired].is_processed) {
        item *input = &work->items[self->retired];
        self->is_appending = true;
        pthread_mutex_unlock(&self->lock);
        bool ok = append_result(input, work->req->output, &self->tensor);
        pthread_mutex_lock(&self->lock);
        self->is_appending = false;
        self->has_failed |= !ok;
        retire(self, input);
        pthread_cond_broadcast(&self->has_room);
    }
}

static void finish_span(schedule *self, span batch)
{
    bool appends = writes_tensor(self->work->req);
    for (item *input = batch.items; input < batch.items + batch.count; input++) {
        input->is_processed = true;
        if (!appends)
            retire(self, input);
    }
    pthread_cond_broadcast(&self->has_room);
    if (appends)
        append_in_order(self);
}

static void work_through(void *data, size_t thread)
{
    (void)thread;
    schedule *self = data;
    staging stage = {.ctx = self->work->ctx};
    pthread_mutex_lock(&self->lock);
    for (span batch; take_span(self, &batch); finish_span(self, batch)) {
        pthread_mutex_unlock(&self->lock);
        bool ok = process_span(batch, &stage, self->mixes ? (size_t)self->work->req->threads : 1);
        pthread_mutex_lock(&self->lock);
        self->has_failed |= !ok;
    }
    pthread_mutex_unlock(&self->lock);
    pxf_free(stage.ctx, stage.memory);
}

bool process_items(job *work)
{
    schedule self = {work, chain_mixes(&work->steps), .lock = PTHREAD_MUTEX_INITIALIZER,
                     .has_room = PTHREAD_COND_INITIALIZER};
    staging operands = {.ctx = work->ctx};
    self.has_failed = !stage_operands(work, &operands);
    size_t threads = self.mixes ? 1 : (size_t)work->req->threads;
    show_progress(0, work->count);
    run_parallel(threads, work_through, &self, threads < work->count ? threads : work->count);
    show_progress(work->count, work->count);
    pxf_free(operands.ctx, operands.memory);
    if (self.has_failed)
        pxf_npy_discard(self.tensor);
    return !self.has_failed && (!self.tensor || succeeded(pxf_npy_finish(self.tensor)));
}

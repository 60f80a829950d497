#include "api/replay.h"

#include "gpu/hash.h"
#include "ops/args.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    PLACES = 64,
    MOST_BLOCKS = 8,
    LONGEST_LIST = 25
};

typedef struct remembered {
    size_t block_count;
    uintptr_t blocks[MOST_BLOCKS][2]; /* all that the launch reads or writes; the source is first */
    pxf_gpu_recording launch;
} remembered;

/* A thread that finds its place busy does without. */
typedef struct pxf_replay_place {
    atomic_bool busy;
    pxf_call_key key;
    remembered call;
} place;

static inline bool add_bytes(pxf_call_key *key, const void *bytes, size_t size)
{
    if (size > sizeof key->words - key->size)
        return false;
    memcpy((char *)key->words + key->size, bytes, size);
    key->size += size;
    return true;
}

static bool add_text(pxf_call_key *key, const char *text)
{
    char *bytes = (char *)key->words;
    for (size_t size = key->size; text && size < sizeof key->words;) {
        if (!(bytes[size++] = *text++)) {
            key->size = size;
            return true;
        }
    }
    return false;
}

static bool add_batch(pxf_call_key *key, const pxf_batch *batch)
{
    if (!batch || batch->struct_size != sizeof *batch)
        return false;
    if (!batch->images)
        return add_bytes(key, batch, sizeof *batch);
    return batch->count >= 0 && add_bytes(key, batch, offsetof(pxf_batch, first)) &&
           add_bytes(key, batch->images, (size_t)batch->count * sizeof *batch->images);
}

/* Most short lists are a caller's variables, and the driver is slow to disown an address. */
static bool is_on_own_stack(const void *address)
{
    static _Thread_local struct {
        bool was_asked;
        void *low;
        size_t size;
    } stack;
    pthread_attr_t thread;
    if (!stack.was_asked && pthread_getattr_np(pthread_self(), &thread) == 0) {
        pthread_attr_getstack(&thread, &stack.low, &stack.size);
        pthread_attr_destroy(&thread);
    }
    stack.was_asked = true;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack.low;
    uintptr_t there = (uintptr_t)address - (uintptr_t)stack.low;
    return here < there && there < stack.size;
}

/* The kernel reads a list on the device as it runs, so only its address counts. */
static bool add_list(pxf_call_key *key, const pxf_value *value, int64_t length)
{
    if (!value->as.array || value->element > PXF_ELEMENT_U8 || length <= 0)
        return false;
    uint8_t kind = is_on_own_stack(value->as.array)
                       ? PXF_MEMORY_HOST
                       : (uint8_t)pxf_locate((uintptr_t)value->as.array).kind;
    if (!add_bytes(key, &kind, sizeof kind))
        return false;
    if (kind == PXF_MEMORY_DEVICE)
        return add_bytes(key, &value->as.array, sizeof value->as.array);
    return kind == PXF_MEMORY_HOST && length <= LONGEST_LIST &&
           add_bytes(key, value->as.array, (size_t)length * pxf_element_size(value->element));
}

static bool add_value(pxf_call_key *key, const pxf_value *value, int32_t images)
{
    if (!add_bytes(key, value, offsetof(pxf_value, as)))
        return false;
    switch (value->kind) {
    case PXF_VALUE_DEFAULT:
        return true;
    case PXF_VALUE_NUMBER:
        return add_bytes(key, &value->as.number, sizeof value->as.number);
    case PXF_VALUE_BOX:
        return add_bytes(key, &value->as.box, sizeof value->as.box);
    case PXF_VALUE_WORD:
        return add_text(key, value->as.word);
    case PXF_VALUE_LIST:
        return add_list(key, value, value->length);
    case PXF_VALUE_EACH:
        return !value->stride && (!value->count || value->count == images) && value->length > 0 &&
               add_list(key, value, (int64_t)value->length * images);
    case PXF_VALUE_IMAGES:
        return add_batch(key, value->as.images);
    default:
        return false;
    }
}

static bool add_op(pxf_call_key *key, const pxf_op *op, int32_t images)
{
    bool added = op->arg_count <= PXF_MAX_ARGS && add_text(key, op->name) &&
                 add_bytes(key, &op->arg_count, sizeof op->arg_count);
    for (size_t i = 0; added && i < op->arg_count; i++)
        added = add_text(key, op->args[i].key) && add_value(key, &op->args[i].value, images);
    return added;
}

static bool add_options(pxf_call_key *key, const pxf_run_options *options)
{
    if (options && (options->struct_size != sizeof *options || options->samples))
        return false;
    pxf_run_options on_any_stream = options ? *options : pxf_run_defaults();
    on_any_stream.stream = NULL;
    return add_bytes(key, &on_any_stream, sizeof on_any_stream);
}

static uintptr_t first_address(const pxf_batch *batch)
{
    return (uintptr_t)(batch->images && batch->count ? batch->images : &batch->first)
        ->planes[0]
        .data;
}

/* Null if another thread has it. */
static place *take_place(place *places, const pxf_call_key *key)
{
    place *found = &places[key->place];
    return atomic_exchange_explicit(&found->busy, true, memory_order_acquire) ? NULL : found;
}

static void leave_place(place *taken)
{
    atomic_store_explicit(&taken->busy, false, memory_order_release);
}

static bool launch_again(pxf_context *ctx, const remembered *call, void *stream, pxf_status *status)
{
    pxf_placement placement = pxf_choose_device_at(ctx, call->blocks[0][0]);
    for (size_t i = 0; i < call->block_count; i++)
        if (!placement.on_gpu ||
            pxf_check_memory(&placement, call->blocks[i][0], call->blocks[i][1]) != PXF_OK)
            return false;
    return pxf_gpu_replay(ctx->gpu, placement.gpu, &call->launch, stream, status);
}

bool pxf_replay(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst, const pxf_op *ops,
                size_t op_count, const pxf_run_options *options, pxf_call_record *record,
                pxf_status *status)
{
    pxf_call_key *key = &record->key;
    place *places = atomic_load(pxf_gpu_replays(ctx->gpu));
    key->size = 0;
    bool has_key = places && (ops || !op_count) && add_batch(key, src) && add_batch(key, dst) &&
                   add_options(key, options);
    for (size_t i = 0; has_key && i < op_count; i++)
        has_key = add_op(key, &ops[i], dst->count);
    if (!has_key)
        key->size = 0;
    else /* calls on the same pixels are seldom alike in size, unless they are the same */
        key->place =
            (pxf_hash_word(pxf_hash_word(key->size, first_address(src)), first_address(dst)) >>
             32) %
            PLACES;
    place *taken = has_key ? take_place(places, key) : NULL;
    if (!taken)
        return false;
    bool done = taken->key.size == key->size &&
                memcmp(taken->key.words, key->words, key->size) == 0 &&
                launch_again(ctx, &taken->call, options ? options->stream : NULL, status);
    leave_place(taken);
    return done;
}

static void add_block(remembered *call, uintptr_t low, uintptr_t high)
{
    if (call->block_count < MOST_BLOCKS) {
        call->blocks[call->block_count][0] = low;
        call->blocks[call->block_count][1] = high;
    }
    call->block_count++;
}

static void add_pixels(remembered *call, const pxf_pixels *pixels)
{
    for (size_t i = 0; i < pixels->block_count; i++)
        add_block(call, pixels->blocks[i].low, pixels->blocks[i].high);
}

/* False if there are too many. */
static bool list_blocks(remembered *call, const pxf_call *c)
{
    call->block_count = 0;
    add_pixels(call, &c->src);
    for (const pxf_pixels *input = c->src.next; input; input = input->next)
        add_pixels(call, input);
    add_pixels(call, &c->dst);
    for (const pxf_device_array *array = c->builder.device_arrays; array; array = array->next)
        add_block(call, array->low, array->high);
    return call->block_count <= MOST_BLOCKS;
}

/* Only now, so that a context which never uses a GPU makes no keys. */
static void make_places(_Atomic(place *) *places)
{
    place *none = NULL;
    place *made = calloc(PLACES, sizeof *made);
    if (!atomic_compare_exchange_strong(places, &none, made))
        free(made);
}

void pxf_remember(pxf_context *ctx, const pxf_call_record *record, const pxf_call *c)
{
    _Atomic(place *) *places = pxf_gpu_replays(ctx->gpu);
    if (!record->launch.is_whole)
        return;
    if (!atomic_load(places))
        make_places(places);
    place *taken = record->key.size ? take_place(atomic_load(places), &record->key) : NULL;
    if (!taken)
        return;
    memcpy(&taken->key, &record->key, offsetof(pxf_call_key, words) + record->key.size);
    taken->call.launch = record->launch;
    if (!list_blocks(&taken->call, c))
        taken->key.size = 0;
    leave_place(taken);
}

#include "common/analysis/running_calls.h"

#include <stdlib.h>

#include "common/analysis/host_call.h"
#include "common/sort/sorter.h"
#include "common/stream/device_clock.h"

/* More calls than this are not open at once in a real program, so the rest are ignored. */
enum { OPEN_LIMIT = 4096, NAME_LIMIT = 1000 };

struct stored_call {
    struct sort_key key; /* the start */
    int64_t end_ns;
    uint32_t runtime_thread; /* NONE for what Python does */
    char name[];
};

struct running_calls {
    struct sorter *calls;
    /* Copies of the calls that began before the end of the last stretch, and outlasted it. */
    ARRAY(struct stored_call *) open;
    char best_name[NAME_LIMIT + 1];
    uint32_t device; /* of the last gap */
};

struct search {
    int64_t start_ns, end_ns;
    uint32_t thread;
    int64_t best_overlap_ns, best_duration_ns;
};

struct running_calls *running_calls_new(void)
{
    struct running_calls *calls = xcalloc(1, sizeof *calls);
    calls->calls = sorter_new(0);
    sorter_retain(calls->calls);
    return calls;
}

void running_calls_add(struct running_calls *calls, const struct record *record)
{
    if (record->type == RECORD_TORCH_OP && record->torch_op.is_step)
        return;
    struct host_call host = host_call_of(record);
    const char *name = host.name;
    size_t length = strnlen(name, NAME_LIMIT);
    while ((name[length] & 0xC0) == 0x80 && length) /* A cut must not split a character. */
        length--;
    if (!length)
        return;
    struct stored_call *call =
        sorter_add(calls->calls, (uint64_t)record->timed.start_ns, 0, sizeof *call + length + 1);
    call->end_ns = record->timed.start_ns + record->timed.duration_ns;
    call->runtime_thread = record->type == RECORD_API ? host.thread : NONE;
    *(char *)mempcpy(call->name, name, length) = '\0';
}

static void consider(struct running_calls *calls, struct search *search, const struct stored_call *call)
{
    int64_t start_ns = (int64_t)call->key.major, length_ns = search->end_ns - search->start_ns;
    int64_t overlap_ns = MIN(call->end_ns, search->end_ns) - MAX(start_ns, search->start_ns);
    bool is_foreign =
        search->thread != NONE && call->runtime_thread != NONE && call->runtime_thread != search->thread;
    if (overlap_ns <= 0 || (is_foreign && overlap_ns == length_ns))
        return;
    int64_t half_ns = length_ns - length_ns / 2, duration_ns = call->end_ns - start_ns;
    int64_t score = MIN(overlap_ns, half_ns), best_score = MIN(search->best_overlap_ns, half_ns);
    if (score > best_score || (score == best_score && duration_ns < search->best_duration_ns)) {
        search->best_overlap_ns = overlap_ns;
        search->best_duration_ns = duration_ns;
        memcpy(calls->best_name, call->name, strlen(call->name) + 1);
    }
}

static void close_calls(struct running_calls *calls, int64_t until_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < calls->open.count; i++) {
        if (calls->open.items[i]->end_ns > until_ns)
            calls->open.items[kept++] = calls->open.items[i];
        else
            free(calls->open.items[i]);
    }
    calls->open.count = kept;
}

struct running_call running_calls_find(struct running_calls *calls, int64_t start_ns, int64_t end_ns,
                                       uint32_t thread)
{
    struct search search = {.start_ns = start_ns, .end_ns = end_ns, .thread = thread};
    calls->best_name[0] = '\0';
    for (size_t i = 0; i < calls->open.count; i++)
        consider(calls, &search, calls->open.items[i]);
    close_calls(calls, end_ns);
    for (const struct stored_call *call;
         (call = sorter_peek(calls->calls)) && (int64_t)call->key.major < end_ns; sorter_drop(calls->calls)) {
        consider(calls, &search, call);
        if (call->end_ns > end_ns && calls->open.count < OPEN_LIMIT) {
            size_t size = sizeof *call + strlen(call->name) + 1;
            *ARRAY_PUSH(calls->open) = memcpy(xmalloc(size), call, size);
        }
    }
    return (struct running_call){calls->best_name, search.best_overlap_ns};
}

struct running_call running_calls_in_gap(struct running_calls *calls, const struct prologue *prologue,
                                         const struct gap *gap)
{
    if (gap->device != calls->device)
        running_calls_rewind(calls);
    calls->device = gap->device;
    const struct device *clock = prologue_device(prologue, gap->device);
    return running_calls_find(calls, host_time(clock, gap->start_ns), host_time(clock, gap->end_ns),
                              is_late_launch(gap) ? gap->thread : NONE);
}

void running_calls_rewind(struct running_calls *calls)
{
    close_calls(calls, INT64_MAX);
    sorter_rewind(calls->calls);
}

void running_calls_free(struct running_calls *calls)
{
    close_calls(calls, INT64_MAX);
    free(calls->open.items);
    sorter_free(calls->calls);
    free(calls);
}

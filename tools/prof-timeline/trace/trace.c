#include "tools/prof-timeline/trace/trace.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/stream/device_clock.h"
#include "tools/prof-timeline/trace/internal.h"

enum {
    PROCESS_LIMIT = 16384,          /* of a capture */
    THREAD_MEMORY_LIMIT = 16 << 20, /* bytes; beyond it threads are forgotten, and named again */
    NAME_LIMIT = 1024,              /* bytes in the name of a thread, host, directory or application */
};

struct trace *trace_new(const struct trace_options *options, const char *stem)
{
    struct trace *trace = xmalloc(sizeof *trace);
    *trace = (struct trace){
        .options = options,
        .stem = stem,
        .event = {.relative = options->relative},
        .pids = MAP_OF(bool),
        .processes = MAP_OF(struct trace_process *),
        .threads = MAP_OF(struct thread *),
    };
    return trace;
}

static void forget_threads(struct trace *trace)
{
    map_free(&trace->threads);
    arena_clear(&trace->thread_arena);
    for (size_t i = 0; i < trace->processes.count; i++) {
        struct trace_process *process = *(struct trace_process **)map_value_at(&trace->processes, i);
        process->last_thread = NULL;
        memset(process->recent_threads, 0, sizeof process->recent_threads);
    }
}

static const struct text *keep_name(struct trace *trace, const struct text *name)
{
    return text_new(&trace->arena, name->bytes, MIN(name->length, NAME_LIMIT));
}

void trace_begin_capture(struct trace *trace, const struct prologue *prologue)
{
    const struct capture *capture = &prologue->capture;
    trace->prologue = prologue;
    if (trace->options->relative)
        trace->event.origin_ns = trace->options->origins_ns[trace->captures.count];
    forget_threads(trace);
    map_free(&trace->processes);
    memset(trace->last_process, 0, sizeof trace->last_process);
    struct trace_capture *kept = arena_alloc(&trace->arena, sizeof *kept);
    *kept = (struct trace_capture){
        .rank = capture->rank,
        .pid = capture->pid,
        .host = keep_name(trace, capture->host_name),
        .directory = keep_name(trace, capture->directory),
        .application = keep_name(trace, capture->process_name),
        .position = trace->captures.count,
        .title = &empty_text,
    };
    *ARRAY_PUSH(trace->captures) = kept;
}

/* If the pid is taken, this returns another with the same low bits, because scripts read the device from
 * them. */
static uint32_t claim_pid(struct trace *trace, uint32_t pid)
{
    while (map_find(&trace->pids, pid, 0))
        pid = ++trace->spare_pids << 10 | (pid & 1023);
    map_insert(&trace->pids, pid, 0, NULL);
    return pid;
}

static struct trace_process *new_process(struct trace *trace, const struct track_group *group,
                                         uint32_t device, uint32_t pid)
{
    if (trace->processes.count >= PROCESS_LIMIT)
        die("a capture needs more than %d processes in the trace: check its device numbers", PROCESS_LIMIT);
    const struct device *clock = group->unit ? NULL : prologue_device(trace->prologue, device);
    struct trace_process *process = arena_alloc(&trace->arena, sizeof *process);
    *process = (struct trace_process){
        .trace = trace,
        .capture = trace->captures.items[trace->captures.count - 1],
        .group = group,
        .device = device,
        .pid = claim_pid(trace, pid),
        .clock = trace->options->relative && clock_needs_correction(clock) ? clock : NULL};
    return process;
}

uint32_t vendor_pid(uint32_t pid, const struct track_group *group, uint32_t device)
{
    return pid << 10 | group->sort_index << 5 | MIN(device, 31);
}

static struct trace_process *add_process(struct trace *trace, enum group_id group, uint32_t device)
{
    enum group_id owner = group_named(track_groups[group].name);
    struct trace_process *process;
    if (owner == group) {
        uint32_t pid = vendor_pid(trace->prologue->capture.pid, &track_groups[group], device);
        process = new_process(trace, &track_groups[group], device, pid);
    } else {
        struct trace_process **shared = map_find(&trace->processes, owner, device);
        process = shared ? *shared : add_process(trace, owner, device);
    }
    *(struct trace_process **)map_insert(&trace->processes, group, device, NULL) = process;
    return process;
}

struct trace_process *trace_group_process(struct trace *trace, enum group_id group, uint32_t device)
{
    struct trace_process *last = trace->last_process[group];
    if (last && last->device == device)
        return last;
    if (trace->options->hidden_groups >> group & 1)
        return NULL;
    struct trace_process **known = map_find(&trace->processes, group, device);
    return trace->last_process[group] = known ? *known : add_process(trace, group, device);
}

struct trace_process *trace_process(struct trace *trace, const char *group_name, uint32_t device)
{
    return trace_group_process(trace, group_named(group_name), device);
}

struct trace_process *trace_titled_process(struct trace *trace, const char *group_name, uint32_t device,
                                           const struct text *title)
{
    enum group_id id = group_named(group_name);
    if (trace->options->hidden_groups >> id & 1)
        return NULL;
    /* The keys of other processes are below 2^32. */
    uint64_t key = (uint64_t)(id + 1) << 32 | device;
    struct trace_process **process =
        map_insert(&trace->processes, key, hash_bytes(title->bytes, title->length), NULL);
    if (!*process) {
        const struct track_group *group = &track_groups[id];
        *process = new_process(trace, group, device, vendor_pid(trace->prologue->capture.pid, group, device));
        (*process)->title = keep_name(trace, title);
    }
    return *process;
}

struct trace_process *trace_own_process(struct trace *trace, const struct track_group *group, uint32_t pid)
{
    struct trace_process **process =
        map_insert(&trace->processes, GROUP_LIMIT + group->sort_index, pid, NULL);
    if (!*process)
        *process = new_process(trace, group, NONE, pid);
    return *process;
}

uint32_t process_id(const struct trace_process *process)
{
    return process->pid;
}

static struct thread *add_thread(struct trace_process *process, uint32_t tid)
{
    struct trace *trace = process->trace;
    if (trace->thread_arena.total > THREAD_MEMORY_LIMIT)
        forget_threads(trace);
    struct thread *thread = arena_alloc(&trace->thread_arena, sizeof *thread);
    *thread = (struct thread){
        .process = process, .tid = tid, .is_sorted = !process->group->unsorted, .sort_index = tid};
    thread->place_length =
        (size_t)snprintf(thread->place, sizeof thread->place,
                         "\",\"pid\":%" PRIu32 ",\"tid\":%" PRIu32 ",\"ts\":", process->pid, tid);
    if (trace->options->fit_bytes) {
        trace_require(trace);
        thread->lane = draft_lane(trace->event.draft, process->pid, tid, thread->place);
    }
    *(struct thread **)map_insert(&trace->threads, process->pid, tid, NULL) = thread;
    return thread;
}

struct thread *find_thread(struct trace_process *process, uint32_t tid)
{
    struct thread **recent = &process->recent_threads[tid % RECENT_THREADS];
    if (!*recent || (*recent)->tid != tid) {
        struct thread **known = map_find(&process->trace->threads, process->pid, tid);
        *recent = known ? *known : add_thread(process, tid);
    }
    return process->last_thread = *recent;
}

void process_name_thread(struct trace_process *process, uint32_t tid, const char *format, ...)
{
    struct thread *thread = thread_of(process, tid);
    if (thread->name)
        return;
    char name[NAME_LIMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    thread->name = text_new(&process->trace->thread_arena, name, strlen(name));
    trace_make_room(process->trace, thread->name->length);
    trace_describe_thread(process->trace, thread);
}

void process_number_thread(struct trace_process *process, uint32_t tid, const char *word)
{
    if (!thread_of(process, tid)->name)
        process_name_thread(process, tid, "%s %" PRIu32, word, tid);
}

void process_sort_thread(struct trace_process *process, uint32_t tid, uint64_t sort_index)
{
    struct trace *trace = process->trace;
    struct thread *thread = thread_of(process, tid);
    if (thread->is_sorted)
        return;
    thread->is_sorted = true;
    thread->sort_index = sort_index;
    trace_make_room(trace, 0);
    if (thread->last_file == trace->files.count)
        trace_describe_order(trace, thread);
}

static int by_rank(const void *first, const void *second)
{
    const struct trace_capture *a = *(struct trace_capture *const *)first,
                               *b = *(struct trace_capture *const *)second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

/* Orders several captures by rank, and gives each a title that tells it from the others. */
static void title_captures(struct trace *trace)
{
    struct trace_capture **captures = trace->captures.items;
    size_t count = trace->captures.count;
    qsort(captures, count, sizeof(struct trace_capture *), by_rank);
    for (size_t i = 0; i < count; i++) {
        struct trace_capture *kept = captures[i];
        const char *host = kept->host->bytes, *directory = kept->directory->bytes;
        bool is_shared = (i > 0 && captures[i - 1]->rank == kept->rank) ||
                         (i + 1 < count && captures[i + 1]->rank == kept->rank);
        kept->position = i;
        if (kept->rank == NONE)
            kept->title = text_format(&trace->arena, "%s:%s ", host, directory);
        else if (is_shared)
            kept->title = text_format(&trace->arena, "Rank %" PRIu32 " %s:%s ", kept->rank, host, directory);
        else
            kept->title = text_format(&trace->arena, "Rank %" PRIu32 " ", kept->rank);
    }
}

void trace_finish(struct trace *trace)
{
    if (trace->captures.count > 1)
        title_captures(trace);
    trace_close_files(trace);
    map_free(&trace->threads);
    map_free(&trace->processes);
    map_free(&trace->pids);
    arena_free(&trace->thread_arena);
    arena_free(&trace->arena);
    free(trace->captures.items);
    free(trace);
}

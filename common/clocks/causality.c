#include "common/clocks/causality.h"

#include <stdlib.h>

#include "common/clocks/fit.h"
#include "common/sort/sorter.h"

/* After launches on more streams than this, a thread's wait for one of them bounds nothing. */
enum { CANDIDATE_LIMIT = 8 };

/* A run that a synchronization may wait for. The major key is its launch; the minor one packs its lane. */
struct work {
    struct sort_key key;
    int64_t end_ns;
};

struct lane {
    uint32_t thread;
    uint16_t device, stream;
};

_Static_assert(sizeof(struct lane) == sizeof(uint64_t), "a lane must fit a key");

struct device_state {
    struct device_bounds bounds;
    int64_t start_ns;
    int64_t end_ns; /* the latest end of the work launched so far */
};

/* The streams that have been given work since the last synchronization, one of which the next waits for. */
struct candidates {
    struct {
        uint16_t stream;
        int64_t end_ns; /* of the work launched last */
    } items[CANDIDATE_LIMIT];
    size_t count;
    uint16_t device;
    bool are_unusable; /* they are too many, or on several devices */
};

/* What a thread has launched so far. */
struct launcher {
    struct candidates candidates;
    uint16_t device;      /* of its latest launch */
    bool changed_devices; /* ever */
};

struct causality {
    ARRAY(struct device_state) devices;
    struct sorter *work;
    struct work *latest;       /* the item that was added last */
    struct map launchers;      /* by thread */
    struct candidates streams; /* of all threads, and since the start */
    bool has_new_work;         /* of any thread, since the last synchronization of any */
};

enum call_wait wait_of_call(const struct text *name)
{
    if (text_starts_with(name, "aclrtSynchronizeDevice"))
        return WAITS_FOR_DEVICE;
    return text_starts_with(name, "aclrtSynchronizeStream") ? WAITS_FOR_STREAM : WAITS_NOT;
}

struct causality *causality_new(void)
{
    struct causality *causality = xmalloc(sizeof *causality);
    *causality =
        (struct causality){.work = sorter_new(sizeof(struct work)), .launchers = MAP_OF(struct launcher)};
    return causality;
}

void causality_add_device(struct causality *causality, int64_t start_ns)
{
    *ARRAY_PUSH(causality->devices) = (struct device_state){.start_ns = start_ns};
}

/* The runtime sends these from the program's thread, but on a stream of its own, which no program waits for.
 */
static bool is_housekeeping(const struct text *type)
{
    return text_is(type, "PROFILING_ENABLE") || text_is(type, "PROFILING_DISABLE") ||
           text_is(type, "TASK_TIMEOUT_SET") || text_is(type, "DEVICE_RINGBUFFER_CONTROL");
}

void causality_add_run(struct causality *causality, const struct clocked_run *run)
{
    struct device_state *device = &causality->devices.items[run->device];
    int64_t elapsed_ns = run->start_ns - device->start_ns;
    /* The runtime reports a launch just after it is made, so that time is only nearly a bound. */
    if (run->call_ns)
        bound_by_launch(&device->bounds, elapsed_ns, run->call_ns - run->start_ns, true);
    else if (run->computes)
        bound_by_launch(&device->bounds, elapsed_ns, run->launch_ns - run->start_ns, false);
    if (!run->computes && is_housekeeping(run->type))
        return;

    uint64_t packed;
    memcpy(&packed, &(struct lane){run->thread, run->device, run->stream}, sizeof packed);
    struct work *work = causality->latest;
    /* The contexts of one launch share an item. */
    if (!work || work->key.major != (uint64_t)run->launch_ns || work->key.minor != packed) {
        work = causality->latest =
            sorter_add(causality->work, (uint64_t)run->launch_ns, packed, sizeof *work);
        work->end_ns = 0;
    }
    work->end_ns = MAX(work->end_ns, run->end_ns);
}

static void add_candidate(struct candidates *candidates, struct lane lane, int64_t end_ns)
{
    size_t i = 0;
    while (i < candidates->count && candidates->items[i].stream != lane.stream)
        i++;
    candidates->are_unusable |=
        i == CANDIDATE_LIMIT || (candidates->count && candidates->device != lane.device);
    if (candidates->are_unusable)
        return;
    candidates->device = lane.device;
    candidates->items[i].stream = lane.stream;
    candidates->items[i].end_ns = end_ns;
    candidates->count = MAX(candidates->count, i + 1);
}

static void take_work_before(struct causality *causality, int64_t time_ns)
{
    struct launcher *launcher = NULL;
    uint32_t thread = 0;
    for (const struct work *work; (work = sorter_peek(causality->work)) && (int64_t)work->key.major < time_ns;
         sorter_drop(causality->work)) {
        struct lane lane;
        bool is_new = false;
        memcpy(&lane, &work->key.minor, sizeof lane);
        if (!launcher || thread != lane.thread)
            launcher = map_insert(&causality->launchers, lane.thread, 0, &is_new);
        thread = lane.thread;
        launcher->changed_devices |= !is_new && lane.device != launcher->device;
        launcher->device = lane.device;
        add_candidate(&launcher->candidates, lane, work->end_ns);
        add_candidate(&causality->streams, lane, work->end_ns);
        causality->has_new_work = true;
        struct device_state *device = &causality->devices.items[lane.device];
        device->end_ns = MAX(device->end_ns, work->end_ns);
    }
}

static void bound_device(struct device_state *device, int64_t end_ns, int64_t return_ns, bool certain)
{
    if (end_ns)
        bound_by_wait(&device->bounds, end_ns - device->start_ns, return_ns - end_ns, certain);
}

/* Whichever of the streams the call waited for, it outlasted the one that ended first. */
static void bound_by_candidates(struct causality *causality, const struct candidates *candidates,
                                int64_t return_ns)
{
    if (!candidates->count || candidates->are_unusable)
        return;
    int64_t end_ns = INT64_MAX;
    for (size_t i = 0; i < candidates->count; i++)
        end_ns = MIN(end_ns, candidates->items[i].end_ns);
    bound_device(&causality->devices.items[candidates->device], end_ns, return_ns, false);
}

/* The call names neither its device nor its stream, so the launches must tell. */
void causality_add_wait(struct causality *causality, enum call_wait wait, uint32_t thread, int64_t start_ns,
                        int64_t end_ns)
{
    take_work_before(causality, start_ns);
    struct launcher *launcher = map_find(&causality->launchers, thread, 0);
    if (wait == WAITS_FOR_DEVICE && (launcher || causality->devices.count == 1)) {
        struct device_state *device = &causality->devices.items[launcher ? launcher->device : 0];
        bound_device(device, device->end_ns, end_ns, !launcher || !launcher->changed_devices);
    } else if (launcher && launcher->candidates.count) {
        bound_by_candidates(causality, &launcher->candidates, end_ns);
    } else if (causality->has_new_work && causality->streams.count == 1 && causality->devices.count == 1) {
        /* With PyTorch's task queue, one thread launches and another waits. */
        bound_by_candidates(causality, &causality->streams, end_ns);
    }
    causality->has_new_work = false;
    if (launcher)
        launcher->candidates = (struct candidates){0};
}

void causality_fit_clocks(struct causality *causality, struct prologue *prologue)
{
    sorter_free(causality->work);
    causality->work = NULL;
    for (size_t i = 0; i < prologue->devices.count; i++)
        fit_clock(&causality->devices.items[i].bounds, &prologue->devices.items[i]);
}

void causality_free(struct causality *causality)
{
    sorter_free(causality->work);
    map_free(&causality->launchers);
    free(causality->devices.items);
    free(causality);
}

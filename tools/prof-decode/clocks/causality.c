#include "tools/prof-decode/clocks/causality.h"

#include <stdlib.h>

#include "tools/prof-decode/clocks/fit.h"
#include "tools/prof-decode/host/calls.h"

/* A run that a synchronization may wait for. The major key is its launch; the minor one packs its lane. */
struct work {
    struct sort_key key;
    int64_t end_ns;
};

struct lane {
    uint32_t thread;
    uint16_t device; /* an index into the capture's devices */
    uint16_t stream;
};

_Static_assert(sizeof(struct lane) == sizeof(uint64_t) && MAX_DEVICES <= UINT16_MAX, "a lane must fit a key");

struct device_state {
    struct device_bounds bounds;
    int64_t end_ns; /* the latest end of the work launched so far */
};

/* What a thread has launched so far. */
struct launcher {
    struct lane lane;                   /* of its latest launch */
    int64_t end_ns;                     /* of that launch's run */
    bool has_new_work, changed_streams; /* since its last synchronization */
    bool changed_devices;               /* ever */
};

struct causality {
    const struct host_reports *host;
    struct device_state *devices; /* in the capture's order */
    struct sorter *work;
    struct work *latest;  /* the item that was added last */
    struct map launchers; /* by thread */
};

struct causality *causality_new(const struct host_reports *host)
{
    struct causality *causality = xmalloc(sizeof *causality);
    *causality =
        (struct causality){.host = host,
                           .devices = xcalloc(host->files->devices.count, sizeof(struct device_state)),
                           .work = sorter_new(sizeof(struct work)),
                           .launchers = MAP_OF(struct launcher)};
    return causality;
}

void causality_add_run(struct causality *causality, const struct directory *device,
                       const struct launch_item *launch, int64_t start_ns, int64_t end_ns, bool repeats)
{
    /* A graph's tasks were launched when it was built. The task that executes the graph stands for them. */
    if (!launch->kind || launch->replayed || repeats)
        return;
    struct lane lane = {launch->thread, (uint16_t)(device - causality->host->files->devices.items),
                        launch->stream};
    struct device_bounds *bounds = &causality->devices[lane.device].bounds;
    int64_t launch_ns = (int64_t)launch->key.minor;
    /* The runtime reports a launch just after it is made, so that time is only nearly a bound. */
    if (launch->call_ns)
        bound_by_launch(bounds, start_ns - device->start_ns, launch->call_ns - start_ns, true);
    else if (launch->kind->computes)
        bound_by_launch(bounds, start_ns - device->start_ns, launch_ns - start_ns, false);

    uint64_t packed;
    memcpy(&packed, &lane, sizeof packed);
    struct work *work = causality->latest;
    /* The contexts of one launch share an item. */
    if (!work || work->key.major != (uint64_t)launch_ns || work->key.minor != packed) {
        work = causality->latest = sorter_add(causality->work, (uint64_t)launch_ns, packed, sizeof *work);
        work->end_ns = 0;
    }
    work->end_ns = MAX(work->end_ns, end_ns);
}

static void take_work_before(struct causality *causality, int64_t time_ns)
{
    struct launcher *launcher = NULL;
    for (const struct work *work; (work = sorter_peek(causality->work)) && (int64_t)work->key.major < time_ns;
         sorter_drop(causality->work)) {
        struct lane lane;
        bool is_new = false;
        memcpy(&lane, &work->key.minor, sizeof lane);
        if (!launcher || launcher->lane.thread != lane.thread)
            launcher = map_insert(&causality->launchers, lane.thread, 0, &is_new);
        bool other_device = !is_new && lane.device != launcher->lane.device;
        launcher->changed_devices |= other_device;
        launcher->changed_streams |=
            launcher->has_new_work && (other_device || lane.stream != launcher->lane.stream);
        launcher->has_new_work = true;
        launcher->lane = lane;
        launcher->end_ns = work->end_ns;
        causality->devices[lane.device].end_ns = MAX(causality->devices[lane.device].end_ns, work->end_ns);
    }
}

static void bound_device(struct causality *causality, size_t device, int64_t end_ns, const struct call *wait,
                         bool certain)
{
    int64_t start_ns = causality->host->files->devices.items[device].start_ns;
    if (end_ns)
        bound_by_wait(&causality->devices[device].bounds, end_ns - start_ns, call_end(wait) - end_ns,
                      certain);
}

/* The call names neither its device nor its stream, so the thread's launches must tell. */
static void take_wait(struct causality *causality, const struct call *call, enum call_wait wait)
{
    take_work_before(causality, call_begin(call));
    struct launcher *launcher = map_find(&causality->launchers, call->thread, 0);
    if (wait == WAITS_FOR_DEVICE && (launcher || causality->host->files->devices.count == 1)) {
        size_t device = launcher ? launcher->lane.device : 0;
        bound_device(causality, device, causality->devices[device].end_ns, call,
                     !launcher || !launcher->changed_devices);
    } else if (launcher && launcher->has_new_work && !launcher->changed_streams) {
        bound_device(causality, launcher->lane.device, launcher->end_ns, call, false);
    }
    if (launcher)
        launcher->has_new_work = launcher->changed_streams = false;
}

static void take_waits(struct causality *causality)
{
    const struct calls *calls = causality->host->calls;
    for (const struct call *call; (call = sorter_next(calls->waits));)
        take_wait(causality, call, calls->kinds.items[call->kind].wait);
}

void causality_fit_clocks(struct causality *causality, struct prologue *prologue)
{
    if (sorter_count(causality->work))
        take_waits(causality);
    sorter_free(causality->work);
    causality->work = NULL;
    for (size_t i = 0; i < prologue->devices.count; i++)
        fit_clock(&causality->devices[i].bounds, &prologue->devices.items[i]);
}

void causality_free(struct causality *causality)
{
    sorter_free(causality->work);
    map_free(&causality->launchers);
    free(causality->devices);
    free(causality);
}

#include "tools/prof-decode/clocks/evidence.h"

#include "tools/prof-decode/host/calls.h"

struct causality *clocks_new(const struct host_reports *host)
{
    struct causality *causality = causality_new();
    for (size_t i = 0; i < host->files->devices.count; i++)
        causality_add_device(causality, host->files->devices.items[i].start_ns);
    return causality;
}

void clocks_add_run(struct causality *causality, const struct capture_files *files,
                    const struct directory *device, const struct launch_item *launch, int64_t start_ns,
                    int64_t end_ns)
{
    if (!launch->kind || launch->replayed)
        return;
    causality_add_run(causality, &(struct clocked_run){
                                     .device = (uint16_t)(device - files->devices.items),
                                     .stream = launch->stream,
                                     .thread = launch->thread,
                                     .type = launch->kind->name,
                                     .computes = launch->kind->computes,
                                     .call_ns = launch->call_ns,
                                     .launch_ns = (int64_t)launch->key.minor,
                                     .start_ns = start_ns,
                                     .end_ns = end_ns,
                                 });
}

void clocks_fit(struct causality *causality, const struct host_reports *host, struct prologue *prologue)
{
    const struct calls *calls = host->calls;
    for (const struct call *call; (call = sorter_next(calls->waits));)
        causality_add_wait(causality, calls->kinds.items[call->kind].wait, call->thread, call_begin(call),
                           call_end(call));
    causality_fit_clocks(causality, prologue);
}

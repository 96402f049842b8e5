#include "tools/prof-timeline/tracks/flows.h"

#define AFTER_TIME(category) ",\"cat\":\"" category "\",\"id\":"

/* How the vendor spells a flow. Its name ends in its id. */
static const struct {
    struct phrase name, after_time;
    unsigned shift;
    uint64_t offset;
} spellings[] = {
    [FLOW_LAUNCH] = {PHRASE("HostToDevice"), PHRASE(AFTER_TIME("HostToDevice")), 32, 0},
    [FLOW_MARK] = {PHRASE("MsTx_"), PHRASE(AFTER_TIME("MsTx")), 0, 4000000001},
};

uint64_t small_flow_id(enum flow_kind kind, uint64_t number)
{
    return number % (UINT64_C(1) << 50) * FLOW_KIND_COUNT + kind;
}

void draw_flow(struct trace_process *process, uint32_t tid, enum flow_kind kind, enum flow_phase phase,
               uint64_t number, int64_t time_ns)
{
    struct trace_event *event = event_begin_attached(process, tid);
    struct out *out = event->out;
    uint64_t id = event->relative ? small_flow_id(kind, number)
                                  : (number << spellings[kind].shift) + spellings[kind].offset;
    struct phrase digits = {0};
    phrase_set_number(&digits, id);
    out->cursor = put_phrase(put_phrase(out_reserve(out, OUT_RESERVE_LIMIT), &spellings[kind].name), &digits);
    event_place(event, (char)phase, time_ns);
    char *to = put_phrase(out_reserve(out, OUT_RESERVE_LIMIT), &spellings[kind].after_time);
    to = event->relative ? to : put_literal(to, "\"");
    to = put_phrase(to, &digits);
    to = event->relative ? to : put_literal(to, "\"");
    out->cursor = phase == FLOW_FINISH ? put_literal(to, ",\"bp\":\"e\"") : to;
    event_is_arrow(event, kind, number);
    event_end(event);
}

void draw_torch_flow(struct trace_process *process, uint32_t tid, enum flow_kind kind, enum flow_phase phase,
                     uint64_t number, int64_t time_ns)
{
    struct trace_event *event = event_begin_attached(process, tid);
    struct out *out = event->out;
    if (kind == FLOW_QUEUE)
        out_string(out, "enqueue_to_dequeue");
    else if (kind == FLOW_BACKWARD)
        out_string(out, "fwdbwd");
    else
        out_string(out, "torch_to_npu");
    event_place(event, (char)phase, time_ns);
    if (kind == FLOW_QUEUE)
        out_string(out, ",\"bp\":\"e\"" AFTER_TIME("async_task_queue"));
    else if (kind == FLOW_BACKWARD)
        out_string(out, ",\"bp\":\"e\"" AFTER_TIME("fwdbwd"));
    else
        out_string(out, ",\"bp\":\"e\"" AFTER_TIME("async_npu"));
    /* The first two kinds have the framework's own numbers. The third starts far above any of those. */
    uint64_t offset = kind == FLOW_OWNER ? UINT64_C(1) << 48 : 0;
    out_u64(out, event->relative ? small_flow_id(kind, number) : offset + number);
    event_is_arrow(event, kind, number);
    event_end(event);
}

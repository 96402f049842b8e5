#include "tools/prof-timeline/flows.h"

/* How the vendor spells a flow. Its name ends in its id. */
static const struct {
    const char *category, *name;
    unsigned shift;
    uint64_t offset;
} spellings[] = {
    [FLOW_LAUNCH] = {"HostToDevice", "HostToDevice", 32, 0},
    [FLOW_MARK] = {"MsTx", "MsTx_", 0, 4000000001},
};

uint64_t small_flow_id(enum flow_kind kind, uint64_t number)
{
    return number % (UINT64_C(1) << 51) * FLOW_KIND_COUNT + kind;
}

void draw_flow(struct process *process, uint32_t tid, enum flow_kind kind, enum flow_phase phase,
               uint64_t number, int64_t time_ns)
{
    struct event *event = event_follow(process, tid);
    struct out *out = event->out;
    uint64_t id = event->relative ? small_flow_id(kind, number)
                                  : (number << spellings[kind].shift) + spellings[kind].offset;
    char digits[NUMBER_TEXT_LIMIT];
    size_t length = (size_t)(put_u64(digits, id) - digits);

    out_string(out, spellings[kind].name);
    out_bytes(out, digits, length);
    event_place(event, (char)phase, time_ns);
    event_category(event, spellings[kind].category);
    out_string(out, ",\"id\":");
    if (!event->relative)
        out_char(out, '"');
    out_bytes(out, digits, length);
    if (!event->relative)
        out_char(out, '"');
    if (phase == FLOW_FINISH)
        out_string(out, ",\"bp\":\"e\"");
    event_end(event);
}

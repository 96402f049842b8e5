#include "tools/prof-advise/rules/collectives.h"

#include <stdlib.h>

#include "common/stream/device_states.h"
#include "tools/prof-advise/rules/cover.h"

const struct rule exposed_communication = {
    "exposed-communication", "Communication that no computing hides",
    .advice = "It includes the wait for other ranks. " OVERLAP_THE_REST,
    .evidence = "prof-summary overview %s", .prediction = "--scale=\"0:type = 'comm_op'\""};

/* is_tiny in SQL. */
#define TINY                                                                                                 \
    "type = 'comm_op' and (duration_ns <= 50000 or duration_ns <= 1000000 and count between 1 and 65536)"

/* A small collective that takes long is waiting for a rank, which no merging cures. */
static bool is_tiny(const struct comm_op *op)
{
    return op->duration_ns <= 50000 || (op->duration_ns <= 1000000 && op->count >= 1 && op->count <= 65536);
}

static const struct rule tiny = {
    "tiny-collectives",
    "Many tiny collectives",
    .advice =
        "Each pays the full latency for little data. Gather the tensors in one buffer, and communicate that.",
    .least_count = 20,
    .evidence = "prof-grep --type task,comm_op --where \"" TINY "\" %s | prof-summary op_summary",
    .prediction = "--scale=\"0:" TINY "\""};

struct device_state {
    int64_t computing_until_ns;
    /* These are of the collective that ends last. Earlier collectives count as cover too. */
    struct cover cover;
    const struct place *place;
    bool is_tiny;
    uint64_t collectives; /* so far */
};

struct collective_rules {
    struct inquiry *inquiry;
    struct map devices;
    double first_ns; /* the exposed time of each device's first collective */
};

struct collective_rules *collective_rules_new(struct inquiry *inquiry)
{
    struct collective_rules *rules = xmalloc(sizeof *rules);
    *rules = (struct collective_rules){.inquiry = inquiry, .devices = MAP_OF(struct device_state)};
    return rules;
}

static void charge(struct collective_rules *rules, const struct rule *rule, const struct device_state *state)
{
    struct finding *finding = finding_of(&rules->inquiry->findings, OF_COLLECTIVES, rule, &empty_text);
    finding->count++;
    finding_add_time(finding, uncovered_ns(&state->cover), NULL, state->place);
}

static void judge(struct collective_rules *rules, const struct device_state *state)
{
    if (!uncovered_ns(&state->cover))
        return;
    charge(rules, &exposed_communication, state);
    if (state->collectives == 1)
        rules->first_ns += (double)uncovered_ns(&state->cover);
    if (state->is_tiny)
        charge(rules, &tiny, state);
}

void collective_rules_add_work(struct collective_rules *rules, const struct record *record,
                               const struct place *place)
{
    struct device_state *state = state_of_device(&rules->devices, record->timed.device);
    int64_t end_ns = record->timed.start_ns + record->timed.duration_ns;
    if (record->type == RECORD_TASK) {
        cover_add(&state->cover, record->timed.start_ns, end_ns);
        state->computing_until_ns = MAX(state->computing_until_ns, end_ns);
    } else if (end_ns > state->cover.end_ns) {
        judge(rules, state);
        state->cover = cover_of(&record->timed, MAX(state->computing_until_ns, state->cover.end_ns));
        state->collectives++;
        state->place = place;
        state->is_tiny = is_tiny(&record->comm_op);
    }
}

void collective_rules_finish(struct collective_rules *rules, double exposed_ns)
{
    for (size_t i = 0; i < rules->devices.count; i++)
        judge(rules, map_value_at(&rules->devices, i));
    struct finding *finding =
        finding_of(&rules->inquiry->findings, OF_COLLECTIVES, &exposed_communication, &empty_text);
    /* The covers miss some computing where collectives overlap, and the sum must be the overview's. */
    finding->time_ns = exposed_ns;
    if (2 * rules->first_ns > exposed_ns)
        finding->doubt = text_intern_string(
            rules->inquiry->subjects,
            "most of it is in the first collective, which also waits for ranks that only started later");
    map_free(&rules->devices);
    free(rules);
}

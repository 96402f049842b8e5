#include "tools/prof-advise/rules/idle.h"

#include <stdlib.h>

#include "common/stream/device_clock.h"
#include "tools/prof-advise/rules/sites.h"

/* From Python, and while the profiler records stacks, real launches of one operator take up to 1.3 ms. */
enum { LONGEST_LAUNCH_NS = 2000000 };

/* Every run has some idle time that no site explains, so these rules ask for more. */
enum { VAGUE_PERCENT = 5 };

#define GAPS_BY_NAME "prof-summary gaps --by name %s"

const struct rule small_launches = {
    "small-launches",
    "The host launches many small kernels more slowly than they run",
    .advice = "Capture the step in a graph and replay it, with torch.npu.NPUGraph or aclmdlRICaptureBegin, "
              "if its shapes are constant. Fewer, larger kernels help too. The time includes the "
              "latency of each late launch.",
    .least_count = 20,
    .least_percent = VAGUE_PERCENT,
    .evidence = GAPS_BY_NAME};

static const struct rule host_pauses = {
    "host-pauses", "The device is idle while the host does other work",
    .advice =
        "See what the program does there, and do it earlier, on another thread, or after the next launch.",
    .least_percent = VAGUE_PERCENT, .evidence = "prof-summary gaps %s"};

static const struct rule waits_for_copies = {
    "stream-copies",
    "Kernels wait for copies in their stream",
    .advice = "Keep the data on the device, or copy it on another stream while the kernels run.",
    .least_count = 3,
    .evidence = GAPS_BY_NAME,
    .prediction = "--scale=0:is_copy"};

static const struct rule device_waits = {
    "device-waits", "Kernels are launched but do not start",
    .advice = "Find out what their stream waits for, and whether another process uses the device.",
    .least_percent = VAGUE_PERCENT, .evidence = "prof-summary gaps %s"};

static const struct rule unexplained = {
    "unexplained-idle", "The device is idle, and the records do not say why",
    .advice = "Look at the raw capture or the database of this run, which have the program's calls.",
    .least_percent = VAGUE_PERCENT, .evidence = GAPS_BY_NAME};

struct stored_gap {
    struct sort_key key; /* the device and the start */
    int64_t end_ns, launch_ns;
    int64_t use_ns[USE_COUNT];
    struct next_work next;
};

struct idle_rules {
    struct inquiry *inquiry;
    struct sites *sites;
    struct sorter *gaps;
    double late_host_ns;
};

struct idle_rules *idle_rules_new(struct inquiry *inquiry)
{
    struct idle_rules *rules = xmalloc(sizeof *rules);
    *rules = (struct idle_rules){inquiry, sites_new(inquiry), sorter_new(sizeof(struct stored_gap)), 0};
    return rules;
}

void idle_rules_add_call(struct idle_rules *rules, const struct record *record)
{
    sites_add(rules->sites, record);
}

void idle_rules_add_gap(struct idle_rules *rules, const struct gap *gap, struct next_work next)
{
    /* The hand-over from one queued kernel to the next is the hardware's own pace. */
    if (gap->launch_ns && gap->use_ns[USE_LAUNCH_LATENCY] == gap->end_ns - gap->start_ns)
        return;
    struct stored_gap *stored = sorter_add(rules->gaps, gap->device, (uint64_t)gap->start_ns, sizeof *stored);
    *stored = (struct stored_gap){stored->key, gap->end_ns, gap->launch_ns, .next = next};
    memcpy(stored->use_ns, gap->use_ns, sizeof stored->use_ns);
}

static void charge(struct idle_rules *rules, const struct rule *rule, const struct stored_gap *gap,
                   int64_t ns)
{
    if (ns <= 0)
        return;
    enum measure measure =
        rule == &small_launches || rule == &host_pauses ? OF_LATE_HOST : OF_OTHER_IDLE_TIME;
    struct finding *finding = finding_of(&rules->inquiry->findings, measure, rule, &empty_text);
    finding->count++;
    finding_add_time(finding, ns, gap->next.kind, gap->next.place);
}

static void explain(struct idle_rules *rules, const struct stored_gap *gap, const struct device *clock)
{
    const int64_t *ns = gap->use_ns;
    int64_t start_ns = (int64_t)gap->key.minor;
    charge(rules, &waits_for_copies, gap, ns[USE_COPIES]);
    if (!gap->launch_ns) {
        charge(rules, &unexplained, gap, gap->end_ns - start_ns - ns[USE_COPIES]);
        return;
    }
    charge(rules, &device_waits, gap, ns[USE_DEVICE_WAIT]);
    if (!ns[USE_HOST_LATE])
        return;
    /* A kernel that is launched in time hides its latency behind the one before it. */
    struct delay delay = {host_time(clock, start_ns), host_time(clock, MIN(gap->launch_ns, gap->end_ns)),
                          ns[USE_HOST_LATE] + ns[USE_LAUNCH_LATENCY], gap->next.kind};
    rules->late_host_ns += (double)delay.idle_ns;
    int64_t rest_ns = sites_explain(rules->sites, delay);
    bool is_launching = rest_ns <= LONGEST_LAUNCH_NS && !gap->next.is_in_graph;
    charge(rules, is_launching ? &small_launches : &host_pauses, gap, rest_ns);
}

/* Delays that are too rare for their own rule are still delays. */
static void gather_rare_delays(struct findings *findings)
{
    struct finding *pauses = finding_of(findings, OF_LATE_HOST, &host_pauses, &empty_text);
    for (size_t i = 0; i < findings->all.count; i++) {
        const struct finding *rare = findings->all.items[i];
        if (rare->measure == OF_LATE_HOST && rare->count < rare->rule->least_count)
            finding_add_all(pauses, rare);
    }
}

void idle_rules_finish(struct idle_rules *rules, bool gaps_are_telling)
{
    uint64_t device = UINT64_MAX;
    const struct device *clock = NULL;
    for (const struct stored_gap *gap; gaps_are_telling && (gap = sorter_next(rules->gaps));) {
        if (gap->key.major != device) {
            if (device != UINT64_MAX)
                sites_rewind(rules->sites);
            device = gap->key.major;
            clock = prologue_device(rules->inquiry->prologue, (uint32_t)device);
        }
        explain(rules, gap, clock);
    }
    struct findings *findings = &rules->inquiry->findings;
    gather_rare_delays(findings);
    for (size_t i = 0; i < findings->all.count; i++)
        findings->all.items[i]->late_host_ns = rules->late_host_ns;
    sorter_free(rules->gaps);
    sites_free(rules->sites);
    free(rules);
}

#include "tools/prof-advise/rules/sites.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "common/analysis/host_call.h"
#include "tools/prof-advise/rules/cover.h"

#define BY_CALL .evidence = "prof-summary gaps --by call %s"

/* A call belongs to the first row that it fits, and where calls are nested the earlier row has the time. */
static const struct site_rule {
    struct rule rule;
    const char *calls[4]; /* patterns as in the shell */
    int64_t least_ns;     /* shorter calls do not fit */
    bool names_the_call;
    bool drains_the_device; /* the device is idle after it too, until the host has caught up */
} site_rules[] = {
    {{"garbage-collection", "Python collects garbage while the device is idle",
      "Call gc.freeze() after start-up, or gc.disable() and collect every so many steps.", BY_CALL},
     .calls = {"Python GC"}},

    {{"compilation", "Operators are compiled while the device is idle",
      "Call torch.npu.set_compile_mode(jit_compile=False), and keep shapes constant. If this is warm-up, "
      "start the profiler later.",
      BY_CALL},
     .calls = {"aclop*Compile*", "[oO]pCompile", "aclgrphBuildModel"},
     .least_ns = 5000000}, /* real calls that find their kernel compiled take up to 2 ms */

    {{"data-loader", "The device waits for the data loader",
      "Give the DataLoader more num_workers, pin_memory=True and persistent_workers=True, and look at the "
      "storage that it reads.",
      BY_CALL},
     .calls = {"enumerate(DataLoader)*", "*/dataloader.py(*): __next__", "dataloader"}},

    {{"synchronization", "The device is idle after a synchronization",
      "Take it out of the loop, unless it is there to time a kernel. In PyTorch, item(), cpu(), nonzero(), "
      "and printing or testing a tensor all wait for the device.",
      .least_count = 3, BY_CALL},
     .calls = {"aclrtSynchronize*"},
     .names_the_call = true,
     .drains_the_device = true},

    {{"blocking-copy", "The device is idle during and after a blocking copy",
      "Keep the data on the device inside the loop, or copy from and to pinned memory with aclrtMemcpyAsync "
      "(PyTorch: non_blocking=True).",
      .least_count = 3, BY_CALL},
     .calls = {"aclrtMemcpy", "aclrtMemcpy2d", "aclrtMemcpyBatch"},
     .names_the_call = true,
     .drains_the_device = true},

    {{"allocation", "Memory is allocated and freed while the device is idle",
      "Allocate before the loop, and reuse the buffers. In PyTorch, do not call empty_cache() in it.",
      .least_count = 3, BY_CALL},
     .calls = {"aclrtMalloc*", "aclrtFree*"}},

    {{"aclop", "The device is idle during slow launches through aclopCompileAndExecute",
      "To get aclnn's ready kernels, call torch.npu.set_compile_mode(jit_compile=False), and set "
      "torch.npu.config.allow_internal_format = False.",
      .least_count = 3, BY_CALL},
     .calls = {"aclopCompileAndExecute*"}},
};

enum { RULE_COUNT = COUNT_OF(site_rules), THREAD_LIMIT = 4096, SUBJECT_LIMIT = 4 << 20 };

struct site {
    struct sort_key key; /* the start */
    int64_t end_ns;
    size_t rule;
    const struct text *subject;
    const struct place *place;
};

/* The outermost of PyTorch's own operators that began last on a thread. */
struct open_operator {
    int64_t end_ns;
    const struct place *place;
};

struct sites {
    struct inquiry *inquiry;
    struct text_cache_owner fitting_rules;
    struct map operators; /* by thread */
    struct sorter *by_start;
    struct site latest[RULE_COUNT]; /* of those before the next delay, the one that ends last */
};

struct sites *sites_new(struct inquiry *inquiry)
{
    struct sites *sites = xmalloc(sizeof *sites);
    *sites = (struct sites){.inquiry = inquiry,
                            .operators = MAP_OF(struct open_operator),
                            .by_start = sorter_new(sizeof(struct site))};
    sorter_retain(sites->by_start);
    return sites;
}

/* Returns a bit for each rule, and one more, so that the result is never 0. */
static uint64_t match_rules(const char *name)
{
    uint64_t fitting = UINT64_C(1) << RULE_COUNT;
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        for (size_t i = 0; i < COUNT_OF(site_rules->calls) && site_rules[rule].calls[i]; i++)
            if (fnmatch(site_rules[rule].calls[i], name, 0) == 0)
                fitting |= UINT64_C(1) << rule;
    return fitting;
}

/* Calls are most of a stream, so each name is matched once. */
static uint64_t fitting_rules(struct sites *sites, const struct record *record)
{
    if (record->type == RECORD_PYTHON_GC)
        return match_rules(host_call_of(record).name);
    struct text *name = record->type == RECORD_API        ? record->api.name
                        : record->type == RECORD_MARK     ? record->mark.message
                        : record->type == RECORD_TORCH_OP ? record->torch_op.name
                                                          : record->python_call.name;
    uint64_t *fitting = &text_cache(name, &sites->fitting_rules)->number;
    if (!*fitting)
        *fitting = match_rules(name->bytes);
    return *fitting;
}

/* Returns RULE_COUNT if none fits. */
static size_t rule_of(struct sites *sites, const struct record *record)
{
    uint64_t fitting = fitting_rules(sites, record);
    size_t rule = (size_t)__builtin_ctzll(fitting);
    while (rule < RULE_COUNT &&
           !(fitting >> rule & 1 && record->timed.duration_ns >= site_rules[rule].least_ns))
        rule++;
    return rule;
}

static void note_operator(struct sites *sites, const struct torch_op *op)
{
    if (!text_starts_with(op->name, "aten::"))
        return;
    if (sites->operators.count == THREAD_LIMIT)
        map_free(&sites->operators);
    struct open_operator *open = map_insert(&sites->operators, op->thread, 0, NULL);
    if (op->start_ns >= open->end_ns)
        *open = (struct open_operator){op->start_ns + op->duration_ns,
                                       place_of(sites->inquiry->places, op->modules, op->name, op->stack)};
}

void sites_add(struct sites *sites, const struct record *record)
{
    if (record->type == RECORD_TORCH_OP)
        note_operator(sites, &record->torch_op);
    size_t rule = rule_of(sites, record);
    if (rule == RULE_COUNT)
        return;
    struct host_call call = host_call_of(record);
    const struct timed *timed = &record->timed;
    const struct open_operator *open = map_find(&sites->operators, call.thread, 0);
    struct text_pool *subjects = sites->inquiry->subjects;
    bool is_named = site_rules[rule].names_the_call && subjects->arena.total < SUBJECT_LIMIT;
    struct site *site = sorter_add(sites->by_start, (uint64_t)timed->start_ns, 0, sizeof *site);
    *site = (struct site){site->key, timed->start_ns + timed->duration_ns, rule,
                          is_named ? text_intern_string(subjects, call.name) : &empty_text,
                          open && open->end_ns > timed->start_ns ? open->place : NULL};
}

/* What the sites of one rule have to do with a delay. */
struct claim {
    struct cover cover;
    struct site chief; /* the one that explains most */
    int64_t chief_ns;
};

/*
 * The call was waiting when the device ran dry. A pause after it that is long, and longer than the wait,
 * would have been there without the call too.
 */
static bool has_drained(const struct site *site, struct delay delay)
{
    enum { CATCH_UP_NS = 10000000 };
    int64_t start_ns = (int64_t)site->key.major;
    return site_rules[site->rule].drains_the_device && start_ns <= delay.start_ns &&
           site->end_ns >= delay.start_ns &&
           delay.end_ns - site->end_ns <= MAX(CATCH_UP_NS, site->end_ns - start_ns);
}

static void consider(struct claim *claim, const struct site *site, struct delay delay)
{
    /* A wait that outlasts the launch is another thread's, and did not hold the launch up. */
    if (site_rules[site->rule].drains_the_device && site->end_ns > delay.end_ns)
        return;
    int64_t start_ns = MAX((int64_t)site->key.major, delay.start_ns);
    int64_t ns = has_drained(site, delay) ? delay.idle_ns : MIN(site->end_ns, delay.end_ns) - start_ns;
    cover_add(&claim->cover, start_ns, site->end_ns);
    if (ns > claim->chief_ns) {
        claim->chief = *site;
        claim->chief_ns = ns;
    }
}

int64_t sites_explain(struct sites *sites, struct delay delay)
{
    struct claim claims[RULE_COUNT];
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        claims[rule] = (struct claim){.cover = {.start_ns = delay.start_ns, .end_ns = delay.end_ns}};
        if (sites->latest[rule].end_ns >= delay.start_ns)
            consider(&claims[rule], &sites->latest[rule], delay);
    }
    for (const struct site *site;
         (site = sorter_peek(sites->by_start)) && (int64_t)site->key.major < delay.end_ns;
         sorter_drop(sites->by_start)) {
        consider(&claims[site->rule], site, delay);
        if (site->end_ns > sites->latest[site->rule].end_ns)
            sites->latest[site->rule] = *site;
    }

    int64_t rest_ns = delay.idle_ns;
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        const struct claim *claim = &claims[rule];
        int64_t ns = MIN(MAX(claim->cover.covered_ns, claim->chief_ns), rest_ns);
        if (ns <= 0)
            continue;
        struct finding *finding =
            finding_of(&sites->inquiry->findings, OF_LATE_HOST, &site_rules[rule].rule, claim->chief.subject);
        finding->count++;
        finding_add_time(finding, ns, delay.next_kind, claim->chief.place);
        rest_ns -= ns;
    }
    return rest_ns;
}

void sites_rewind(struct sites *sites)
{
    memset(sites->latest, 0, sizeof sites->latest);
    sorter_rewind(sites->by_start);
}

void sites_free(struct sites *sites)
{
    sorter_free(sites->by_start);
    map_free(&sites->operators);
    free(sites);
}

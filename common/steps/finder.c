#include "common/steps/finder.h"

#include <regex.h>
#include <stdlib.h>

#include "common/analysis/operator_groups.h"
#include "common/select/omissions.h"
#include "common/select/record_filter.h"
#include "common/steps/repeats.h"
#include "common/steps/rounds.h"
#include "common/stream/device_clock.h"

/* What repeats is decided from this many of a device's first kernels, and then followed through all. */
enum { SAMPLE_LIMIT = 1 << 18 };
/* A step that is captured piece by piece replays at least this many graphs. Fewer are steps of their own. */
enum { LEAST_PIECES = 4 };
enum { STREAM_LIMIT = 1 << 16 };

enum event_kind { EVENT_KERNEL, EVENT_COLLECTIVE, EVENT_REPLAY };

/* A kernel, a collective or a graph's replay. The keys are the device and the start. */
struct device_event {
    struct sort_key key;
    int64_t end_ns, asked_ns;
    uint32_t symbol; /* the hash of its name; with a pattern, whether that matches */
    uint16_t stream;
    uint8_t kind;
};

struct finder {
    const char *pattern;
    regex_t regex;
    struct text_cache_owner symbols;
    struct sorter *events;
};

/* The events that make a sequence of symbols, and the symbols with which a step begins. */
struct rule {
    enum { BY_MATCH, BY_REPLAY, BY_KERNEL_NAME } source;
    uint32_t stream;        /* of the kernels; NONE for all */
    struct opening opening; /* if it is empty, every symbol begins a step */
};

typedef ARRAY(uint32_t) symbol_list;

struct finder *finder_new(const char *pattern)
{
    struct finder *finder = xcalloc(1, sizeof *finder);
    int error = pattern ? regcomp(&finder->regex, pattern, REG_EXTENDED | REG_NOSUB) : 0;
    if (error) {
        char reason[128];
        regerror(error, &finder->regex, reason, sizeof reason);
        die_usage("--every: '%s' is no regular expression: %s", pattern, reason);
    }
    finder->pattern = pattern;
    finder->events = sorter_new(sizeof(struct device_event));
    return finder;
}

static uint32_t symbol_of(struct finder *finder, struct text *name)
{
    const uint64_t known = UINT64_C(1) << 32;
    uint64_t *symbol = &text_cache(name, &finder->symbols)->number;
    if (!*symbol)
        *symbol = known | (finder->pattern ? regexec(&finder->regex, name->bytes, 0, NULL, 0) == 0
                                           : (uint32_t)hash_bytes(name->bytes, name->length));
    return (uint32_t)*symbol;
}

void finder_observe(struct finder *finder, const struct record *record)
{
    bool is_task = record->type == RECORD_TASK;
    if ((!is_task && record->type != RECORD_COMM_OP) || record->timed.early || record->timed.device == NONE)
        return;
    bool is_replay = is_task && text_is(record->task.type, "MODEL_EXECUTE");
    if (is_task && !is_replay && !is_ranked_operator(&record->task))
        return;

    const struct timed *timed = &record->timed;
    struct device_event *event =
        sorter_add(finder->events, timed->device, (uint64_t)timed->start_ns, sizeof *event);
    event->end_ns = MIN(timed->start_ns + timed->duration_ns, TIME_LIMIT - 1);
    event->asked_ns = asked_time(record);
    event->symbol = symbol_of(finder, is_task ? record->task.name : record->comm_op.name);
    event->stream = is_task ? (uint16_t)record->task.stream : 0;
    event->kind = is_replay ? EVENT_REPLAY : is_task ? EVENT_KERNEL : EVENT_COLLECTIVE;
}

/* Moves the first device's events into a sorter that can be read again and again. */
static struct sorter *take_device(struct sorter *all, uint32_t device)
{
    struct sorter *events = sorter_new(sizeof(struct device_event));
    sorter_retain(events);
    for (const struct device_event *event; (event = sorter_peek(all)) && event->key.major == device;
         sorter_drop(all))
        *(struct device_event *)sorter_add(events, device, event->key.minor, sizeof *event) = *event;
    return events;
}

/* Gives the next event that has a symbol. A replay is known by its first kernel, since it names no graph. */
static bool next_symbol(struct sorter *events, const struct rule *rule, struct device_event *event)
{
    for (const struct device_event *next; (next = sorter_peek(events));) {
        *event = *next;
        sorter_drop(events);
        if (rule->source == BY_REPLAY && event->kind == EVENT_REPLAY) {
            next = sorter_peek(events);
            event->symbol = next ? next->symbol + next->stream : 0;
            return true;
        }
        if (rule->source == BY_MATCH && event->symbol)
            return true;
        if (rule->source == BY_KERNEL_NAME && event->kind == EVENT_KERNEL &&
            (rule->stream == NONE || rule->stream == event->stream))
            return true;
    }
    return false;
}

/* Sets the rule's opening, or leaves it empty if nothing repeats. Returns how many symbols it has seen. */
static size_t learn_opening(struct sorter *events, struct rule *rule)
{
    symbol_list sample = {0};
    sorter_rewind(events);
    for (struct device_event event; sample.count < SAMPLE_LIMIT && next_symbol(events, rule, &event);)
        *ARRAY_PUSH(sample) = event.symbol;
    if (!find_opening(sample.items, sample.count, &rule->opening))
        rule->opening = (struct opening){0};
    free(sample.items);
    return sample.count;
}

static uint32_t busiest_stream(struct sorter *events)
{
    uint64_t *kernels = xcalloc(STREAM_LIMIT, sizeof *kernels);
    uint32_t busiest = 0;
    sorter_rewind(events);
    for (const struct device_event *event; (event = sorter_next(events));)
        if (event->kind == EVENT_KERNEL && ++kernels[event->stream] > kernels[busiest])
            busiest = event->stream;
    free(kernels);
    return busiest;
}

/* Returns false if nothing repeats. */
static bool learn_rule(struct sorter *events, struct rule *rule)
{
    *rule = (struct rule){.source = BY_REPLAY};
    if (learn_opening(events, rule)) {
        if (rule->opening.period < LEAST_PIECES)
            rule->opening.length = 0;
        return true;
    }
    *rule = (struct rule){.source = BY_KERNEL_NAME, .stream = NONE};
    learn_opening(events, rule);
    /* Streams that run side by side shuffle the order, but each keeps its own. */
    struct rule one_stream = {.source = BY_KERNEL_NAME, .stream = busiest_stream(events)};
    learn_opening(events, &one_stream);
    if (one_stream.opening.period > rule->opening.period)
        *rule = one_stream;
    return rule->opening.length > 0;
}

/* Returns the events that begin a step. With `rounds`, only the first opening of each round does. */
static struct sorter *find_openings(struct sorter *events, const struct rule *rule, struct rounds *rounds)
{
    const struct opening *opening = &rule->opening;
    struct sorter *starts = sorter_new(sizeof(struct device_event));
    struct device_event recent[OPENING_LIMIT]; /* a ring */
    size_t length = MAX(opening->length, 1);

    sorter_rewind(events);
    for (size_t seen = 0; next_symbol(events, rule, &recent[seen % length]);) {
        bool opens = ++seen >= length;
        for (size_t i = 0; opens && i < opening->length; i++)
            opens = recent[(seen + i) % length].symbol == opening->symbols[i];
        const struct device_event *first = &recent[seen % length];
        if (opens && (!rounds || rounds_add(rounds, first->stream, (int64_t)first->key.minor, first->end_ns)))
            *(struct device_event *)sorter_add(starts, first->key.major, first->key.minor, sizeof *first) =
                *first;
    }
    return starts;
}

/* Returns the events that begin a step, or NULL if streams run side by side without a common pace. */
static struct sorter *find_starts(struct sorter *events, const struct rule *rule)
{
    struct rounds rounds = {0};
    struct sorter *starts = find_openings(events, rule, rule->source == BY_KERNEL_NAME ? &rounds : NULL);
    enum rounds_verdict verdict = rounds_finish(&rounds);
    if (verdict == ROUNDS_ARE_STEPS)
        return starts;
    sorter_free(starts);
    return verdict == ROUNDS_TAKE_TURNS ? find_openings(events, rule, NULL) : NULL;
}

static int64_t asked_or_started(const struct device *device, const struct device_event *event)
{
    return event->asked_ns ? event->asked_ns : host_time(device, (int64_t)event->key.minor);
}

static void add_steps(struct sorter *events, struct sorter *starts, const struct device *device,
                      struct sorter *steps)
{
    struct found_step step = {0};

    sorter_rewind(events);
    for (const struct device_event *start = sorter_peek(starts); start && step.number < NONE - 1;) {
        step.device = (uint32_t)start->key.major;
        step.number++;
        step.start_ns = (int64_t)start->key.minor;
        step.host_start_ns = asked_or_started(device, start);
        while ((start = sorter_peek(starts)) && (int64_t)start->key.minor == step.start_ns)
            sorter_drop(starts);

        int64_t next_ns = start ? (int64_t)start->key.minor : TIME_LIMIT, end_ns = step.start_ns;
        step.kernels = 0;
        for (const struct device_event *event;
             (event = sorter_peek(events)) && (int64_t)event->key.minor < next_ns; sorter_drop(events)) {
            if ((int64_t)event->key.minor >= step.start_ns) {
                step.kernels += event->kind == EVENT_KERNEL;
                end_ns = MAX(end_ns, event->end_ns);
            }
        }
        step.duration_ns = (start ? next_ns : end_ns) - step.start_ns;
        step.host_end_ns = start ? asked_or_started(device, start) - 1 : host_time(device, end_ns);
        step.key = (struct sort_key){step.device, step.number};
        *(struct found_step *)sorter_add(steps, step.device, step.number, sizeof step) = step;
    }
}

/* Consumes the first device's events. Returns false if they have no steps. */
static bool find_device_steps(struct finder *finder, const struct prologue *prologue, uint32_t device,
                              struct sorter *steps)
{
    struct sorter *events = take_device(finder->events, device);
    struct rule rule = {.source = BY_MATCH};
    uint64_t known_steps = sorter_count(steps);

    struct sorter *starts = finder->pattern || learn_rule(events, &rule) ? find_starts(events, &rule) : NULL;
    if (starts)
        add_steps(events, starts, prologue_device(prologue, device), steps);
    sorter_free(starts);
    sorter_free(events);
    return sorter_count(steps) > known_steps;
}

static void explain_omission(const struct finder *finder, const struct prologue *prologue, const char *where,
                             struct failure *why)
{
    const char *label = capture_label(&prologue->capture);
    if (!sorter_count(finder->events))
        fail(why, "%.255s: no steps, since no kernel ran", label);
    else if (finder->pattern)
        fail(why, "%.255s: no kernel matches '%.255s'%s; prof-summary top shows their names", label,
             finder->pattern, where);
    else
        fail(why, "%.255s: no repeating sequence of kernels%s; name a step's first kernel with --every",
             label, where);
}

bool finder_finish_capture(struct finder *finder, const struct prologue *prologue, struct sorter *steps,
                           struct failure *why)
{
    bool any_has_steps = false, all_have_steps = true;

    for (const struct device_event *event; (event = sorter_peek(finder->events));) {
        bool has_steps = find_device_steps(finder, prologue, (uint32_t)event->key.major, steps);
        any_has_steps |= has_steps;
        all_have_steps &= has_steps;
    }
    if (!all_have_steps || !any_has_steps)
        explain_omission(finder, prologue, any_has_steps ? " on some devices" : "", why);
    sorter_free(finder->events);
    finder->events = sorter_new(sizeof(struct device_event));
    return any_has_steps && all_have_steps;
}

void finder_free(struct finder *finder)
{
    if (finder->pattern)
        regfree(&finder->regex);
    sorter_free(finder->events);
    free(finder);
}

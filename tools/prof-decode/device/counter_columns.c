#include "tools/prof-decode/device/counter_columns.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/prof-decode/device/task_log.h"

/* Builds the columns of one kind of core. */
struct builder {
    const struct capture_files *files;
    struct prologue *to;
    bool vector;
    bool sampled; /* read by a timer and not per task, so there are no time columns */
    const char *prefix;
    uint64_t events[COUNTER_LIMIT]; /* what each counter counts */
    size_t event_count;
};

static void read_events(struct builder *builder, const struct directory *device)
{
    const char *list =
        json_text(&device->sample, builder->vector ? "aiv_profiling_events" : "ai_core_profiling_events");
    for (char *end; builder->event_count < COUNTER_LIMIT; list = end + strspn(end, ", ")) {
        builder->events[builder->event_count] = strtoull(list, &end, 16);
        if (end == list)
            break;
        builder->event_count++;
    }
}

/* Turns a sum of events into a weight for each counter. An event that was not collected adds nothing. */
static struct numbers weights_of(const struct builder *builder, const char *sum)
{
    if (!sum || !builder->event_count)
        return (struct numbers){0};
    size_t size = builder->event_count * sizeof(int64_t);
    int64_t *weights = memset(arena_alloc(&builder->files->texts->arena, size), 0, size);
    for (char *end; *sum; sum = end) {
        uint64_t event = strtoull(sum, &end, 16);
        int64_t weight = *end == '*' ? strtoll(end + 1, &end, 10) : 1;
        size_t counter = 0;
        while (counter < builder->event_count && builder->events[counter] != event)
            counter++;
        if (counter < builder->event_count)
            weights[counter] += weight;
    }
    return (struct numbers){weights, builder->event_count};
}

static const char *unit_of(enum formula formula)
{
    return formula == FORMULA_PIPE_TIME   ? "(us)"
           : formula == FORMULA_BANDWIDTH ? "(GB/s)"
           : formula == FORMULA_SUM       ? "(KB)"
                                          : "";
}

static void add_column(const struct builder *builder, const struct counter_formula *counter,
                       const char *suffix, enum formula formula)
{
    struct arena *arena = &builder->files->texts->arena;
    bool two_kinds = builder->files->chip->two_core_kinds;
    bool printed = !two_kinds || builder->sampled || counter->sides & (builder->vector ? ON_VECTOR : ON_CUBE);
    if (counter->sides == DERIVED && two_kinds)
        return;
    struct text *name = text_format(arena, "%s%s%s", builder->prefix, counter->name, suffix);
    *ARRAY_PUSH(builder->to->columns) = (struct column){
        .name = counter->sides == DERIVED ? &empty_text : name,
        .heading = printed ? text_format(arena, "%s%s", name->bytes, unit_of(formula)) : &empty_text,
        .vector = builder->vector,
        .formula = formula,
        .weights = weights_of(builder, counter->events),
        .divisor = weights_of(builder, counter->divisor),
        .other_divisor = weights_of(builder, counter->other_divisor),
        .scale = counter->scale,
    };
}

static void add_raw_counts(const struct builder *builder)
{
    for (size_t i = 0; i < builder->event_count; i++) {
        char *name = xasprintf("r%" PRIx64, builder->events[i]);
        add_column(builder, &(struct counter_formula){.name = name, .sides = ON_BOTH, .events = name + 1}, "",
                   FORMULA_COUNT);
        free(name);
    }
}

static const struct counter_group *find_group(const struct counter_group *groups, const char *name)
{
    while (groups && groups->name && strcmp(groups->name, name) != 0)
        groups++;
    return groups && groups->name ? groups : NULL;
}

/*
 * Adds the columns of the collected group, and returns it. A custom or unknown group gives raw counts,
 * and NULL.
 */
static const struct counter_group *add_group(struct builder *builder, const struct directory *device)
{
    const char *name = json_text(&device->sample, builder->vector ? "aiv_metrics" : "ai_core_metrics");
    const struct counter_group *group = find_group(builder->files->chip->counter_groups, name);
    read_events(builder, device);
    if (!group && !(group = find_group(common_counter_groups, name))) {
        add_raw_counts(builder);
        return NULL;
    }
    for (const struct counter_formula *counter = group->formulas; counter->name; counter++) {
        bool is_pipe = counter->formula == FORMULA_PIPE_TIME;
        if (is_pipe && !builder->sampled)
            add_column(builder, counter, "_time", FORMULA_PIPE_TIME);
        add_column(builder, counter, is_pipe ? "_ratio" : "", is_pipe ? FORMULA_RATIO : counter->formula);
    }
    return group;
}

void sampled_columns(const struct capture_files *files, const struct directory *device, bool vector,
                     struct prologue *to)
{
    add_group(&(struct builder){.files = files, .to = to, .vector = vector, .sampled = true, .prefix = ""},
              device);
}

static void add_plain_column(const struct capture_files *files, struct prologue *to, struct text *name,
                             const char *heading, bool vector, enum formula formula)
{
    *ARRAY_PUSH(to->columns) = (struct column){.name = name,
                                               .heading = text_intern_string(files->texts, heading),
                                               .vector = vector,
                                               .formula = formula};
}

void describe_columns(const struct capture_files *files, const struct directory *device, struct prologue *to)
{
    bool two_kinds = files->chip->two_core_kinds;
    bool has_utilization = false;
    for (int vector = 0; vector <= two_kinds; vector++) {
        const char *prefix = !two_kinds ? "" : vector ? "aiv_" : "aic_";
        struct text *cycles = text_format(&files->texts->arena, "%stotal_cycles", prefix);
        add_plain_column(files, to, text_format(&files->texts->arena, "%stotal_time", prefix),
                         vector ? "aiv_time(us)" : "aicore_time(us)", vector, FORMULA_TIME);
        add_plain_column(files, to, cycles, cycles->bytes, vector, FORMULA_CYCLES);
        struct builder builder = {.files = files, .to = to, .vector = vector, .prefix = prefix};
        const struct counter_group *group = add_group(&builder, device);
        has_utilization |= group && group->has_utilization && !vector;
    }
    if (has_utilization)
        add_plain_column(files, to, &empty_text, "cube_utilization(%)", false, FORMULA_UTILIZATION);
}

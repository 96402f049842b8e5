#include "tools/prof-advise/output/row.h"

#include <inttypes.h>

enum { NAMED_LIMIT = 3 };

struct part {
    const void *item;
    double ns;
};

/* Fills `parts` with the greatest entries of a map from addresses to times, and returns how many matter. */
static size_t greatest_parts(const struct map *times, double whole_ns, struct part parts[NAMED_LIMIT])
{
    size_t count = 0;
    for (size_t i = 0; i < times->count; i++) {
        struct part part = {(const void *)(uintptr_t)map_key_at(times, i)[0],
                            *(const double *)map_value_at(times, i)};
        size_t place = count;
        count += count < NAMED_LIMIT;
        for (; place && parts[place - 1].ns < part.ns; place--)
            if (place < NAMED_LIMIT)
                parts[place] = parts[place - 1];
        if (place < NAMED_LIMIT)
            parts[place] = part;
    }
    while (count && parts[count - 1].ns < MAX(parts[0].ns / 20, whole_ns / 100))
        count--;
    return count;
}

static void write_place(struct out *out, const struct place *place)
{
    const struct text *texts[] = {place->module, place->torch_op, place->line};
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i]->length) {
            out_format(out, "%s%s", separator, texts[i]->bytes);
            separator = ", ";
        }
    }
}

static void write_places(struct out *out, const struct finding *finding)
{
    if (finding->where)
        out_string(out, finding->where->bytes);
    struct part parts[NAMED_LIMIT];
    for (size_t i = 0, count = greatest_parts(&finding->places, finding->time_ns, parts); i < count; i++) {
        out_string(out, i ? "; " : "");
        write_place(out, parts[i].item);
        out_format(out, " (%.0f%%)", 100 * parts[i].ns / finding->time_ns);
    }
}

/* The nodes of a graph are many kinds that read alike. The first of them gets the time of all. */
static struct map times_by_label(const struct map *kinds)
{
    struct map firsts = MAP_OF(const struct kind *), times = MAP_OF(double);
    for (size_t i = 0; i < kinds->count; i++) {
        const struct kind *kind = (const struct kind *)(uintptr_t)map_key_at(kinds, i)[0];
        const struct kind **first = map_insert(&firsts, (uintptr_t)kind->label, (uintptr_t)kind->call, NULL);
        *first = *first ? *first : kind;
        *(double *)map_insert(&times, (uintptr_t)*first, 0, NULL) += *(const double *)map_value_at(kinds, i);
    }
    map_free(&firsts);
    return times;
}

static void write_kernels(struct out *out, const struct finding *finding)
{
    struct map times = times_by_label(&finding->kinds);
    struct part parts[NAMED_LIMIT];
    for (size_t i = 0, count = greatest_parts(&times, finding->time_ns, parts); i < count; i++) {
        const struct kind *kind = parts[i].item;
        out_string(out, i ? ", " : is_kernel_time(finding->measure) ? "" : "before ");
        out_string(out, kind->label->length ? kind->label->bytes : "others");
        if (kind->call->length && kind->call != kind->label)
            out_format(out, " of aclnn%s", kind->call->bytes);
        out_format(out, " (%.0f%%)", 100 * parts[i].ns / finding->time_ns);
    }
    map_free(&times);
}

static void write_overlaps(struct out *out, const struct findings *findings, const struct finding *finding)
{
    const char *separator = "overlaps row ";
    for (size_t i = 0; i < findings->all.count; i++) {
        if (findings_overlap(finding, findings->all.items[i])) {
            out_format(out, "%s%zu", separator, i + 1);
            separator = ", row ";
        }
    }
}

static void write_ranks(struct out *out, const struct advice *advice, const struct finding *finding)
{
    const uint32_t *ranks = finding->ranks.items;
    size_t count = finding->ranks.count;
    if (advice->captures > 1 && count < finding->captures)
        out_format(out, "%zu of %zu", finding->captures, advice->captures);
    if (advice->captures == 1 || count < finding->captures)
        return;
    for (size_t first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && ranks[last + 1] - ranks[last] <= 1;)
            last++;
        out_format(out, "%s%" PRIu32, first ? ", " : "", ranks[first]);
        if (ranks[last] > ranks[first])
            out_format(out, "%s%" PRIu32, ranks[last] - ranks[first] > 1 ? " to " : ", ", ranks[last]);
    }
}

static struct text *take_text(struct out *out, struct arena *arena)
{
    struct text *text = text_new(arena, out->buffer, (size_t)(out->cursor - out->buffer));
    out->cursor = out->buffer;
    return text;
}

struct row row_of(const struct advice *advice, size_t index, struct cli_operands input, struct arena *arena)
{
    const struct finding *finding = advice->findings.all.items[index];
    struct row row = {.finding = finding,
                      .time_ns = (int64_t)MIN(finding->time_ns, (double)TIME_LIMIT),
                      .percent = MIN(100 * finding->time_ns / finding->work_ns, 100),
                      .title = text_format(arena, "%s%s%s", finding->rule->title,
                                           finding->subject->length ? ": " : "", finding->subject->bytes)};
    struct out *out = out_in_memory();
    out_string(out, finding->advice ? finding->advice->bytes : finding->rule->advice);
    if (finding->remaining_ns > 0)
        out_format(out, " At most %.0f%% of the time can be saved.",
                   100 * (1 - finding->remaining_ns / finding->time_ns));
    row.advice = take_text(out, arena);
    write_places(out, finding);
    row.where = take_text(out, arena);
    write_evidence(out, advice, finding, input);
    row.evidence = take_text(out, arena);
    write_prediction(out, advice, finding, input);
    row.prediction = take_text(out, arena);
    write_overlaps(out, &advice->findings, finding);
    row.overlaps = take_text(out, arena);
    write_kernels(out, finding);
    row.kernels = take_text(out, arena);
    write_ranks(out, advice, finding);
    row.ranks = take_text(out, arena);
    const char *doubt = advice->verdict.doubt;
    out_string(out, doubt);
    if (finding->doubt)
        out_format(out, "%s%s", *doubt ? "; " : "", finding->doubt->bytes);
    row.doubt = take_text(out, arena);
    out_close(out);
    return row;
}

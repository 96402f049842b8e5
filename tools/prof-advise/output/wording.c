#include "tools/prof-advise/output/wording.h"

#include <inttypes.h>

#include "common/base/terminal_text.h"
#include "common/metrics/remedies.h"

enum { NAMED_LIMIT = 3 };

struct part {
    const void *item;
    double ns;
};

/* Fills `parts` with the greatest entries of a map from addresses to times, and returns how many matter. */
static size_t greatest_parts(const struct map *times, struct part parts[NAMED_LIMIT])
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
    while (count > 1 && parts[count - 1].ns < parts[0].ns / 20)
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
    for (size_t i = 0, count = greatest_parts(&finding->places, parts); i < count; i++) {
        out_string(out, i ? "; " : "");
        write_place(out, parts[i].item);
        out_format(out, " (%.0f%%)", 100 * parts[i].ns / finding->time_ns);
    }
}

static void write_kernels(struct out *out, const struct finding *finding)
{
    struct part parts[NAMED_LIMIT];
    for (size_t i = 0, count = greatest_parts(&finding->kinds, parts); i < count; i++) {
        const struct kind *kind = parts[i].item;
        out_string(out, i ? ", " : finding->measure > OF_KERNELS ? "before " : "");
        out_string(out, kind->label->length ? kind->label->bytes : "others");
        if (kind->call->length && kind->call != kind->label)
            out_format(out, " of aclnn%s", kind->call->bytes);
        out_format(out, " (%.0f%%)", 100 * parts[i].ns / finding->time_ns);
    }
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

static int64_t whole_ns(double ns)
{
    return (int64_t)MIN(ns, (double)TIME_LIMIT);
}

struct row row_of(const struct advice *advice, size_t index, struct cli_operands input, struct arena *arena)
{
    const struct finding *finding = advice->findings.all.items[index];
    struct row row = {.finding = finding,
                      .time_ns = whole_ns(finding->time_ns),
                      .percent = MIN(100 * finding->time_ns / finding->work_ns, 100),
                      .title = text_format(arena, "%s%s%s", finding->rule->title,
                                           finding->subject->length ? ": " : "", finding->subject->bytes)};
    struct out *out = out_in_memory();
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

struct text *readable_duration(struct arena *arena, int64_t ns)
{
    char buffer[READABLE_LIMIT];
    const char *end = put_readable_duration(buffer, ns);
    return text_new(arena, buffer, (size_t)(end - buffer) - (end[-1] == ' '));
}

static struct text *step_sentence(const struct step_time *step, struct arena *arena)
{
    static const char *const sources[] = {[FROM_PROFILER_STEPS] = "ProfilerSteps",
                                          [FROM_MARKED_STEPS] = "marked steps",
                                          [FROM_ITERATIONS] = "iterations of models",
                                          [FROM_REPEATS] = "repeats of the same kernels"};
    if (!step->steps)
        return text_format(arena, "No steps are marked, and none were found.");
    const char *median = readable_duration(arena, step->median_ns)->bytes;
    if (step->steps == 1)
        return text_format(arena, "The only step takes %s.", median);
    return text_format(arena, "A step takes %s, the median of %" PRIu64 " %s; the longest takes %s.", median,
                       step->steps, sources[step->source], readable_duration(arena, step->longest_ns)->bytes);
}

sentence_list headline_of(const struct advice *advice, struct arena *arena)
{
    sentence_list sentences = {0};
    *ARRAY_PUSH(sentences) = text_format(arena, "%s", advice->verdict.sentence);
    for (size_t i = 0; i < advice->findings.all.count; i++) {
        const struct finding *finding = advice->findings.all.items[i];
        if (finding->measure == OF_STRAGGLER)
            *ARRAY_PUSH(sentences) =
                text_format(arena, "%s: %s.", finding->rule->title, finding->subject->bytes);
    }
    if (*advice->verdict.doubt)
        *ARRAY_PUSH(sentences) = text_format(arena, "Doubt: %s.", advice->verdict.doubt);
    if (!advice->devices)
        return sentences;
    *ARRAY_PUSH(sentences) = step_sentence(&advice->step, arena);
    const char *work = readable_duration(arena, whole_ns(advice->work_ns))->bytes;
    *ARRAY_PUSH(sentences) =
        advice->devices == 1
            ? text_format(arena, "The work takes %s, from the first kernel to the last.", work)
            : text_format(arena,
                          "The work takes %s, from the first kernel to the last. This and all times below "
                          "are sums over devices, of which there are %zu.",
                          work, advice->devices);
    return sentences;
}

/* A hint is given if the records have all of `given`, and of `absent` nothing. */
static const struct {
    unsigned given, absent;
    const char *hint;
} hints[] = {
    {HAS_IMPORTS, HAS_CALLS, "To learn why the device is idle, give the run's database or raw capture."},
    {0, HAS_CALLS | HAS_IMPORTS, "To find synchronizations and compilation, " COLLECT_CALLS "."},
    {0, HAS_BLOCKS, "To find kernels with too few blocks, " COLLECT_LEVEL_1 "."},
    {HAS_BLOCKS, HAS_CORE_COUNTS,
     "To find kernels with too few blocks, give the raw capture, which counts the cores."},
    {HAS_CALLS, HAS_TORCH_OPS,
     "For PyTorch's modules and lines, its data loader and garbage collection, " COLLECT_TORCH(
         "ProfilerActivity.CPU, with_stack=True and gc_detect_threshold") "."},
    {HAS_TORCH_OPS, HAS_PYTHON_LINES, "For PyTorch's modules and lines, collect with with_stack=True."},
};

sentence_list closing_of(const struct advice *advice, size_t rows_shown, struct arena *arena)
{
    sentence_list sentences = {0};
    size_t rows = advice->findings.all.count;
    if (!advice->devices) {
        *ARRAY_PUSH(sentences) =
            text_format(arena, "There is nothing to advise on. If kernels ran, " COLLECT_TASKS ".");
        return sentences;
    }
    if (!rows)
        *ARRAY_PUSH(sentences) = text_format(arena,
                                             "Nothing stands out: no rule finds %d%% of the work to change. "
                                             "`prof-summary bound` says what limits each kernel.",
                                             LEAST_PERCENT);
    if (rows_shown < rows)
        *ARRAY_PUSH(sentences) = text_format(arena, "With -n 0 all %zu findings are shown.", rows);
    if (advice->evidence & HAS_COLLECTIVES && advice->devices == 1)
        *ARRAY_PUSH(sentences) =
            text_format(arena, "To learn which rank the others wait for, give all ranks.");
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if ((advice->evidence & (hints[i].given | hints[i].absent)) == hints[i].given)
            *ARRAY_PUSH(sentences) = text_format(arena, "%s", hints[i].hint);
    return sentences;
}

#include "tools/prof-advise/output/sentences.h"

#include <inttypes.h>

#include "common/base/terminal_text.h"
#include "common/metrics/remedies.h"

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
    const char *work = readable_duration(arena, (int64_t)MIN(advice->work_ns, (double)TIME_LIMIT))->bytes;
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
     "If this is PyTorch, its modules, lines, data loader and garbage collection can be "
     "shown: " COLLECT_TORCH("ProfilerActivity.CPU, with_stack=True and gc_detect_threshold") "."},
    {HAS_TORCH_OPS, HAS_PYTHON_LINES, "For PyTorch's modules and lines, collect with with_stack=True."},
    {HAS_TORCH_OPS, HAS_PYTHON_GC, "Python's garbage collection is recorded only with gc_detect_threshold."},
};

sentence_list closing_of(const struct advice *advice, size_t rows_shown, bool predicts, struct arena *arena)
{
    sentence_list sentences = {0};
    size_t rows = advice->findings.all.count;
    if (!advice->devices) {
        *ARRAY_PUSH(sentences) =
            text_format(arena, "There is nothing to advise on. `prof-summary health` may say why.");
        return sentences;
    }
    if (advice->verdict.kind == VERDICT_LOG_INCOMPLETE)
        *ARRAY_PUSH(sentences) = text_format(
            arena,
            "Only the logged kernels are judged, and no idle time. `prof-summary health` says what is lost.");
    else if (!rows)
        *ARRAY_PUSH(sentences) = text_format(arena,
                                             "Nothing stands out: no rule finds %d%% of the work to change. "
                                             "`prof-summary bound` says what limits each kernel.",
                                             LEAST_PERCENT);
    if (predicts)
        *ARRAY_PUSH(sentences) = text_format(
            arena,
            "Times are measured, not savings. The prof-path commands predict the best case, so expect less.");
    if (rows_shown < rows)
        *ARRAY_PUSH(sentences) = text_format(arena, "With -n 0 all %zu findings are shown.", rows);
    if (advice->contents & HAS_COLLECTIVES && advice->devices == 1)
        *ARRAY_PUSH(sentences) =
            text_format(arena, "To learn which rank the others wait for, give all ranks.");
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if ((advice->contents & (hints[i].given | hints[i].absent)) == hints[i].given)
            *ARRAY_PUSH(sentences) = text_format(arena, "%s", hints[i].hint);
    return sentences;
}

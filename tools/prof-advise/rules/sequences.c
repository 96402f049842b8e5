#include "tools/prof-advise/rules/sequences.h"

#include <stdlib.h>

#include "common/base/out.h"
#include "tools/prof-advise/rules/formulas.h"
#include "tools/prof-advise/sequences/lookahead.h"
#include "tools/prof-advise/sequences/miner.h"

enum { SHORT_KERNEL_NS = 50000 };

/* A program that spends this share of its kernels' time on one kind of move is a benchmark of it. */
enum { BENCHMARK_PERCENT = 90 };

static const struct rule repeated_sequence = {
    "sequence",
    "A sequence of short kernels repeats",
    .advice = "Fuse them into one kernel, with torch.compile, Triton or Ascend C, or take what never changes "
              "out of the loop.",
    .least_count = SEQUENCE_LEAST_COUNT,
};

/* Indexed by enum operation_class. */
static const struct rule moves[CLASS_CLEAR + 1] = {
    [CLASS_CAST] = {"casts", "Casts between data types",
                    "Keep tensors in one type from operator to operator, and cast constant weights once.",
                    .least_count = 3},
    [CLASS_TRANSPOSE] = {"transposes", "Transposes",
                         "An operator copies a transposed view before it reads it. Keep tensors in the order "
                         "of axes that the next operator reads, or use one that takes a layout.",
                         .least_count = 3},
    [CLASS_FORMAT] = {"format-conversions", "TransData converts between memory formats",
                      "Convert constant weights once, with torch_npu.npu_format_cast. Keep neighbouring "
                      "operators in one format, and the sides of matrices aligned.",
                      .least_count = 3},
    [CLASS_COPY] = {"copies", "Slices, broadcasts and copies on the device",
                    "An operator copies a sliced or expanded view before it reads it. Avoid such views and "
                    "clones, or let the operator broadcast.",
                    .least_count = 3},
};

struct search {
    struct inquiry *inquiry;
    double kernel_ns;
    struct sorter *short_kernels; /* by stretch: those that no other kernel separates */
    uint64_t stretch;
    sequence_list sequences;
    ARRAY(const struct text *) subjects; /* of the sequences */
};

static void add_if_move(struct search *search, struct kernel *kernel)
{
    const struct rule *rule = &moves[kernel->kind->class];
    if (!rule->name || kernel->on_ai_cpu)
        return;
    struct finding *finding = finding_of(&search->inquiry->findings, OF_MOVES, rule, &empty_text);
    finding->count++;
    finding_add_kernel(finding, kernel);
}

/* A kind that is short on average gets some leeway, so that jitter does not cut a sequence in two. */
static bool may_be_fused(const struct kernel *kernel)
{
    const struct kind *kind = kernel->kind;
    bool is_usually_short = kind->total_ns <= SHORT_KERNEL_NS * (double)kind->runs;
    return kernel->duration_ns <= SHORT_KERNEL_NS * (is_usually_short ? 2 : 1) && !kernel->on_ai_cpu &&
           (kind->class == CLASS_VECTOR || (only_moves(kind->class) && kind->class != CLASS_FORMAT));
}

static size_t take_formula_or_kernel(void *context, struct kernel *kernels, size_t count)
{
    struct search *search = context;
    size_t taken = take_formula(&search->inquiry->findings, kernels, count);
    bool is_short = !taken && may_be_fused(kernels);
    if (is_short) {
        struct kernel *copy = sorter_add(search->short_kernels, search->stretch, 0, sizeof *copy);
        kernels->key = copy->key;
        *copy = *kernels;
    } else if (!taken) {
        add_if_move(search, kernels);
    }
    search->stretch += !is_short || count == 1;
    taken = MAX(taken, 1);
    for (size_t i = 0; i < taken; i++)
        search->kernel_ns += (double)kernels[i].duration_ns;
    return taken;
}

static bool starts_with(const struct kernel *kernels, size_t count, const struct sequence *sequence)
{
    size_t same = 0;
    while (same < MIN(count, sequence->length) && kernels[same].kind->label == sequence->labels[same])
        same++;
    return same == sequence->length;
}

static size_t take_sequence_or_kernel(void *context, struct kernel *kernels, size_t count)
{
    struct search *search = context;
    for (size_t i = 0; i < search->sequences.count; i++) {
        const struct sequence *sequence = &search->sequences.items[i];
        if (!starts_with(kernels, count, sequence))
            continue;
        struct finding *finding = finding_of(&search->inquiry->findings, OF_SEQUENCES, &repeated_sequence,
                                             search->subjects.items[i]);
        finding_count_sequence(finding, kernels, &kernels[sequence->length - 1]);
        for (size_t k = 0; k < sequence->length; k++)
            finding_add_kernel(finding, &kernels[k]);
        return sequence->length;
    }
    add_if_move(search, kernels);
    return 1;
}

static const struct text *subject_of(struct text_pool *subjects, const struct sequence *sequence)
{
    struct out *list = out_in_memory();
    for (size_t i = 0; i < sequence->length; i++)
        out_format(list, "%s%s", i ? ", " : "", sequence->labels[i]->bytes);
    const struct text *subject = text_intern(subjects, list->buffer, (size_t)out_size(list));
    out_close(list);
    return subject;
}

static void drop_benchmarked_moves(const struct search *search)
{
    for (const struct rule *rule = moves; rule < moves + COUNT_OF(moves); rule++) {
        if (!rule->name)
            continue;
        struct finding *finding = finding_of(&search->inquiry->findings, OF_MOVES, rule, &empty_text);
        if (100 * finding->time_ns >= BENCHMARK_PERCENT * search->kernel_ns)
            finding->count = 0;
    }
}

void find_sequences(struct inquiry *inquiry, struct sorter *kernels, double work_ns)
{
    struct search search = {.inquiry = inquiry, .short_kernels = sorter_new(sizeof(struct kernel))};
    sorter_retain(search.short_kernels);
    visit_kernels(kernels, take_formula_or_kernel, &search);

    search.sequences = mine_sequences(search.short_kernels, work_ns * LEAST_PERCENT / 100);
    for (size_t i = 0; i < search.sequences.count; i++)
        *ARRAY_PUSH(search.subjects) = subject_of(inquiry->subjects, &search.sequences.items[i]);
    sorter_rewind(search.short_kernels);
    visit_kernels(search.short_kernels, take_sequence_or_kernel, &search);
    drop_benchmarked_moves(&search);

    sorter_free(search.short_kernels);
    free(search.sequences.items);
    free(search.subjects.items);
}

#include "tools/prof-advise/findings/findings.h"

#include <stdlib.h>

struct finding *finding_of(struct findings *findings, enum measure measure, const struct rule *rule,
                           const struct text *subject)
{
    findings->by_rule.value_size = sizeof(struct finding *);
    struct finding **known = map_insert(&findings->by_rule, (uintptr_t)rule, (uintptr_t)subject, NULL);
    if (!*known) {
        *known = *ARRAY_PUSH(findings->all) = xmalloc(sizeof **known);
        **known = (struct finding){.rule = rule,
                                   .subject = subject,
                                   .measure = measure,
                                   .kinds = MAP_OF(double),
                                   .places = MAP_OF(double),
                                   .overlaps = MAP_OF(double)};
    }
    return *known;
}

bool has_finding(const struct findings *findings, const struct rule *rule, const struct text *subject)
{
    return map_find(&findings->by_rule, (uintptr_t)rule, (uintptr_t)subject);
}

static void tally(struct map *times, const void *a, const void *b, int64_t ns)
{
    if (a)
        *(double *)map_insert(times, (uintptr_t)a, (uintptr_t)b, NULL) += (double)ns;
}

void finding_add_time(struct finding *finding, int64_t ns, const struct kind *kind, const struct place *place)
{
    finding->time_ns += (double)ns;
    tally(&finding->kinds, kind, NULL, ns);
    tally(&finding->places, place, NULL, ns);
}

void finding_add_kernel(struct finding *finding, struct kernel *kernel)
{
    finding->kernels++;
    finding_add_time(finding, kernel->duration_ns, kernel->kind, kernel->place);
    for (size_t i = 0; i < COUNT_OF(kernel->counted_in); i++) {
        const struct finding *other = kernel->counted_in[i];
        if (!other) {
            kernel->counted_in[i] = finding;
            return;
        }
        tally(&finding->overlaps, other->rule, other->subject, kernel->duration_ns);
    }
}

/* The second occurrence is the better example, since a first run is often slow. */
void finding_count_sequence(struct finding *finding, const struct kernel *first, const struct kernel *last)
{
    if (finding->count++ < 2)
        finding->example =
            (struct occurrence){NONE, first->device, first->stream, first->start_ns, last->start_ns};
}

bool is_notable(const struct finding *finding, double work_ns)
{
    const struct rule *rule = finding->rule;
    return finding->count >= MAX(rule->least_count, 1) && work_ns > 0 &&
           100 * finding->time_ns >= MAX(rule->least_percent, LEAST_PERCENT) * work_ns;
}

static bool shares_kernels(const struct finding *a, const struct finding *b)
{
    return map_find(&a->overlaps, (uintptr_t)b->rule, (uintptr_t)b->subject);
}

bool findings_overlap(const struct finding *a, const struct finding *b)
{
    bool share_collectives = MIN(a->measure, b->measure) == OF_COLLECTIVES;
    return a != b && (share_collectives || shares_kernels(a, b) || shares_kernels(b, a));
}

static void add_tallies(struct map *to, const struct map *from)
{
    for (size_t i = 0; i < from->count; i++) {
        const uint64_t *key = map_key_at(from, i);
        *(double *)map_insert(to, key[0], key[1], NULL) += *(const double *)map_value_at(from, i);
    }
}

void finding_add_all(struct finding *finding, const struct finding *other)
{
    finding->count += other->count;
    finding->kernels += other->kernels;
    finding->time_ns += other->time_ns;
    finding->remaining_ns += other->remaining_ns;
    finding->late_host_ns += other->late_host_ns;
    if (other->doubt)
        finding->doubt = other->doubt;
    add_tallies(&finding->kinds, &other->kinds);
    add_tallies(&finding->places, &other->places);
    add_tallies(&finding->overlaps, &other->overlaps);
}

void findings_merge(struct findings *all, struct findings *capture, double work_ns, uint32_t rank)
{
    for (size_t i = 0; i < capture->all.count; i++) {
        const struct finding *part = capture->all.items[i];
        if (!is_notable(part, work_ns))
            continue;
        struct finding *sum = finding_of(all, part->measure, part->rule, part->subject);
        if (!sum->captures++) {
            sum->example = part->example;
            sum->example.rank = rank;
        }
        if (rank != NONE)
            *ARRAY_PUSH(sum->ranks) = rank;
        sum->work_ns += work_ns;
        finding_add_all(sum, part);
    }
    findings_free(capture);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;
    if (a->time_ns != b->time_ns)
        return a->time_ns < b->time_ns ? 1 : -1;
    int by_rule = strcmp(a->rule->name, b->rule->name);
    return by_rule ? by_rule : strcmp(a->subject->bytes, b->subject->bytes);
}

static int compare_ranks(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void findings_sort(struct findings *findings)
{
    for (size_t i = 0; i < findings->all.count; i++) {
        struct finding *finding = findings->all.items[i];
        if (finding->ranks.count)
            qsort(finding->ranks.items, finding->ranks.count, sizeof(uint32_t), compare_ranks);
    }
    if (findings->all.count)
        qsort(findings->all.items, findings->all.count, sizeof(struct finding *), compare_findings);
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < findings->all.count; i++) {
        struct finding *finding = findings->all.items[i];
        map_free(&finding->kinds);
        map_free(&finding->places);
        map_free(&finding->overlaps);
        free(finding->ranks.items);
        free(finding);
    }
    free(findings->all.items);
    map_free(&findings->by_rule);
    *findings = (struct findings){0};
}

#include "common/analysis/verdict.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* A loss names the verdict from this share of the work on, and so do missing kernels from this share of all.
 */
enum { NOTABLE_PERCENT = 20 };
/* Shares that differ by less than this are a close call. */
enum { CLOSE_PERCENT = 3 };
/* Fewer kernels have too few gaps between them to show a pattern, unless they are long. */
enum { ENOUGH_KERNELS = 5, LONG_WORK_NS = 10000000 };

static const struct {
    const char *name, *finding;
} kinds[VERDICT_KIND_COUNT] = {
    [USE_COMPUTING] = {"device-bound", "the device computes"},
    [USE_COMMUNICATION] = {"communication-bound", "the device waits for communication"},
    [USE_HOST_LATE] = {"host-bound", "the device waits for the host to launch work"},
    [USE_LAUNCH_LATENCY] = {"launch-bound", "the device is starting tasks"},
    [USE_COPIES] = {"copy-bound", "the device waits for copies"},
    [USE_DEVICE_WAIT] = {"wait-bound", "work is launched but does not start"},
    [VERDICT_AI_CPU] = {"AI-CPU-bound", "the cores are idle while the AI CPU computes"},
    [VERDICT_UNEXPLAINED_IDLE] = {"often idle", "the device neither computes nor communicates"},
    [VERDICT_NO_WORK] = {"idle", "No kernel and no collective ran."},
    [VERDICT_TOO_LITTLE_WORK] = {"too little work", "The run has too little work to tell what limits it."},
    [VERDICT_LOG_INCOMPLETE] = {"log incomplete", "The log is too incomplete to tell what limits the run."},
};

/* The share of each limit in a stretch of time. That of the AI CPU is a part of the computing. */
struct shares {
    double percent[LIMIT_COUNT];
};

static double sum_of(const double *use_ns)
{
    double sum_ns = 0;
    for (int use = 0; use < USE_COUNT; use++)
        sum_ns += use_ns[use];
    return sum_ns;
}

static struct shares shares_of(const struct work *work)
{
    struct shares shares = {0};
    double whole_ns = sum_of(work->use_ns);
    for (int use = 0; use < USE_COUNT; use++) {
        bool is_unexplained = use >= FIRST_IDLE_USE && work->flaws & FLAW_NO_CAUSES;
        shares.percent[is_unexplained ? VERDICT_UNEXPLAINED_IDLE : use] += 100 * work->use_ns[use] / whole_ns;
    }
    shares.percent[VERDICT_AI_CPU] = 100 * work->ai_cpu_ns / whole_ns;
    return shares;
}

/* Of equal losses it is the first. To pass over none, give USE_COMPUTING. */
static unsigned greatest_loss(const struct shares *shares, unsigned passed_over)
{
    unsigned greatest = LIMIT_COUNT;
    for (unsigned loss = USE_COMMUNICATION; loss <= VERDICT_UNEXPLAINED_IDLE; loss++)
        if (loss != passed_over &&
            (greatest == LIMIT_COUNT || shares->percent[loss] > shares->percent[greatest]))
            greatest = loss;
    return greatest;
}

static unsigned limit_of(const struct shares *shares)
{
    unsigned loss = greatest_loss(shares, USE_COMPUTING);
    const double *percent = shares->percent;
    if (percent[loss] >= NOTABLE_PERCENT || percent[USE_COMPUTING] < 50)
        return loss;
    return 2 * percent[VERDICT_AI_CPU] > percent[USE_COMPUTING] ? VERDICT_AI_CPU : USE_COMPUTING;
}

static double missing_percent(const struct kernel_counts *kernels)
{
    return kernels->missing ? 100 * (double)kernels->missing / (double)(kernels->logged + kernels->missing)
                            : 0;
}

static unsigned kind_of(const struct work *work)
{
    double busy_ns = work->use_ns[USE_COMPUTING] + work->use_ns[USE_COMMUNICATION];
    uint64_t kernels = work->kernels.logged;
    if (missing_percent(&work->kernels) >= NOTABLE_PERCENT || (!kernels && work->flaws & FLAW_DAMAGED_LOG))
        return VERDICT_LOG_INCOMPLETE;
    if (busy_ns <= 0)
        return VERDICT_NO_WORK;
    if (kernels == 1 || (kernels < ENOUGH_KERNELS && busy_ns - work->ai_cpu_ns < LONG_WORK_NS))
        return VERDICT_TOO_LITTLE_WORK;
    struct shares shares = shares_of(work);
    return limit_of(&shares);
}

void verdict_add_doubt(struct verdict *verdict, const char *format, ...)
{
    char clause[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);
    size_t used = strlen(verdict->doubt);
    snprintf(verdict->doubt + used, sizeof verdict->doubt - used, "%s%s", used ? "; " : "", clause);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void doubt_the_log(struct verdict *verdict, const struct work *work)
{
    const struct kernel_counts *kernels = &work->kernels;
    uint64_t all = kernels->logged + kernels->missing, lost = kernels->missing - kernels->unended;
    if (kernels->unended)
        verdict_add_doubt(verdict,
                          "%" PRIu64 " of %" PRIu64
                          " kernel%s started and never ended (hung or failed or cut off)",
                          kernels->unended, all, plural(all));
    if (lost)
        verdict_add_doubt(verdict, "%" PRIu64 " of %" PRIu64 " kernel%s %s lost or did not run", lost, all,
                          plural(all), lost == 1 ? "was" : "were");
    if (!kernels->missing && work->flaws & FLAW_DAMAGED_LOG)
        verdict_add_doubt(verdict, "the device's log is damaged and may have lost kernels");
}

/* A compilation or a pause between two phases says little about the rest of the run. */
static bool doubt_one_gap(struct verdict *verdict, const struct work *work)
{
    double percent = 100 * sum_of(work->longest_gap_ns) / sum_of(work->use_ns);
    struct work rest = *work;
    for (int use = 0; use < USE_COUNT; use++)
        rest.use_ns[use] -= work->longest_gap_ns[use];
    struct shares shares = shares_of(&rest);
    unsigned limit = limit_of(&shares);
    if (limit == verdict->kind || 2 * percent < verdict->percent)
        return false;
    verdict_add_doubt(verdict, "one gap is %.0f%% of the time and the rest is %s", percent,
                      kinds[limit].name);
    return true;
}

static void doubt_a_close_call(struct verdict *verdict, const struct shares *shares)
{
    const double *percent = shares->percent;
    bool is_loss = verdict->kind != USE_COMPUTING && verdict->kind != VERDICT_AI_CPU;
    unsigned rival = greatest_loss(shares, verdict->kind);
    if (percent[rival] <= (is_loss ? verdict->percent : NOTABLE_PERCENT) - CLOSE_PERCENT) {
        if (!is_loss || verdict->percent >= NOTABLE_PERCENT + CLOSE_PERCENT || percent[USE_COMPUTING] < 50)
            return;
        rival = USE_COMPUTING;
    }
    verdict_add_doubt(verdict, "nearly %s: %s for %.0f%% of the time", kinds[rival].name,
                      kinds[rival].finding, percent[rival]);
}

static void describe_limit(struct verdict *verdict, const struct work *work)
{
    struct shares shares = shares_of(work);
    verdict->percent = shares.percent[verdict->kind];
    snprintf(verdict->sentence, sizeof verdict->sentence, "The run is %s: %s for %.0f%% of the time.",
             verdict->name, kinds[verdict->kind].finding, verdict->percent);
    if (work->flaws & FLAW_RESIDENT_KERNEL)
        verdict_add_doubt(
            verdict, "a resident AI CPU kernel counts as Computing but the verdict is on the cores alone");
    if (verdict->kind == USE_COMPUTING && shares.percent[VERDICT_AI_CPU] >= NOTABLE_PERCENT)
        verdict_add_doubt(verdict, "%s for %.0f%% of the time", kinds[VERDICT_AI_CPU].finding,
                          shares.percent[VERDICT_AI_CPU]);
    if (verdict->kind == VERDICT_UNEXPLAINED_IDLE)
        verdict_add_doubt(verdict, "the source has no host calls to tell why");
    else if (work->flaws & FLAW_ROUGH_CAUSES && verdict->kind >= FIRST_IDLE_USE && verdict->kind < USE_COUNT)
        verdict_add_doubt(verdict,
                          "the source lacks launches or copies and waits so the cause is an estimate");
    /* A short step has only one gap, so there it is no accident. */
    if (work->is_part || !doubt_one_gap(verdict, work))
        doubt_a_close_call(verdict, &shares);
}

static struct verdict verdict_of(const struct work *work)
{
    unsigned kind = kind_of(work);
    struct verdict verdict = {.kind = kind, .name = kinds[kind].name};
    doubt_the_log(&verdict, work);
    if (kind < LIMIT_COUNT)
        describe_limit(&verdict, work);
    else
        snprintf(verdict.sentence, sizeof verdict.sentence, "%s", kinds[kind].finding);
    if (kind == VERDICT_TOO_LITTLE_WORK)
        verdict_add_doubt(&verdict, "only %" PRIu64 " kernel%s ran", work->kernels.logged,
                          plural(work->kernels.logged));
    return verdict;
}

/* The sum has the longest gap of any part, and the counts of the part that lacks most. */
static void add_work(struct work *sum, const struct work *work)
{
    for (int use = 0; use < USE_COUNT; use++)
        sum->use_ns[use] += work->use_ns[use];
    sum->ai_cpu_ns += work->ai_cpu_ns;
    sum->flaws |= work->flaws;
    if (sum_of(work->longest_gap_ns) > sum_of(sum->longest_gap_ns))
        memcpy(sum->longest_gap_ns, work->longest_gap_ns, sizeof sum->longest_gap_ns);
    if (!sum->kernels.logged || missing_percent(&work->kernels) > missing_percent(&sum->kernels))
        sum->kernels = work->kernels;
}

struct verdict verdict_tally_add(struct verdict_tally *tally, const struct work *work)
{
    struct verdict verdict = verdict_of(work);
    tally->parts++;
    tally->parts_by_kind[verdict.kind]++;
    if (verdict.kind <= VERDICT_NO_WORK)
        add_work(&tally->judged, work);
    else if (verdict.kind > tally->gravest.kind)
        tally->gravest = verdict;
    return verdict;
}

struct verdict verdict_of_tally(const struct verdict_tally *tally)
{
    if (!tally->judged.kernels.logged && tally->gravest.name)
        return tally->gravest;
    struct verdict verdict = verdict_of(&tally->judged);
    if (tally->gravest.kind == VERDICT_LOG_INCOMPLETE)
        verdict_add_doubt(&verdict, "it leaves out a device whose log is incomplete");
    return verdict;
}

#include "common/analysis/verdict.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

/* From this share on, a loss of time or of kernels decides the verdict. */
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

static const struct {
    const char *name, *remark;
} one_offs[ONE_OFF_COUNT] = {
    [ONE_OFF_FIRST_COLLECTIVE] = {"the first collective", " (which also waits for ranks that start later)"},
    [ONE_OFF_LONGEST_GAP] = {"one gap", ""},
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

/* Returns whether the verdict rests on that one-off. The sentence then tells of the rest too. */
static bool doubt_a_one_off(struct verdict *verdict, const struct work *work, enum one_off one_off)
{
    double percent = 100 * sum_of(work->one_off_ns[one_off]) / sum_of(work->use_ns);
    struct work rest = *work;
    for (int use = 0; use < USE_COUNT; use++)
        rest.use_ns[use] -= work->one_off_ns[one_off][use];
    if (2 * percent < verdict->percent || sum_of(rest.use_ns) <= 0)
        return false;
    struct shares shares = shares_of(&rest);
    unsigned limit = limit_of(&shares);
    if (limit == verdict->kind)
        return false;
    snprintf(verdict->sentence, sizeof verdict->sentence,
             "The run is %s only through %s. The rest is %s: %s for %.0f%% of it.", verdict->name,
             one_offs[one_off].name, kinds[limit].name, kinds[limit].finding, shares.percent[limit]);
    verdict_add_doubt(verdict, "%s%s is %.0f%% of the time and the rest is %s", one_offs[one_off].name,
                      one_offs[one_off].remark, percent, kinds[limit].name);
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
    if (doubt_a_one_off(verdict, work, ONE_OFF_FIRST_COLLECTIVE))
        return;
    /* A short step has only one gap, so there it is no accident. */
    if (work->is_part || !doubt_a_one_off(verdict, work, ONE_OFF_LONGEST_GAP))
        doubt_a_close_call(verdict, &shares);
}

static struct verdict verdict_of(const struct work *work)
{
    unsigned kind = kind_of(work);
    struct verdict verdict = {.kind = kind, .name = kinds[kind].name};
    doubt_the_log(&verdict, work);
    if (kind < LIMIT_COUNT)
        describe_limit(&verdict, work);
    else if (kind == VERDICT_LOG_INCOMPLETE && work->kernels.unended == 1 && work->kernels.missing == 1)
        snprintf(verdict.sentence, sizeof verdict.sentence,
                 "A kernel started, and the log has no end for it.");
    else
        snprintf(verdict.sentence, sizeof verdict.sentence, "%s", kinds[kind].finding);
    if (kind == VERDICT_TOO_LITTLE_WORK)
        verdict_add_doubt(&verdict, "only %" PRIu64 " kernel%s ran", work->kernels.logged,
                          plural(work->kernels.logged));
    return verdict;
}

/* The sum has the one-offs of all devices, which mostly pause together, and the counts of the part that lacks
 * most. */
static void add_work(struct work *sum, const struct work *work)
{
    for (int use = 0; use < USE_COUNT; use++) {
        sum->use_ns[use] += work->use_ns[use];
        for (enum one_off one_off = 0; one_off < ONE_OFF_COUNT; one_off++)
            sum->one_off_ns[one_off][use] += work->one_off_ns[one_off][use];
    }
    sum->ai_cpu_ns += work->ai_cpu_ns;
    sum->flaws |= work->flaws;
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
    if (!tally->parts)
        snprintf(verdict.sentence, sizeof verdict.sentence,
                 "The records hold no task of a device, so they cannot tell what limits the run.");
    if (tally->gravest.kind == VERDICT_LOG_INCOMPLETE)
        verdict_add_doubt(&verdict, "it leaves out a device whose log is incomplete");
    return verdict;
}

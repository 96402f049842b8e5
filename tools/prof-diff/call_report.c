/* The table and the gate of --by call. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "tools/prof-diff/call_comparison.h"
#include "tools/prof-diff/reports.h"

/* A mean is worth a word if it is so many percent from where the median's growth would put it. */
static const double NOTABLE_PERCENT = 10;
/* A model has dozens of calls below this share of the time, and one of them would always fail by chance. */
static const double MINOR_PERCENT = 1;

static bool is_compared(const struct call_change *change)
{
    return change->sides[OLD].count && change->sides[NEW].count;
}

static double median_growth(const struct call_times sides[SIDES])
{
    return growth((double[]){sides[OLD].median.ns, sides[NEW].median.ns});
}

/* The growth of the mean that even the middle batches least in favour of it show. */
static double sure_mean_growth(const struct call_times sides[SIDES])
{
    return is_noise_known(sides) ? growth((double[]){sides[OLD].mean.high_ns, sides[NEW].mean.low_ns})
                                 : -INFINITY;
}

static bool is_within_noise(const struct call_times sides[SIDES])
{
    return is_noise_known(sides) && fabs(sides[NEW].median.ns - sides[OLD].median.ns) <= noise_of(sides);
}

static double total_of(const struct call_times *times)
{
    return times->mean.ns * (double)times->count;
}

/* Work that was cut into more calls looks like a longer run of quicker ones. A call that stayed rules that
 * out. */
static bool may_be_split(const struct call_change *change)
{
    const struct call_times *sides = change->sides;
    bool is_quicker = median_growth(sides) < 0 && !is_within_noise(sides);
    return sides[NEW].count > sides[OLD].count && (change->is_paired || (change->is_bare && is_quicker));
}

static const char *status_of(const struct call_change *change)
{
    if (!change->occurs[OLD] || !change->occurs[NEW])
        return change->occurs[NEW] ? "new" : "vanished";
    if (!is_compared(change))
        return "";
    double percent = median_growth(change->sides);
    return percent == 0 || is_within_noise(change->sides) ? "same" : percent > 0 ? "slower" : "faster";
}

static struct doubts doubts_of(const struct call_change *change, const struct inputs *inputs)
{
    const struct call_times *sides = change->sides;
    struct doubts doubts = inputs->doubts;
    if (change->is_paired)
        doubts_add(&doubts, "paired as the only unmatched calls");
    if (!is_compared(change)) {
        if (change->occurs[OLD] && change->occurs[NEW])
            doubts_add(&doubts, "the warm-up leaves no calls");
        return doubts;
    }
    if (may_be_split(change))
        doubts_add(&doubts, "more calls, which may each do less of the work");
    else if (sides[OLD].count != sides[NEW].count)
        doubts_add(&doubts, "the counts differ");
    if (!is_noise_known(sides))
        doubts_add(&doubts, "too few calls to know the noise");
    double mean_growth = growth((double[]){sides[OLD].mean.ns, sides[NEW].mean.ns});
    if (fabs(growth((double[]){100 + median_growth(sides), 100 + mean_growth})) > NOTABLE_PERCENT)
        doubts_add(&doubts, "the mean changed by %+.0f%%", mean_growth);
    return doubts;
}

static void add_duration_if(struct table *table, bool is_known, double ns)
{
    if (is_known)
        add_duration(table, ns);
    else
        table_missing(table);
}

static void write_change(struct table *table, const struct call_change *change, const struct inputs *inputs)
{
    const struct call_times *sides = change->sides;
    table_optional_string(table, change->name);
    table_optional_string(table, status_of(change));
    if (is_compared(change)) {
        add_difference(table, (double[]){sides[OLD].median.ns, sides[NEW].median.ns});
    } else {
        table_missing(table);
        table_missing(table);
    }
    add_duration_if(table, is_noise_known(sides), noise_of(sides));
    table_optional_string(table, !is_noise_known(sides) ? "" : is_within_noise(sides) ? "no" : "yes");
    for (int side = OLD; side < SIDES; side++)
        add_duration_if(table, sides[side].count, sides[side].median.ns);
    for (int side = OLD; side < SIDES; side++)
        add_duration_if(table, sides[side].count > 1, sides[side].spread_ns);
    for (int side = OLD; side < SIDES; side++)
        table_u64(table, sides[side].count);
    for (int side = OLD; side < SIDES; side++)
        table_u64(table, sides[side].kernels);
    struct doubts doubts = doubts_of(change, inputs);
    table_string(table, doubts.text);
    table_end_row(table);
}

static void write_changes(const struct call_comparison *comparison, const struct options *options)
{
    struct out *out = out_stdout();
    struct table *table = table_new(out, options->format);
    table_columns(table, "Call,Status,Change(us),Change(%),Noise(us),Exceeds Noise,Old p50(us),New p50(us),"
                         "Old Spread(us),New Spread(us),Old Count,New Count,Old Kernels,New Kernels,Doubt");
    uint64_t rows = 0;
    for (const struct call_change *change;
         (change = sorter_next(comparison->changes)) && (!options->rows || rows++ < options->rows);)
        write_change(table, change, &comparison->inputs);
    table_finish(table);
    out_close(out);
}

/* Takes a call that both sides have. */
static bool call_passes(const struct call_change *change, const struct inputs *inputs, double limit)
{
    const struct call_times *sides = change->sides;
    double percent = median_growth(sides);
    double total_growth = growth((double[]){total_of(&sides[OLD]), total_of(&sides[NEW])});

    if (percent > limit && !is_within_noise(sides)) {
        warning("regression: %s grew by %.2f%%, from %.3f us to %.3f us a call; the limit is %g%%%s",
                change->name, percent, sides[OLD].median.ns / 1000, sides[NEW].median.ns / 1000, limit,
                is_noise_known(sides) ? "" : ", and the calls are too few to know the noise");
    } else if (sure_mean_growth(sides) > MAX(limit, LEAST_NOISE_PERCENT)) {
        warning("regression: the mean of %s grew by at least %.2f%%; the limit is %g%%", change->name,
                sure_mean_growth(sides), limit);
    } else if (may_be_split(change) && total_growth > limit) {
        warning("%s cannot be judged: %" PRIu64 " calls became %" PRIu64
                ", which took %.2f%% longer together; "
                "give both runs the same work",
                change->name, sides[OLD].count, sides[NEW].count, total_growth);
    } else if (inputs->unfinished[NEW] && sides[NEW].count < sides[OLD].count) {
        warning("%s cannot be judged: the new run seems cut short", change->name);
    } else {
        if (percent > limit)
            warning(
                "%s grew by %.2f%%, which passes only as it is within the noise of %.3f us; more calls or "
                "--warm-up may tell",
                change->name, percent, noise_of(sides) / 1000);
        return true;
    }
    return false;
}

static double new_total(struct sorter *changes)
{
    double total_ns = 0;
    sorter_rewind(changes);
    for (const struct call_change *change; (change = sorter_next(changes));)
        total_ns += total_of(&change->sides[NEW]);
    return total_ns;
}

static bool passes(const struct call_comparison *comparison, const struct options *options)
{
    bool passed = true, is_any_compared = false, has_any_vanished = false;
    double total_ns = new_total(comparison->changes), limit = options->limit;
    double added_ns = 0; /* by the calls that are not judged one by one */

    sorter_rewind(comparison->changes);
    for (const struct call_change *change; (change = sorter_next(comparison->changes));) {
        const struct call_times *sides = change->sides;
        is_any_compared |= is_compared(change);
        has_any_vanished |= !change->occurs[NEW];
        if (!is_compared(change))
            added_ns += total_of(&sides[NEW]);
        else if (options->each || 100 * total_of(&sides[NEW]) >= MINOR_PERCENT * total_ns)
            passed &= call_passes(change, &comparison->inputs, limit);
        else if (!is_within_noise(sides))
            added_ns += (sides[NEW].median.ns - sides[OLD].median.ns) * (double)sides[NEW].count;
    }
    /* Neither a collection that went wrong nor work that moved to other calls may pass for a speed-up. */
    double added = growth((double[]){total_ns - added_ns, total_ns});
    if (!is_any_compared)
        warning("no call with kernels is in both streams, after any warm-up, so there is nothing to judge");
    else if (added > limit)
        warning("new calls, and the growth of minor ones, add %.2f%% to the time; the limit is %g%%", added,
                limit);
    else if (has_any_vanished && comparison->inputs.unfinished[NEW])
        warning("the new run seems cut short, since it lacks some calls");
    else
        return passed;
    return false;
}

int report_calls(const struct options *options)
{
    struct call_comparison comparison = compare_calls(options->paths, options->warm_up);
    write_changes(&comparison, options);
    bool passed = isinf(options->limit) || passes(&comparison, options);
    sorter_free(comparison.changes);
    return passed ? comparison.inputs.status : EXIT_FAILURE;
}

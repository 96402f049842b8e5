/* The tables and the gate for operators. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "tools/prof-diff/comparison.h"
#include "tools/prof-diff/reports.h"

/* However wide the limit on time, a run may lack no more than this percentage of its kernels. */
static const double TOLERATED_SHORTFALL = 10;
/* In percent. Two runs of one program differ by less. */
static const double NOTABLE_GAIN = 10;

static const char *status_of(const struct change *change)
{
    if (!change->counts[OLD])
        return "new";
    if (!change->counts[NEW])
        return "vanished";
    if (change->compared_ns[NEW] == change->compared_ns[OLD])
        return "same";
    return change->compared_ns[NEW] > change->compared_ns[OLD] ? "slower" : "faster";
}

/* Counts that grew while the time of each run fell may be the same work in smaller pieces. */
static bool may_be_split(const struct comparison *comparison)
{
    return comparison->length_ratio > 1 &&
           growth((double[]){comparison->totals_ns[OLD], comparison->restated_ns}) < -NOTABLE_GAIN;
}

/* Whether the runs look like one program at two lengths, so that --per-run would be fair. */
static bool differ_in_length(const struct comparison *comparison)
{
    return comparison->length_ratio > 0 && comparison->length_ratio != 1 && !comparison->added &&
           !comparison->outrunning && !may_be_split(comparison);
}

static bool counts_differ(const struct comparison *comparison)
{
    return comparison->fewer || comparison->more || comparison->counts[OLD] != comparison->counts[NEW];
}

static struct doubts doubts_of(const struct comparison *comparison, const struct options *options)
{
    struct doubts doubts = comparison->inputs.doubts;
    if (!counts_differ(comparison))
        return doubts;
    if (!options->per_run)
        doubts_add(&doubts, "the counts differ");
    else if (comparison->length_ratio == 0)
        doubts_add(&doubts,
                   "not scaled: the counts differ, and too few kernels are shared to tell the lengths");
    else if (may_be_split(comparison))
        doubts_add(&doubts, "more and quicker kernels, which may each do less of the work");
    else if (comparison->added || comparison->outrunning)
        doubts_add(&doubts, "new kernels are scaled by the counts of the others");
    return doubts;
}

static void add_change_cells(struct table *table, const struct options *options, const struct change *change)
{
    grouping_cells(options->grouping, table, &change->entry);
    table_string(table, status_of(change));
    add_difference(table, change->compared_ns);
    for (int side = OLD; side < SIDES; side++)
        table_duration(table, change->totals_ns[side]);
    for (int side = OLD; side < SIDES; side++)
        table_u64(table, change->counts[side]);
    for (int side = OLD; options->per_run && side < SIDES; side++) {
        if (change->counts[side])
            add_duration(table, change->compared_ns[side]);
        else
            table_missing(table);
    }
}

/* `doubts` is NULL if the totals follow, which then have them. */
static void write_changes(struct out *out, struct sorter *changes, const struct doubts *doubts,
                          const struct options *options)
{
    struct table *table = table_new(out, options->format);
    table_columns(table, grouping_headings(options->grouping));
    table_columns(table, "Status,Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count");
    if (options->per_run)
        table_columns(table, "Old Mean(us),New Mean(us)");
    if (doubts)
        table_column(table, "Doubt");
    uint64_t rows = 0;
    for (const struct change *change;
         (change = sorter_next(changes)) && (!options->rows || rows++ < options->rows);) {
        add_change_cells(table, options, change);
        if (doubts)
            table_string(table, doubts->text);
        table_end_row(table);
    }
    table_finish(table);
}

static void write_totals(struct out *out, const struct comparison *comparison, const struct doubts *doubts,
                         const struct options *options)
{
    const char *const names[] = {"operator time", "span"};
    const double *const times_ns[] = {comparison->totals_ns, comparison->spans_ns};
    struct table *table = table_new(out, options->format);
    table_columns(table, options->per_run ? "Total At Old Counts" : "Total");
    table_columns(table, "Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count,Doubt");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        table_string(table, names[i]);
        add_difference(table, times_ns[i]);
        for (int side = OLD; side < SIDES; side++)
            add_duration(table, times_ns[i][side]);
        for (int side = OLD; side < SIDES; side++)
            table_u64(table, comparison->counts[side]);
        table_string(table, doubts->text);
        table_end_row(table);
    }
    table_finish(table);
}

/* CSV and JSON hold one table, so there the totals go to standard error. */
static void write_comparison(const struct comparison *comparison, const struct options *options)
{
    struct out *out = out_stdout();
    struct doubts doubts = doubts_of(comparison, options);
    bool shows_totals = options->totals || table_is_readable(options->format);
    if (!options->totals)
        write_changes(out, comparison->changes, shows_totals ? NULL : &doubts, options);
    if (!options->totals && shows_totals)
        out_char(out, '\n');
    if (shows_totals)
        write_totals(out, comparison, &doubts, options);
    out_close(out);

    const double *totals_ns = comparison->totals_ns, *spans_ns = comparison->spans_ns;
    if (!shows_totals && totals_ns[OLD] > 0)
        warning("total operator time %.3f us -> %.3f us (%+.2f%%); span %.3f us -> %.3f us (%+.2f%%)%s%s%s",
                totals_ns[OLD] / 1000, totals_ns[NEW] / 1000, growth(totals_ns), spans_ns[OLD] / 1000,
                spans_ns[NEW] / 1000, growth(spans_ns),
                options->per_run && comparison->length_ratio > 0 ? "; scaled to the old length" : "",
                *doubts.text ? "; " : "", doubts.text);
}

static void warn_of_unequal_work(const struct comparison *comparison, const struct options *options)
{
    if (!counts_differ(comparison))
        return;
    if (!comparison->shared)
        warning("the counts differ: %" PRIu64 " kernels ran in the old stream and %" PRIu64
                " in the new, and no operator is in both",
                comparison->counts[OLD], comparison->counts[NEW]);
    else
        warning("the counts differ: %" PRIu64 " kernels ran in the old stream and %" PRIu64
                " in the new, and %" PRIu64 " of the %" PRIu64 " operators in both ran more or less often%s",
                comparison->counts[OLD], comparison->counts[NEW], comparison->fewer + comparison->more,
                comparison->shared,
                !options->per_run && differ_in_length(comparison)
                    ? "; if the runs differ only in length, --per-run compares their means"
                    : "");
}

/* Fusing or removing operators changes the counts of a few. A run that stops early lowers those of most. */
static bool is_cut_short(const struct comparison *comparison, double limit)
{
    double counts[SIDES] = {(double)comparison->counts[OLD], (double)comparison->counts[NEW]};
    return growth(counts) < -MIN(limit, TOLERATED_SHORTFALL) &&
           (comparison->is_beginning || 2 * comparison->fewer > comparison->shared);
}

/* Returns how many operators of both streams grew by more than the limit. */
static uint64_t count_grown(struct sorter *changes, double limit)
{
    uint64_t grown = 0;
    sorter_rewind(changes);
    for (const struct change *change; (change = sorter_next(changes));)
        grown += change->counts[OLD] && growth(change->compared_ns) > limit;
    return grown;
}

static bool grew(const char *what, const double times_ns[SIDES], double limit)
{
    if (growth(times_ns) <= limit)
        return false;
    warning("regression: %s grew by %.2f%%, from %.3f us to %.3f us; the limit is %g%%", what,
            growth(times_ns), times_ns[OLD] / 1000, times_ns[NEW] / 1000, limit);
    return true;
}

static bool passes(const struct comparison *comparison, const struct options *options)
{
    /* A collection that went wrong must not pass for a speed-up. */
    if (!comparison->counts[OLD] || !comparison->counts[NEW]) {
        warning("the %s stream has no operators, so there is nothing to judge",
                comparison->counts[OLD] ? "new" : "old");
        return false;
    }
    if (!options->per_run && is_cut_short(comparison, options->limit)) {
        warning("the new run seems cut short, so its totals prove nothing%s",
                differ_in_length(comparison) ? "; give --per-run if it is meant to be shorter" : "");
        return false;
    }
    if (options->per_run && comparison->length_ratio == 0 && counts_differ(comparison)) {
        warning(
            "the runs share too few kernels to tell their lengths, so --per-run cannot judge them; compare "
            "runs of the same work without it, or give --by call");
        return false;
    }
    bool failed = grew("operator time", comparison->totals_ns, options->limit);
    failed |= options->span && grew("the span", comparison->spans_ns, options->limit);
    uint64_t grown = options->each ? count_grown(comparison->changes, options->limit) : 0;
    if (grown)
        warning("regression: the time of %" PRIu64 " of the operators grew by more than %g%%", grown,
                options->limit);
    return !failed && !grown;
}

int report_operators(const struct options *options)
{
    struct comparison comparison = compare_streams(options->paths, options->grouping, options->per_run);
    write_comparison(&comparison, options);
    warn_of_unequal_work(&comparison, options);
    bool passed = isinf(options->limit) || passes(&comparison, options);
    sorter_free(comparison.changes);
    return passed ? comparison.inputs.status : EXIT_FAILURE;
}

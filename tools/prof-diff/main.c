/* prof-diff: ranks operators by how their time changed between two streams, and judges the change. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/cli.h"
#include "tools/prof-diff/comparison.h"

static const struct cli cli = {
    .name = "prof-diff",
    .help = "usage: prof-diff [--by KEY] [--per-run] [-n ROWS | --totals] [--format FORMAT]\n"
            "                 [--fail-above PERCENT [--each] [--span]] OLD NEW\n"
            "Rank operators by the change in their total time between two record streams.\n"
            "One of them may be -, the standard input.\n"
            "\n"
            "  --by KEY              group operators by name (the default), type, shape or kernel\n"
            "  --per-run             compare each operator's mean time, for captures of different length\n"
            "  -n, --rows ROWS       print only the greatest changes\n"
            "  --totals              print only the totals and the span\n"
            "  --format FORMAT       csv, json, table or markdown; table on a terminal, else csv\n"
            "  --fail-above PERCENT  exit 1 if NEW was cut short, or the time of all operators grew by more\n"
            "  --each                ... or that of any one that is in both streams\n"
            "  --span                ... or the time from the first kernel to the last\n"
            "\n"
            "example: prof-decode PROF_000002 | prof-diff --fail-above 5 --span baseline.prof -\n",
};

/* However wide the limit on time, a run may lack no more than this percentage of its kernels. */
static const double TOLERATED_SHORTFALL = 10;

struct options {
    enum grouping grouping;
    enum table_format format;
    uint64_t rows; /* 0 for all */
    double limit;  /* in percent; infinite without --fail-above */
    bool each, span, per_run, totals;
    char **paths; /* OLD and NEW */
};

static void parse_grouping(const char *option, const char *argument, void *grouping)
{
    (void)option;
    *(enum grouping *)grouping = grouping_parse(argument);
}

static void parse_percent(const char *option, const char *argument, void *limit)
{
    char *end;
    double percent = strtod(argument, &end);
    if (end == argument || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        die_usage("%s takes a percentage such as 5 or 2.5, not '%s'", option, argument);
    *(double *)limit = percent;
}

static struct options read_options(int argc, char **argv)
{
    struct options options = {.grouping = BY_NAME, .format = table_default_format(), .limit = INFINITY};
    const struct cli_option table[] = {
        {"by", .parse = parse_grouping, .place = &options.grouping},
        {"each", .given = &options.each},
        {"fail-above", .parse = parse_percent, .place = &options.limit},
        {"format", .parse = table_format_option, .place = &options.format},
        {"per-run", .given = &options.per_run},
        {"rows", 'n', .u64 = &options.rows, .limit = UINT64_MAX},
        {"span", .given = &options.span},
        {"totals", .given = &options.totals},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    options.paths = operands.items;
    if (operands.count != SIDES)
        die_usage("name two streams, the old and the new");
    if (strcmp(options.paths[OLD], "-") == 0 && strcmp(options.paths[NEW], "-") == 0)
        die_usage("only one stream can be the standard input");
    if ((options.each || options.span) && isinf(options.limit))
        die_usage("%s needs --fail-above", options.each ? "--each" : "--span");
    return options;
}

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

static void add_duration(struct table *table, double ns)
{
    table_duration(table, llround(MAX(-(double)TIME_LIMIT, MIN(ns, (double)TIME_LIMIT))));
}

/* Adds the cells Change(us) and Change(%). */
static void add_difference(struct table *table, const double times_ns[SIDES])
{
    add_duration(table, times_ns[NEW] - times_ns[OLD]);
    if (times_ns[OLD] > 0)
        table_fixed(table, growth(times_ns), 2);
    else
        table_missing(table);
}

static void write_change(struct table *table, const struct options *options, const struct change *change)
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
    table_end_row(table);
}

static void write_changes(struct out *out, struct sorter *changes, const struct options *options)
{
    struct table *table = table_new(out, options->format);
    table_columns(table, grouping_headings(options->grouping));
    table_columns(table, "Status,Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count");
    if (options->per_run)
        table_columns(table, "Old Mean(us),New Mean(us)");
    uint64_t rows = 0;
    for (const struct change *change;
         (change = sorter_next(changes)) && (!options->rows || rows++ < options->rows);)
        write_change(table, options, change);
    table_finish(table);
}

static void write_totals(struct out *out, const struct comparison *comparison, const struct options *options)
{
    const char *const names[] = {"operator time", "span"};
    const double *const times_ns[] = {comparison->totals_ns, comparison->spans_ns};
    struct table *table = table_new(out, options->format);
    table_columns(table, options->per_run ? "Total At Old Counts" : "Total");
    table_columns(table, "Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        table_string(table, names[i]);
        add_difference(table, times_ns[i]);
        for (int side = OLD; side < SIDES; side++)
            add_duration(table, times_ns[i][side]);
        for (int side = OLD; side < SIDES; side++)
            table_u64(table, comparison->counts[side]);
        table_end_row(table);
    }
    table_finish(table);
}

/* CSV and JSON hold one table, so there the totals go to standard error. */
static void write_comparison(const struct comparison *comparison, const struct options *options)
{
    struct out *out = out_stdout();
    bool shows_totals = options->totals || table_is_readable(options->format);
    if (!options->totals)
        write_changes(out, comparison->changes, options);
    if (!options->totals && shows_totals)
        out_char(out, '\n');
    if (shows_totals)
        write_totals(out, comparison, options);
    out_close(out);

    const double *totals_ns = comparison->totals_ns, *spans_ns = comparison->spans_ns;
    if (!shows_totals && totals_ns[OLD] > 0)
        warning("total operator time %.3f us -> %.3f us (%+.2f%%); span %.3f us -> %.3f us (%+.2f%%)%s",
                totals_ns[OLD] / 1000, totals_ns[NEW] / 1000, growth(totals_ns), spans_ns[OLD] / 1000,
                spans_ns[NEW] / 1000, growth(spans_ns), options->per_run ? "; scaled to the old length" : "");
}

static void warn_of_unequal_work(const struct comparison *comparison, const struct options *options)
{
    uint64_t differing = comparison->fewer + comparison->more;
    if (differing || comparison->counts[OLD] != comparison->counts[NEW])
        warning("the counts differ: %" PRIu64 " kernels ran in the old stream and %" PRIu64
                " in the new, and %" PRIu64 " of the %" PRIu64 " operators in both ran more or less often%s",
                comparison->counts[OLD], comparison->counts[NEW], differing, comparison->shared,
                options->per_run ? "" : "; --per-run compares their means");
    for (int side = OLD; side < SIDES; side++)
        if (comparison->unfinished[side])
            warning("the %s capture was never finished, so its program may have died",
                    side == OLD ? "old" : "new");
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
        warning("the new run seems cut short, so its totals prove nothing; give --per-run if it is meant to "
                "be shorter");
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

int main(int argc, char **argv)
{
    struct options options = read_options(argc, argv);
    struct comparison comparison = compare_streams(options.paths, options.grouping, options.per_run);
    write_comparison(&comparison, &options);
    warn_of_unequal_work(&comparison, &options);
    bool passed = isinf(options.limit) || passes(&comparison, &options);
    sorter_free(comparison.changes);
    return passed ? comparison.status : EXIT_FAILURE;
}

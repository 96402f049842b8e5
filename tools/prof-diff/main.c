/* prof-diff: ranks operators by how their total time changed between two streams. */
#include <math.h>
#include <stdlib.h>

#include "common/analysis/operator_groups.h"
#include "common/base/cli.h"
#include "common/stream/stream.h"

enum { OPTION_BY = OPTION_FIRST_FREE, OPTION_EACH, OPTION_FAIL_ABOVE, OPTION_FORMAT };

static const struct cli cli = {
    .name = "prof-diff",
    .help =
        "usage: prof-diff [--by KEY] [-n ROWS] [--format FORMAT] [--fail-above PERCENT [--each]] OLD NEW\n"
        "Rank operators by the change in their total time between two record streams.\n"
        "One of them may be -, the standard input.\n"
        "\n"
        "  --by KEY              group operators by name (the default), type or shape\n"
        "  -n, --rows ROWS       print only the greatest changes\n"
        "  --format FORMAT       csv, json or table; the default is table on a terminal, else csv\n"
        "  --fail-above PERCENT  exit 1 if the time of all operators together grew by more\n"
        "  --each                ... or that of any one that is in both streams\n"
        "\n"
        "example: prof-decode PROF_000002 | prof-diff --fail-above 5 baseline.prof -\n",
    .short_options = "n:",
    .long_options = (const struct option[]){{"by", required_argument, NULL, OPTION_BY},
                                            {"each", no_argument, NULL, OPTION_EACH},
                                            {"fail-above", required_argument, NULL, OPTION_FAIL_ABOVE},
                                            {"format", required_argument, NULL, OPTION_FORMAT},
                                            {"rows", required_argument, NULL, 'n'},
                                            CLI_COMMON_OPTIONS},
};

struct options {
    enum grouping grouping;
    enum table_format format;
    uint64_t rows; /* 0 for all */
    double limit;  /* in percent; infinite without --fail-above */
    bool each;
};

/* The side is the number in a duration_stats key, so an operator's old and new totals come out together. */
enum side { OLD, NEW, SIDES };

struct change {
    struct sort_key key;
    uint64_t counts[SIDES];
    int64_t totals_ns[SIDES];
    struct duration_entry entry; /* for its texts */
};

struct comparison {
    struct sorter *changes; /* the greatest first */
    uint64_t counts[SIDES];
    double totals_ns[SIDES];
};

static double parse_percent(const char *argument)
{
    char *end;
    double percent = strtod(argument, &end);
    if (end == argument || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        die_usage("--fail-above takes a percentage such as 5 or 2.5, not '%s'", argument);
    return percent;
}

static struct options read_options(int argc, char **argv)
{
    struct options options = {.grouping = BY_NAME, .format = table_default_format(), .limit = INFINITY};
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'n')
            options.rows = cli_number("-n", optarg, UINT64_MAX);
        else if (option == OPTION_BY)
            options.grouping = grouping_parse(optarg);
        else if (option == OPTION_EACH)
            options.each = true;
        else if (option == OPTION_FAIL_ABOVE)
            options.limit = parse_percent(optarg);
        else
            options.format = table_parse_format(optarg);
    }
    if (argc - optind != SIDES)
        die_usage("name two streams, the old and the new");
    if (strcmp(argv[optind], "-") == 0 && strcmp(argv[optind + 1], "-") == 0)
        die_usage("only one stream can be the standard input");
    if (options.each && isinf(options.limit))
        die_usage("--each needs --fail-above");
    return options;
}

static void read_side(struct duration_stats *stats, enum grouping grouping, char *path, enum side side)
{
    struct stream_reader *reader = stream_open(&path, 1);
    for (int type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++)
        if (type != RECORD_TASK)
            stream_ignore(reader, (enum record_type)type);
    for (bool first = true; stream_next_capture(reader); first = false) {
        if (!first)
            die("%s: holds more than one capture; decode and compare one rank at a time",
                stream_name(reader));
        for (const struct record *record; (record = stream_next(reader));)
            grouping_add(grouping, stats, &record->task, side);
    }
    stream_close(reader);
}

static struct comparison compare(struct duration_stats *stats)
{
    struct comparison comparison = {.changes = sorter_new(0)};
    struct arena arena = {0};
    for (const struct duration_entry *entry = duration_stats_next(stats); entry; arena_clear(&arena)) {
        const struct duration_entry *name = duration_entry_copy(entry, &arena);
        struct totals sides[SIDES] = {0};
        for (; entry && duration_entry_same_texts(entry, name); entry = duration_stats_next(stats))
            sides[entry->number] = entry->totals;
        uint64_t size = (uint64_t)llabs(sides[NEW].total_ns - sides[OLD].total_ns);
        struct change *change = duration_entry_rank(comparison.changes, size, sizeof *change, name);
        for (int side = OLD; side < SIDES; side++) {
            change->counts[side] = sides[side].count;
            change->totals_ns[side] = sides[side].total_ns;
            comparison.counts[side] += sides[side].count;
            comparison.totals_ns[side] += (double)sides[side].total_ns;
        }
    }
    arena_free(&arena);
    return comparison;
}

/* Returns the growth in percent, which is infinite if only the old time is zero. */
static double growth(double old_ns, double new_ns)
{
    return old_ns > 0 ? 100 * (new_ns - old_ns) / old_ns : new_ns > 0 ? INFINITY : 0;
}

static double growth_of(const struct change *change)
{
    return growth((double)change->totals_ns[OLD], (double)change->totals_ns[NEW]);
}

static const char *status_of(const struct change *change)
{
    if (!change->counts[OLD])
        return "new";
    if (!change->counts[NEW])
        return "vanished";
    if (change->totals_ns[NEW] == change->totals_ns[OLD])
        return "same";
    return change->totals_ns[NEW] > change->totals_ns[OLD] ? "slower" : "faster";
}

static void write_change(struct table *table, enum grouping grouping, const struct change *change)
{
    grouping_cells(grouping, table, &change->entry);
    table_string(table, status_of(change));
    table_duration(table, change->totals_ns[NEW] - change->totals_ns[OLD]);
    if (change->totals_ns[OLD])
        table_fixed(table, growth_of(change), 2);
    else
        table_missing(table);
    for (int side = OLD; side < SIDES; side++)
        table_duration(table, change->totals_ns[side]);
    for (int side = OLD; side < SIDES; side++)
        table_u64(table, change->counts[side]);
    table_end_row(table);
}

/* Prints the table. Returns how many operators of both streams grew by more than the limit. */
static uint64_t write_changes(struct sorter *changes, const struct options *options)
{
    struct out *out = out_stdout();
    struct table *table = table_new(out, options->format);
    table_columns(table, grouping_headings(options->grouping));
    table_columns(table, "Status,Change(us),Change(%),Old Time(us),New Time(us),Old Count,New Count");
    uint64_t rows = 0, grown = 0;
    for (const struct change *change; (change = sorter_peek(changes)); sorter_drop(changes)) {
        if (!options->rows || rows++ < options->rows)
            write_change(table, options->grouping, change);
        grown += change->counts[OLD] && growth_of(change) > options->limit;
    }
    table_finish(table);
    out_close(out);
    return grown;
}

static bool passes(const struct comparison *comparison, uint64_t grown, const struct options *options)
{
    double old_ns = comparison->totals_ns[OLD], new_ns = comparison->totals_ns[NEW];
    /* A collection that went wrong must not pass for a speed-up. */
    if (!comparison->counts[OLD] || !comparison->counts[NEW])
        warning("the %s stream has no operators, so there is nothing to judge",
                comparison->counts[OLD] ? "new" : "old");
    else if (growth(old_ns, new_ns) > options->limit)
        warning("regression: operator time grew by %.2f%%, from %.3f us to %.3f us; the limit is %g%%",
                growth(old_ns, new_ns), old_ns / 1000, new_ns / 1000, options->limit);
    else if (options->each && grown)
        warning("regression: the time of %llu of the operators grew by more than %g%%",
                (unsigned long long)grown, options->limit);
    else
        return true;
    return false;
}

int main(int argc, char **argv)
{
    struct options options = read_options(argc, argv);
    struct duration_stats *stats = duration_stats_new();
    read_side(stats, options.grouping, argv[optind], OLD);
    read_side(stats, options.grouping, argv[optind + 1], NEW);
    struct comparison comparison = compare(stats);
    duration_stats_free(stats);
    uint64_t grown = write_changes(comparison.changes, &options);
    sorter_free(comparison.changes);
    return isinf(options.limit) || passes(&comparison, grown, &options) ? EXIT_SUCCESS : EXIT_FAILURE;
}

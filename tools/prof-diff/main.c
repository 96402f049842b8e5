/* prof-diff: ranks operators or calls by how their time changed between two streams, and judges the change.
 */
#include <math.h>
#include <stdlib.h>

#include "common/base/cli.h"
#include "tools/prof-diff/reports.h"

static const struct cli cli = {
    .name = "prof-diff",
    .help = "usage: prof-diff [--by KEY] [--per-run] [-n ROWS | --totals] [--format FORMAT]\n"
            "                 [--fail-above PERCENT [--each] [--span]] OLD NEW\n"
            "       prof-diff --by call [--warm-up N] [-n ROWS] [--format FORMAT]\n"
            "                 [--fail-above PERCENT [--each]] OLD NEW\n"
            "Rank operators or calls by the change in their time between two record streams.\n"
            "One of them may be -, the standard input.\n"
            "\n"
            "  --by KEY              group operators by name (the default), type, shape or kernel\n"
            "  --by call             compare the device's median time for each host call, and its noise\n"
            "  --warm-up N           leave out the first N calls of each name\n"
            "  --per-run             compare each operator's mean time, for captures of different length\n"
            "  -n, --rows ROWS       print only the greatest changes\n"
            "  --totals              print only the totals and the span\n"
            "  --format FORMAT       csv, json, table or markdown; table on a terminal, else csv\n"
            "  --fail-above PERCENT  exit 1 if NEW was cut short, or the time of all operators grew by more\n"
            "  --each                ... or that of any one that is in both streams\n"
            "  --span                ... or the time from the first kernel to the last\n"
            "                        with --by call: if a call grew by more, and by more than its noise\n"
            "\n"
            "example: prof-decode PROF_000002 | prof-diff --by call --fail-above 10 baseline.prof -\n",
};

static void parse_key(const char *option, const char *argument, void *place)
{
    struct options *options = place;
    options->by_call = strcmp(argument, "call") == 0;
    if (!options->by_call && !grouping_find(argument, &options->grouping))
        die_usage("%s takes name, type, shape, kernel or call, not '%s'", option, argument);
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
        {"by", .parse = parse_key, .place = &options},
        {"each", .given = &options.each},
        {"fail-above", .parse = parse_percent, .place = &options.limit},
        {"format", .parse = table_format_option, .place = &options.format},
        {"per-run", .given = &options.per_run},
        {"rows", 'n', .u64 = &options.rows, .limit = UINT64_MAX},
        {"span", .given = &options.span},
        {"totals", .given = &options.totals},
        {"warm-up", .u64 = &options.warm_up, .limit = UINT64_MAX},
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
    if (options.by_call && (options.per_run || options.span || options.totals))
        die_usage("--by call compares single calls, so it takes none of --per-run, --span and --totals");
    if (options.warm_up && !options.by_call)
        die_usage("--warm-up needs --by call; for operators, leave steps out with prof-iter");
    return options;
}

int main(int argc, char **argv)
{
    struct options options = read_options(argc, argv);
    return options.by_call ? report_calls(&options) : report_operators(&options);
}

/* prof-timeline: the record stream as a trace for Perfetto, speedscope and MindStudio Insight. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "tools/prof-timeline/relative.h"
#include "tools/prof-timeline/timeline.h"

enum { SMALLEST_FILE = 4096 };

static const struct cli cli = {
    .name = "prof-timeline",
    .help = "usage: prof-timeline [--relative] [--torch] [--no-python] [--reports FILE] [--fit SIZE]\n"
            "                     [-o DIR [--split SIZE] [--stamp STAMP]] [STREAM...]\n"
            "Write a record stream as trace event JSON, with a group of tracks for each capture.\n"
            "\n"
            "  --relative        numeric times from the start, on one clock, for Perfetto and speedscope\n"
            "  --torch           write torch_npu's trace_view.json, which has no CANN calls at Level0\n"
            "  --no-python       leave out PyTorch's tracks and their arrows\n"
            "  --reports FILE    draw only the tracks whose switches are true in FILE\n"
            "  --fit SIZE        write the whole run in at most SIZE, such as 50M, by merging short slices\n"
            "  -o, --output DIR  write msprof.json, msprof_tx.json and step_trace.json there\n"
            "  --split SIZE      write slices of at most SIZE, such as 200M, that each open alone\n"
            "  --stamp STAMP     end the files' names in _STAMP\n"
            "\n"
            "example: prof-decode PROF_* | prof-timeline --relative --fit 50M > trace.json\n",
};

static void parse_size(const char *option, const char *argument, void *bytes)
{
    static const char units[] = "KMG";
    char *rest;
    errno = 0;
    uint64_t size = strtoull(argument, &rest, 10);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (unit)
        rest++;
    bool ends_well = !*rest || strcasecmp(rest, "B") == 0 || (unit && strcasecmp(rest, "iB") == 0);
    if (!isdigit((unsigned char)*argument) || errno != 0 || !ends_well || size > UINT64_MAX >> shift ||
        size << shift < SMALLEST_FILE)
        die_usage("%s: '%s' is not a size of at least 4K, such as 200M", option, argument);
    *(uint64_t *)bytes = size << shift;
}

static void warn_if_meant_as_file(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (strcasestr(slash ? slash : path, ".json"))
        warning("-o %s names a directory, to hold the trace's files; for a single file, write > %s instead",
                path, path);
}

int main(int argc, char **argv)
{
    struct trace_options options = {0};
    const char *reports = NULL;
    const struct cli_option table[] = {
        {"fit", .parse = parse_size, .place = &options.fit_bytes},
        {"no-python", .given = &options.without_python},
        {"output", 'o', .text = &options.dir.path},
        {"relative", .given = &options.relative},
        {"reports", .text = &reports},
        {"split", .parse = parse_size, .place = &options.slice_bytes},
        {"stamp", .text = &options.dir.stamp},
        {"torch", .given = &options.for_torch},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    output_dir_check(&options.dir);
    if (options.slice_bytes && options.fit_bytes)
        die_usage("give --fit for one smaller file, or --split for several whole ones, but not both");
    if (options.slice_bytes && !options.dir.path)
        die_usage("--split needs -o DIR");
    if (options.dir.path)
        warn_if_meant_as_file(options.dir.path);
    if (reports)
        options.hidden_groups = read_hidden_groups(reports);

    struct stream_reader *reader = stream_open(operands.items, operands.count);
    if (options.relative)
        draw_relative(reader, &options);
    else
        draw_stream(reader, &options);
    int status = stream_close(reader);
    publish_staged_files();
    return status;
}

/* prof-timeline: the record stream as a trace for Perfetto, speedscope and MindStudio Insight. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "tools/prof-timeline/timeline.h"

enum { OPTION_REPORTS = OPTION_FIRST_FREE, OPTION_RELATIVE, OPTION_SPLIT, OPTION_STAMP };

enum { SMALLEST_SLICE = 4096 };

static const struct cli cli = {
    .name = "prof-timeline",
    .help = "usage: prof-timeline [--relative] [--reports FILE] [-o DIR [--split SIZE] [--stamp STAMP]]\n"
            "                     [STREAM...]\n"
            "Write a record stream as trace event JSON, with a group of tracks for each capture.\n"
            "\n"
            "  --relative        numeric times from the capture's start, for Perfetto and speedscope\n"
            "  --reports FILE    draw only the tracks whose switches are true in FILE\n"
            "  -o, --output DIR  write msprof.json, msprof_tx.json and step_trace.json there\n"
            "  --split SIZE      write slices of at most SIZE, such as 200M, that each open alone\n"
            "  --stamp STAMP     end the files' names in _STAMP\n"
            "\n"
            "example: prof-decode PROF_* | prof-timeline --relative > trace.json\n",
    .short_options = "o:",
    .long_options =
        (const struct option[]){
            {"output", required_argument, NULL, 'o'},
            {"relative", no_argument, NULL, OPTION_RELATIVE},
            {"reports", required_argument, NULL, OPTION_REPORTS},
            {"split", required_argument, NULL, OPTION_SPLIT},
            {"stamp", required_argument, NULL, OPTION_STAMP},
            CLI_COMMON_OPTIONS,
        },
};

static uint64_t parse_size(const char *argument)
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
        size << shift < SMALLEST_SLICE)
        die_usage("--split: '%s' is not a size of at least 4K, such as 200M", argument);
    return size << shift;
}

static struct trace_options parse_options(int argc, char **argv)
{
    struct trace_options options = {0};
    const char *reports = NULL;
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        if (option == 'o')
            options.dir.path = optarg;
        else if (option == OPTION_RELATIVE)
            options.relative = true;
        else if (option == OPTION_REPORTS)
            reports = optarg;
        else if (option == OPTION_SPLIT)
            options.slice_bytes = parse_size(optarg);
        else if (option == OPTION_STAMP)
            options.dir.stamp = optarg;
    }
    output_dir_check(&options.dir);
    if (options.slice_bytes && !options.dir.path)
        die_usage("--split needs -o DIR");
    if (reports)
        options.hidden_groups = read_hidden_groups(reports);
    return options;
}

/*
 * Ranks need one origin to line up, and viewers drop what lies before it. Only the whole stream tells which
 * capture started first, so this copies it to a scratch file. Returns that start.
 */
static int64_t spool(struct stream_reader *reader, int fd, const char *name)
{
    int64_t origin_ns = 0;
    struct stream_writer *writer = stream_create_fd(fd, name, false);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        int64_t start_ns = prologue->capture.start_ns;
        if (start_ns != 0 && (origin_ns == 0 || start_ns < origin_ns))
            origin_ns = start_ns;
        stream_write_prologue(writer, prologue);
        for (const struct record *record; (record = stream_next(reader));)
            stream_write(writer, record);
    }
    stream_finish(writer);
    if (lseek(fd, 0, SEEK_SET) != 0)
        die_errno("%s", name);
    return origin_ns;
}

static void draw_relative(struct stream_reader *reader, struct trace_options *options)
{
    static const char name[] = "the scratch file in TMPDIR";
    int fd = open_scratch_file();
    options->origin_ns = spool(reader, fd, name);
    struct stream_reader *copy = stream_open_fd(fd, name);
    draw_stream(copy, options);
    stream_close(copy);
    close(fd);
}

int main(int argc, char **argv)
{
    struct trace_options options = parse_options(argc, argv);
    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    if (options.relative)
        draw_relative(reader, &options);
    else
        draw_stream(reader, &options);
    stream_close(reader);
    publish_staged_files();
    return EXIT_SUCCESS;
}

/* prof-range: keeps spans of time, marked ranges or start/stop windows. */
#include <stdlib.h>

#include "common/base/cli.h"
#include "tools/prof-range/list.h"
#include "tools/prof-range/select.h"
#include "tools/prof-range/windows/control.h"
#include "tools/prof-range/windows/marks.h"
#include "tools/prof-range/windows/time.h"

static const struct cli cli = {
    .name = "prof-range",
    .help = "usage: prof-range [-z] WINDOWS [STREAM...]\n"
            "       prof-range --list [--format FORMAT] [WINDOWS] [STREAM...]\n"
            "Keep some windows of time of a record stream. WINDOWS is one of:\n"
            "\n"
            "  --control FILE              what prof_start and prof_stop wrote to FILE\n"
            "  --start NAME [--stop NAME]  from one mstx mark or API call to another\n"
            "  --mark NAME[@DOMAIN][/N]    an mstx or record_function range, or its Nth occurrence\n"
            "  --time [FROM]..[TO]         offsets from the capture's start, such as 1.5s..1700ms,\n"
            "                              or Unix times as the tables print them\n"
            "\n"
            "--time keeps the device work that overlaps it; the others keep what was launched in them.\n"
            "\n"
            "  -z, --compress              compress the stream with zstd\n"
            "  --list                      print the ranges and marks on offer, or the given windows\n"
            "  --format FORMAT             csv, json, table or markdown; table on a terminal, else csv\n"
            "\n"
            "example: prof-decode PROF_* | prof-range --mark forward/2 | prof-summary top\n",
};

struct arguments {
    const char *control, *start, *stop, *mark, *time, *format;
    unsigned sources; /* how often --control, --start, --mark and --time were given */
    unsigned stops;
    bool compress, list;
};

static struct cli_operands parse_arguments(int argc, char **argv, struct arguments *arguments)
{
    static const char one_source[] =
        "give one of --control, --start, --mark and --time, once; a second prof-range narrows further";
    const struct cli_option table[] = {
        {"control", .text = &arguments->control, .count = &arguments->sources, .if_repeated = one_source},
        {"start", .text = &arguments->start, .count = &arguments->sources, .if_repeated = one_source},
        {"mark", .text = &arguments->mark, .count = &arguments->sources, .if_repeated = one_source},
        {"time", .text = &arguments->time, .count = &arguments->sources, .if_repeated = one_source},
        {"stop", .text = &arguments->stop, .count = &arguments->stops, .if_repeated = "give --stop once"},
        {"compress", 'z', .given = &arguments->compress},
        {"zstd", .given = &arguments->compress},
        {"list", .given = &arguments->list},
        {"format", .text = &arguments->format},
        {0},
    };
    return cli_parse(&cli, table, argc, argv);
}

static void check_arguments(const struct arguments *arguments)
{
    if (arguments->stop && !arguments->start)
        die_usage("--stop needs --start");
    if (!arguments->list && !arguments->sources)
        die_usage("give --control, --start, --mark or --time; --list shows the ranges on offer");
    if (!arguments->list && arguments->format)
        die_usage("--format needs --list");
    if (arguments->list && arguments->compress)
        die_usage("--list writes no stream to compress");
}

static struct window_source *new_source(const struct arguments *arguments)
{
    if (arguments->control)
        return control_source(arguments->control);
    if (arguments->start)
        return start_stop_source(arguments->start, arguments->stop);
    if (arguments->mark)
        return mark_source(arguments->mark);
    return arguments->time ? time_source(arguments->time) : NULL;
}

static int list(struct window_source *source, struct stream_reader *reader, enum table_format format)
{
    struct out *out = out_stdout();
    struct table *table = table_new(out, format);
    struct omissions omissions = {0};

    if (source)
        list_windows(source, reader, table, &omissions);
    else
        list_marks(reader, table);
    int status = omissions_exit_status(&omissions);
    table_finish(table);
    out_close(out);
    return status;
}

static int filter(struct window_source *source, struct stream_reader *reader, bool compress)
{
    struct stream_writer *writer = stream_create(compress);
    struct omissions omissions = {0};

    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
        select_windows(source, prologue, reader, writer, &omissions);
    int status = omissions_exit_status(&omissions);
    stream_finish(writer);
    return status;
}

int main(int argc, char **argv)
{
    struct arguments arguments = {0};
    struct cli_operands operands = parse_arguments(argc, argv, &arguments);
    check_arguments(&arguments);

    enum table_format format =
        arguments.format ? table_parse_format(arguments.format) : table_default_format();
    struct window_source *source = new_source(&arguments);
    struct stream_reader *reader = stream_open(operands.items, operands.count);
    int status = arguments.list ? list(source, reader, format) : filter(source, reader, arguments.compress);
    int input_status = stream_close(reader);
    window_source_free(source);
    return status ? status : input_status;
}

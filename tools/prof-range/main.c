/* prof-range: keeps spans of time, marked ranges or start/stop windows. */
#include <stdlib.h>

#include "common/base/cli.h"
#include "tools/prof-range/list.h"
#include "tools/prof-range/select.h"
#include "tools/prof-range/windows/control.h"
#include "tools/prof-range/windows/marks.h"
#include "tools/prof-range/windows/time.h"

enum {
    OPTION_CONTROL = OPTION_FIRST_FREE,
    OPTION_START,
    OPTION_STOP,
    OPTION_MARK,
    OPTION_TIME,
    OPTION_LIST,
    OPTION_FORMAT
};

static const struct option options[] = {
    {"control", required_argument, NULL, OPTION_CONTROL},
    {"start", required_argument, NULL, OPTION_START},
    {"stop", required_argument, NULL, OPTION_STOP},
    {"mark", required_argument, NULL, OPTION_MARK},
    {"time", required_argument, NULL, OPTION_TIME},
    {"compress", no_argument, NULL, 'z'},
    {"zstd", no_argument, NULL, 'z'}, /* an alias */
    {"list", no_argument, NULL, OPTION_LIST},
    {"format", required_argument, NULL, OPTION_FORMAT},
    CLI_COMMON_OPTIONS,
};

static const struct cli cli = {
    .name = "prof-range",
    .help = "usage: prof-range [-z] WINDOWS [STREAM...]\n"
            "       prof-range --list [--format FORMAT] [WINDOWS] [STREAM...]\n"
            "Keep some windows of time of a record stream. WINDOWS is one of:\n"
            "\n"
            "  --control FILE              what prof_start and prof_stop wrote to FILE\n"
            "  --start NAME [--stop NAME]  from one mstx mark or API call to another\n"
            "  --mark NAME[@DOMAIN][/N]    an mstx or record_function range, or its Nth occurrence\n"
            "  --time [FROM]..[TO]         offsets from the capture's start, such as 1.5s..1700ms\n"
            "\n"
            "--time keeps the device work that overlaps it; the others keep what was launched in them.\n"
            "\n"
            "  -z, --compress              compress the stream with zstd\n"
            "  --list                      print the ranges and marks on offer, or the given windows\n"
            "  --format FORMAT             csv, json, table or markdown; table on a terminal, else csv\n"
            "\n"
            "example: prof-decode PROF_* | prof-range --mark forward/2 | prof-summary top\n",
    .short_options = "z",
    .long_options = options,
};

struct arguments {
    int windows_option; /* 0 without one */
    const char *windows, *stop, *format;
    bool compress, list;
};

static void parse_option(int option, struct arguments *arguments)
{
    switch (option) {
    case 'z':
        arguments->compress = true;
        break;
    case OPTION_LIST:
        arguments->list = true;
        break;
    case OPTION_FORMAT:
        arguments->format = optarg;
        break;
    case OPTION_STOP:
        if (arguments->stop)
            die_usage("give --stop once");
        arguments->stop = optarg;
        break;
    default:
        if (arguments->windows_option)
            die_usage("give one of --control, --start, --mark and --time, once; a second prof-range narrows "
                      "further");
        arguments->windows_option = option;
        arguments->windows = optarg;
    }
}

static void check_arguments(const struct arguments *arguments)
{
    if (arguments->stop && arguments->windows_option != OPTION_START)
        die_usage("--stop needs --start");
    if (!arguments->list && !arguments->windows_option)
        die_usage("give --control, --start, --mark or --time; --list shows the ranges on offer");
    if (!arguments->list && arguments->format)
        die_usage("--format needs --list");
    if (arguments->list && arguments->compress)
        die_usage("--list writes no stream to compress");
}

static struct window_source *new_source(const struct arguments *arguments)
{
    switch (arguments->windows_option) {
    case OPTION_CONTROL:
        return control_source(arguments->windows);
    case OPTION_START:
        return start_stop_source(arguments->windows, arguments->stop);
    case OPTION_MARK:
        return mark_source(arguments->windows);
    case OPTION_TIME:
        return time_source(arguments->windows);
    default:
        return NULL;
    }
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

    for (int option; (option = cli_next(&cli, argc, argv)) != -1;)
        parse_option(option, &arguments);
    check_arguments(&arguments);

    enum table_format format =
        arguments.format ? table_parse_format(arguments.format) : table_default_format();
    struct window_source *source = new_source(&arguments);
    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    int status = arguments.list ? list(source, reader, format) : filter(source, reader, arguments.compress);
    int input_status = stream_close(reader);
    window_source_free(source);
    return status ? status : input_status;
}

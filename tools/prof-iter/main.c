/* prof-iter: keeps some iterations of a model, or some steps. */
#include <stdlib.h>

#include "common/base/cli.h"
#include "tools/prof-iter/catalog.h"
#include "tools/prof-iter/select.h"

enum { OPTION_MODEL = OPTION_FIRST_FREE, OPTION_ITERATION, OPTION_LIST, OPTION_FORMAT };

static const struct option options[] = {
    {"model-id", required_argument, NULL, OPTION_MODEL},
    {"iteration-id", required_argument, NULL, OPTION_ITERATION},
    {"compress", no_argument, NULL, 'z'},
    {"list", no_argument, NULL, OPTION_LIST},
    {"format", required_argument, NULL, OPTION_FORMAT},
    CLI_COMMON_OPTIONS,
};

static const struct cli cli = {
    .name = "prof-iter",
    .help = "usage: prof-iter [-z] --model-id MODEL --iteration-id N[-K] [STREAM...]\n"
            "       prof-iter --list [--format FORMAT] [STREAM...]\n"
            "Keep some iterations of a model, or some steps, of a record stream.\n"
            "\n"
            "  --model-id MODEL      the model; 4294967295 selects a framework's steps\n"
            "  --iteration-id N[-K]  iteration or step N, or N through K\n"
            "  -z, --compress        compress the stream with zstd\n"
            "  --list                print each model's iterations with their durations\n"
            "  --format FORMAT       csv, json or table; the default is table on a terminal, else csv\n"
            "\n"
            "example: prof-decode PROF_* | prof-iter --model-id 1 --iteration-id 2-3 | prof-summary top\n",
    .short_options = "z",
    .long_options = options,
};

struct arguments {
    struct request request;
    bool has_model, has_iteration, compress, list;
    const char *format;
};

static void parse_iterations(char *argument, struct request *request)
{
    char *dash = strchr(argument, '-');
    bool is_range = dash && dash > argument && dash[1];

    if (is_range)
        *dash = '\0';
    request->first = (uint32_t)cli_number("--iteration-id", argument, UINT32_MAX);
    request->last = is_range ? (uint32_t)cli_number("--iteration-id", dash + 1, UINT32_MAX) : request->first;
    if (request->last < request->first)
        die_usage("--iteration-id: %u-%u runs backwards", request->first, request->last);
}

static void parse_arguments(int argc, char **argv, struct arguments *arguments)
{
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        switch (option) {
        case OPTION_MODEL:
            arguments->request.model = (uint32_t)cli_number("--model-id", optarg, UINT32_MAX);
            arguments->has_model = true;
            break;
        case OPTION_ITERATION:
            parse_iterations(optarg, &arguments->request);
            arguments->has_iteration = true;
            break;
        case OPTION_LIST:
            arguments->list = true;
            break;
        case OPTION_FORMAT:
            arguments->format = optarg;
            break;
        default:
            arguments->compress = true;
        }
    }
    if (arguments->list && (arguments->has_model || arguments->has_iteration || arguments->compress))
        die_usage("--list takes no option but --format");
    if (!arguments->list && !(arguments->has_model && arguments->has_iteration))
        die_usage("give both --model-id and --iteration-id; --list shows the choices");
    if (!arguments->list && arguments->format)
        die_usage("--format needs --list");
}

static int list(struct stream_reader *reader, enum table_format format)
{
    struct out *out = out_stdout();
    struct table *table = table_new(out, format);

    catalog_add_columns(table);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        struct sorter *catalog = catalog_new();
        for (const struct record *record; (record = stream_next(reader)) && record->type == RECORD_ITERATION;)
            catalog_add(catalog, prologue, &record->iteration);
        catalog_add_rows(catalog, prologue, table);
        sorter_free(catalog);
    }
    table_finish(table);
    out_close(out);
    return EXIT_SUCCESS;
}

static int filter(struct stream_reader *reader, const struct arguments *arguments)
{
    struct stream_writer *writer = stream_create(arguments->compress);
    struct omissions omissions = {0};

    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
        select_iterations(&arguments->request, prologue, reader, writer, &omissions);
    int status = omissions_exit_status(&omissions);
    stream_finish(writer);
    return status;
}

int main(int argc, char **argv)
{
    struct arguments arguments = {0};

    parse_arguments(argc, argv, &arguments);
    enum table_format format =
        arguments.format ? table_parse_format(arguments.format) : table_default_format();
    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    int status = arguments.list ? list(reader, format) : filter(reader, &arguments);
    stream_close(reader);
    return status;
}

/* prof-iter: keeps some iterations of a model, or some steps, and finds steps that nobody marked. */
#include <stdlib.h>

#include "common/base/cli.h"
#include "common/stream/scratch_stream.h"
#include "tools/prof-iter/catalog.h"
#include "tools/prof-iter/finder.h"
#include "tools/prof-iter/numbering.h"
#include "tools/prof-iter/select.h"

enum {
    OPTION_MODEL = OPTION_FIRST_FREE,
    OPTION_ITERATION,
    OPTION_STEP,
    OPTION_AUTO,
    OPTION_EVERY,
    OPTION_LIST,
    OPTION_FORMAT
};

static const struct option options[] = {
    {"model-id", required_argument, NULL, OPTION_MODEL},
    {"iteration-id", required_argument, NULL, OPTION_ITERATION},
    {"step", required_argument, NULL, OPTION_STEP},
    {"auto", no_argument, NULL, OPTION_AUTO},
    {"every", required_argument, NULL, OPTION_EVERY},
    {"compress", no_argument, NULL, 'z'},
    {"zstd", no_argument, NULL, 'z'}, /* an alias */
    {"list", no_argument, NULL, OPTION_LIST},
    {"format", required_argument, NULL, OPTION_FORMAT},
    CLI_COMMON_OPTIONS,
};

static const struct cli cli = {
    .name = "prof-iter",
    .help = "usage: prof-iter [-z] --model-id MODEL --iteration-id N[-K] [STREAM...]\n"
            "       prof-iter [-z] --step N[-K] [STREAM...]\n"
            "       prof-iter [-z] --auto|--every PATTERN [--iteration-id N[-K]] [STREAM...]\n"
            "       prof-iter --list [--auto|--every PATTERN] [--format FORMAT] [STREAM...]\n"
            "Keep some iterations of a model, or some steps, of a record stream.\n"
            "If none is named, keep everything and number the steps that are found.\n"
            "\n"
            "  --model-id MODEL      the model; 4294967295 selects steps\n"
            "  --iteration-id N[-K]  iteration or step N, or N through K\n"
            "  --step N[-K]          step N, such as a ProfilerStep, or N through K\n"
            "  --auto                find steps: the replays of a graph, or what repeats among the kernels\n"
            "  --every PATTERN       start a step at each kernel that this regular expression matches\n"
            "  -z, --compress        compress the stream with zstd\n"
            "  --list                print the iterations and steps with their durations\n"
            "  --format FORMAT       csv, json, table or markdown; table on a terminal, else csv\n"
            "\n"
            "example: prof-decode PROF_* | prof-iter --model-id 1 --iteration-id 2-3 | prof-summary top\n",
    .short_options = "z",
    .long_options = options,
};

struct arguments {
    struct request request;
    bool has_model, has_iteration, has_step, compress, list;
    unsigned finders; /* how often --auto and --every were given */
    const char *format, *pattern;
};

static void parse_iterations(const char *option, char *argument, struct request *request)
{
    char *dash = strchr(argument, '-');
    bool is_range = dash && dash > argument && dash[1];

    if (is_range)
        *dash = '\0';
    request->first = (uint32_t)cli_number(option, argument, UINT32_MAX);
    request->last = is_range ? (uint32_t)cli_number(option, dash + 1, UINT32_MAX) : request->first;
    if (request->last < request->first)
        die_usage("%s: %u-%u runs backwards", option, request->first, request->last);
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
            parse_iterations("--iteration-id", optarg, &arguments->request);
            arguments->has_iteration = true;
            break;
        case OPTION_STEP:
            parse_iterations("--step", optarg, &arguments->request);
            arguments->has_step = arguments->has_iteration = true;
            break;
        case OPTION_AUTO:
            arguments->finders++;
            break;
        case OPTION_EVERY:
            arguments->finders++;
            arguments->pattern = optarg;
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
}

static void check_arguments(const struct arguments *arguments)
{
    bool finds = arguments->finders > 0;

    if (arguments->finders > 1)
        die_usage("give one of --auto and --every, once; the pattern 'A|B' matches either name");
    if (arguments->list && (arguments->has_model || arguments->has_iteration || arguments->compress))
        die_usage("--list takes no option but --format, and --auto or --every");
    if ((finds || arguments->has_step) && arguments->request.model != NONE)
        die_usage("steps belong to no model; leave --model-id out");
    if (!arguments->list && !finds && !arguments->has_step &&
        !(arguments->has_model && arguments->has_iteration))
        die_usage("give both --model-id and --iteration-id, or --step, --auto or --every; --list shows the "
                  "choices");
    if (!arguments->list && arguments->format)
        die_usage("--format needs --list");
}

/* Returns the catalog of the capture's steps, or NULL. A `copy` that is not NULL gets the capture. */
static struct sorter *find_steps(struct finder *finder, const struct prologue *prologue,
                                 struct stream_reader *reader, struct stream_writer *copy,
                                 struct omissions *omissions)
{
    if (copy)
        stream_write_prologue(copy, prologue);
    for (const struct record *record; (record = stream_next(reader));) {
        finder_observe(finder, record);
        if (copy)
            stream_write(copy, record);
    }
    return finder_finish_capture(finder, prologue, omissions);
}

static int list(struct finder *finder, struct stream_reader *reader, enum table_format format)
{
    struct out *out = out_stdout();
    struct table *table = table_new(out, format);
    struct omissions omissions = {0};

    catalog_add_columns(table, finder != NULL);
    for (int type = RECORD_API; finder && type < RECORD_TYPE_COUNT; type++)
        if (type != RECORD_TASK && type != RECORD_COMM_OP)
            stream_ignore(reader, (enum record_type)type);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        struct sorter *catalog =
            finder ? find_steps(finder, prologue, reader, NULL, &omissions) : catalog_new();
        if (!finder)
            catalog_read(catalog, prologue, reader, NULL);
        if (catalog)
            catalog_add_rows(catalog, prologue, table);
        omissions.anything_kept |= catalog != NULL;
        sorter_free(catalog);
    }
    int status = omissions_exit_status(&omissions);
    table_finish(table);
    out_close(out);
    return status;
}

/* Steps lead the stream but are known only at its end, so the capture waits in a scratch file. */
static void filter_found(struct finder *finder, const struct arguments *arguments,
                         const struct prologue *prologue, struct stream_reader *reader,
                         struct stream_writer *writer, struct omissions *omissions)
{
    struct scratch_stream copy = scratch_stream_new();
    struct sorter *steps = find_steps(finder, prologue, reader, copy.writer, omissions);

    prologue = scratch_stream_read(&copy);
    if (steps && arguments->has_iteration) {
        struct scratch_stream numbered = scratch_stream_new();
        number_steps(steps, prologue, copy.reader, numbered.writer);
        prologue = scratch_stream_read(&numbered);
        select_iterations(&arguments->request, steps, prologue, numbered.reader, writer, omissions);
        scratch_stream_free(&numbered);
    } else if (steps) {
        number_steps(steps, prologue, copy.reader, writer);
        omissions->anything_kept = true;
    }
    sorter_free(steps);
    scratch_stream_free(&copy);
}

static int filter(struct finder *finder, struct stream_reader *reader, const struct arguments *arguments)
{
    struct stream_writer *writer = stream_create(arguments->compress);
    struct omissions omissions = {0};

    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        if (finder)
            filter_found(finder, arguments, prologue, reader, writer, &omissions);
        else
            select_iterations(&arguments->request, NULL, prologue, reader, writer, &omissions);
    }
    int status = omissions_exit_status(&omissions);
    stream_finish(writer);
    return status;
}

int main(int argc, char **argv)
{
    struct arguments arguments = {.request.model = NONE};

    parse_arguments(argc, argv, &arguments);
    check_arguments(&arguments);
    enum table_format format =
        arguments.format ? table_parse_format(arguments.format) : table_default_format();
    struct finder *finder = arguments.finders ? finder_new(arguments.pattern) : NULL;
    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    int status = arguments.list ? list(finder, reader, format) : filter(finder, reader, &arguments);
    int input_status = stream_close(reader);
    if (finder)
        finder_free(finder);
    return status ? status : input_status;
}

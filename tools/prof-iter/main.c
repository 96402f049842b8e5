/* prof-iter: keeps some iterations of a model, or some steps, and finds steps that nobody marked. */
#include <stdlib.h>

#include "common/base/cli.h"
#include "common/stream/scratch_stream.h"
#include "tools/prof-iter/catalog.h"
#include "tools/prof-iter/numbering.h"
#include "tools/prof-iter/select.h"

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
};

struct arguments {
    struct request request;
    bool has_model, has_iteration, has_step, compress, list;
    unsigned finders; /* how often --auto and --every were given */
    const char *format, *pattern;
};

static void parse_iterations(const char *option, const char *value, void *place)
{
    struct request *request = place;
    char *first = xstrdup(value), *dash = strchr(first, '-');
    bool is_range = dash && dash > first && dash[1];

    if (is_range)
        *dash = '\0';
    request->first = (uint32_t)cli_number(option, first, UINT32_MAX);
    request->last = is_range ? (uint32_t)cli_number(option, dash + 1, UINT32_MAX) : request->first;
    free(first);
    if (request->last < request->first)
        die_usage("%s: %u-%u runs backwards", option, request->first, request->last);
}

static struct cli_operands parse_arguments(int argc, char **argv, struct arguments *arguments)
{
    struct request *request = &arguments->request;
    const struct cli_option table[] = {
        {"model-id", .u32 = &request->model, .limit = UINT32_MAX, .given = &arguments->has_model},
        {"iteration-id", .parse = parse_iterations, .place = request, .given = &arguments->has_iteration},
        {"step", .parse = parse_iterations, .place = request, .given = &arguments->has_step},
        {"auto", .count = &arguments->finders},
        {"every", .text = &arguments->pattern, .count = &arguments->finders},
        {"compress", 'z', .given = &arguments->compress},
        {"zstd", .given = &arguments->compress},
        {"list", .given = &arguments->list},
        {"format", .text = &arguments->format},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    arguments->has_iteration |= arguments->has_step;
    return operands;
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

/* Returns the catalog of the capture's steps, or NULL. */
static struct sorter *find_steps(struct finder *finder, const struct prologue *prologue,
                                 struct stream_reader *reader, struct omissions *omissions)
{
    for (const struct record *record; (record = stream_next(reader));)
        finder_observe(finder, record);
    return catalog_of_found_steps(finder, prologue, omissions);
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
        struct sorter *catalog = finder ? find_steps(finder, prologue, reader, &omissions) : catalog_new();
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

static void show_to_finder(void *finder, const struct record *record)
{
    finder_observe(finder, record);
}

/* Steps lead the stream but are known only at its end, so the capture waits in a scratch file. */
static void filter_found(struct finder *finder, const struct arguments *arguments,
                         const struct prologue *prologue, struct stream_reader *reader,
                         struct stream_writer *writer, struct omissions *omissions)
{
    struct scratch_stream copy = scratch_stream_new();
    scratch_stream_copy(&copy, prologue, reader, show_to_finder, finder);
    struct sorter *steps = catalog_of_found_steps(finder, prologue, omissions);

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
    struct cli_operands operands = parse_arguments(argc, argv, &arguments);

    check_arguments(&arguments);
    enum table_format format =
        arguments.format ? table_parse_format(arguments.format) : table_default_format();
    struct finder *finder = arguments.finders ? finder_new(arguments.pattern) : NULL;
    struct stream_reader *reader = stream_open(operands.items, operands.count);
    int status = arguments.list ? list(finder, reader, format) : filter(finder, reader, &arguments);
    int input_status = stream_close(reader);
    if (finder)
        finder_free(finder);
    return status ? status : input_status;
}

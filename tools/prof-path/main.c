/* prof-path: what a job's time depends on, and what a change would gain. graph/graph.h has the theory. */
#include "common/base/cli.h"
#include "common/stream/scratch_stream.h"
#include "tools/prof-path/graph/ranks.h"
#include "tools/prof-path/graph/records.h"
#include "tools/prof-path/output/doubts.h"
#include "tools/prof-path/output/parts.h"
#include "tools/prof-path/output/path_stream.h"
#include "tools/prof-path/output/prediction.h"

static const struct cli cli = {
    .name = "prof-path",
    .help = "usage: prof-path [--by KEY[,KEY]] [--format FORMAT] [STREAM...]\n"
            "       prof-path [--scale FACTOR:EXPR]... [--host-scale FACTOR] [--by step]\n"
            "                 [--format FORMAT] [STREAM...]\n"
            "       prof-path --stream [-z] [STREAM...]\n"
            "Show the critical path of a capture or a job, or predict its time after a change.\n"
            "\n"
            "  --by KEY             sum the path by kind (the default), rank, type, name or step\n"
            "  --scale FACTOR:EXPR  stretch the tasks and transfers that match, as in prof-grep --where\n"
            "  --host-scale FACTOR  stretch the host's own time; 0 bounds the gain of a captured graph\n"
            "  --format FORMAT      csv, json, markdown or table; by default table on a terminal, else csv\n"
            "  --stream             write the records of the path, for prof-timeline\n"
            "  -z, --compress       compress that stream with zstd\n"
            "\n"
            "example: prof-path --scale '0.8:rank = 2 and computing' JOB\n",
};

struct options {
    struct keys keys;
    struct scales scales;
    double host_factor;
    enum table_format format;
    bool predicts, writes_stream, compress;
    struct cli_operands streams;
};

static struct options parse_options(int argc, char **argv)
{
    struct options options = {.host_factor = 1, .format = table_default_format()};
    bool for_table = false;
    const struct cli_option table[] = {
        {"by", .parse = parse_keys, .place = &options.keys, .given = &for_table},
        {"scale", .parse = parse_scale, .place = &options.scales, .given = &options.predicts},
        {"host-scale", .parse = parse_factor, .place = &options.host_factor, .given = &options.predicts},
        {"format", .parse = table_format_option, .place = &options.format, .given = &for_table},
        {"stream", .given = &options.writes_stream},
        {"compress", 'z', .given = &options.compress},
        {0},
    };
    options.streams = cli_parse(&cli, table, argc, argv);
    if (options.writes_stream && (for_table || options.predicts))
        die_usage("--stream writes the measured path, and takes none of the options of a table");
    if (options.compress && !options.writes_stream)
        die_usage("-z goes with --stream");
    if (options.predicts && options.keys.first && (options.keys.first != BY_STEP || options.keys.second))
        die_usage("a prediction is for the whole span, or --by step");
    if (!options.predicts && !options.keys.first)
        options.keys.first = BY_KIND;
    return options;
}

/* `copy` may be NULL. */
static void read_capture(struct stream_reader *reader, const struct prologue *prologue,
                         struct builder *builder, struct job *job, struct stream_writer *copy)
{
    job_start_capture(job, prologue);
    if (copy)
        stream_write_prologue(copy, prologue);
    for (const struct record *record; (record = stream_next(reader));) {
        job_add_record(job, record);
        if (!path_stream_has(record->type))
            continue;
        builder_add(builder, record);
        if (copy)
            stream_write(copy, record);
    }
    job_end_capture(job);
    builder_finish(builder);
}

static void build_graph(struct graph *graph, struct stream_reader *reader, struct scales *scales,
                        struct stream_writer *copy)
{
    for (enum record_type type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++)
        if (!digest_reads(type) && !(copy ? path_stream_has(type) : type == RECORD_API))
            stream_ignore(reader, type);
    struct job job;
    job_init(&job, JOB_CALLS);
    graph_init(graph);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
        read_capture(reader, prologue, builder_new(graph, prologue, scales), &job, copy);
    job_finish(&job);
    link_ranks(graph, &job);
    job_warn_of_doubts(&job);
    job_free(&job);
}

static struct path_totals print_stream(struct graph *graph, struct stream_reader *reader,
                                       struct options *options)
{
    struct stream_writer *writer = stream_create(options->compress);
    struct scratch_stream copy = scratch_stream_new();
    build_graph(graph, reader, &options->scales, copy.writer);
    struct path_totals totals = write_path_stream(writer, graph, scratch_stream_open(&copy));
    scratch_stream_free(&copy);
    return totals;
}

static struct path_totals print_table(struct graph *graph, struct stream_reader *reader,
                                      struct options *options)
{
    build_graph(graph, reader, &options->scales, NULL);
    struct out *out = out_stdout();
    struct table *table = table_new(out, options->format);
    struct path_totals totals = options->predicts ? write_prediction(table, graph, options->host_factor,
                                                                     options->keys.first == BY_STEP)
                                                  : write_parts(table, graph, options->keys);
    table_finish(table);
    out_close(out);
    return totals;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct stream_reader *reader = stream_open(options.streams.items, options.streams.count);
    struct graph graph;
    struct path_totals totals = options.writes_stream ? print_stream(&graph, reader, &options)
                                                      : print_table(&graph, reader, &options);
    scales_warn_of_unmatched(&options.scales);
    warn_of_doubts(&graph, &totals, options.keys.first == BY_STEP || options.keys.second == BY_STEP);
    graph_free(&graph);
    scales_free(&options.scales);
    return stream_close(reader);
}

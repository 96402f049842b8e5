/* prof-summary: turns a record stream into tables. */
#include <stdlib.h>
#include <unistd.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "tools/prof-summary/registry.h"
#include "tools/prof-summary/report_output.h"
#include "tools/prof-summary/torch/files.h"

enum { DEFAULT_SLICE_ROWS = 1000000 };

static const struct cli cli = {
    .name = "prof-summary",
    .help = "usage: prof-summary [--format FORMAT] [--ranks] [-n ROWS] [--by KEY | --host] REPORT\n"
            "                    [STREAM...]\n"
            "       prof-summary -o DIR [--format FORMAT] [--ranks] [--stamp STAMP] [--slice ROWS]\n"
            "                    [--torch] [STREAM...]\n"
            "       prof-summary --list\n"
            "Print a report on a record stream, or write all the tables of an export.\n"
            "\n"
            "  --list            name the reports\n"
            "  --format FORMAT   csv, json, table or markdown; the default is table on a terminal,\n"
            "                    else csv\n"
            "  --ranks           start each row with the rank; several captures imply it, but for -o\n"
            "  -n, --rows ROWS   top, gaps, bound, peak_memory: how many rows (20); 0 for all\n"
            "                    activity, memory_over_time: how many buckets (100)\n"
            "  --by KEY          overview: a row for each device (the default) or step\n"
            "                    top: name (the default), type, shape, kernel, call, operator or module\n"
            "                    gaps: sum all of them by call, name or operator\n"
            "                    bound: name (the default), type, shape or kernel\n"
            "  --host            top: rank the host's calls and PyTorch's operators\n"
            "  --block-dim       op_summary: repeat Block Num as Block Dim, before the counters\n"
            "  -o, --output DIR  write each table that has rows to DIR/REPORT.csv\n"
            "  --stamp STAMP     name the files REPORT_STAMP.csv\n"
            "  --slice ROWS      start another file after so many rows (1000000); 0 for never\n"
            "  --torch           write the CSV files of torch_npu's ASCEND_PROFILER_OUTPUT instead\n"
            "\n"
            "example: prof-decode PROF_000001 | prof-summary overview\n",
};

/* The arguments of the options, NULL where one was not given. */
struct options {
    const char *by, *format, *rows, *slice;
    struct output_dir dir;
    bool block_dim, host, list, ranks, torch;
    struct cli_operands operands;
};

struct active_report {
    const struct report *report;
    struct report_context context;
    void *state;
    const struct torch_file *torch_file; /* NULL without --torch */
    bool is_idle;                        /* the current capture does not call for it */
};

struct summary {
    struct destination destination;
    ARRAY(struct active_report) reports;
    ARRAY(size_t) readers[RECORD_TYPE_COUNT]; /* the reports that read each type */
};

static struct options read_options(int argc, char **argv)
{
    struct options options = {0};
    const struct cli_option table[] = {
        {"by", .text = &options.by},         {"block-dim", .given = &options.block_dim},
        {"format", .text = &options.format}, {"host", .given = &options.host},
        {"list", .given = &options.list},    {"output", 'o', .text = &options.dir.path},
        {"ranks", .given = &options.ranks},  {"rows", 'n', .text = &options.rows},
        {"slice", .text = &options.slice},   {"stamp", .text = &options.dir.stamp},
        {"torch", .given = &options.torch},  {0},
    };
    options.operands = cli_parse(&cli, table, argc, argv);
    if (options.host && options.by)
        die_usage("--host does not go with --by");
    if (options.host)
        options.by = "host";
    return options;
}

static void list_reports_of_kind(struct table *table, bool answers, const char *kind)
{
    const struct report *report;
    for (size_t i = 0; (report = report_at(i)); i++) {
        if (report->is_variant || is_answer(report) != answers)
            continue;
        table_string(table, report->name);
        table_string(table, report->about);
        if (kind)
            table_string(table, kind);
        table_end_row(table);
    }
}

/* Scripts take every line after the first for a report, so only a terminal gets two lists. */
static void list_reports(const struct options *options)
{
    struct out *out = out_stdout();
    bool in_two = !options->format && isatty(STDOUT_FILENO);
    struct table *table =
        table_new(out, options->format ? table_parse_format(options->format) : TABLE_ALIGNED);
    table_columns(table, in_two ? "For questions,Content" : "Report,Content,Kind");
    list_reports_of_kind(table, true, in_two ? NULL : "answer");
    if (in_two) {
        table_finish(table);
        out_char(out, '\n');
        table = table_new(out, TABLE_ALIGNED);
        table_columns(table, "The vendor's tables,Content");
    }
    list_reports_of_kind(table, false, in_two ? NULL : "table");
    table_finish(table);
    out_close(out);
}

static uint64_t row_count(const char *option, const char *argument, uint64_t fallback)
{
    uint64_t rows = argument ? cli_number(option, argument, UINT64_MAX) : fallback;
    return rows ? rows : UINT64_MAX;
}

static void plan_export(struct summary *summary, const struct options *options)
{
    if (options->rows || options->by)
        die_usage("-n, --by and --host do not go with -o");
    summary->destination = (struct destination){
        .format = options->format ? table_parse_format(options->format) : TABLE_CSV,
        .dir = options->dir,
        .slice_rows = row_count("--slice", options->slice, options->torch ? 0 : DEFAULT_SLICE_ROWS),
        .ranks = options->ranks ? RANKS_ALWAYS : RANKS_NEVER,
    };
    if (table_is_readable(summary->destination.format))
        die_usage("-o writes csv or json; name a report to see it as a table");
    for (const struct torch_file *file = torch_files; options->torch && file->name; file++)
        *ARRAY_PUSH(summary->reports) =
            (struct active_report){.report = find_report(file->report, NULL), .torch_file = file};
    const struct report *report;
    for (size_t i = 0; !options->torch && (report = report_at(i)); i++)
        if (report->in_export)
            *ARRAY_PUSH(summary->reports) = (struct active_report){.report = report};
}

static void plan_report(struct summary *summary, const struct options *options, const char *name)
{
    if (!name)
        die_usage("name a report, such as overview or top (--list names all), or give -o DIR");
    const struct report *report = find_report(name, options->by);
    if (options->torch)
        die_usage("--torch needs -o DIR");
    if (options->slice)
        die_usage("--slice needs -o DIR");
    if (options->rows && !report->default_rows)
        die_usage("%s does not take -n", name);
    enum table_format usual = report->is_tabbed ? TABLE_TABBED
                              : report->is_text ? TABLE_LINES
                                                : table_default_format();
    summary->destination = (struct destination){
        .format = options->format ? table_parse_format(options->format) : usual,
        .slice_rows = UINT64_MAX,
        .ranks = options->ranks ? RANKS_ALWAYS : RANKS_IF_SEVERAL,
    };
    *ARRAY_PUSH(summary->reports) = (struct active_report){.report = report};
}

static struct report_output *new_output(const struct active_report *active,
                                        const struct destination *destination)
{
    const struct report *report = active->report;
    bool name_is_taken = report->has_timeline && destination->dir.path && destination->format == TABLE_JSON;
    char *name = xasprintf("%s%s", active->torch_file ? active->torch_file->name : report->name,
                           name_is_taken ? "_summary" : "");
    struct report_output *output = report_output_new(destination, name, report->columns_grow);
    free(name);
    return output;
}

static void prepare_reports(struct summary *summary, const struct options *options)
{
    for (size_t i = 0; i < summary->reports.count; i++) {
        struct active_report *active = &summary->reports.items[i];
        active->context = (struct report_context){
            .report = active->report,
            .output = new_output(active, &summary->destination),
            .row_limit = row_count("-n", options->rows, active->report->default_rows),
            .key = options->by,
            .totals = xcalloc(1, active->report->totals_size + 1),
            .with_block_dim = options->block_dim,
        };
        for (int type = 0; type < RECORD_TYPE_COUNT; type++)
            if (active->report->reads & READS(type))
                *ARRAY_PUSH(summary->readers[type]) = i;
    }
}

static void summarize_capture(struct summary *summary, struct stream_reader *reader,
                              const struct prologue *prologue, const char *file)
{
    const char *operand = strcmp(file, "standard input") == 0 ? NULL : file;
    for (size_t i = 0; i < summary->reports.count; i++) {
        struct active_report *active = &summary->reports.items[i];
        active->is_idle = active->torch_file && !torch_file_is_wanted(active->torch_file, prologue);
        if (active->is_idle)
            continue;
        active->context.prologue = prologue;
        report_output_begin_capture(active->context.output, &prologue->capture, operand);
        if (active->report->columns)
            report_columns(active->context.output, active->report->columns);
        size_t state_size = active->report->state_size;
        active->state = state_size ? xcalloc(1, state_size) : active->context.output;
        if (active->report->begin)
            active->report->begin(active->state, &active->context);
    }
    for (const struct record *record; (record = stream_next(reader));) {
        bool early = record->type != RECORD_ITERATION && record->timed.early;
        for (size_t i = 0; i < summary->readers[record->type].count; i++) {
            struct active_report *active = &summary->reports.items[summary->readers[record->type].items[i]];
            if (!active->is_idle && (!early || active->report->reads_early))
                active->report->add(active->state, record);
        }
    }
    for (size_t i = 0; i < summary->reports.count; i++) {
        const struct active_report *active = &summary->reports.items[i];
        if (active->is_idle)
            continue;
        if (active->report->end)
            active->report->end(active->state);
        if (active->report->state_size)
            free(active->state);
    }
}

/*
 * Rows must wait until it is known whether a second capture follows. A vendor's table can be huge, so it is
 * printed as it comes where nothing points to one.
 */
static void decide_on_ranks(struct summary *summary, const struct capture *first, int operands)
{
    if (summary->destination.ranks == RANKS_IF_SEVERAL && !is_answer(summary->reports.items[0].report) &&
        operands <= 1 && first->rank == NONE && !first->folder->length)
        summary->destination.ranks = RANKS_NEVER;
}

static void summarize(struct summary *summary, struct stream_reader *reader, int operands)
{
    for (int type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++)
        if (!summary->readers[type].count)
            stream_ignore(reader, (enum record_type)type);
    for (bool first = true;; first = false) {
        /* Looking for the end of a description may take the reader into the next file. */
        const char *file = stream_name(reader);
        const struct prologue *prologue = stream_next_capture(reader);
        if (!prologue)
            return;
        if (first)
            decide_on_ranks(summary, &prologue->capture, operands);
        else if (summary->destination.ranks == RANKS_NEVER)
            die("%s: holds a second capture, %s; give --ranks to report on several", file,
                prologue->capture.directory->bytes);
        summarize_capture(summary, reader, prologue, file);
    }
}

static const char *remedy_of(const struct report *report, const char *key)
{
    const char *remedy = key && report->remedy_for_key ? report->remedy_for_key(key) : report->remedy;
    return remedy ? remedy : "health tells what the capture holds";
}

static void finish(struct summary *summary)
{
    for (size_t i = 0; i < summary->reports.count; i++) {
        const struct report_context *context = &summary->reports.items[i].context;
        if (!summary->destination.dir.path)
            report_output_explain_absence(context->output, remedy_of(context->report, context->key));
        report_output_finish(context->output, context->report->conclude, context->totals);
        free(context->totals);
    }
    if (summary->destination.dir.path)
        output_dir_make(&summary->destination.dir);
    publish_staged_files();
    for (int type = 0; type < RECORD_TYPE_COUNT; type++)
        free(summary->readers[type].items);
    free(summary->reports.items);
}

int main(int argc, char **argv)
{
    struct options options = read_options(argc, argv);
    if (options.list) {
        list_reports(&options);
        return EXIT_SUCCESS;
    }
    output_dir_check(&options.dir);
    struct summary summary = {0};
    struct cli_operands streams = options.operands;
    if (options.dir.path) {
        plan_export(&summary, &options);
    } else {
        plan_report(&summary, &options, streams.count ? streams.items[0] : NULL);
        streams = (struct cli_operands){streams.items + 1, streams.count - 1};
    }
    prepare_reports(&summary, &options);

    struct stream_reader *reader = stream_open(streams.items, streams.count);
    summarize(&summary, reader, streams.count);
    int status = stream_close(reader);
    finish(&summary);
    return status;
}

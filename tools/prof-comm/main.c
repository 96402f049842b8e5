/* prof-comm: bandwidth, wait and idle time of collective communication. */
#include <stdlib.h>

#include "common/base/cli.h"
#include "tools/prof-comm/job/links.h"
#include "tools/prof-comm/job/ranks.h"
#include "tools/prof-comm/read_capture.h"

static const char help[] =
    "usage: prof-comm [--table time|bandwidth|matrix] [--by step] [--ranks] [--format FORMAT]\n"
    "                 [STREAM...]\n"
    "       prof-comm --table ranks|links [--format FORMAT] [STREAM...]\n"
    "       prof-comm -o DIR [--rule LIST] [--type text|db] [--by step] [--ranks] [STREAM...]\n"
    "       prof-comm --straggler|--digest [STREAM...]\n"
    "Tell whether collectives spend their time moving data, waiting for another rank, or idle.\n"
    "\n"
    "  --table time       elapse, transit, wait and idle time of each operator (the default)\n"
    "  --table bandwidth  size, time and packets of each operator, by transport\n"
    "  --table matrix     the same by pair of ranks\n"
    "  --table ranks      the ranks of a job, the likeliest straggler first\n"
    "  --table links      the links of a job, the slowest for its transport first\n"
    "  --by step          sum the operators of each of PyTorch's steps; with -o, write\n"
    "                     torch_npu's two JSON files and analysis.db\n"
    "  --ranks            add the rank column even for one capture; with -o, write DIR/rank_N\n"
    "  --format FORMAT    csv, json, markdown or table; by default table on a terminal, else csv\n"
    "  -o, --output DIR   write communication.json, communication_matrix.json and\n"
    "                     communication_analyzer.db\n"
    "  --rule LIST        which of communication,communication_matrix to write\n"
    "  --type db          write the database only\n"
    "  --straggler        say in words which rank is slow, if any, and its worst wait\n"
    "  --digest           write a small stream of just what ranks, links and prof-path need\n"
    "\n"
    "example: prof-decode JOB | prof-comm --table ranks\n";

static const struct cli cli = {.name = "prof-comm", .help = help};

/* These numbers continue enum op_table_kind. */
enum { TABLE_RANKS = OP_TABLE_MATRIX + 1, TABLE_LINKS };

static const char *const table_names[] = {
    [OP_TABLE_TIME] = "time",     [OP_TABLE_BANDWIDTH] = "bandwidth",
    [OP_TABLE_MATRIX] = "matrix", [TABLE_RANKS] = "ranks",
    [TABLE_LINKS] = "links",
};

struct options {
    unsigned table;
    enum table_format format;
    bool with_ranks, digest, straggler, by_step;
    struct file_options files;
    struct cli_operands streams;
};

static void parse_table(const char *option, const char *name, void *table)
{
    unsigned i = 0;
    while (strcmp(name, table_names[i]) != 0)
        if (++i == COUNT_OF(table_names))
            die_usage("%s %s: expected time, bandwidth, matrix, ranks or links", option, name);
    *(unsigned *)table = i;
}

static void parse_rules(const char *option, const char *list, void *place)
{
    struct file_options *files = place;
    char *copy = xstrdup(list);
    bool valid = true;
    files->communication = files->matrix = false;
    for (char *rest = copy, *rule; (rule = strsep(&rest, ","));) {
        if (strcmp(rule, "communication") == 0)
            files->communication = true;
        else if (strcmp(rule, "communication_matrix") == 0)
            files->matrix = true;
        else
            valid = false;
    }
    free(copy);
    if (!valid)
        die_usage("%s %s: expected communication, communication_matrix, or both with a comma", option, list);
}

static void parse_type(const char *option, const char *type, void *has_json)
{
    if (strcmp(type, "text") != 0 && strcmp(type, "db") != 0)
        die_usage("%s %s: expected text or db", option, type);
    *(bool *)has_json = strcmp(type, "text") == 0;
}

static void parse_by(const char *option, const char *key, void *by_step)
{
    if (strcmp(key, "step") != 0)
        die_usage("%s %s: expected step", option, key);
    *(bool *)by_step = true;
}

static struct options parse_options(int argc, char **argv)
{
    struct options options = {.format = table_default_format(),
                              .files = {.communication = true, .matrix = true, .json = true}};
    bool for_table = false, for_files = false;
    const struct cli_option table[] = {
        {"table", .parse = parse_table, .place = &options.table, .given = &for_table},
        {"ranks", .given = &options.with_ranks},
        {"format", .parse = table_format_option, .place = &options.format, .given = &for_table},
        {"output", 'o', .text = &options.files.dir.path},
        {"rule", .parse = parse_rules, .place = &options.files, .given = &for_files},
        {"type", .parse = parse_type, .place = &options.files.json, .given = &for_files},
        {"digest", .given = &options.digest},
        {"straggler", .given = &options.straggler},
        {"by", .parse = parse_by, .place = &options.by_step},
        {0},
    };
    options.streams = cli_parse(&cli, table, argc, argv);
    options.files.by_rank = options.with_ranks;
    if (for_table + options.straggler + options.digest + (options.files.dir.path != NULL) > 1)
        die_usage("choose one of a table (--table, --format), files (-o), --straggler and --digest");
    if (for_files && !options.files.dir.path)
        die_usage("--rule and --type choose among the files of -o DIR");
    if (options.by_step && (options.digest || options.straggler || options.table > OP_TABLE_MATRIX))
        die_usage("--by step goes with the tables time, bandwidth and matrix, or with -o DIR");
    output_dir_check(&options.files.dir);
    return options;
}

static void read_captures(struct stream_reader *reader, struct consumers consumers, bool several)
{
    ignore_unneeded(reader, &consumers);
    const struct prologue *prologue;
    for (size_t count = 0; (prologue = stream_next_capture(reader)); count++) {
        if (count > 0 && !several)
            die("%s: a second capture, %s; give --ranks to keep them apart", stream_name(reader),
                prologue->capture.directory->bytes);
        analyze_capture(reader, prologue, &consumers);
    }
    if (consumers.job)
        job_finish(consumers.job);
}

static void print_ranks(struct stream_reader *reader, const struct options *options)
{
    struct job job;
    job_init(&job, JOB_CALLS);
    read_captures(reader, (struct consumers){.job = &job}, true);
    struct blame blame = blame_ranks(&job);
    job_warn_of_doubts(&job);
    struct out *out = out_stdout();
    if (options->straggler) {
        write_straggler(out, &blame);
    } else {
        struct table *table = table_new(out, options->format);
        write_ranks(table, &blame);
        table_finish(table);
    }
    out_close(out);
    free(blame.ranks.items);
    job_free(&job);
}

static void print_table(struct stream_reader *reader, const struct options *options)
{
    struct out *out = out_stdout();
    struct table *table = table_new(out, options->format);
    bool with_heat_map = options->format == TABLE_ALIGNED &&
                         (options->table == OP_TABLE_MATRIX || options->table == TABLE_LINKS);
    struct job job;
    job_init(&job, JOB_LINKS);
    if (options->table <= OP_TABLE_MATRIX) {
        struct op_table op_table = {.table = table,
                                    .format = options->format,
                                    .kind = options->table,
                                    .with_ranks = options->with_ranks,
                                    .by_step = options->by_step};
        op_table_start(&op_table);
        struct consumers consumers = {
            .op_table = &op_table, .by_step = options->by_step, .job = with_heat_map ? &job : NULL};
        read_captures(reader, consumers, true);
        op_table_finish(&op_table);
    } else {
        read_captures(reader, (struct consumers){.job = &job}, true);
        job_warn_of_doubts(&job);
    }

    struct sorter *links = sort_links(&job);
    if (options->table == TABLE_LINKS)
        write_links(table, options->format, &job, links);
    table_finish(table);
    if (with_heat_map)
        draw_heat_map(out, links);
    out_close(out);
    sorter_free(links);
    job_free(&job);
}

static void write_files(struct stream_reader *reader, const struct options *options)
{
    struct output_files *files = output_files_new(&options->files);
    read_captures(reader, (struct consumers){.files = files, .by_step = options->by_step},
                  options->with_ranks);
    output_files_finish(files);
}

static void write_digest(struct stream_reader *reader)
{
    struct digest_writer writer = {.stream = stream_create(true)};
    read_captures(reader, (struct consumers){.digest = &writer}, true);
    digest_writer_finish(&writer);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct stream_reader *reader = stream_open(options.streams.items, options.streams.count);
    if (options.digest)
        write_digest(reader);
    else if (options.files.dir.path)
        write_files(reader, &options);
    else if (options.straggler || options.table == TABLE_RANKS)
        print_ranks(reader, &options);
    else
        print_table(reader, &options);
    return stream_close(reader);
}

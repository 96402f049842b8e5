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
    "       prof-comm --digest [STREAM...]\n"
    "Tell whether collectives spend their time moving data, waiting for another rank, or idle.\n"
    "\n"
    "  --table time       elapse, transit, wait and idle time of each operator (the default)\n"
    "  --table bandwidth  size, time and packets of each operator, by transport\n"
    "  --table matrix     the same by pair of ranks\n"
    "  --table ranks      the ranks of a job, the likeliest straggler first\n"
    "  --table links      the links of a job, the slowest for its transport first\n"
    "  --by step          sum the operators of each of PyTorch's steps; with -o, write\n"
    "                     torch_npu's two JSON files and analysis.db\n"
    "  --ranks            take several captures: add a rank column, or write DIR/rank_N\n"
    "  --format FORMAT    csv, json, markdown or table; by default table on a terminal, else csv\n"
    "  -o, --output DIR   write communication.json, communication_matrix.json and\n"
    "                     communication_analyzer.db\n"
    "  --rule LIST        which of communication,communication_matrix to write\n"
    "  --type db          write the database only\n"
    "  --digest           write a small stream that holds just what ranks and links need\n"
    "\n"
    "example: prof-decode JOB | prof-comm --table ranks\n";

enum {
    OPTION_TABLE = OPTION_FIRST_FREE,
    OPTION_RANKS,
    OPTION_FORMAT,
    OPTION_RULE,
    OPTION_TYPE,
    OPTION_DIGEST,
    OPTION_BY
};

static const struct option long_options[] = {
    {"table", required_argument, NULL, OPTION_TABLE},
    {"ranks", no_argument, NULL, OPTION_RANKS},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"output", required_argument, NULL, 'o'},
    {"rule", required_argument, NULL, OPTION_RULE},
    {"type", required_argument, NULL, OPTION_TYPE},
    {"digest", no_argument, NULL, OPTION_DIGEST},
    {"by", required_argument, NULL, OPTION_BY},
    CLI_COMMON_OPTIONS,
};

static const struct cli cli = {"prof-comm", help, "o:", long_options};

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
    bool with_ranks, digest, by_step;
    struct file_options files;
};

static unsigned parse_table(const char *name)
{
    for (unsigned i = 0; i < COUNT_OF(table_names); i++)
        if (strcmp(name, table_names[i]) == 0)
            return i;
    die_usage("--table %s: expected time, bandwidth, matrix, ranks or links", name);
}

static void parse_rules(const char *list, struct file_options *files)
{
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
        die_usage("--rule %s: expected communication, communication_matrix, or both with a comma", list);
}

static bool type_has_json(const char *type)
{
    if (strcmp(type, "text") != 0 && strcmp(type, "db") != 0)
        die_usage("--type %s: expected text or db", type);
    return strcmp(type, "text") == 0;
}

static bool parse_by(const char *key)
{
    if (strcmp(key, "step") != 0)
        die_usage("--by %s: expected step", key);
    return true;
}

static struct options parse_options(int argc, char **argv)
{
    struct options options = {.format = table_default_format(),
                              .files = {.communication = true, .matrix = true, .json = true}};
    bool for_table = false, for_files = false;
    for (int option; (option = cli_next(&cli, argc, argv)) != -1;) {
        for_table |= option == OPTION_TABLE || option == OPTION_FORMAT;
        for_files |= option == OPTION_RULE || option == OPTION_TYPE;
        if (option == OPTION_TABLE)
            options.table = parse_table(optarg);
        else if (option == OPTION_FORMAT)
            options.format = table_parse_format(optarg);
        else if (option == OPTION_RANKS)
            options.with_ranks = options.files.by_rank = true;
        else if (option == OPTION_DIGEST)
            options.digest = true;
        else if (option == OPTION_BY)
            options.by_step = parse_by(optarg);
        else if (option == OPTION_RULE)
            parse_rules(optarg, &options.files);
        else if (option == OPTION_TYPE)
            options.files.json = type_has_json(optarg);
        else
            options.files.dir.path = optarg;
    }
    if (for_table + options.digest + (options.files.dir.path != NULL) > 1)
        die_usage("choose one of a table (--table, --format), files (-o) and --digest");
    if (for_files && !options.files.dir.path)
        die_usage("--rule and --type choose among the files of -o DIR");
    if (options.by_step && (options.digest || options.table > OP_TABLE_MATRIX))
        die_usage("--by step goes with the tables time, bandwidth and matrix, or with -o DIR");
    output_dir_check(&options.files.dir);
    return options;
}

/* `job` may be NULL. */
static void read_captures(struct stream_reader *reader, struct consumers consumers, struct job *job,
                          bool several)
{
    if (job) {
        consumers.consume_digest = job_add;
        consumers.digest_context = job;
    }
    ignore_unneeded(reader, &consumers);
    const struct prologue *prologue;
    for (size_t count = 0; (prologue = stream_next_capture(reader)); count++) {
        if (count > 0 && !several)
            die("%s: a second capture, %s; give --ranks to keep them apart", stream_name(reader),
                prologue->capture.directory->bytes);
        if (job)
            job_start_capture(job, prologue);
        analyze_capture(reader, prologue, &consumers);
        if (job)
            job_end_capture(job);
    }
}

static void print_table(struct stream_reader *reader, const struct options *options)
{
    struct out *out = out_stdout();
    struct table *table = table_new(out, options->format);
    bool with_heat_map = options->format == TABLE_ALIGNED &&
                         (options->table == OP_TABLE_MATRIX || options->table == TABLE_LINKS);
    struct job job;
    job_init(&job, options->table == TABLE_RANKS);
    if (options->table <= OP_TABLE_MATRIX) {
        struct op_table op_table = {.table = table,
                                    .format = options->format,
                                    .kind = options->table,
                                    .with_ranks = options->with_ranks,
                                    .by_step = options->by_step};
        op_table_start(&op_table);
        read_captures(reader, (struct consumers){.op_table = &op_table, .by_step = options->by_step},
                      with_heat_map ? &job : NULL, options->with_ranks);
    } else {
        read_captures(reader, (struct consumers){0}, &job, true);
        job_warn_of_missing_ranks(&job);
    }

    struct sorter *links = sort_links(&job);
    if (options->table == TABLE_RANKS)
        write_ranks(table, &job);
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
    read_captures(reader, (struct consumers){.files = files, .by_step = options->by_step}, NULL,
                  options->with_ranks);
    output_files_finish(files);
}

static void write_digest(struct stream_reader *reader)
{
    struct digest_writer writer = {.stream = stream_create(true)};
    struct consumers consumers = {.consume_digest = digest_writer_add, .digest_context = &writer};
    ignore_unneeded(reader, &consumers);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        digest_writer_start_capture(&writer, prologue);
        analyze_capture(reader, prologue, &consumers);
    }
    digest_writer_finish(&writer);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct stream_reader *reader = stream_open(argv + optind, argc - optind);
    if (options.digest)
        write_digest(reader);
    else if (options.files.dir.path)
        write_files(reader, &options);
    else
        print_table(reader, &options);
    return stream_close(reader);
}

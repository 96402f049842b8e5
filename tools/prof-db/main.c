/* prof-db: the record stream as SQLite databases, in the schemas of the vendor's tools. */
#include <stdlib.h>
#include <string.h>

#include "common/analysis/core_counters.h"
#include "common/base/cli.h"
#include "common/base/files.h"
#include "common/base/sqlite.h"
#include "common/sort/sorter.h"
#include "tools/prof-db/destinations.h"
#include "tools/prof-db/export.h"
#include "tools/prof-db/intermediate/intermediate.h"
#include "tools/prof-db/parts.h"

/* Less than the default, because the strings and the buffers of many open databases need room too. */
enum { SORTER_BUDGET = 10 << 20 };

/* Each database would otherwise fill a page cache of its own, and a capture may have dozens. */
enum { SQLITE_BUDGET = 8 << 20 };

static const struct cli cli = {
    .name = "prof-db",
    .help = "usage: prof-db [--sqlite DIR] FILE [STREAM...]\n"
            "       prof-db [--torch] -o DIR [STREAM...]\n"
            "       prof-db [--sqlite DIR] --parts DIR [STREAM...]\n"
            "       prof-db --sqlite-only DIR [STREAM...]\n"
            "Write a record stream as an SQLite database with the tables of the vendor's msprof_*.db.\n"
            "\n"
            "  -o, --output DIR   write a database for each capture, also as MindStudio Insight wants it\n"
            "  --torch            with -o, write one capture as ascend_pytorch_profiler[_RANK].db\n"
            "  --parts DIR        write one capture as host.db and device_N.db\n"
            "  --sqlite DIR       also write the vendor's intermediate databases, DIR/*/sqlite/*.db\n"
            "  --sqlite-only DIR  write only those\n"
            "\n"
            "example: prof-decode PROF_* | prof-db run.db && sqlite3 run.db 'SELECT count(*) FROM TASK'\n",
};

/* Where one capture goes. Each member may be NULL. */
struct targets {
    const char *file, *parts, *sqlite;
};

struct options {
    struct targets targets;
    struct output_dir dir;
    bool torch, sqlite_only;
    struct cli_operands streams;
};

static void write_capture(struct stream_reader *reader, const struct prologue *prologue,
                          const struct targets *targets)
{
    struct db_export *whole = targets->file ? db_export_new(targets->file, prologue) : NULL;
    struct parts *parts = targets->parts ? parts_new(targets->parts, prologue) : NULL;
    struct intermediate *intermediate = targets->sqlite ? intermediate_new(targets->sqlite, prologue) : NULL;
    struct counter_plan *plan = counter_plan_new(prologue);
    for (const struct record *record; (record = stream_next(reader));) {
        bool has_counters = record->type == RECORD_TASK && record->task.has_counters;
        const double *counters = has_counters ? counter_plan_evaluate(plan, &record->task) : NULL;
        if (whole)
            db_export_add(whole, record, counters);
        if (parts)
            parts_add(parts, record, counters);
        if (intermediate)
            intermediate_add(intermediate, record, counters);
    }
    counter_plan_free(plan);
    if (intermediate)
        intermediate_finish(intermediate);
    if (parts)
        parts_finish(parts);
    if (whole)
        db_export_finish(whole);
}

static void write_each_capture(struct stream_reader *reader, struct capture_paths *paths)
{
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
        write_capture(reader, prologue, &(struct targets){.file = capture_paths_add(paths, prologue)});
    output_dir_make(paths->dir);
}

static void write_single_capture(struct stream_reader *reader, const struct options *options)
{
    const struct prologue *prologue = stream_next_capture(reader);
    if (!prologue)
        die("%s: holds no capture", stream_name(reader));
    if (options->torch && prologue->frameworks.count == 0)
        die("%s: has no records of PyTorch; --torch needs the *_ascend_pt directory, not the capture in it",
            stream_name(reader));
    struct targets targets = options->targets;
    char *torch_path = options->torch ? torch_database_path(&options->dir, prologue) : NULL;
    if (torch_path)
        targets.file = torch_path;
    write_capture(reader, prologue, &targets);
    free(torch_path);
    if (stream_next_capture(reader))
        die("%s: holds more than one capture; %s", stream_name(reader),
            options->torch || targets.sqlite ? "give one at a time" : "use -o DIR for a database each");
}

static void parse_directory(const char *option, const char *value, void *path)
{
    if (!*value)
        die_usage("%s needs the name of a directory", option);
    *(const char **)path = value;
}

static struct options read_options(int argc, char **argv)
{
    struct options options = {0};
    struct targets *targets = &options.targets;
    const struct cli_option table[] = {
        {"output", 'o', .parse = parse_directory, .place = &options.dir.path},
        {"torch", .given = &options.torch},
        {"parts", .parse = parse_directory, .place = &targets->parts},
        {"sqlite", .parse = parse_directory, .place = &targets->sqlite},
        {"sqlite-only", .parse = parse_directory, .place = &targets->sqlite, .given = &options.sqlite_only},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    int forms = (options.dir.path != NULL) + (targets->parts != NULL) + options.sqlite_only;
    if (forms > 1)
        die_usage("give only one of -o, --parts and --sqlite-only");
    if (options.torch && !options.dir.path)
        die_usage("--torch needs -o DIR");
    if (targets->sqlite && options.dir.path)
        die_usage("--sqlite is for one capture, and does not go with -o");
    if (forms == 0) {
        if (!operands.count || !*operands.items[0] || strcmp(operands.items[0], "-") == 0)
            die_usage("name the database file to write");
        targets->file = *operands.items++;
        operands.count--;
        refuse_to_replace_input(targets->file);
    }
    options.streams = operands;
    return options;
}

/* The settings are only for speed, so a refusal does not matter. */
static void configure_sqlite(void)
{
    (void)sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
    /* Each connection would otherwise begin by touching 20 pages of cache, which few of them need. */
    (void)sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    sqlite3_soft_heap_limit64(SQLITE_BUDGET);
}

int main(int argc, char **argv)
{
    struct options options = read_options(argc, argv);
    sorter_set_budget(SORTER_BUDGET);
    configure_sqlite();
    struct capture_paths paths = {.dir = &options.dir};
    struct stream_reader *reader = stream_open(options.streams.items, options.streams.count);
    stream_ignore(reader, RECORD_ITERATION);
    if (!options.targets.sqlite)
        stream_ignore(reader, RECORD_LAUNCH);
    if (options.dir.path && !options.torch)
        write_each_capture(reader, &paths);
    else
        write_single_capture(reader, &options);
    int status = stream_close(reader);
    publish_staged_files();
    capture_paths_finish(&paths);
    return status;
}

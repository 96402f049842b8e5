#include "tools/prof-report/filter_tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/files.h"
#include "common/base/process.h"
#include "common/base/sqlite.h"
#include "common/base/terminal_text.h"
#include "common/base/text.h"

enum { ARGUMENT_LIMIT = 12, MESSAGES_LIMIT = 4000, WIDEST_VALUE = 400 };

struct running_filter {
    struct process process;
    FILE *output;
    int errors;
    const char *command, *messages;
    char *line;
    size_t line_capacity;
};

static struct running_filter start(struct filters *filters, int stream, const char *command,
                                   const char *options)
{
    struct running_filter run = {.errors = open_scratch_file(), .command = command};
    char *words = (char *)text_format(&filters->arena, "%s%s", command, options)->bytes;
    const char *arguments[ARGUMENT_LIMIT + 1] = {0};
    for (size_t i = 0; words && i < ARGUMENT_LIMIT; i++)
        arguments[i] = strsep(&words, " ");
    if (lseek(stream, 0, SEEK_SET) != 0)
        die_errno("%s", scratch_name);
    run.process = process_start(arguments, stream, run.errors);
    if (!(run.output = fdopen(dup(run.process.output), "r")))
        die_errno("%s", run.command);
    return run;
}

static bool next_line(struct running_filter *run)
{
    if (getline(&run->line, &run->line_capacity, run->output) >= 0)
        return true;
    if (!feof(run->output))
        die_errno("%s", run->command);
    return false;
}

/* A filter may warn of each capture, but it ends with what holds for all, or with why it failed. */
static const char *last_lines(struct filters *filters, int file)
{
    char bytes[MESSAGES_LIMIT];
    off_t end = lseek(file, 0, SEEK_END);
    if (end < 0)
        die_errno("%s", scratch_name);
    size_t size = MIN((size_t)end, sizeof bytes);
    read_all_at(file, bytes, size, end - (off_t)size, scratch_name);
    size -= size && bytes[size - 1] == '\n';
    const char *cut = (size_t)end > sizeof bytes ? memchr(bytes, '\n', size) : NULL;
    const char *first = cut ? cut + 1 : bytes;
    return text_new(&filters->arena, first, size - (size_t)(first - bytes))->bytes;
}

/*
 * Waits for the filter, and returns whether it succeeded. A failure is fatal unless the filter `may_refuse`,
 * and trouble with a scratch file is no refusal.
 */
static bool finish(struct filters *filters, struct running_filter *run, bool may_refuse)
{
    (void)fclose(run->output);
    free(run->line);
    int status = process_finish(&run->process);
    run->messages = last_lines(filters, run->errors);
    close(run->errors);
    if (!status || status == EXIT_PARTIAL)
        return true;
    if (status != EXIT_FAILURE || !may_refuse || strstr(run->messages, scratch_name))
        die("%s failed: %s", run->command, run->messages);
    return false;
}

static void bind_text(sqlite3_stmt *statement, const char *text, size_t length)
{
    sqlite_check(sqlite3_db_handle(statement),
                 sqlite3_bind_text(statement, 1, text, (int)length, SQLITE_STATIC));
}

static struct filter_table create_table(struct filters *filters)
{
    struct filter_table table = {.number = ++filters->table_count, .messages = ""};
    sqlite_execute(filters->db,
                   text_format(&filters->arena,
                               "CREATE TABLE output%1$u (place INTEGER PRIMARY KEY, row, rank TEXT, device);"
                               "CREATE INDEX devices%1$u ON output%1$u (device)",
                               table.number)
                       ->bytes);
    return table;
}

/* clang-format off */
#define WITH_NAMES \
    "SELECT json_set(row, '$.Capture', capture, '$.Device', device), rank, device FROM (" \
    "  SELECT *, coalesce(nullif(capture, '') || ', ', '') ||" \
    "    coalesce('device ' || nullif(" CELL("Device_id") ", 'host'), 'the host') AS device FROM (" \
    "  SELECT *, CASE typeof(rank) WHEN 'integer' THEN 'rank ' || rank" \
    "    ELSE coalesce(nullif(" CELL("folder") ", 'N/A'), rank) END AS capture FROM (" \
    "  SELECT row, coalesce(" CELL("rank") ", '') AS rank FROM (SELECT ?1 AS row))))"
/* clang-format on */

/* A table in JSON has one object on each line. */
static struct filter_table read_table(struct filters *filters, int stream, const char *command,
                                      bool may_refuse)
{
    struct filter_table table = create_table(filters);
    sqlite3_stmt *insert = sqlite_prepare(
        filters->db,
        text_format(&filters->arena, "INSERT INTO output%u (row, rank, device) " WITH_NAMES, table.number)
            ->bytes);
    struct running_filter run = start(filters, stream, command, " --format=json");
    while (next_line(&run)) {
        const char *end = strrchr(run.line, '}');
        if (!end)
            continue;
        bind_text(insert, run.line, (size_t)(end + 1 - run.line));
        sqlite_run(insert);
        table.row_count++;
    }
    sqlite3_finalize(insert);
    if (!finish(filters, &run, may_refuse))
        table = create_table(filters);
    table.messages = run.messages;
    return table;
}

struct filter_table run_filter(struct filters *filters, int stream, const char *command)
{
    return read_table(filters, stream, command, false);
}

struct filter_table try_filter(struct filters *filters, int stream, const char *command)
{
    return read_table(filters, stream, command, true);
}

int filter_stream(struct filters *filters, int stream, const char *command)
{
    int copy = open_scratch_file();
    struct running_filter run = start(filters, stream, command, "");
    char bytes[1 << 16];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, run.output));)
        write_all(copy, bytes, size, scratch_name);
    if (ferror(run.output))
        die_errno("%s", command);
    if (finish(filters, &run, true))
        return copy;
    close(copy);
    return -1;
}

/* A name can have a megabyte, which is all that the page may have. */
static const char *keep_column(struct filters *filters, sqlite3_stmt *query, int column)
{
    char *text = xstrdup(sqlite_column_string(query, column));
    size_t length = shorten_text(text, disarm_text(text, strlen(text), true), WIDEST_VALUE);
    const char *kept = text_new(&filters->arena, text, MIN(length, (size_t)4 * WIDEST_VALUE))->bytes;
    free(text);
    return kept;
}

static void *keep_items(struct filters *filters, void *items, size_t size)
{
    void *kept = size ? memcpy(arena_alloc(&filters->arena, size), items, size) : NULL;
    free(items);
    return kept;
}

static struct row split_row(struct filters *filters, sqlite3_stmt *members, const char *json)
{
    ARRAY(struct value) values = {0};
    bind_text(members, json, strlen(json));
    while (sqlite_next_row(members)) {
        bool is_number = sqlite3_column_int(members, 2);
        double number = is_number ? sqlite3_column_double(members, 1) : NAN;
        *ARRAY_PUSH(values) =
            (struct value){keep_column(filters, members, 0), keep_column(filters, members, 1), number};
    }
    sqlite_check(filters->db, sqlite3_reset(members));
    return (struct row){keep_items(filters, values.items, values.count * sizeof *values.items), values.count};
}

struct rows select_rows(struct filters *filters, const struct filter_table *table, const char *query,
                        const char *argument)
{
    sqlite3_stmt *objects =
        sqlite_prepare(filters->db, text_format(&filters->arena, "WITH output AS (SELECT * FROM output%u) %s",
                                                table->number, query)
                                        ->bytes);
    sqlite3_stmt *members =
        sqlite_prepare(filters->db, "SELECT key, value, type IN ('integer', 'real') FROM json_each(?1) "
                                    "WHERE value IS NOT 'N/A'");
    if (argument)
        bind_text(objects, argument, strlen(argument));
    ARRAY(struct row) rows = {0};
    while (sqlite_next_row(objects)) {
        struct row row = split_row(filters, members, sqlite_column_string(objects, 0));
        *ARRAY_PUSH(rows) = row;
    }
    sqlite3_finalize(members);
    sqlite3_finalize(objects);
    return (struct rows){keep_items(filters, rows.items, rows.count * sizeof *rows.items), rows.count};
}

struct rows first_rows(struct filters *filters, const struct filter_table *table, size_t limit)
{
    return select_rows(filters, table,
                       text_format(&filters->arena, "SELECT row FROM output LIMIT %zu", limit)->bytes, NULL);
}

size_t count_rows(struct filters *filters, const struct filter_table *table, const char *condition,
                  const char *argument)
{
    struct text *query =
        text_format(&filters->arena, "SELECT json_object('rows', count(*)) FROM output WHERE %s", condition);
    return (size_t)row_number(select_rows(filters, table, query->bytes, argument).items, "rows");
}

struct filter_table derive_table(struct filters *filters, const struct filter_table *table, const char *query)
{
    struct filter_table derived = create_table(filters);
    sqlite_execute(filters->db, text_format(&filters->arena,
                                            "WITH output AS (SELECT * FROM output%u) "
                                            "INSERT INTO output%u (row, rank, device) %s",
                                            table->number, derived.number, query)
                                    ->bytes);
    derived.row_count = (size_t)sqlite3_changes(filters->db);
    return derived;
}

static const struct value *find_value(const struct row *row, const char *heading)
{
    static const struct value absent = {"", "", NAN};
    for (size_t i = 0; i < row->count; i++)
        if (strcmp(row->values[i].heading, heading) == 0)
            return &row->values[i];
    return &absent;
}

const char *row_text(const struct row *row, const char *heading)
{
    return find_value(row, heading)->text;
}

double row_number(const struct row *row, const char *heading)
{
    return find_value(row, heading)->number;
}

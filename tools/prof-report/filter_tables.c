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

enum { ARGUMENT_LIMIT = 12, MESSAGES_LIMIT = 2000, WIDEST_VALUE = 300 };

struct running_filter {
    struct process process;
    FILE *output;
    int errors;
    const char *command;
    char *line;
    size_t line_capacity;
};

static struct running_filter start(struct filters *filters, const char *command, const char *format)
{
    bool needs_ranks = filters->several && strncmp(command, "prof-summary", strlen("prof-summary")) == 0;
    struct running_filter run = {.errors = open_scratch_file()};
    run.command = text_format(&filters->arena, "%s%s", command, needs_ranks ? " --ranks" : "")->bytes;
    char *words = (char *)text_format(&filters->arena, "%s --format=%s", run.command, format)->bytes;
    const char *arguments[ARGUMENT_LIMIT + 1] = {0};
    for (size_t i = 0; words && i < ARGUMENT_LIMIT; i++)
        arguments[i] = strsep(&words, " ");
    if (lseek(filters->stream, 0, SEEK_SET) != 0)
        die_errno("%s", scratch_name);
    run.process = process_start(arguments, filters->stream, run.errors);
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

/* Waits for the filter, and returns what it said on standard error. */
static const char *finish(struct filters *filters, struct running_filter *run)
{
    (void)fclose(run->output);
    free(run->line);
    int status = process_finish(&run->process);
    char messages[MESSAGES_LIMIT];
    ssize_t size = pread(run->errors, messages, sizeof messages, 0);
    if (size < 0)
        die_errno("%s", scratch_name);
    close(run->errors);
    if (status && status != EXIT_PARTIAL)
        die("%s failed: %.*s", run->command, (int)MAX(size - 1, 0), messages);
    return text_new(&filters->arena, messages, (size_t)size)->bytes;
}

static void bind_text(sqlite3_stmt *statement, const char *text, size_t length)
{
    sqlite_check(sqlite3_db_handle(statement),
                 sqlite3_bind_text(statement, 1, text, (int)length, SQLITE_STATIC));
}

/* A table in JSON has one object on each line. */
struct filter_table run_filter(struct filters *filters, const char *command)
{
    struct filter_table table = {.number = ++filters->table_count};
    sqlite_execute(filters->db,
                   text_format(&filters->arena,
                               "CREATE TABLE output%u (place INTEGER PRIMARY KEY, row, rank TEXT)",
                               table.number)
                       ->bytes);
    sqlite3_stmt *insert = sqlite_prepare(
        filters->db,
        text_format(&filters->arena,
                    "INSERT INTO output%u VALUES (NULL, ?1, coalesce(json_extract(?1, '$.rank'), ''))",
                    table.number)
            ->bytes);
    struct running_filter run = start(filters, command, "json");
    while (next_line(&run)) {
        const char *end = strrchr(run.line, '}');
        if (!end)
            continue;
        bind_text(insert, run.line, (size_t)(end + 1 - run.line));
        sqlite_run(insert);
        table.row_count++;
    }
    sqlite3_finalize(insert);
    table.command = run.command;
    table.messages = finish(filters, &run);
    return table;
}

const char *filter_conclusion(struct filters *filters, const char *command)
{
    char paragraph[MESSAGES_LIMIT];
    size_t length = 0;
    struct running_filter run = start(filters, command, "table");
    while (next_line(&run)) {
        size_t taken = MIN(strlen(run.line), sizeof paragraph - length);
        memcpy(paragraph + length, run.line, taken);
        length = run.line[0] == '\n' ? 0 : length + taken;
    }
    finish(filters, &run);
    return text_new(&filters->arena, paragraph, length)->bytes;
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
                        const char *rank)
{
    sqlite3_stmt *objects =
        sqlite_prepare(filters->db, text_format(&filters->arena, "WITH output AS (SELECT * FROM output%u) %s",
                                                table->number, query)
                                        ->bytes);
    sqlite3_stmt *members =
        sqlite_prepare(filters->db, "SELECT key, value, type IN ('integer', 'real') FROM json_each(?1)");
    if (rank)
        bind_text(objects, rank, strlen(rank));
    ARRAY(struct row) rows = {0};
    while (sqlite_next_row(objects)) {
        struct row row = split_row(filters, members, sqlite_column_string(objects, 0));
        *ARRAY_PUSH(rows) = row;
    }
    sqlite3_finalize(members);
    sqlite3_finalize(objects);
    return (struct rows){keep_items(filters, rows.items, rows.count * sizeof *rows.items), rows.count};
}

struct rows first_rows(struct filters *filters, const struct filter_table *table, const char *rank,
                       size_t limit)
{
    struct text *query =
        text_format(&filters->arena, "SELECT row FROM output WHERE ?1 IS NULL OR rank = ?1 LIMIT %zu", limit);
    return select_rows(filters, table, query->bytes, rank);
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

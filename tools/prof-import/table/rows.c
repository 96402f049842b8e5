#include "tools/prof-import/table/rows.h"

#include <inttypes.h>
#include <strings.h>

#include "tools/prof-import/table/numbers.h"

/* A device stamps in steps of 20 ns or less, so chance does not make so many times all whole microseconds. */
enum { TELLING_ROWS = 8 };
/* A column of counts never shows a decimal mark, so the search for one must end. */
enum { ROWS_SEARCHED_FOR_MARKS = 1000 };
enum { NS_DIGITS = 3, NS_PER_US = 1000 };

#define ROUNDING_ADVICE "use the file as the profiler wrote it, or open that with this column as text"

/* The vendor does not quote names, so each comma in one adds a cell. */
static bool measure_row(struct rows *rows)
{
    const struct csv *csv = &rows->csv;
    size_t width = csv->starts.count, wanted = rows->layout.width;
    while (width > wanted && !*csv_cell(csv, width - 1))
        width--;
    rows->surplus = width > wanted && csv->separator == ',' ? width - wanted : 0;
    if (width - rows->surplus == wanted)
        return true;
    return import_fail(csv->import, "line %" PRIu64 " has %zu cells under %zu headings, so the file is %s",
                       csv->line, width, wanted, csv->ended_line ? "damaged" : "truncated");
}

static const char *cell_at(const struct rows *rows, size_t place)
{
    if (place == NO_COLUMN)
        return "";
    return csv_cell(&rows->csv, place > rows->layout.places[NAME] ? place + rows->surplus : place);
}

static void note_mark(const struct rows *rows, size_t place, char *mark)
{
    if (!*mark)
        *mark = decimal_mark_of(cell_at(rows, place));
}

/* A metric that shows no mark goes by the others, and then by the durations. The vendor writes a point. */
static void complete_marks(struct rows *rows, size_t metrics)
{
    if (!rows->decimal_mark)
        rows->decimal_mark = '.';
    char usual = rows->decimal_mark;
    for (size_t i = metrics; i-- > 0;)
        if (rows->metric_marks[i])
            usual = rows->metric_marks[i];
    for (size_t i = 0; i < metrics; i++)
        if (!rows->metric_marks[i])
            rows->metric_marks[i] = usual;
}

/*
 * In each column, the first number that shows its decimal mark decides for those such as 1,234. Columns may
 * differ, since a spreadsheet rewrites only those that it takes for numbers.
 */
static void find_decimal_marks(struct rows *rows)
{
    struct csv *csv = &rows->csv;
    const struct layout *layout = &rows->layout;
    struct csv_place first = csv_tell(csv);
    size_t metrics = csv->import->prologue.columns.count;
    uint64_t doubtful_line = 0;
    for (uint64_t seen = 0;
         (!rows->decimal_mark || seen < ROWS_SEARCHED_FOR_MARKS) && csv_next(csv) && measure_row(rows);
         seen++) {
        for (size_t i = 0; i < metrics; i++)
            note_mark(rows, layout->metric_places[i], &rows->metric_marks[i]);
        note_mark(rows, layout->places[DURATION], &rows->decimal_mark);
        if (rows->decimal_mark || !strchr(cell_at(rows, layout->places[DURATION]), ','))
            continue;
        if (decimal_mark_of(cell_at(rows, layout->places[START])) == ',')
            rows->decimal_mark = ',';
        if (!doubtful_line)
            doubtful_line = csv->line;
    }
    if (!rows->decimal_mark && doubtful_line)
        import_fail(csv->import,
                    "line %" PRIu64
                    ": the comma in %s may mark thousands or decimals; save it with decimal points",
                    doubtful_line, layout->headings[DURATION]);
    complete_marks(rows, metrics);
    csv_seek(csv, first);
}

bool rows_open(struct rows *rows, struct import *import, bool is_first)
{
    *rows = (struct rows){0};
    if (csv_open(&rows->csv, import) && layout_read(&rows->csv, is_first, &rows->layout))
        find_decimal_marks(rows);
    return !import->failed;
}

static void refuse_rounded_times(struct rows *rows)
{
    bool is_telling = rows->count >= TELLING_ROWS;
    const char *column = NULL;
    if (!rows->starts.has_fraction && rows->durations.has_fraction && (is_telling || !rows->starts.has_units))
        column = rows->layout.headings[START];
    else if (!rows->durations.has_fraction && rows->starts.has_fraction && is_telling)
        column = rows->layout.headings[DURATION];
    if (column)
        import_fail(
            rows->csv.import,
            "the times in %s have lost their decimals, as when a spreadsheet rounds them; " ROUNDING_ADVICE,
            column);
}

bool rows_next(struct rows *rows)
{
    arena_clear(&rows->arena);
    while (csv_next(&rows->csv)) {
        if (is_row_of_headings(&rows->csv, &rows->layout))
            continue;
        rows->count++;
        return measure_row(rows);
    }
    refuse_rounded_times(rows);
    return false;
}

void rows_close(struct rows *rows)
{
    csv_close(&rows->csv);
    arena_free(&rows->arena);
}

/* Half of the surplus is the type's if that repeats the name, as it does for a directly launched kernel. */
static size_t surplus_of_type(const struct rows *rows)
{
    size_t name = rows->layout.places[NAME], half = rows->surplus / 2;
    if (!half || rows->surplus % 2 || rows->layout.places[TYPE] != name + 1)
        return 0;
    return strcmp(csv_cell(&rows->csv, name + half), csv_cell(&rows->csv, name + 2 * half + 1)) == 0 ? half
                                                                                                     : 0;
}

static size_t trimmed_length(const char *cell)
{
    size_t length = strlen(cell);
    while (length && (cell[length - 1] == ' ' || cell[length - 1] == '\t'))
        length--;
    return length;
}

static bool is_missing(const char *cell)
{
    cell += strspn(cell, " ");
    size_t length = trimmed_length(cell);
    return !length || (length == strlen("N/A") && strncasecmp(cell, "N/A", length) == 0);
}

static struct text *joined_cells(struct rows *rows, size_t first, size_t commas)
{
    const struct csv *csv = &rows->csv;
    const char *start = csv_cell(csv, first), *last = csv_cell(csv, first + commas);
    size_t length = (size_t)(last - start) + strlen(last);
    char *bytes = memcpy(arena_alloc(&rows->arena, length + 1), start, length);
    for (size_t i = 1; i <= commas; i++)
        bytes[csv_cell(csv, first + i) - start - 1] = ',';
    return text_new(&rows->arena, bytes, length);
}

struct text *row_text(struct rows *rows, enum heading heading)
{
    size_t place = rows->layout.places[heading];
    if (rows->surplus && heading == NAME)
        return joined_cells(rows, place, rows->surplus - surplus_of_type(rows));
    if (heading == TYPE && surplus_of_type(rows))
        return joined_cells(rows, place + rows->surplus / 2, rows->surplus / 2);
    const char *cell = cell_at(rows, place);
    cell += strspn(cell, " ");
    return is_missing(cell) ? &empty_text : text_new(&rows->arena, cell, trimmed_length(cell));
}

static void refuse_cell(struct rows *rows, const char *heading, const char *cell, const char *why)
{
    import_fail(rows->csv.import, "line %" PRIu64 ": %s is \"%.*s\", which %s", rows->csv.line, heading,
                (int)MIN(trimmed_length(cell), 40), cell, why);
}

/* A spreadsheet that expects decimal commas turns 1899.980 into 1.899.980, and leaves 206.28 alone. */
static void check_mark(struct rows *rows, const char *heading, const char *cell, char mark)
{
    char own_mark = decimal_mark_of(cell);
    if (own_mark && own_mark != mark)
        refuse_cell(rows, heading, cell,
                    "has another decimal mark than the numbers above it; " ROUNDING_ADVICE);
}

uint32_t row_number(struct rows *rows, enum heading heading)
{
    const char *cell = cell_at(rows, rows->layout.places[heading]);
    struct decimal number;
    int64_t value;
    if (is_missing(cell))
        return NONE;
    if (!decimal_parse(cell, rows->decimal_mark, &number)) {
        refuse_cell(rows, rows->layout.headings[heading], cell, "is no number");
        return NONE;
    }
    return decimal_to_integer(number, 0, &value) ? (uint32_t)MIN(value, NONE) : NONE;
}

static int64_t read_time(struct rows *rows, enum heading heading, struct precision *precision)
{
    const char *cell = cell_at(rows, rows->layout.places[heading]), *name = rows->layout.headings[heading];
    struct decimal number;
    int64_t time_ns = 0;
    if (!decimal_parse(cell, rows->decimal_mark, &number) ||
        !decimal_to_integer(number, NS_DIGITS, &time_ns)) {
        refuse_cell(rows, name, cell, "is no time in microseconds");
        return 0;
    }
    if (heading == DURATION)
        check_mark(rows, name, cell, rows->decimal_mark);
    if (number.has_exponent && number.exponent > 0)
        refuse_cell(rows, name, cell, "a spreadsheet has rounded; " ROUNDING_ADVICE);
    precision->has_fraction |= time_ns % NS_PER_US || strchr(cell, '\t');
    precision->has_units |= time_ns / NS_PER_US % 10 != 0;
    return time_ns;
}

void row_times(struct rows *rows, int64_t *start_ns, int64_t *duration_ns)
{
    *start_ns = read_time(rows, START, &rows->starts);
    *duration_ns = read_time(rows, DURATION, &rows->durations);
    if (!*start_ns || *start_ns + *duration_ns >= TIME_LIMIT)
        refuse_cell(rows, rows->layout.headings[START], cell_at(rows, rows->layout.places[START]),
                    "is out of range");
}

bool row_metrics(struct rows *rows, int64_t given[COLUMN_LIMIT])
{
    const struct prologue *prologue = &rows->csv.import->prologue;
    bool has_any = false;
    for (size_t i = 0; i < prologue->columns.count; i++) {
        const struct column *column = &prologue->columns.items[i];
        const char *cell = cell_at(rows, rows->layout.metric_places[i]);
        struct decimal number = {0};
        if (decimal_parse(cell, rows->metric_marks[i], &number)) {
            check_mark(rows, column->heading->bytes, cell, rows->metric_marks[i]);
            has_any |= column->formula != FORMULA_UTILIZATION;
        } else if (!is_missing(cell) && !strcasestr(cell, "inf") && !strcasestr(cell, "nan")) {
            refuse_cell(rows, column->heading->bytes, cell, "is no number");
        }
        bool is_time = column->formula == FORMULA_TIME || column->formula == FORMULA_PIPE_TIME;
        given[i] = column_given(column, decimal_to_real(number, is_time ? NS_DIGITS : 0));
    }
    return has_any;
}

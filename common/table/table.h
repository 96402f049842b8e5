/*
 * Rows and columns as CSV, as JSON or aligned for a reader, in bounded memory.
 *
 *     struct table *table = table_new(out, table_default_format());
 *     table_columns(table, "Name,Time(us)");
 *     table_text(table, name);
 *     table_duration(table, ns);
 *     table_end_row(table);
 *     table_finish(table);
 */
#ifndef COMMON_TABLE_TABLE_H
#define COMMON_TABLE_TABLE_H

#include "common/base/out.h"
#include "common/stream/record.h"

enum table_format {
    TABLE_CSV,      /* RFC 4180 with LF line ends */
    TABLE_JSON,     /* an array with an object a row, keyed by the headings */
    TABLE_ALIGNED,  /* with readable units, which replace those in the headings */
    TABLE_MARKDOWN, /* the same cells, as a table of GitHub's Markdown */
    TABLE_TABBED,   /* the values of CSV, each padded and followed by a tab */
    TABLE_LINES     /* the cells as they are, with nothing between them and no header */
};

/* Whether the format is for people, and so shows quantities with readable units. */
static inline bool table_is_readable(enum table_format format)
{
    return format == TABLE_ALIGNED || format == TABLE_MARKDOWN;
}

/* Parses the argument of --format: csv, json, table or markdown. Anything else is wrong usage. */
enum table_format table_parse_format(const char *name);
/* The same for a row of options, whose place is an enum table_format. */
void table_format_option(const char *option, const char *name, void *format);
/* Returns TABLE_ALIGNED if standard output is a terminal, else TABLE_CSV. */
enum table_format table_default_format(void);

struct table;

/* `out` stays the caller's, to close after table_finish. */
struct table *table_new(struct out *out, enum table_format format);
/* Writes what was held back, or the header of a table without rows, and frees the table. */
void table_finish(struct table *table);

/* Columns are added before the first row. Headings are copied, and may repeat. */
void table_column(struct table *table, const char *heading);
/* Adds several columns, whose headings are separated by commas. */
void table_columns(struct table *table, const char *headings);

/*
 * Call this on a new table to let its columns change between rows: after table_forget_columns, add those of
 * the rows to come. The header is then the union of all, so CSV is held back until table_finish.
 */
void table_let_columns_vary(struct table *table);
void table_forget_columns(struct table *table);

/*
 * Rows come out by rising key, and those of one key as they were added. The first call precedes the first
 * row, and makes the table hold its rows back until table_finish.
 */
void table_set_row_order(struct table *table, uint64_t key);
/* Leaves out the first column of this heading, if there is one. The table must hold its rows back. */
void table_hide_column(struct table *table, const char *heading);

/* From now on each row has this string, which must stay valid, in its last column. NULL ends that. */
void table_set_last_cell(struct table *table, const char *string);

/* Aligned tables show points in time as seconds since this one. It may change between rows. */
void table_set_origin(struct table *table, int64_t origin_ns);

/* Cells, from left to right. In CSV, a text that a spreadsheet would run gets a leading apostrophe. */

void table_text(struct table *table, const struct text *text);
/* N/A if the text is empty. */
void table_optional_text(struct table *table, const struct text *text);
/* The value includes a pair of double quotes, as lists of shapes do. */
void table_quoted_text(struct table *table, const struct text *text);
/* The string must be valid UTF-8. */
void table_string(struct table *table, const char *string);
/* N/A if the string is empty. */
void table_optional_string(struct table *table, const char *string);
/* Adds N/A. */
void table_missing(struct table *table);

void table_u64(struct table *table, uint64_t value);
void table_i64(struct table *table, int64_t value);
/* N/A for NONE. */
void table_optional(struct table *table, uint32_t value);
/* An integer that is a string in JSON. */
void table_numeral(struct table *table, uint64_t value);
/* Adds a number with exactly `decimals` decimals, at most 9: "2.500". */
void table_fixed(struct table *table, double value, int decimals);
/* Adds a number without trailing zeros, except one right after the point: "2.5", "3.0". */
void table_rounded(struct table *table, double value, int decimals);
/* Adds a number with all its digits, though aligned tables round it to 3 decimals. */
void table_real(struct table *table, double value);

/* Microseconds with 3 decimals; aligned, "1.25 ms". It may be negative. */
void table_duration(struct table *table, int64_t ns);
/* Unix microseconds and a tab, which keeps spreadsheets from rounding them; a string in JSON. N/A for 0. */
void table_time(struct table *table, int64_t ns);
/* In units of `unit` bytes, rounded to 3 decimals; aligned, "1.50 MiB". */
void table_size(struct table *table, double bytes, double unit);
/* A percentage with 3 decimals; aligned, with a bar. */
void table_share(struct table *table, double percent);

/* "Device_id": the number, or "host" for NONE. */
void table_device(struct table *table, uint32_t device);
/* "rank": the capture's rank or, to keep captures without one apart, the name of its directory. */
void table_rank(struct table *table, const struct capture *capture);

/* Cells that the row lacks are N/A. */
void table_end_row(struct table *table);

#endif

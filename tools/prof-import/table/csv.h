/* Reads rows of CSV, with any of the separators and line ends that spreadsheets write. */
#ifndef PROF_IMPORT_TABLE_CSV_H
#define PROF_IMPORT_TABLE_CSV_H

#include <stdio.h>

#include "tools/prof-import/result/import.h"

struct csv {
    struct import *import; /* takes the failures */
    FILE *file;
    char separator;
    uint64_t line, next_line; /* where the latest row began, and where the next one does; from 1 */
    bool ended_line;          /* the latest row ended with a line end, and not with the file */
    ARRAY(char) bytes;        /* the latest row's cells, each ended by NUL */
    ARRAY(size_t) starts;     /* where each begins */
};

/* A place between two rows. */
struct csv_place {
    off_t offset;
    uint64_t line;
};

/* Opens `import->path`, which is UTF-8, or UTF-16 with a byte order mark. Call csv_close even if it fails. */
bool csv_open(struct csv *csv, struct import *import);
/* Reads the next row that has anything in it. False at the end, and after a failure. */
bool csv_next(struct csv *csv);
/* Takes as the separator the one that the next line with a letter has most of. */
void csv_guess_separator(struct csv *csv);
struct csv_place csv_tell(const struct csv *csv);
void csv_seek(struct csv *csv, struct csv_place place);
void csv_close(struct csv *csv);

/* A cell of the latest row, as it was written, or "" if the row is shorter. */
static inline const char *csv_cell(const struct csv *csv, size_t index)
{
    return index < csv->starts.count ? csv->bytes.items + csv->starts.items[index] : "";
}

#endif

/*
 * Fills a table by writing its pages, which is several times faster than INSERT. SQLite makes the file and
 * the table; btree.h says what the connection must be like.
 *
 * It takes only rows that it can store exactly as SQLite would. At the first other row the caller finishes
 * the pages, and goes on with INSERT.
 */
#ifndef COMMON_DATABASE_PAGES_H
#define COMMON_DATABASE_PAGES_H

#include <sqlite3.h>

#include "common/database/batch.h"

struct pages;

/*
 * The table must be empty, `batch` made for its columns, and `fd` open on the connection's file. It may have
 * an INTEGER PRIMARY KEY, and one plain index of one or two integer columns. Returns NULL if it has any other
 * constraint or index, or if SQLite fails, which it then does for INSERT too.
 */
struct pages *pages_begin(sqlite3 *sqlite, int fd, const char *table, const struct db_table *batch);
/* Adds the batch's rows, and returns the place of the first that it did not take, or the end. */
struct batch_cursor pages_add(struct pages *pages, const struct db_table *batch);
/* Makes the rows a part of the table, and frees `pages`. After a failure the file is not usable. */
bool pages_finish(struct pages *pages, struct failure *failure);

#endif

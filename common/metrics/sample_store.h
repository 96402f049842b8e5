/* Holds samples of one metric in a temporary SQLite file, and answers the metric's queries. */
#ifndef COMMON_METRICS_SAMPLE_STORE_H
#define COMMON_METRICS_SAMPLE_STORE_H

#include "common/metrics/metrics.h"

struct sample_store;

enum { PIVOT_KEY_COUNT = 2 }; /* the columns before those that a pivot adds */

/* Every failure is fatal. */
struct sample_store *store_new(const struct metric *metric);
void store_add(struct sample_store *store, const struct sample *sample);

/* Starts a query, after the last sample, and returns the number of its columns. */
size_t store_query(struct sample_store *store, const struct metric_query *query);
/* Returns the heading of a column that a pivot has added. */
const char *store_heading(const struct sample_store *store, size_t column);
/* Steps to the query's next row; false after the last. */
bool store_next_row(struct sample_store *store);
/* Reads a cell of the row, or returns false for NULL. The cell has no name, and its text is valid until the
 * next row. */
bool store_cell(struct sample_store *store, size_t column, struct cell *cell);

/* Takes NULL too. */
void store_free(struct sample_store *store);

#endif

/* A filter's rows as a table in HTML. */
#ifndef PROF_REPORT_DRAW_TABLE_H
#define PROF_REPORT_DRAW_TABLE_H

#include "tools/prof-report/draw/html.h"
#include "tools/prof-report/filter_tables.h"

/*
 * `columns` are headings with commas between them, and "caused_wait(us)=Wait caused" gives one another title.
 * The first stays in view on a narrow screen, so it should name the row. A column without any value is left
 * out. Times and sizes get readable units, and a "Share(%)" a bar. A "Doubt" stands below its row.
 */
void html_table(struct out *out, struct rows rows, const char *columns);

#endif

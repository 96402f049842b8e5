/*
 * Charts. Only the shapes are SVG, which is stretched to the width of the screen. The labels are HTML, so
 * they keep their size.
 */
#ifndef PROF_REPORT_DRAW_CHART_H
#define PROF_REPORT_DRAW_CHART_H

#include "tools/prof-report/draw/html.h"
#include "tools/prof-report/filter_tables.h"

/* A column of a table, and the class of its colour. */
struct series {
    const char *heading, *name, *class;
    const char *unless; /* if set, the series has a value only in rows that have none in this column */
};

struct series_list {
    const struct series *items;
    size_t count;
};

enum unit { UNIT_MICROSECONDS, UNIT_MEGABYTES, UNIT_PERCENT };

struct axis {
    const char *title;
    enum unit unit;
    double from, to;
};

/* An axis from 0 to a round value that is not below `highest`. */
struct axis round_axis(const char *title, enum unit unit, double highest);
/* The greatest sum of the series in any row. */
double highest_stack(struct rows rows, struct series_list series);

/* Returns those of the series that have a value in some row, even if it is 0. */
struct series_list known_series(struct arena *arena, struct rows rows, struct series_list series);

void chart_legend(struct out *out, struct series_list series);

typedef struct label row_labeller(const struct row *row);

/* A bar for each row, in which the series lie side by side. */
void chart_bars(struct out *out, struct rows rows, struct series_list series, row_labeller *label,
                const char *title);
/* A column for each row, in which the series are stacked. It suits many more rows than bars do. */
void chart_columns(struct out *out, struct rows rows, struct series_list series, row_labeller *label,
                   const char *title, struct axis values);
/*
 * The rows are spans of time, with an "Offset(us)" and a "Span(us)". On an axis of percent the series are
 * stacked as shares of the span; otherwise each is drawn in front of the one before it.
 */
void chart_over_time(struct out *out, struct rows rows, struct series_list series, struct axis time,
                     struct axis values);

#endif

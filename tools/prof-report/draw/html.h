/* Text, quantities and tables in HTML. */
#ifndef PROF_REPORT_DRAW_HTML_H
#define PROF_REPORT_DRAW_HTML_H

#include "common/base/out.h"
#include "tools/prof-report/filter_tables.h"

/* A text for people, of a few words or a number with its unit. */
struct label {
    char text[400];
};

/* Writes text that can never be markup, also inside an attribute's quotes. */
void html_text(struct out *out, const char *text);
/* Writes lines of prose as paragraphs, with what stands between backquotes as code. */
void html_prose(struct out *out, const char *class, const char *lines);

struct label format_label(const char *format, ...) PRINTF_LIKE(1);
/* "12.5 ms" and "1.50 GiB", as the tables print them. */
struct label duration_label(double microseconds);
struct label size_label(double bytes);

/*
 * Writes those of the columns, which are separated by commas, that have a value in some row. Times get
 * readable units, and a "Share(%)" a bar.
 */
void html_table(struct out *out, struct rows rows, const char *headings);

#endif

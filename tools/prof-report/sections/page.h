/* What the sections of the page share. */
#ifndef PROF_REPORT_SECTIONS_PAGE_H
#define PROF_REPORT_SECTIONS_PAGE_H

#include "tools/prof-report/draw/chart.h"
#include "tools/prof-report/draw/prose.h"
#include "tools/prof-report/draw/table.h"
#include "tools/prof-report/survey.h"

struct page {
    struct out *out;
    struct out *facts; /* the few numbers that the sections send up to the headline */
    struct filters filters;
    const struct survey *survey;

    /* The tables that several sections read. `ranks` has no rows if no collective ran. */
    struct filter_table overview, health, ranks;
    const struct row *straggler; /* its row of `ranks`, or NULL if none is known */

    /* The capture whose details are shown: the straggler, or else the first that has work. */
    const struct surveyed_capture *featured;
    int featured_stream;
};

/* Runs the filters that several sections need, and chooses the featured capture. */
struct page page_new(struct survey *survey);
void page_free(struct page *page);

/* These run a filter on all captures, or on the featured one. */
struct filter_table ask_all(struct page *page, const char *command);
struct filter_table ask_featured(struct page *page, const char *command);

bool has_several_captures(const struct page *page);
/* Tells whether a kernel or a collective ran. The time around none is not worth drawing. */
bool has_work(const struct page *page);
/* Tells whether the verdict on some device names a limit. Without one, idle time means little. */
bool has_limit(const struct page *page);
/* Tells whether so much of a device's log is lost that the order of its tasks means nothing. */
bool has_incomplete_log(const struct page *page);

void begin_section(struct page *page, const char *title);
/* Says of which capture a section is, if there are several. */
void name_featured(struct page *page);
void add_fact(struct page *page, const char *name, const char *value, const char *detail);
/* Says that a table was cut, if it was. `what` names its rows. */
void note_cut(struct page *page, size_t shown, size_t all, const char *what);
/* Writes each of a filter's messages as a warning, unless `but`, which has messages too, says the same. */
void write_warnings(struct page *page, const char *messages, const char *but);

/* These label a chart's rows: "rank 3", and "rank 3, device 1". */
struct label capture_name(const struct row *row);
struct label device_name(const struct row *row);

#endif

#include "tools/prof-report/sections/job.h"

enum { ROW_LIMIT = 8 };

/* A message on one capture begins with its directory: "prof-comm: DIRECTORY: ...". */
static bool is_on_one_capture(const struct survey *survey, const char *message)
{
    const char *subject = message + strcspn(message, " ");
    for (size_t i = 0; *subject && i < survey->captures.count; i++) {
        const char *directory = survey->captures.items[i].directory;
        size_t length = strlen(directory);
        if (strncmp(subject + 1, directory, length) == 0 && subject[1 + length] == ':')
            return true;
    }
    return false;
}

/* prof-comm also says of each capture what it lacks, which the page says once, in its own words. */
void write_job_doubts(struct page *page)
{
    const char *messages = page->ranks.messages;
    for (const char *line; (line = next_line_of(&page->filters.arena, &messages));)
        if (!is_on_one_capture(page->survey, line))
            write_warnings(page, line, "");
}

static void write_worst_wait(struct page *page, const struct row *row)
{
    const char *step = row_text(row, "worst_step"), *group = row_text(row, "worst_group");
    if (row_number(row, "worst_wait(us)") > 0)
        html_element(page->out, "p", "The worst wait took %s%s%s, at the collective %s%s%s.",
                     duration_label(row_number(row, "worst_wait(us)")).text, *step ? ", in step " : "", step,
                     row_text(row, "worst_collective"), *group ? " of group " : "", group);
}

static void write_unknown_straggler(struct page *page, const struct row *first)
{
    if (*row_text(first, "capture") || !(row_number(first, "caused_idle(us)") > 0)) {
        html_element(page->out, "p",
                     "Whether one rank holds the others back cannot be told from these records.");
        return;
    }
    html_element(
        page->out, "p",
        "The others stood idle for %s in all while they waited for %s, which is missing. It may be slow "
        "itself, or pass a delay on.",
        duration_label(row_number(first, "caused_idle(us)")).text, row_text(first, "Capture"));
}

void write_straggler(struct page *page)
{
    const struct row *row = page->straggler;
    if (row) {
        html_element(page->out, "p",
                     "The straggler is %s: for its own work it needs %s more than the median of the other "
                     "ranks. Followed to their source, %s of their waits began there, and for %s of that "
                     "they stood idle.",
                     row_text(row, "Capture"), duration_label(row_number(row, "excess(us)")).text,
                     duration_label(row_number(row, "caused_wait(us)")).text,
                     duration_label(row_number(row, "caused_idle(us)")).text);
        write_worst_wait(page, row);
    } else if (page->ranks.row_count) {
        if (count_rows(&page->filters, &page->ranks, CELL("straggler") " IS NOT 'no'", NULL))
            write_unknown_straggler(page, first_rows(&page->filters, &page->ranks, 1).items);
        else
            html_element(page->out, "p",
                         *page->ranks.messages
                             ? "Among the ranks on this page, no single one holds the others back throughout."
                             : "No rank holds the others back.");
    }
}

void write_ranks(struct page *page)
{
    static const struct series caused = {
        .heading = "caused_wait(us)", .name = "Wait caused", .class = "comm"};
    if (!page->ranks.row_count)
        return;
    struct rows rows = first_rows(&page->filters, &page->ranks, ROW_LIMIT);
    begin_section(page, "Who waits for whom");
    html_element(
        page->out, "p",
        "Each wait is charged to the rank where it began, not to one that only passed it on. Some rank is "
        "always last, so a straggler must also need more time of its own than the others: its excess.");
    if (page->straggler)
        chart_bars(page->out, rows, (struct series_list){&caused, 1}, capture_name,
                   "time that the other ranks waited because of it");
    html_table(page->out, rows,
               "Capture=Rank,straggler=Straggler,host=Host,caused_wait(us)=Wait caused,"
               "caused_idle(us)=Idle time caused,excess(us)=Excess,wait(us)=Own wait,transit(us)=Transit,"
               "compute(us)=Computing,arrived_last=Arrived last,collectives=Collectives");
    note_cut(page, rows.count, page->ranks.row_count, "ranks, those that caused the most idle time");
}

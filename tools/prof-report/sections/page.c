#include "tools/prof-report/sections/page.h"

#include "common/base/sqlite.h"

struct filter_table ask_all(struct page *page, const char *command)
{
    return run_filter(&page->filters, page->survey->all.fd, command);
}

struct filter_table ask_featured(struct page *page, const char *command)
{
    return run_filter(&page->filters, page->featured_stream, command);
}

static bool is_straggler(const struct page *page, const struct surveyed_capture *capture)
{
    return page->straggler && strcmp(row_text(page->straggler, "rank"), capture->key) == 0 &&
           strcmp(row_text(page->straggler, "capture"), capture->directory) == 0;
}

static const struct surveyed_capture *choose_featured(const struct page *page)
{
    const struct surveyed_capture *captures = page->survey->captures.items, *first = captures;
    for (const struct surveyed_capture *next = captures; next != captures + page->survey->captures.count;
         next++) {
        if (is_straggler(page, next))
            return next;
        if (next->has_work == first->has_work ? next->rank < first->rank : next->has_work)
            first = next;
    }
    return first;
}

struct page page_new(struct survey *survey)
{
    struct page page = {.out = out_in_memory(),
                        .facts = out_in_memory(),
                        .filters.db = sqlite_open_scratch(),
                        .survey = survey,
                        .ranks.messages = ""};
    page.overview = ask_all(&page, "prof-summary overview");
    page.health = ask_all(&page, "prof-summary health");
    if (survey->communicates) {
        page.ranks = ask_all(&page, "prof-comm --table ranks");
        struct rows first = first_rows(&page.filters, &page.ranks, 1);
        if (first.count && strcmp(row_text(first.items, "straggler"), "yes") == 0)
            page.straggler = first.items;
    }
    page.featured = choose_featured(&page);
    page.featured_stream = survey_single_out(survey, page.featured);
    return page;
}

void page_free(struct page *page)
{
    out_close(page->out);
    out_close(page->facts);
    sqlite3_close(page->filters.db);
    arena_free(&page->filters.arena);
}

bool has_several_captures(const struct page *page)
{
    return page->survey->captures.count > 1;
}

bool has_work(const struct page *page)
{
    return page->survey->work_ns > 0;
}

bool has_limit(const struct page *page)
{
    return page->survey->verdict.kind < LIMIT_COUNT;
}

bool has_incomplete_log(const struct page *page)
{
    return page->survey->devices.parts_by_kind[VERDICT_LOG_INCOMPLETE] > 0;
}

void begin_section(struct page *page, const char *title)
{
    html_element(page->out, "h2", "%s", title);
}

void name_featured(struct page *page)
{
    if (has_several_captures(page))
        html_element(page->out, "p", "These are of %.200s%s.", page->featured->name,
                     is_straggler(page, page->featured) ? ", the straggler" : " alone");
}

void add_fact(struct page *page, const char *name, const char *value, const char *detail)
{
    out_string(page->facts, "<div>");
    html_element(page->facts, "span", "%s", name);
    html_element(page->facts, "b", "%s", value);
    html_element(page->facts, "span", "%s", detail);
    out_string(page->facts, "</div>\n");
}

void note_cut(struct page *page, size_t shown, size_t all, const char *what)
{
    if (shown < all)
        html_element(page->out, "p class=note", "These are %zu of %zu %s.", shown, all, what);
}

void write_warnings(struct page *page, const char *messages, const char *but)
{
    struct arena *arena = &page->filters.arena;
    for (const char *line; (line = next_line_of(arena, &messages));) {
        const char *sentences = plain_sentences(arena, line);
        if (*sentences && !strstr(but, line + strcspn(line, " ")))
            html_element(page->out, "p class=warning", "%s", sentences);
    }
}

struct label capture_name(const struct row *row)
{
    return format_label("%s", row_text(row, "Capture"));
}

struct label device_name(const struct row *row)
{
    return format_label("%s", row_text(row, "Device"));
}

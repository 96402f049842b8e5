#include "tools/prof-report/sections/health.h"

enum { ROW_LIMIT = 30 };

/* clang-format off */
#define TOPIC CELL("Topic")
#define ITEM CELL("Item")
#define VALUE CELL("Value")
#define NOTE CELL("Note")

#define IS_DAMAGE TOPIC " IN ('damaged', 'records lost', 'bytes skipped')"
#define IS_UNFINISHED TOPIC " = 'window' AND " ITEM " = 'finished' AND " VALUE " = 'no'"
/* Tasks without a launch are no finding where health calls them usual, as it does the profiler's own. */
#define IS_UNREPORTED TOPIC " = 'no launch' AND rank IN (SELECT rank FROM output WHERE " \
    ITEM " = 'tasks without a launch' AND " NOTE " NOT LIKE '%usual%')"
#define IS_UNMATCHED "(" TOPIC " IN ('never ran', 'never ended') OR " IS_UNREPORTED ")"
#define IS_FILE_FINDING "(" IS_DAMAGE " OR " TOPIC " IN ('not decoded', 'clock conflict'))"

/* A device logs a task when it runs, so a lost record and a task that did not run look alike. */
#define UNMATCHED \
    "SELECT json_set(row, '$.What', CASE " TOPIC \
    "  WHEN 'never ran' THEN 'launched, but not in the log: lost, or did not run'" \
    "  WHEN 'never ended' THEN 'started, but no end is logged: hung, failed or cut off'" \
    "  ELSE 'ran, but its launch is not recorded' END) FROM output WHERE " IS_UNMATCHED
/* A file's damage, in words, includes the records that it lost and the bytes that were skipped. */
#define FILE_FINDINGS \
    "SELECT row, max(" TOPIC " = 'damaged') FROM output WHERE " IS_FILE_FINDING \
    " GROUP BY " CELL("Capture") ", " ITEM " ORDER BY place"
#define DAMAGE_IN_BRIEF \
    "SELECT json_object('files', count(DISTINCT " CELL("Capture") " || " ITEM "), " \
    "  'captures', count(DISTINCT " CELL("Capture") "), 'Capture', " CELL("Capture") ", 'Item', " ITEM ", " \
    "  'place', min(place)) FROM output WHERE " IS_DAMAGE
/* clang-format on */

static struct rows select_some(struct page *page, const char *query)
{
    return select_rows(&page->filters, &page->health,
                       text_format(&page->filters.arena, "%s LIMIT %d", query, ROW_LIMIT + 1)->bytes, NULL);
}

static void write_damage_in_brief(struct page *page)
{
    const struct row *row = select_some(page, DAMAGE_IN_BRIEF).items;
    double files = row_number(row, "files"), captures = row_number(row, "captures");
    const char *capture = row_text(row, "Capture");
    if (files > 0)
        html_element(page->out, "p class=warning",
                     "Data may be lost: %.0f file%s%s %s incomplete, damaged or missing%s %s%s%s. Times and "
                     "counts cover only what is left. The last section has the details.",
                     files, files == 1 ? "" : "s",
                     captures > 1 ? format_label(" of %.0f captures", captures).text : "",
                     files == 1 ? "is" : "are", files == 1 ? ", namely" : ", such as", row_text(row, "Item"),
                     *capture ? " of " : "", capture);
}

void write_losses(struct page *page)
{
    if (page->survey->status)
        html_element(page->out, "p class=warning",
                     "A capture or a device could not be read, and is missing from this page.");
    write_damage_in_brief(page);
    if (count_rows(&page->filters, &page->health, IS_UNFINISHED, NULL))
        html_element(page->out, "p class=warning",
                     "The collection was cut off or was still running, so its last records may be lost.");
}

static void write_file_finding(struct page *page, const struct row *row)
{
    const char *topic = row_text(row, "Topic"), *capture = row_text(row, "Capture");
    double value = row_number(row, "Value");
    struct label what;
    if (strcmp(topic, "damaged") == 0)
        what = format_label("%s", plain_sentences(&page->filters.arena, row_text(row, "Note")));
    else if (strcmp(topic, "not decoded") == 0)
        what = format_label("It was not decoded, so its data is not on this page.");
    else if (strcmp(topic, "clock conflict") == 0)
        what =
            format_label("Its clock conflicts with the host's by %s, which weakens the causes of idle time.",
                         duration_label(value).text);
    else
        what = format_label("At least %.0f %s.", value, topic);
    html_item(page->out, format_label("%s%s%s", capture, *capture ? ", " : "", row_text(row, "Item")).text,
              what.text);
}

static void write_flaws(struct page *page, struct rows files, struct rows tasks)
{
    if (files.count) {
        out_string(page->out, "<ul>\n");
        for (size_t i = 0; i < MIN(files.count, ROW_LIMIT); i++)
            write_file_finding(page, &files.items[i]);
        out_string(page->out, "</ul>\n");
    }
    html_table(page->out, (struct rows){tasks.items, MIN(tasks.count, ROW_LIMIT)},
               "Item=Task,Capture,Value=Count,What=What is known");
    if (files.count > ROW_LIMIT || tasks.count > ROW_LIMIT)
        html_element(page->out, "p class=note", "Only the first %d of a list are shown.", ROW_LIMIT);
}

void write_health(struct page *page)
{
    struct rows files = select_some(page, FILE_FINDINGS), tasks = select_some(page, UNMATCHED);
    begin_section(page, "Health of the capture");
    if (files.count || tasks.count)
        write_flaws(page, files, tasks);
    /* Only raw data shows what a collection lost, and only of the captures that were read. */
    if (page->survey->has_imports)
        html_element(page->out, "p", "Exported results do not tell whether the collection lost records.");
    else if (!files.count && !tasks.count)
        html_element(page->out, "p",
                     page->survey->status || *page->ranks.messages ? "The files that were read are undamaged."
                                                                   : "No loss and no damage was found.");
}

/* prof-report: one HTML page that shows what the other filters say of a stream. */
#include <unistd.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "tools/prof-report/draw/style.h"
#include "tools/prof-report/sections/collection.h"
#include "tools/prof-report/sections/findings.h"
#include "tools/prof-report/sections/headline.h"
#include "tools/prof-report/sections/health.h"
#include "tools/prof-report/sections/job.h"
#include "tools/prof-report/sections/links.h"
#include "tools/prof-report/sections/memory.h"
#include "tools/prof-report/sections/metrics.h"
#include "tools/prof-report/sections/operators.h"
#include "tools/prof-report/sections/path.h"
#include "tools/prof-report/sections/steps.h"
#include "tools/prof-report/sections/time.h"

static const struct cli cli = {
    .name = "prof-report",
    .help = "usage: prof-report [-o FILE] [STREAM...]\n"
            "Write one self-contained HTML page on a capture or a job, to attach to a message.\n"
            "\n"
            "  -o, --output FILE  write it there instead of to standard output\n"
            "\n"
            "example: prof-report -o report.html PROF_000001\n",
};

static void write_head(struct out *out, const struct survey *survey)
{
    const struct surveyed_capture *first = survey->captures.items;
    struct label title = survey->captures.count > 1 ? format_label("%zu captures, the first %s",
                                                                   survey->captures.count, first->title)
                                                    : format_label("%s", first->title);
    out_string(out, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                    "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
                    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none';style-src "
                    "'unsafe-inline'\">\n");
    html_element(out, "title", "%s", title.text);
    out_string(out, "<style>\n");
    for (const char *const *line = style_lines; *line; line++)
        out_format(out, "%s\n", *line);
    out_string(out, "</style>\n");
    html_element(out, "p class=note", "%s%s%s", title.text, first->details,
                 survey->has_imports ? "" : " · from raw data");
}

static void write_sections(struct page *page)
{
    bool is_job = has_several_captures(page) && page->survey->communicates;
    if (has_work(page)) {
        write_findings(page);
        write_breakdown(page);
        if (is_job && !has_incomplete_log(page))
            write_path(page);
        write_steps(page);
        write_activity(page);
        write_operators(page);
        if (has_limit(page))
            write_idle_time(page);
    }
    write_host(page);
    if (is_job) {
        write_ranks(page);
        write_links(page);
    }
    bool has_memory = write_memory(page);
    write_metrics(page);
    write_collection(page, has_memory);
    write_health(page);
    html_element(
        page->out, "footer",
        "N/A is unknown or does not apply, and never stands for zero. Written by prof-report " PROF_VERSION
        ".");
}

/* Only a whole page is written, since half of one would look like all of it. */
static void write_page(struct page *page, const char *path)
{
    write_head(page->out, page->survey);
    write_headline(page);
    size_t top_size = out_size(page->out);
    write_sections(page);

    struct out *out = path ? out_create(path) : out_stdout();
    out_bytes(out, page->out->buffer, top_size);
    out_string(out, "<div class=facts>\n");
    out_bytes(out, page->facts->buffer, out_size(page->facts));
    out_string(out, "</div>\n");
    out_bytes(out, page->out->buffer + top_size, out_size(page->out) - top_size);
    out_string(out, "</html>\n");
    out_close(out);
    publish_staged_files();
}

int main(int argc, char **argv)
{
    const char *path = NULL;
    const struct cli_option table[] = {{"output", 'o', .text = &path}, {0}};
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    if (path ? !*path : isatty(STDOUT_FILENO))
        die_usage(path ? "-o needs the name of a file"
                       : "standard output is a terminal: give -o FILE, or redirect it");

    struct survey survey;
    survey_input(&survey, stream_open(operands.items, operands.count));
    struct page page = page_new(&survey);
    write_page(&page, path);
    page_free(&page);
    survey_free(&survey);
    return survey.status;
}

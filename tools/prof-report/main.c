/* prof-report: one HTML page that shows what the other filters say of a stream. */
#include <stdlib.h>
#include <unistd.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "common/base/sqlite.h"
#include "common/stream/scratch_stream.h"
#include "tools/prof-report/draw/style.h"
#include "tools/prof-report/sections/job.h"
#include "tools/prof-report/sections/time.h"
#include "tools/prof-report/sections/work.h"

static const struct cli cli = {
    .name = "prof-report",
    .help = "usage: prof-report [-o FILE] [STREAM...]\n"
            "Write one self-contained HTML page on a capture or a job, to attach to a message.\n"
            "\n"
            "  -o, --output FILE  write it there instead of to standard output\n"
            "\n"
            "example: prof-report -o report.html PROF_000001\n",
};

/* What is noticed while the stream is stored. */
struct survey {
    size_t capture_count;
    bool communicates, has_framework;
    struct label name, details; /* of the first capture */
    int status;
};

static void name_capture(struct survey *survey, const struct prologue *prologue)
{
    const struct capture *capture = &prologue->capture;
    const struct text *name =
        prologue->frameworks.count ? prologue->frameworks.items->directory : capture->directory;
    const struct text *details[] = {capture->chip, capture->host_name, capture->date};
    survey->name = format_label("%s", name->length ? name->bytes : "A capture");
    for (size_t i = 0; i < COUNT_OF(details); i++)
        if (details[i]->length)
            survey->details = format_label("%s · %s", survey->details.text, details[i]->bytes);
}

static void survey_record(void *survey, const struct record *record)
{
    ((struct survey *)survey)->communicates |= record->type == RECORD_COMM_OP;
}

/* Each filter reads the stream anew, so it waits in a file. */
static struct survey store_stream(struct stream_reader *reader, struct scratch_stream *copy)
{
    struct survey survey = {0};
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        if (!survey.capture_count++)
            name_capture(&survey, prologue);
        survey.has_framework |= prologue->frameworks.count > 0;
        scratch_stream_copy(copy, prologue, reader, survey_record, &survey);
    }
    scratch_stream_finish(copy);
    if (!survey.capture_count)
        die("%s: the stream holds no capture", stream_name(reader));
    survey.status = stream_close(reader);
    return survey;
}

static void write_head(struct out *out, const struct survey *survey)
{
    struct label name = survey->capture_count > 1 ? format_label("%zu captures, the first %s",
                                                                 survey->capture_count, survey->name.text)
                                                  : survey->name;
    out_string(out, "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                    "<meta name=viewport content=\"width=device-width,initial-scale=1\">\n"
                    "<meta http-equiv=Content-Security-Policy content=\"default-src 'none';style-src "
                    "'unsafe-inline'\">\n<title>");
    html_text(out, name.text);
    out_string(out, "</title>\n<style>\n");
    for (const char *const *line = style_lines; *line; line++)
        out_format(out, "%s\n", *line);
    out_string(out, "</style>\n<p class=about>");
    html_text(out, name.text);
    html_text(out, survey->details.text);
    out_string(out, "</p>\n");
    if (survey->status)
        html_prose(out, "warning",
                   "A capture or a device could not be decoded, and is missing from this page.");
}

static void choose_featured(struct page *page, const struct filter_table *overview,
                            const struct filter_table *ranks)
{
    const struct row *row = ranks ? slow_rank(page, ranks) : NULL;
    bool is_slow = row && first_rows(&page->filters, overview, row_text(row, "rank"), 1).count;
    if (!is_slow && !(row = first_rows(&page->filters, overview, NULL, 1).items))
        return;
    page->featured = row_text(row, "rank");
    page->featured_name = text_format(&page->filters.arena, "%s, %s", capture_name(row).text,
                                      is_slow ? "the likeliest straggler" : "the first capture")
                              ->bytes;
}

static void write_page(struct page *page, const struct survey *survey)
{
    bool is_job = page->filters.several && survey->communicates;
    struct filter_table overview = run_filter(&page->filters, "prof-summary overview");
    struct filter_table ranks =
        is_job ? run_filter(&page->filters, "prof-comm --table ranks") : (struct filter_table){0};
    if (page->filters.several)
        choose_featured(page, &overview, is_job ? &ranks : NULL);

    write_head(page->out, survey);
    write_verdict(page, &overview);
    if (is_job)
        write_slow_rank(page, &ranks);
    if (overview.row_count) {
        write_breakdown(page, &overview);
        write_steps(page);
        write_activity(page);
        write_operators(page, survey->has_framework);
        write_idle_time(page, &overview);
    }
    write_memory(page);
    if (is_job) {
        write_ranks(page, &ranks);
        write_links(page);
    }
    write_health(page);
    out_string(page->out, "<footer>Written by prof-report " PROF_VERSION
                          ". DIR stands for the captures.</footer>\n</html>\n");
}

int main(int argc, char **argv)
{
    const char *path = NULL;
    const struct cli_option table[] = {{"output", 'o', .text = &path}, {0}};
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    if (path ? !*path : isatty(STDOUT_FILENO))
        die_usage(path ? "-o needs the name of a file"
                       : "standard output is a terminal: give -o FILE, or redirect it");

    struct scratch_stream copy = scratch_stream_new();
    struct page page = {.out = out_in_memory(), .filters = {.stream = copy.fd, .db = sqlite_open_scratch()}};
    struct survey survey = store_stream(stream_open(operands.items, operands.count), &copy);
    page.filters.several = survey.capture_count > 1;
    write_page(&page, &survey);

    /* Only a whole page is written, since half of one would look like all of it. */
    struct out *out = path ? out_create(path) : out_stdout();
    out_bytes(out, page.out->buffer, out_size(page.out));
    out_close(out);
    publish_staged_files();

    out_close(page.out);
    sqlite3_close(page.filters.db);
    scratch_stream_free(&copy);
    arena_free(&page.filters.arena);
    return survey.status;
}

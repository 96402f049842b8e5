#include "tools/prof-range/list.h"

#include <stdlib.h>

#include "common/sort/sorter.h"

/* The annotations of one message, domain and kind. */
struct mark_group {
    struct sort_key key;
    uint64_t count;
    int64_t start_ns, end_ns, total_ns;
    uint32_t size; /* of the whole group */
    bool is_range;
    char names[]; /* the message, then the domain, each with its NUL */
};

/* Messages can be too many for a hash table, so equal ones are grouped by sorting. */
static void add_mark(struct sorter *by_name, const struct timed *mark, const struct text *message,
                     const struct text *domain, bool has_length)
{
    size_t size = sizeof(struct mark_group) + message->length + 1 + domain->length + 1;
    struct mark_group *group = sorter_add(by_name, hash_bytes(message->bytes, message->length),
                                          hash_bytes(domain->bytes, domain->length) + has_length, size);

    group->count = 1;
    group->start_ns = mark->start_ns;
    group->end_ns = MIN(mark->start_ns + mark->duration_ns, FOREVER);
    group->total_ns = mark->duration_ns;
    group->size = (uint32_t)size;
    group->is_range = has_length;
    memcpy(group->names, message->bytes, message->length + 1);
    memcpy(group->names + message->length + 1, domain->bytes, domain->length + 1);
}

static void add_record(struct sorter *by_name, const struct record *record)
{
    const struct mark *mark = &record->mark;

    if (record->type == RECORD_MARK && !mark->early)
        add_mark(by_name, &record->timed, mark->message, mark->domain, is_range(mark));
    else if (record->type == RECORD_TORCH_OP && is_user_range(&record->torch_op))
        add_mark(by_name, &record->timed, record->torch_op.name, &empty_text, true);
}

/* Consumes the groups of one name, the earliest first. */
static void merge_name(struct sorter *by_name, struct sorter *by_start)
{
    const struct mark_group *next = sorter_peek(by_name);
    struct sort_key name = next->key;
    struct mark_group *merged = sorter_add(by_start, (uint64_t)next->start_ns, 0, next->size);

    memcpy((char *)merged + sizeof name, (const char *)next + sizeof name, next->size - sizeof name);
    sorter_drop(by_name);
    while ((next = sorter_peek(by_name)) && next->key.major == name.major && next->key.minor == name.minor) {
        merged->count++;
        merged->end_ns = MAX(merged->end_ns, next->end_ns);
        merged->total_ns = MIN(merged->total_ns + next->total_ns, FOREVER);
        sorter_drop(by_name);
    }
}

/* Times are shown as offsets from the capture's start, which is how --time takes them. */
static void finish_row(struct table *table, const struct capture *capture, struct span span, int64_t total_ns)
{
    table_duration(table, span.start_ns - capture->start_ns);
    table_duration(table, span.end_ns - capture->start_ns);
    table_duration(table, total_ns);
    table_rank(table, capture);
    table_end_row(table);
}

static void add_group_row(struct table *table, const struct capture *capture, const struct mark_group *group)
{
    const char *domain = group->names + strlen(group->names) + 1;

    table_string(table, group->is_range ? "range" : "mark");
    table_string(table, group->names);
    if (*domain)
        table_string(table, domain);
    else
        table_missing(table);
    table_u64(table, group->count);
    finish_row(table, capture, (struct span){group->start_ns, group->end_ns}, group->total_ns);
}

static void add_capture_row(struct table *table, const struct capture *capture)
{
    struct span span = {capture->start_ns, MAX(capture->start_ns, capture->end_ns)};

    table_string(table, "capture");
    table_missing(table);
    table_missing(table);
    table_u64(table, 1);
    finish_row(table, capture, span, span.end_ns - span.start_ns);
}

void list_marks(struct stream_reader *reader, struct table *table)
{
    table_columns(table, "Kind,Name,Domain,Count,From(us),To(us),Total Time(us),rank");
    for (enum record_type type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++)
        if (type != RECORD_MARK && type != RECORD_TORCH_OP)
            stream_ignore(reader, type);

    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        struct sorter *by_name = sorter_new(0), *by_start = sorter_new(0);
        for (const struct record *record; (record = stream_next(reader));)
            add_record(by_name, record);
        while (sorter_peek(by_name))
            merge_name(by_name, by_start);

        add_capture_row(table, &prologue->capture);
        for (const struct mark_group *group; (group = sorter_next(by_start));)
            add_group_row(table, &prologue->capture, group);
        sorter_free(by_name);
        sorter_free(by_start);
    }
}

static void add_window_rows(struct table *table, const struct capture *capture, struct spans *windows)
{
    struct span window;

    for (int64_t time_ns = 0; spans_find(windows, time_ns, &window); time_ns = window.end_ns + 1) {
        struct span shown = window; /* with the capture's ends for open ones */
        if (shown.start_ns == 0)
            shown.start_ns = MIN(capture->start_ns, shown.end_ns);
        if (shown.end_ns == FOREVER)
            shown.end_ns = MAX(capture->end_ns, shown.start_ns);
        finish_row(table, capture, shown, shown.end_ns - shown.start_ns);
    }
}

void list_windows(struct window_source *source, struct stream_reader *reader, struct table *table,
                  struct omissions *omissions)
{
    table_columns(table, "From(us),To(us),Duration(us),rank");
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        for (const struct record *record; (record = stream_next(reader));)
            window_source_observe(source, record);
        struct spans *windows = window_source_finish_capture(source, &prologue->capture, omissions);
        if (windows)
            add_window_rows(table, &prologue->capture, windows);
        spans_free(windows);
    }
}

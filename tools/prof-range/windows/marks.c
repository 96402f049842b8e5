#include "tools/prof-range/windows/marks.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "tools/prof-range/windows/toggle.h"

/* A message may hold an @, so a name is never split: it is compared with MESSAGE and MESSAGE@DOMAIN. */
static bool names_mark(const char *name, size_t length, const struct mark *mark)
{
    const struct text *message = mark->message, *domain = mark->domain;

    if (length < message->length || memcmp(name, message->bytes, message->length) != 0)
        return false;
    name += message->length;
    length -= message->length;
    return length == 0 ||
           (*name == '@' && length - 1 == domain->length && memcmp(name + 1, domain->bytes, length - 1) == 0);
}

/* Takes a mark, or an operator of PyTorch, which a record_function range is too. */
static bool names_range(const char *name, size_t length, const struct record *record)
{
    if (record->type == RECORD_MARK)
        return names_mark(name, length, &record->mark);
    return length == record->torch_op.name->length && memcmp(name, record->torch_op.name->bytes, length) == 0;
}

/* What has matched --mark in this capture so far. */
struct matches {
    struct spans *ranges; /* of the whole argument as a name */
    uint64_t occurrences; /* of the name before /N */
    struct span nth;
    bool names_an_instant;
};

/* "layer/3" is the range of that name if there is one, and else the third "layer". */
struct mark_source {
    struct window_source source;
    const char *name;
    size_t length, length_before_number;
    uint64_t number;                 /* 0 without one */
    struct matches marks, operators; /* operators count only if no marked range has the name */
};

static void observe_mark(struct window_source *source, const struct record *record)
{
    struct mark_source *search = (struct mark_source *)source;
    bool is_mark = record->type == RECORD_MARK;
    struct matches *seen = is_mark ? &search->marks : &search->operators;

    if (record->type == RECORD_API)
        return;
    bool whole = names_range(search->name, search->length, record);
    bool numbered = search->number && names_range(search->name, search->length_before_number, record);
    if (is_mark && !is_range(&record->mark)) {
        seen->names_an_instant |= whole || numbered;
        return;
    }
    struct span span = {record->timed.start_ns, record->timed.start_ns + record->timed.duration_ns};
    if (whole)
        spans_add(seen->ranges, span.start_ns, span.end_ns);
    if (numbered && ++seen->occurrences == search->number)
        seen->nth = span;
}

static bool has_matched(const struct matches *seen)
{
    return !spans_are_empty(seen->ranges) || seen->occurrences > 0;
}

static struct spans *finish_mark(struct window_source *source, const struct capture *capture,
                                 struct failure *why)
{
    struct mark_source *search = (struct mark_source *)source;

    (void)capture;
    source->precedes_queue = !has_matched(&search->marks) && has_matched(&search->operators);
    struct matches seen = source->precedes_queue ? search->operators : search->marks;
    spans_free(source->precedes_queue ? search->marks.ranges : search->operators.ranges);
    search->marks = (struct matches){.ranges = spans_new()};
    search->operators = (struct matches){.ranges = spans_new()};
    if (spans_are_empty(seen.ranges) && search->number && seen.occurrences >= search->number)
        spans_add(seen.ranges, seen.nth.start_ns, seen.nth.end_ns);
    if (!spans_are_empty(seen.ranges))
        return seen.ranges;

    spans_free(seen.ranges);
    if (seen.occurrences > 0)
        fail(why, "no range '%s'; the last is number %" PRIu64, search->name, seen.occurrences);
    else if (seen.names_an_instant)
        fail(why, "'%s' is a mark, not a range; give it to --start or --stop", search->name);
    else
        fail(why, "no range '%s'; prof-range --list shows those on offer", search->name);
    return NULL;
}

static void release_mark(struct window_source *source)
{
    struct mark_source *search = (struct mark_source *)source;

    spans_free(search->marks.ranges);
    spans_free(search->operators.ranges);
}

struct window_source *mark_source(const char *name)
{
    struct mark_source *search = xmalloc(sizeof *search);
    const char *slash = strrchr(name, '/');

    *search = (struct mark_source){
        .source = {.selects_by_launch = true,
                   .observe = observe_mark,
                   .finish_capture = finish_mark,
                   .release = release_mark},
        .name = name,
        .length = strlen(name),
        .marks.ranges = spans_new(),
        .operators.ranges = spans_new(),
    };
    if (slash && !slash[1 + strspn(slash + 1, "0123456789")]) {
        search->length_before_number = (size_t)(slash - name);
        search->number = strtoull(slash + 1, NULL, 10);
    }
    return &search->source;
}

struct start_stop_source {
    struct window_source source;
    const char *start, *stop;
    bool saw_start, saw_stop;
    bool saw_runtime; /* a mark or a call has one of the names, and not only a record_function range */
    struct toggle toggle;
    struct spans *windows;
};

static bool names_record(const char *name, const struct record *record)
{
    return record->type == RECORD_API ? text_is(record->api.name, name)
                                      : names_range(name, strlen(name), record);
}

/* A window includes the records that open and close it. A record that has both names closes an open window,
 * and otherwise opens one.
 */
static void observe_start_stop(struct window_source *source, const struct record *record)
{
    struct start_stop_source *search = (struct start_stop_source *)source;
    bool starts = names_record(search->start, record),
         stops = search->stop && names_record(search->stop, record);

    /* An operator such as aclnnAdd is named after the call that it makes, and must not count twice. */
    if (record->type == RECORD_TORCH_OP && !is_user_range(&record->torch_op))
        return;
    search->saw_runtime |= (starts || stops) && record->type != RECORD_TORCH_OP;
    search->saw_start |= starts;
    search->saw_stop |= stops;
    if (stops && search->toggle.started)
        toggle_stop(&search->toggle, record->timed.start_ns + record->timed.duration_ns, search->windows);
    else if (starts)
        toggle_start(&search->toggle, record->timed.start_ns);
}

static struct spans *finish_start_stop(struct window_source *source, const struct capture *capture,
                                       struct failure *why)
{
    struct start_stop_source *search = (struct start_stop_source *)source;
    struct spans *windows = search->windows;
    const char *unseen = !search->saw_start ? search->start : !search->saw_stop ? search->stop : NULL;

    (void)capture;
    toggle_stop(&search->toggle, FOREVER, windows);
    source->precedes_queue = !search->saw_runtime;
    search->saw_start = search->saw_stop = search->saw_runtime = false;
    search->windows = spans_new();
    if (!unseen)
        return windows;
    spans_free(windows);
    fail(why,
         "no mark or call '%s'; prof-range --list shows the marks, and prof-summary api_statistic the calls",
         unseen);
    return NULL;
}

static void release_start_stop(struct window_source *source)
{
    spans_free(((struct start_stop_source *)source)->windows);
}

struct window_source *start_stop_source(const char *start, const char *stop)
{
    struct start_stop_source *search = xmalloc(sizeof *search);

    *search = (struct start_stop_source){
        .source = {.selects_by_launch = true,
                   .observe = observe_start_stop,
                   .finish_capture = finish_start_stop,
                   .release = release_start_stop},
        .start = start,
        .stop = stop,
        .windows = spans_new(),
    };
    return &search->source;
}

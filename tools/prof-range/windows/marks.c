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
    uint64_t number; /* 0 without one */
    struct matches seen;
};

static void observe_mark(struct window_source *source, const struct record *record)
{
    struct mark_source *search = (struct mark_source *)source;
    struct matches *seen = &search->seen;
    const struct mark *mark = &record->mark;

    if (record->type != RECORD_MARK)
        return;
    bool whole = names_mark(search->name, search->length, mark);
    bool numbered = search->number && names_mark(search->name, search->length_before_number, mark);
    if (!is_range(mark)) {
        seen->names_an_instant |= whole || numbered;
        return;
    }
    if (whole)
        spans_add(seen->ranges, mark->start_ns, mark->start_ns + mark->duration_ns);
    if (numbered && ++seen->occurrences == search->number)
        seen->nth = (struct span){mark->start_ns, mark->start_ns + mark->duration_ns};
}

static struct spans *finish_mark(struct window_source *source, const struct capture *capture,
                                 struct failure *why)
{
    struct mark_source *search = (struct mark_source *)source;
    struct matches seen = search->seen;

    (void)capture;
    search->seen = (struct matches){.ranges = spans_new()};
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
    spans_free(((struct mark_source *)source)->seen.ranges);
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
        .seen.ranges = spans_new(),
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
    struct toggle toggle;
    struct spans *windows;
};

static bool names_record(const char *name, const struct record *record)
{
    return record->type == RECORD_MARK ? names_mark(name, strlen(name), &record->mark)
                                       : text_is(record->api.name, name);
}

/* A window includes the records that open and close it. A record that has both names closes an open window,
 * and otherwise opens one.
 */
static void observe_start_stop(struct window_source *source, const struct record *record)
{
    struct start_stop_source *search = (struct start_stop_source *)source;
    bool starts = names_record(search->start, record),
         stops = search->stop && names_record(search->stop, record);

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
    search->saw_start = search->saw_stop = false;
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

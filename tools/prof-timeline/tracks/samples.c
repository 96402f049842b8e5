#include "tools/prof-timeline/tracks/samples.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "common/metrics/metrics.h"

enum {
    ARGUMENT_LIMIT = COUNTER_VALUE_LIMIT,
    TEMPLATE_NAME_LIMIT = 32,
    MOMENT_MEMORY_LIMIT = 1 << 20,
    HELD_LIMIT = 64
};

struct argument {
    const char *key;
    const struct metric_series *series;
    struct cell value;
};

/* An event before it is drawn. */
struct point {
    const struct metric_track *track;
    struct trace_process *process;
    uint32_t tid;
    struct text *name;
    struct argument arguments[ARGUMENT_LIMIT];
    size_t argument_count;
};

struct samples {
    struct trace *trace;
    ARRAY(char) buffer;

    /* The time and device of the last sample, and the points of merged tracks that are held for them. */
    int64_t time_ns;
    uint32_t device;
    ARRAY(struct point) held;
    struct arena arena;
};

struct samples *samples_begin(struct trace *trace)
{
    struct samples *samples = xcalloc(1, sizeof *samples);
    samples->trace = trace;
    return samples;
}

static void append(struct samples *samples, const char *bytes, size_t length)
{
    ARRAY_RESERVE(samples->buffer, samples->buffer.count + length + 1);
    memcpy(samples->buffer.items + samples->buffer.count, bytes, length);
    samples->buffer.count += length;
}

static void append_value(struct samples *samples, const struct cell *cell)
{
    char digits[NUMBER_TEXT_LIMIT];
    int64_t whole;
    if (!cell)
        append(samples, "N/A", strlen("N/A"));
    else if (cell->kind == CELL_TEXT)
        append(samples, cell->text->bytes, cell->text->length);
    else if (cell_is_whole(cell, &whole))
        append(samples, digits, (size_t)(put_i64(digits, whole) - digits));
    else
        append(samples, digits, (size_t)(put_real(digits, cell->real) - digits));
}

/* Appends the zeros that fill a number up to so many digits. */
static void append_zeros(struct samples *samples, double number, int digits)
{
    for (int limit = 10; --digits > 0; limit *= 10)
        if (number < limit)
            append(samples, "0", 1);
}

/* `name` is what stands between a template's braces. */
static void append_placeholder(struct samples *samples, const struct sample *sample, const char *name,
                               size_t length)
{
    char lower[TEMPLATE_NAME_LIMIT] = "";
    size_t name_length = strcspn(name, ":}");
    memcpy(lower, name, MIN(name_length, sizeof lower - 1));
    lower[0] = (char)tolower((unsigned char)name[0]);
    size_t start = samples->buffer.count;
    const struct cell *cell = sample_value(sample, lower);
    if (cell && name_length < length)
        append_zeros(samples, cell_number(cell), name[name_length + 1] - '0');
    append_value(samples, cell);
    if (lower[0] != name[0] && samples->buffer.count > start)
        samples->buffer.items[start] = (char)toupper((unsigned char)samples->buffer.items[start]);
}

static struct text *expand(struct samples *samples, const char *template, const struct sample *sample)
{
    samples->buffer.count = 0;
    for (const char *open; (open = strchr(template, '{'));) {
        size_t length = strcspn(open + 1, "}");
        append(samples, template, (size_t)(open - template));
        append_placeholder(samples, sample, open + 1, length);
        template = open + 1 + length + 1;
    }
    append(samples, template, strlen(template));
    return text_new(&samples->arena, samples->buffer.items, samples->buffer.count);
}

/* Returns false if the series has no value in the sample. */
static bool evaluate(const struct metric_series *series, const struct sample *sample, struct cell *result)
{
    static const struct cell zero = {.kind = CELL_INTEGER};
    const struct cell *cell = series->value ? sample_value(sample, series->value) : &zero;
    if (!cell)
        return false;
    *result = *cell;
    if (series->scale == 0 && !series->per && !series->decimals)
        return true;
    double number = cell_number(cell) * (series->scale == 0 ? 1 : series->scale);
    number = safe_ratio(number, series->per ? cell_number(sample_value(sample, series->per)) : 1);
    *result = (struct cell){.kind = CELL_REAL,
                            .real = series->decimals ? round_decimals(number, series->decimals) : number};
    return true;
}

/* If a merged track gets two values for one key, it keeps the greater. */
static void add_argument(struct point *point, const struct argument *argument)
{
    for (size_t i = 0; point->track->merged && i < point->argument_count; i++) {
        struct argument *known = &point->arguments[i];
        if (strcmp(known->key, argument->key) != 0)
            continue;
        if (cell_number(&argument->value) > cell_number(&known->value))
            *known = *argument;
        return;
    }
    if (point->argument_count < ARGUMENT_LIMIT)
        point->arguments[point->argument_count++] = *argument;
}

static void add_arguments(struct samples *samples, struct point *point, const struct sample *sample)
{
    for (const struct metric_series *series = point->track->series; series && series->name; series++) {
        struct argument argument = {.key = series->name, .series = series};
        /* A counter draws numbers only. That also keeps a held point from outliving a text of its sample. */
        if (!evaluate(series, sample, &argument.value) ||
            (argument.value.kind == CELL_TEXT && !point->track->slice))
            continue;
        if (strchr(series->name, '{'))
            argument.key = expand(samples, series->name, sample)->bytes;
        add_argument(point, &argument);
    }
}

static void draw_argument(struct trace_event *event, const struct argument *argument)
{
    const struct cell *value = &argument->value;
    int64_t whole;
    if (value->kind == CELL_TEXT) {
        event_text(event, argument->key, value->text);
    } else if (argument->series->quoted) {
        char digits[NUMBER_TEXT_LIMIT + 1];
        *put_fixed(digits, cell_number(value), argument->series->decimals) = '\0';
        event_string(event, argument->key, digits);
    } else if (cell_is_whole(value, &whole)) {
        event_integer(event, argument->key, whole);
    } else {
        event_real(event, argument->key, value->real);
    }
}

static void draw_point(const struct point *point, int64_t start_ns, int64_t duration_ns)
{
    if (!point->track->slice && !point->argument_count)
        return;
    struct trace_event *event =
        point->track->slice ? event_slice(point->process, point->tid, point->name, start_ns, duration_ns)
                            : event_counter(point->process, point->tid, point->name->bytes, start_ns);
    for (size_t i = 0; i < point->argument_count; i++) {
        draw_argument(event, &point->arguments[i]);
        if (!point->track->slice)
            event_has_value(event, point->arguments[i].key, cell_number(&point->arguments[i].value));
    }
    event_end(event);
}

static void end_moment(struct samples *samples)
{
    for (size_t i = 0; i < samples->held.count; i++)
        draw_point(&samples->held.items[i], samples->time_ns, 0);
    samples->held.count = 0;
    arena_clear(&samples->arena);
}

static void start_point(struct samples *samples, struct point *point, const struct metric_track *track,
                        struct trace_process *process, const struct sample *sample)
{
    point->track = track;
    point->process = process;
    point->tid =
        track->thread ? (uint32_t)strtoull(expand(samples, track->thread, sample)->bytes, NULL, 10) : 0;
    point->name = expand(samples, track->name, sample);
    point->argument_count = 0;
    if (track->thread_name)
        process_name_thread(process, point->tid, "%s", expand(samples, track->thread_name, sample)->bytes);
}

static struct point *held_point(struct samples *samples, const struct metric_track *track,
                                struct trace_process *process, const struct sample *sample)
{
    const struct text *name = expand(samples, track->name, sample);
    for (size_t i = 0; i < samples->held.count; i++)
        if (samples->held.items[i].track == track && text_is(samples->held.items[i].name, name->bytes))
            return &samples->held.items[i];
    struct point *point = ARRAY_PUSH(samples->held);
    start_point(samples, point, track, process, sample);
    return point;
}

static int64_t length_of(const struct metric_track *track, const struct sample *sample)
{
    struct cell length;
    if (!track->length_ns || !evaluate(track->length_ns, sample, &length))
        return sample->duration_ns;
    return llround(fmin(fmax(cell_number(&length), 0), (double)TIME_LIMIT / 2));
}

static void add_to_track(struct samples *samples, const struct metric_track *track,
                         struct trace_process *process, const struct sample *sample)
{
    if (track->when && cell_number(sample_value(sample, track->when)) == 0)
        return;
    if (track->merged) {
        add_arguments(samples, held_point(samples, track, process, sample), sample);
        return;
    }
    struct point point;
    start_point(samples, &point, track, process, sample);
    add_arguments(samples, &point, sample);
    draw_point(&point, sample->start_ns, length_of(track, sample));
}

static uint32_t unit_of(const struct metric *metric, const struct sample *sample)
{
    const struct cell *cell = metric->unit ? sample_value(sample, metric->unit) : NULL;
    int64_t unit;
    return cell && cell_is_whole(cell, &unit) ? (uint32_t)unit : sample->device;
}

static struct trace_process *process_of(struct samples *samples, const struct metric *metric,
                                        const struct sample *sample)
{
    if (!metric->process_title)
        return trace_process(samples->trace, metric->process, unit_of(metric, sample));
    return trace_titled_process(samples->trace, metric->process, sample->device,
                                expand(samples, metric->process_title, sample));
}

void samples_add(struct samples *samples, const struct sample *sample)
{
    const struct metric *metric = sample->early ? NULL : metric_find(sample->metric->bytes);
    if (!metric || !metric->process)
        return;
    if (sample->start_ns != samples->time_ns || sample->device != samples->device ||
        samples->arena.total > MOMENT_MEMORY_LIMIT || samples->held.count > HELD_LIMIT)
        end_moment(samples);
    samples->time_ns = sample->start_ns;
    samples->device = sample->device;
    struct trace_process *process = process_of(samples, metric, sample);
    for (const struct metric_track *track = metric->tracks; process && track->name; track++)
        add_to_track(samples, track, process, sample);
}

void samples_finish(struct samples *samples)
{
    end_moment(samples);
    free(samples->buffer.items);
    free(samples->held.items);
    arena_free(&samples->arena);
    free(samples);
}

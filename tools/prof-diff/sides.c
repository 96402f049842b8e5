#include "tools/prof-diff/sides.h"

#include <math.h>
#include <stdio.h>

static const char *side_name(enum side side)
{
    return side == OLD ? "old" : "new";
}

void doubts_add(struct doubts *doubts, const char *format, ...)
{
    struct doubts phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    size_t used = strlen(doubts->text);
    snprintf(doubts->text + used, sizeof doubts->text - used, "%s%.200s", used ? "; " : "", phrase.text);
}

static void note_flaws(struct inputs *inputs, const struct prologue *prologue, enum side side)
{
    bool is_damaged = false;
    for (size_t i = 0; i < prologue->sources.count; i++)
        is_damaged |= prologue->sources.items[i].lost_records || prologue->sources.items[i].damage->length;
    inputs->unfinished[side] = prologue->capture.unfinished;
    if (prologue->capture.unfinished) {
        doubts_add(&inputs->doubts, "the %s capture was never finished", side_name(side));
        warning("the %s capture was never finished, so its program may have died", side_name(side));
    } else if (is_damaged) {
        doubts_add(&inputs->doubts, "the %s capture lost records", side_name(side));
        warning("the %s capture lost records; prof-summary health tells which", side_name(side));
    }
}

void read_side(struct inputs *inputs, char *path, enum side side, enum record_type other_type,
               capture_reader *read, void *context)
{
    struct stream_reader *reader = stream_open(&path, 1);
    for (enum record_type type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++)
        if (type != RECORD_TASK && type != other_type)
            stream_ignore(reader, type);
    const struct prologue *prologue = stream_next_capture(reader);
    if (prologue) {
        note_flaws(inputs, prologue, side);
        read(context, prologue, reader, side);
        if (stream_next_capture(reader))
            die("%s: holds more than one capture; decode and compare one rank at a time",
                stream_name(reader));
    }
    int status = stream_close(reader);
    inputs->status = MAX(inputs->status, status);
}

double growth(const double values[SIDES])
{
    return values[OLD] > 0 ? 100 * (values[NEW] - values[OLD]) / values[OLD] : values[NEW] > 0 ? INFINITY : 0;
}

void add_duration(struct table *table, double ns)
{
    table_duration(table, llround(MAX(-(double)TIME_LIMIT, MIN(ns, (double)TIME_LIMIT))));
}

void add_difference(struct table *table, const double times_ns[SIDES])
{
    add_duration(table, times_ns[NEW] - times_ns[OLD]);
    if (times_ns[OLD] > 0)
        table_fixed(table, growth(times_ns), 2);
    else
        table_missing(table);
}

#include "tools/prof-report/draw/chart.h"

#include <math.h>

/* The plot's own coordinates run from 0 to SIDE in both directions. */
enum { SIDE = 10000, INTERVALS = 4, MOST_LABELS = 6 };

static bool has_value(const struct row *row, const struct series *series)
{
    return !isnan(row_number(row, series->heading)) &&
           (!series->unless || isnan(row_number(row, series->unless)));
}

static double value_of(const struct row *row, const struct series *series)
{
    return has_value(row, series) ? fmax(row_number(row, series->heading), 0) : 0;
}

struct series_list known_series(struct arena *arena, struct rows rows, struct series_list series)
{
    struct series *known = arena_alloc(arena, series.count * sizeof *known);
    size_t count = 0;
    for (size_t k = 0; k < series.count; k++) {
        size_t i = 0;
        while (i < rows.count && !has_value(&rows.items[i], &series.items[k]))
            i++;
        if (i < rows.count)
            known[count++] = series.items[k];
    }
    return (struct series_list){known, count};
}

struct axis round_axis(const char *title, enum unit unit, double highest)
{
    static const double steps[] = {1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10};
    double least = highest > 0 ? highest / INTERVALS : 1;
    /* Sizes are shown in powers of 1024. */
    if (unit == UNIT_MEGABYTES)
        return (struct axis){title, unit, 0, INTERVALS * exp2(ceil(log2(least)))};
    double scale = pow(10, floor(log10(least)));
    size_t i = 0;
    while (i + 1 < COUNT_OF(steps) && steps[i] * scale < least)
        i++;
    return (struct axis){title, unit, 0, INTERVALS * steps[i] * scale};
}

static double stack_of(const struct row *row, struct series_list series)
{
    double sum = 0;
    for (size_t i = 0; i < series.count; i++)
        sum += value_of(row, &series.items[i]);
    return sum;
}

double highest_stack(struct rows rows, struct series_list series)
{
    double highest = 0;
    for (size_t i = 0; i < rows.count; i++)
        highest = fmax(highest, stack_of(&rows.items[i], series));
    return highest;
}

static struct label label_in(enum unit unit, double value)
{
    return unit == UNIT_PERCENT     ? format_label("%.0f%%", value)
           : value == 0             ? format_label("0")
           : unit == UNIT_MEGABYTES ? size_label(value * (1 << 20))
                                    : duration_label(value);
}

static long position(struct axis axis, double value)
{
    return axis.to > axis.from ? lround(fmin(fmax((value - axis.from) / (axis.to - axis.from), 0), 1) * SIDE)
                               : 0;
}

static void write_ticks(struct out *out, const char *class, struct axis axis, int intervals)
{
    out_format(out, "<div class=%s>", class);
    for (int i = 0; i <= intervals; i++)
        out_format(out, "<span>%s</span>",
                   label_in(axis.unit, axis.from + (axis.to - axis.from) * i / intervals).text);
    out_string(out, "</div>");
}

static void write_title(struct out *out, const char *class, const char *title)
{
    out_format(out, "<div class=%s>", class);
    html_text(out, title);
    out_string(out, "</div>\n");
}

static void open_svg(struct out *out, const char *description)
{
    out_format(out, "<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=none role=img aria-label=\"", SIDE, SIDE);
    html_text(out, description);
    out_string(out, "\">");
}

void chart_legend(struct out *out, struct series_list series)
{
    out_string(out, "<ul class=legend>");
    for (size_t i = 0; i < series.count; i++)
        out_format(out, "<li><i class=%s></i>%s", series.items[i].class, series.items[i].name);
    out_string(out, "</ul>\n");
}

void chart_bars(struct out *out, struct rows rows, struct series_list series, row_labeller *label,
                const char *title)
{
    struct axis axis = round_axis(title, UNIT_MICROSECONDS, highest_stack(rows, series));
    out_string(out, "<div class=bars>\n");
    for (const struct row *row = rows.items; row != rows.items + rows.count; row++) {
        write_title(out, "name", label(row).text);
        open_svg(out, label(row).text);
        double sum = 0;
        for (const struct series *part = series.items; part != series.items + series.count; part++) {
            double value = value_of(row, part);
            long left = position(axis, sum), right = position(axis, sum += value);
            if (right > left)
                out_format(out, "<path class=%s d=\"M%ld 0H%ldV%dH%ldz\"><title>%s: %s</title></path>",
                           part->class, left, right, SIDE, left, part->name, duration_label(value).text);
        }
        out_string(out, "</svg>\n");
    }
    write_ticks(out, "x", axis, INTERVALS);
    write_title(out, "x-title", title);
    out_string(out, "</div>\n");
}

static void open_plot(struct out *out, struct axis values)
{
    out_string(out, "<div class=plot>");
    write_title(out, "y-title", values.title);
    write_ticks(out, "y", values, INTERVALS / 2);
    open_svg(out, values.title);
}

static void write_box(struct out *out, long left, long right, long bottom, long top)
{
    if (right > left && top > bottom)
        out_format(out, "M%ld %ldh%ldv%ldh%ldz", left, SIDE - top, right - left, top - bottom, left - right);
}

void chart_columns(struct out *out, struct rows rows, struct series_list series, row_labeller *label,
                   const char *title, struct axis values)
{
    struct axis places = {.to = (double)rows.count};
    double margin = rows.count > 100 ? 0 : 0.08;
    open_plot(out, values);
    for (size_t k = 0; k < series.count; k++) {
        out_format(out, "<path class=%s d=\"", series.items[k].class);
        for (size_t i = 0; i < rows.count; i++)
            write_box(out, position(places, (double)i + margin), position(places, (double)i + 1 - margin),
                      position(values, stack_of(&rows.items[i], (struct series_list){series.items, k})),
                      position(values, stack_of(&rows.items[i], (struct series_list){series.items, k + 1})));
        out_string(out, "\"/>\n");
    }
    out_string(out, "</svg><div class=\"x placed\">");
    for (size_t i = 0; i < rows.count; i += (rows.count + MOST_LABELS - 1) / MOST_LABELS) {
        out_format(out, "<span style=\"left:%.2f%%\">", 100 * ((double)i + 0.5) / (double)rows.count);
        html_text(out, label(&rows.items[i]).text);
        out_string(out, "</span>");
    }
    out_string(out, "</div>");
    write_title(out, "x-title", title);
    out_string(out, "</div>\n");
}

/* Labels have three digits, so those of a short stretch far from 0 would all read the same. */
static void write_time_axis(struct out *out, struct axis time)
{
    double origin = time.from > 10 * (time.to - time.from) ? time.from : 0;
    write_ticks(out, "x", (struct axis){time.title, time.unit, time.from - origin, time.to - origin},
                INTERVALS);
    write_title(out, "x-title",
                origin > 0 && *time.title
                    ? format_label("%s, less %s", time.title, duration_label(origin).text).text
                    : time.title);
}

void chart_over_time(struct out *out, struct rows rows, struct series_list series, struct axis time,
                     struct axis values)
{
    bool stacked = values.unit == UNIT_PERCENT;
    open_plot(out, values);
    for (size_t k = 0; k < series.count; k++) {
        out_format(out, "<path class=%s d=\"", series.items[k].class);
        for (const struct row *row = rows.items; row != rows.items + rows.count; row++) {
            double start = row_number(row, "Offset(us)"), span = row_number(row, "Span(us)");
            double scale = !stacked ? 1 : span > 0 ? 100 / span : 0;
            double below = stacked ? stack_of(row, (struct series_list){series.items, k}) : 0;
            write_box(out, position(time, start), position(time, start + span),
                      position(values, scale * below),
                      position(values, scale * (below + value_of(row, &series.items[k]))));
        }
        out_string(out, "\"/>\n");
    }
    out_string(out, "</svg>");
    write_time_axis(out, time);
    out_string(out, "</div>\n");
}

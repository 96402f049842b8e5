#include "common/clocks/envelope.h"

#include <math.h>
#include <string.h>

#include "common/base/alloc.h"

/* How far `middle` lies above the line through the other two, times their distance. */
static double bulge(struct point left, struct point middle, struct point right)
{
    return (middle.y - left.y) * (right.x - left.x) - (right.y - left.y) * (middle.x - left.x);
}

/* The index of the first corner that is not left of x. Most points come in order, so it starts at the end. */
static size_t place_of(const struct envelope *envelope, double x)
{
    size_t place = envelope->count;
    while (place && envelope->corners[place - 1].x >= x)
        place--;
    return place;
}

static void cut_flattest_corner(struct envelope *envelope)
{
    struct point *corners = envelope->corners;
    size_t flattest = 1;
    double least = INFINITY;
    for (size_t i = 1; i + 1 < envelope->count; i++) {
        double height =
            bulge(corners[i - 1], corners[i], corners[i + 1]) / (corners[i + 1].x - corners[i - 1].x);
        if (height < least) {
            least = height;
            flattest = i;
        }
    }
    envelope->count--;
    memmove(corners + flattest, corners + flattest + 1, (envelope->count - flattest) * sizeof *corners);
}

void envelope_add(struct envelope *envelope, struct point point)
{
    struct point *corners = envelope->corners;
    size_t count = envelope->count;
    /* The point takes the place of the corners from `first` up to `end`. */
    size_t first = place_of(envelope, point.x), end = first;

    if (first < count && corners[first].x == point.x) {
        if (point.y <= corners[first].y)
            return;
        end++;
    } else if (first && first < count && bulge(corners[first - 1], point, corners[first]) <= 0) {
        return;
    }
    while (first > 1 && bulge(corners[first - 2], corners[first - 1], point) <= 0)
        first--;
    while (end + 1 < count && bulge(point, corners[end], corners[end + 1]) <= 0)
        end++;
    if (end < count)
        memmove(corners + first + 1, corners + end, (count - end) * sizeof *corners);
    corners[first] = point;
    envelope->count = first + 1 + count - end;
    if (envelope->count > CORNER_LIMIT)
        cut_flattest_corner(envelope);
}

double envelope_intercept(const struct envelope *envelope, double slope)
{
    double intercept = -INFINITY;
    for (size_t i = 0; i < envelope->count; i++)
        intercept = MAX(intercept, envelope->corners[i].y - slope * envelope->corners[i].x);
    return intercept;
}

double envelope_floor(const struct envelope *envelope, double x, double steepest)
{
    size_t place = place_of(envelope, x);
    double slope = place ? -steepest : steepest;
    if (place && place < envelope->count) {
        struct point left = envelope->corners[place - 1], right = envelope->corners[place];
        slope = MAX(-steepest, MIN((right.y - left.y) / (right.x - left.x), steepest));
    }
    return envelope_intercept(envelope, slope) + slope * x;
}

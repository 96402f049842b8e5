#include "tools/prof-timeline/fit/search.h"

#include <math.h>

enum {
    NEAR_DIVISOR = 50,  /* the search ends when no more than this part of the room is left */
    MERGED_BYTES = 150, /* about the size of a merged slice */
    /* Cells that hold fewer of the longest merged slices save little, so the room goes to copies instead. */
    SLICES_PER_CELL = 4,
    SAMPLE_STRIDE = 32,
    LEAST_SAMPLED_NOTES = 1 << 17, /* a sample of fewer says little, and they are soon searched */
    CHECK_STRIDE = 3,
    ATTEMPT_LIMIT = 5,
};

struct search {
    struct notes *notes;
    unsigned stride; /* as for thinned_size */
    uint64_t room;
    uint64_t slack;     /* how much of the room may stay empty */
    struct grain grain; /* the finest that is known to fit */
    uint64_t size;      /* at that grain */
};

/* Adopts the grain if it fits. */
static bool try_grain(struct search *search, struct grain grain)
{
    uint64_t size = thinned_size(search->notes, grain, search->stride, search->room);
    if (size > search->room)
        return false;
    search->grain = grain;
    search->size = size;
    return true;
}

static bool is_near(const struct search *search)
{
    return search->room - search->size <= search->slack;
}

/* Halves the logarithms' range. The result is at least `least`, and less than `fitting`. */
static uint64_t between(uint64_t least, uint64_t fitting)
{
    uint64_t middle = (uint64_t)sqrt((double)least * (double)fitting);
    return MAX(least, MIN(middle, fitting - 1));
}

static void narrow_cells(struct search *search, uint64_t least_ns)
{
    while (!is_near(search) && least_ns + least_ns / NEAR_DIVISOR < search->grain.cell_ns) {
        uint64_t cell_ns = between(least_ns, search->grain.cell_ns);
        if (!try_grain(search, (struct grain){search->grain.weight, cell_ns}))
            least_ns = cell_ns + 1;
    }
}

static void lower_weight(struct search *search, uint64_t least)
{
    while (!is_near(search) && least < search->grain.weight) {
        uint64_t weight = between(least, search->grain.weight);
        if (!try_grain(search, (struct grain){weight, search->grain.cell_ns}))
            least = weight + 1;
    }
}

/* About what copies of the slices of a class take, with their arrows and the run that each interrupts. */
static double class_bytes(const struct notes *notes, unsigned class)
{
    return (double)(notes->sums.bytes[class] + notes->sums.slices[class] * MERGED_BYTES);
}

static double class_width(unsigned class)
{
    return (double)(least_weight_of_class(class + 1) - least_weight_of_class(class));
}

/* The same for all slices from that weight on. Within a class, the weights are taken to be evenly spread. */
static double copied_bytes(const struct notes *notes, uint64_t weight)
{
    double bytes = 0;
    for (unsigned class = HEAVIEST_CLASS; least_weight_of_class(class + 1) > weight; class --)
        bytes += class_bytes(notes, class) *
                 MIN((double)(least_weight_of_class(class + 1) - weight) / class_width(class), 1);
    return bytes;
}

/* The inverse of copied_bytes. */
static uint64_t weight_for(const struct notes *notes, double bytes)
{
    uint64_t least = MAX(notes->least_weight, slice_weight(0, 0));
    bytes = MAX(bytes, 0);
    for (unsigned class = HEAVIEST_CLASS; class >= weight_class(least); class --) {
        if (class_bytes(notes, class) > bytes)
            return least_weight_of_class(class + 1) -
                   (uint64_t)(bytes / class_bytes(notes, class) * class_width(class));
        bytes -= class_bytes(notes, class);
    }
    return least;
}

/* Gives two thirds of the room to the heaviest slices, in whole classes, so that equal slices fare alike. */
static uint64_t first_weight(const struct notes *notes, uint64_t room)
{
    uint64_t weight = weight_for(notes, (double)(room - MIN(room, notes->fixed_size)) * 2 / 3);
    return least_weight_of_class(weight_class(weight - 1) + 1);
}

/* Starts from `weight`, and changes that only if no width of the cells comes near the room. */
static bool bisect(struct search *search, uint64_t weight)
{
    uint64_t least_cell_ns = (uint64_t)weight_duration(weight) * SLICES_PER_CELL + 1;
    if (!try_grain(search, (struct grain){weight, least_cell_ns})) {
        if (try_grain(search, (struct grain){weight, CELL_LIMIT}))
            narrow_cells(search, least_cell_ns);
        else if (!try_grain(search, COARSEST_GRAIN))
            return false;
    }
    lower_weight(search, MAX(search->notes->least_weight, slice_weight(0, 0)));
    narrow_cells(search, 1);
    return true;
}

/* The secant method, for the size of the result as a function of copied_bytes. */
struct secant {
    double copied, size; /* of the latest pass; the size is 0 before the first */
};

/* Given the size at one weight, returns the weight at which it should be `aim`. */
static uint64_t correct_weight(const struct notes *notes, struct secant *last, uint64_t weight, uint64_t size,
                               uint64_t aim)
{
    struct secant now = {copied_bytes(notes, weight), (double)size};
    double slope =
        last->size && now.size != last->size ? (now.copied - last->copied) / (now.size - last->size) : 1;
    *last = now;
    return weight_for(notes, now.copied + (slope > 0 ? slope : 1) * ((double)aim - now.size));
}

/*
 * Bisection takes some twenty passes, so it runs on a sample. Its result is seldom near, so a larger sample
 * and then whole passes correct the weight. If none comes near, all notes are searched.
 */
static bool thin_by_sample(const struct search *whole, uint64_t weight, struct outcome *outcome)
{
    struct notes *notes = whole->notes;
    uint64_t aim = whole->room - whole->slack / 2;
    struct search sample = {.notes = notes,
                            .stride = SAMPLE_STRIDE,
                            .room = aim / SAMPLE_STRIDE,
                            .slack = whole->slack / SAMPLE_STRIDE / 4};
    if (!bisect(&sample, weight))
        return false;
    struct grain grain = sample.grain;
    struct secant secant = {0};
    uint64_t size = CHECK_STRIDE * thinned_size(notes, grain, CHECK_STRIDE, UINT64_MAX);
    for (int attempt = 0; attempt < ATTEMPT_LIMIT; attempt++) {
        grain.weight = correct_weight(notes, &secant, grain.weight, size, aim);
        *outcome = thin(notes, grain);
        size = outcome->size;
        if (size <= whole->room && whole->room - size <= whole->slack)
            return true;
        sorter_free(outcome->pieces);
    }
    return false;
}

bool thin_to_fit(struct notes *notes, uint64_t room, struct outcome *outcome)
{
    struct search search = {.notes = notes, .stride = 1, .room = room, .slack = room / NEAR_DIVISOR};
    uint64_t weight = first_weight(notes, room);
    if (notes->count >= LEAST_SAMPLED_NOTES && thin_by_sample(&search, weight, outcome))
        return true;
    if (!bisect(&search, weight))
        return false;
    *outcome = thin(notes, search.grain);
    return true;
}

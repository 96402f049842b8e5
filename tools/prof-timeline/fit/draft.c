#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"
#include "tools/prof-timeline/fit/notes.h"

enum {
    /* The kernel takes whole blocks much faster than other writes. */
    TEXT_BLOCK = 256 << 10,
    /* The key of a note in a lane has 24 bits for the lane, 62 for the start, and the rest for the length. */
    LANE_BITS = 24,
    LENGTH_BITS = 42,
    OPENING_BYTES = sizeof ",\n{\"name\":\"" - 1, /* before an event's name */
};

#define LATEST_START ((INT64_C(1) << (128 - LANE_BITS - LENGTH_BITS)) - 1)

/* The rest of its note is in the key. */
struct sorted_slice {
    struct sort_key key;
    uint64_t offset;
    int64_t duration_ns;
    uint32_t size, name;
};

struct sorted_note {
    struct sort_key key;
    struct note note;
};

/* The key is the arrow, and then whether this is its head. */
struct arrow_end {
    struct sort_key key;
    uint64_t offset;
    uint64_t weight; /* of a head */
    uint32_t size;
};

struct draft {
    struct notes notes;
    struct out *out;   /* the text after notes.text_size */
    size_t noted;      /* how much of that has its notes */
    struct map series; /* (lane, hash of a counter's name and keys) to a number */
    struct sorter *slices, *values, *arrow_ends;
    struct text_cache_owner name_owner; /* a text keeps its name's prefix, and 1 more than its number */

    /* The slices of this class and the heavier ones exceed the limit, so lighter ones need no text. */
    unsigned least_class;
    uint64_t heavy_bytes;
    uint64_t last_weight; /* of the last slice */

    /* The current event. */
    char phase;
    struct note note;
    uint64_t *cached_name; /* in the text that draft_name was given, or NULL */
    uint64_t series_hash;
    double point[COUNTER_VALUE_LIMIT];
    uint32_t value_count;
    struct sort_key arrow;
};

struct draft *draft_new(uint64_t limit, bool relative)
{
    struct draft *draft = xmalloc(sizeof *draft);
    *draft = (struct draft){
        .notes = {.limit = limit,
                  .relative = relative,
                  .text_fd = open_scratch_file(),
                  .lanes = MAP_OF(struct lane),
                  .names = names_new(),
                  .file = out_from_fd(open_scratch_file(), scratch_name)},
        .out = out_in_memory(),
        .series = MAP_OF(uint32_t),
        .slices = sorter_new(sizeof(struct sorted_slice)),
        .values = sorter_new(sizeof(struct sorted_note)),
        .arrow_ends = sorter_new(sizeof(struct arrow_end)),
    };
    return draft;
}

struct out *draft_out(struct draft *draft)
{
    return draft->out;
}

/* Numbers the keys of a map in the order in which they first come. Its values start with that number. */
static uint32_t number_of(struct map *map, uint64_t a, uint64_t b)
{
    bool added;
    uint32_t *number = map_insert(map, a, b, &added);
    if (added)
        *number = (uint32_t)map->count - 1;
    if (*number >> LANE_BITS)
        die("--fit: the trace has more than %d tracks", 1 << LANE_BITS);
    return *number;
}

uint32_t draft_lane(struct draft *draft, uint32_t pid, uint32_t tid, const char *place)
{
    struct map *lanes = &draft->notes.lanes;
    struct lane *lane = map_value_at(lanes, number_of(lanes, pid, tid));
    lane->place_length = (uint32_t)(stpncpy(lane->place, place, sizeof lane->place) - lane->place);
    return lane->number;
}

/* The caller fills the note in place, since a copy would wait for the stores that have just made it. */
static inline struct note *add_note(struct notes *notes)
{
    struct note *note = (void *)out_reserve(notes->file, sizeof *note);
    notes->file->cursor += sizeof *note;
    notes->count++;
    return note;
}

static size_t unnoted_size(const struct draft *draft)
{
    return (size_t)(draft->out->cursor - draft->out->buffer) - draft->noted;
}

static void note_fixed_text(struct draft *draft)
{
    struct notes *notes = &draft->notes;
    for (size_t size; (size = MIN(unnoted_size(draft), TEXT_BLOCK)); draft->noted += size) {
        *add_note(notes) = (struct note){.offset = notes->text_size + draft->noted,
                                         .weight = WEIGHT_LIMIT,
                                         .size = (uint32_t)size,
                                         .kind = NOTE_FIXED};
        notes->fixed_size += size;
        notes->plain_size += size;
    }
}

/* Moves the first `size` bytes of the text to the file. All of it must have its notes. */
static void store_text(struct draft *draft, size_t size)
{
    struct notes *notes = &draft->notes;
    char *text = draft->out->buffer;
    allocate_ahead(notes->text_fd, notes->text_size, size);
    write_all(notes->text_fd, text, size, scratch_name);
    notes->text_size += size;
    draft->noted -= size;
    draft->out->cursor = (char *)memmove(text, text + size, draft->noted) + draft->noted;
}

void draft_begin(struct draft *draft, uint32_t lane)
{
    if (unnoted_size(draft))
        note_fixed_text(draft);
    while (draft->noted >= TEXT_BLOCK)
        store_text(draft, TEXT_BLOCK);
    draft->note.lane = lane;
    draft->cached_name = NULL;
}

void draft_name(struct draft *draft, struct text *text)
{
    uint32_t prefix = 0;
    if (unnoted_size(draft) > OPENING_BYTES)
        memcpy(&prefix, draft->out->buffer + draft->noted + OPENING_BYTES, sizeof prefix);
    draft->cached_name = &text_cache(text, &draft->name_owner)->number;
    if (*draft->cached_name >> 32 != prefix)
        *draft->cached_name = (uint64_t)prefix << 32;
}

static uint32_t number_name(struct draft *draft, const char *name, size_t length)
{
    uint64_t *cached = draft->cached_name;
    if (!cached)
        return name_number(&draft->notes.names, name, length);
    if ((uint32_t)*cached == 0)
        *cached += name_number(&draft->notes.names, name, length) + 1;
    return (uint32_t)*cached - 1;
}

void draft_place(struct draft *draft, char phase, int64_t time_ns, int64_t duration_ns)
{
    const char *name = draft->out->buffer + draft->noted + OPENING_BYTES;
    size_t length = unnoted_size(draft) - OPENING_BYTES;
    draft->phase = phase;
    draft->note.start_ns = MAX(0, MIN(time_ns, LATEST_START));
    draft->note.duration_ns = duration_ns;
    if (phase == 'X') {
        draft->note.name = number_name(draft, name, length);
    } else if (phase == 'C') {
        draft->series_hash = hash_bytes(name, length);
        draft->value_count = 0;
    }
}

void draft_value(struct draft *draft, const char *key, double value)
{
    draft->series_hash = draft->series_hash * 31 + hash_bytes(key, strlen(key));
    draft->point[draft->value_count++] = value;
}

void draft_arrow(struct draft *draft, uint32_t family, uint64_t number)
{
    draft->arrow = (struct sort_key){(uint64_t)family << 32 | number >> 32, (number & UINT32_MAX) << 1};
}

/* These three return whether the event's text may be needed. */

static bool note_slice(struct draft *draft)
{
    struct note *note = &draft->note;
    struct weight_sums *sums = &draft->notes.sums;
    uint64_t start = (uint64_t)note->start_ns, longest = (UINT64_C(1) << LENGTH_BITS) - 1;
    struct sorted_slice *sorted = sorter_add(
        draft->slices, (uint64_t)note->lane << (64 - LANE_BITS) | start >> (64 - LENGTH_BITS),
        start << LENGTH_BITS | (longest - MIN((uint64_t)note->duration_ns, longest)), sizeof *sorted);
    sorted->offset = note->offset;
    sorted->duration_ns = note->duration_ns;
    sorted->size = note->size;
    sorted->name = note->name;
    draft->notes.slice_count++;

    draft->last_weight = slice_weight(note->start_ns, note->duration_ns);
    unsigned class = weight_class(draft->last_weight);
    if (class < draft->least_class)
        return false;
    sums->slices[class]++;
    sums->bytes[class] += note->size;
    draft->heavy_bytes += note->size;
    while (draft->heavy_bytes - sums->bytes[draft->least_class] > draft->notes.limit)
        draft->heavy_bytes -= sums->bytes[draft->least_class++];
    return true;
}

static bool note_point(struct draft *draft)
{
    struct note note = draft->note;
    note.kind = NOTE_VALUE;
    note.lane = number_of(&draft->series, note.lane, draft->series_hash);
    for (note.name = 0; note.name < draft->value_count; note.name++) {
        struct sorted_note *sorted =
            sorter_add(draft->values, note.lane, (uint64_t)note.start_ns, sizeof *sorted);
        note.value = draft->point[note.name];
        sorted->note = note;
    }
    draft->notes.point_count++;
    return true;
}

static bool note_arrow_end(struct draft *draft)
{
    bool is_head = draft->phase != 's';
    draft->notes.arrow_end_count++;
    if (is_head && weight_class(draft->last_weight) < draft->least_class)
        return false;
    struct arrow_end *end =
        sorter_add(draft->arrow_ends, draft->arrow.major, draft->arrow.minor | is_head, sizeof *end);
    end->offset = draft->note.offset;
    end->weight = draft->last_weight;
    end->size = draft->note.size;
    return true;
}

void draft_end(struct draft *draft)
{
    size_t size = unnoted_size(draft);
    draft->note.offset = draft->notes.text_size + draft->noted;
    draft->note.size = (uint32_t)size;
    draft->notes.plain_size += size;
    if (draft->phase == 'X'   ? note_slice(draft)
        : draft->phase == 'C' ? note_point(draft)
                              : note_arrow_end(draft))
        draft->noted += size;
    else
        draft->out->cursor -= size;
}

static void store_arrow_end(struct notes *notes, const struct arrow_end *end, uint64_t weight)
{
    notes->sums.bytes[weight_class(weight)] += end->size;
    *add_note(notes) =
        (struct note){.offset = end->offset, .weight = weight, .size = end->size, .kind = NOTE_ARROW};
}

/* One start may have several heads, and weighs as much as the heaviest. An end without a partner gets no
 * note. */
static void join_arrows(struct notes *notes, struct sorter *ends)
{
    ARRAY(struct arrow_end) starts = {0};
    for (const struct arrow_end *end = sorter_next(ends); end;) {
        struct sort_key arrow = end->key;
        uint64_t heaviest = 0;
        starts.count = 0;
        for (; end && end->key.major == arrow.major && end->key.minor >> 1 == arrow.minor >> 1;
             end = sorter_next(ends)) {
            if (end->key.minor % 2 == 0) {
                *ARRAY_PUSH(starts) = *end;
            } else if (starts.count && end->weight >= notes->least_weight) {
                store_arrow_end(notes, end, end->weight);
                heaviest = MAX(heaviest, end->weight);
            }
        }
        for (size_t i = 0; heaviest && i < starts.count; i++)
            store_arrow_end(notes, &starts.items[i], heaviest);
    }
    free(starts.items);
}

static void store_values(struct notes *notes, struct sorter *sorter)
{
    for (const struct sorted_note *sorted; (sorted = sorter_next(sorter));)
        *add_note(notes) = sorted->note;
}

static void store_slices(struct notes *notes, struct sorter *sorter)
{
    for (const struct sorted_slice *slice; (slice = sorter_next(sorter));) {
        uint64_t start = slice->key.major << (64 - LENGTH_BITS) | slice->key.minor >> LENGTH_BITS;
        *add_note(notes) = (struct note){.offset = slice->offset,
                                         .start_ns = (int64_t)start & LATEST_START,
                                         .duration_ns = slice->duration_ns,
                                         .size = slice->size,
                                         .lane = (uint32_t)(slice->key.major >> (64 - LANE_BITS)),
                                         .name = slice->name,
                                         .kind = NOTE_SLICE};
    }
}

struct notes draft_finish(struct draft *draft)
{
    note_fixed_text(draft);
    store_text(draft, draft->noted);
    struct notes notes = draft->notes;
    notes.least_weight = least_weight_of_class(draft->least_class);
    if (notes.plain_size > notes.limit) {
        join_arrows(&notes, draft->arrow_ends);
        store_values(&notes, draft->values);
        store_slices(&notes, draft->slices);
        out_flush(notes.file);
    }
    sorter_free(draft->arrow_ends);
    sorter_free(draft->values);
    sorter_free(draft->slices);
    map_free(&draft->series);
    out_close(draft->out);
    free(draft);
    return notes;
}

void notes_free(struct notes *notes)
{
    close(notes->text_fd);
    map_free(&notes->lanes);
    names_free(&notes->names);
    out_close(notes->file);
}

#include "tools/prof-decode/device/iterations.h"
#include "common/stream/record_sort.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/device/ts_track.h"

enum {
    TAG_MODEL_START = 0,
    TAG_MODEL_END = 1,
    TAG_FORWARD = 2,
    TAG_BACKWARD = 3,
    TAG_LOOP_END = 4,
    TAG_FIRST_REDUCE = 10000,
    TAG_FIRST_GET_NEXT = 20000,
    TAG_STEP_START = 60000,
    TAG_STEP_END = 60001,
};

enum { PAIR_LIMIT = 1 << 12 }; /* all-reduces, and GetNext calls, of one iteration */

struct mark_item {
    struct sort_key key;
    struct scheduler_mark mark;
};

/* The major key is the start. */
struct span {
    struct sort_key key;
    int64_t end_ns;
    uint32_t device, model, number;
};

/* The keys are the device and the time. */
struct ending {
    struct sort_key key;
    bool of_step;
};

struct iterations {
    struct sorter *model_marks; /* by device and model, and time */
    struct sorter *step_marks;  /* by device and index, and time */
    struct sorter *endings, *spans;
    struct sorter *records;
    struct map current; /* struct span, by device and model */
    struct map loops;   /* the series of the models that have a loop */
    int64_t last_ns;
};

struct iterations *iterations_new(void)
{
    struct iterations *iterations = xmalloc(sizeof *iterations);
    *iterations = (struct iterations){sorter_new(sizeof(struct mark_item)),
                                      sorter_new(sizeof(struct mark_item)),
                                      sorter_new(sizeof(struct ending)),
                                      sorter_new(sizeof(struct span)),
                                      sorter_new(0),
                                      MAP_OF(struct span),
                                      {0},
                                      0};
    sorter_retain(iterations->endings);
    return iterations;
}

void iteration_mark(struct iterations *iterations, const struct scheduler_mark *mark)
{
    bool of_step = mark->tag == TAG_STEP_START || mark->tag == TAG_STEP_END;
    uint64_t series = (uint64_t)mark->address.device << 32 | (of_step ? (uint32_t)mark->index : mark->model);
    struct sorter *marks = of_step ? iterations->step_marks : iterations->model_marks;
    ((struct mark_item *)sorter_add(marks, series, (uint64_t)mark->time_ns, 0))->mark = *mark;
    if (mark->tag == TAG_LOOP_END)
        map_insert(&iterations->loops, series, 0, NULL);
    iterations->last_ns = MAX(iterations->last_ns, mark->time_ns);
}

/* Takes the next mark of a series (one model or one step on a device). Duplicates count once. */
static bool take_mark(struct sorter *marks, uint64_t series, struct scheduler_mark *mark)
{
    for (const struct mark_item *item; (item = sorter_peek(marks)) && item->key.major == series;) {
        const struct scheduler_mark *next = &item->mark;
        bool repeats = next->time_ns == mark->time_ns && next->tag == mark->tag &&
                       next->index == mark->index && next->address.stream == mark->address.stream &&
                       next->address.task == mark->address.task;
        *mark = *next;
        sorter_drop(marks);
        if (!repeats)
            return true;
    }
    return false;
}

static void add_iteration(struct iterations *iterations, const struct iteration *iteration)
{
    int64_t end_ns = iteration->start_ns + iteration->duration_ns;
    struct sort_key key = {(uint64_t)iteration->start_ns, 0};
    *(struct span *)sorter_add(iterations->spans, key.major, key.minor, 0) =
        (struct span){key, end_ns, iteration->device, iteration->model, iteration->number};
    ((struct ending *)sorter_add(iterations->endings, iteration->device, (uint64_t)end_ns, 0))->of_step =
        iteration->model == NONE;
    sorter_add_record(iterations->records, iteration->device, key.major,
                      &(struct record){RECORD_ITERATION, .iteration = *iteration});
}

/* The file that gets the warning about a device's lost marks. */
static struct raw_file *file_of_marks(const struct capture_files *files, uint32_t id)
{
    struct directory *device = capture_device(files, id);
    struct raw_file *file = ts_track_file(device);
    if (!file)
        file = directory_file(device, "DATA_PREPROCESS.AICPU_MODEL");
    return file ? file : directory_file(device, "aicpu.data");
}

/* Returns false if the step has not exactly two marks. */
static bool cut_step(struct iterations *iterations, uint64_t series)
{
    struct scheduler_mark mark = {0};
    int64_t start_ns = 0;
    size_t count = 0;
    while (take_mark(iterations->step_marks, series, &mark))
        if (!count++)
            start_ns = mark.time_ns;
    if (count == 2)
        add_iteration(iterations, &(struct iteration){.start_ns = start_ns,
                                                      .duration_ns = mark.time_ns - start_ns,
                                                      .device = mark.address.device,
                                                      .model = NONE,
                                                      .number = (uint32_t)series});
    return count == 2;
}

/* The collection may begin or end inside a step, so only a broken one between two whole ones is a loss. */
static void cut_steps(struct iterations *iterations, const struct capture_files *files, uint32_t device)
{
    uint64_t broken = 0, lost = 0;
    uint32_t first_broken = 0;
    bool has_whole = false;
    for (const struct sort_key *key;
         (key = sorter_peek(iterations->step_marks)) && key->major >> 32 == device;) {
        uint64_t series = key->major;
        if (cut_step(iterations, series)) {
            has_whole = true;
            lost = broken;
        } else if (has_whole && !broken++) {
            first_broken = (uint32_t)series;
        }
    }
    if (lost)
        raw_damage(file_of_marks(files, device),
                   "left out %" PRIu64 " step%s without one start and one end mark (first step %" PRIu32 ")",
                   lost, plural(lost), first_broken);
}

/* All-reduces or GetNext calls. An even tag starts one, and the odd tag after it ends it. */
struct pairs {
    ARRAY(int64_t) times; /* start, end, start, end, ... */
    ARRAY(uint64_t) names;
};

static void pair_mark(struct pairs *pairs, const struct scheduler_mark *mark, uint64_t name)
{
    if (mark->tag % 2 == 0 && pairs->names.count < PAIR_LIMIT) {
        *ARRAY_PUSH(pairs->names) = name;
        *ARRAY_PUSH(pairs->times) = mark->time_ns;
        *ARRAY_PUSH(pairs->times) = 0;
    }
    for (size_t i = pairs->names.count; mark->tag % 2 && i--;) {
        if (pairs->names.items[i] == name) {
            if (!pairs->times.items[2 * i + 1])
                pairs->times.items[2 * i + 1] = mark->time_ns;
            break;
        }
    }
}

/* With `keep_open`, the pairs that have not ended stay for the next iteration. */
static void clear_pairs(struct pairs *pairs, bool keep_open)
{
    size_t kept = 0;
    for (size_t i = 0; keep_open && i < pairs->names.count; i++) {
        if (!pairs->times.items[2 * i + 1]) {
            pairs->names.items[kept] = pairs->names.items[i];
            pairs->times.items[2 * kept] = pairs->times.items[2 * i];
            pairs->times.items[2 * kept++ + 1] = 0;
        }
    }
    pairs->names.count = kept;
    pairs->times.count = 2 * kept;
}

struct passes {
    int64_t forward_ns, backward_ns;
};

struct model_state {
    enum { IDLE, STARTED, LOOPING } phase;
    uint32_t count; /* of the iterations that have ended or are lost */
    int64_t start_ns;

    /* The index of the marks at a model's start and end counts its executions, and so shows a loss. */
    bool has_loop, has_index;
    bool has_ended; /* the execution with that index has had its end mark */
    uint64_t index;
    uint32_t lost, first_lost;

    struct passes passes;
    struct passes overlapping; /* the next round of a loop may begin before this one has ended */
    struct pairs reduces, get_nexts;
};

static void open_iteration(struct model_state *state, int64_t start_ns, struct passes passes)
{
    state->start_ns = start_ns;
    state->passes = passes;
    state->overlapping = (struct passes){0};
    clear_pairs(&state->reduces, false);
}

static void close_iteration(struct iterations *iterations, struct model_state *state,
                            const struct scheduler_mark *mark)
{
    add_iteration(iterations, &(struct iteration){
                                  .start_ns = state->start_ns,
                                  .duration_ns = mark->time_ns - state->start_ns,
                                  .device = mark->address.device,
                                  .model = mark->model,
                                  .number = ++state->count,
                                  .forward_ns = state->passes.forward_ns,
                                  .backward_ns = state->passes.backward_ns,
                                  .reduces = {state->reduces.times.items, state->reduces.times.count},
                                  .get_nexts = {state->get_nexts.times.items, state->get_nexts.times.count}});
    clear_pairs(&state->get_nexts, true);
}

static void follow_pass(struct model_state *state, const struct scheduler_mark *mark)
{
    bool is_complete = state->passes.forward_ns && state->passes.backward_ns;
    if (mark->tag == TAG_FORWARD)
        (is_complete ? &state->overlapping : &state->passes)->forward_ns = mark->time_ns;
    else
        (state->overlapping.forward_ns ? &state->overlapping : &state->passes)->backward_ns = mark->time_ns;
}

/* With a loop, an execution has any number of iterations, so `count` is then only a least number. */
static void lose_iterations(struct model_state *state, uint32_t count, bool is_exact)
{
    if (count && !state->lost)
        state->first_lost = state->count + 1;
    state->lost += count;
    state->count += is_exact ? count : 0;
}

/* Takes the index of a start or an end. If it is a new one, all that is missing before that mark is lost. */
static void follow_index(struct model_state *state, const struct scheduler_mark *mark)
{
    enum { STEP_LIMIT = 1 << 24 }; /* a longer step is no count of executions */
    bool is_end = mark->tag == TAG_MODEL_END;
    if (state->has_index && mark->index != state->index) {
        uint64_t step = mark->index - state->index;
        uint32_t lost = (state->phase == STARTED) + (step < STEP_LIMIT ? (uint32_t)step - 1 : 0);
        /* The rounds of a loop have marks of their own, and are followed without the model's. */
        if (state->phase != LOOPING || !is_end) {
            lose_iterations(state, lost + is_end, !state->has_loop);
            clear_pairs(&state->get_nexts, !lost);
            state->phase = IDLE;
        }
    }
    state->has_index |= !is_end;
    state->has_ended = is_end;
    state->index = mark->index;
}

static void end_round(struct iterations *iterations, struct model_state *state,
                      const struct scheduler_mark *mark)
{
    if (state->has_ended) { /* the next execution's start is lost, and with it that of this round */
        lose_iterations(state, 1, true);
        clear_pairs(&state->get_nexts, true);
    } else {
        close_iteration(iterations, state, mark);
    }
    open_iteration(state, mark->time_ns, state->overlapping);
    state->phase = LOOPING;
    state->has_ended = false;
}

static void follow_mark(struct iterations *iterations, struct model_state *state,
                        const struct scheduler_mark *mark)
{
    if (mark->tag == TAG_MODEL_START || mark->tag == TAG_MODEL_END)
        follow_index(state, mark);
    if (mark->tag == TAG_MODEL_START && state->phase != STARTED) {
        open_iteration(state, mark->time_ns, (struct passes){0});
        state->phase = STARTED;
    } else if (mark->tag == TAG_LOOP_END && state->phase != IDLE) {
        end_round(iterations, state, mark);
    } else if (mark->tag == TAG_MODEL_END && state->phase == STARTED) {
        if (state->overlapping.backward_ns)
            state->passes = state->overlapping;
        close_iteration(iterations, state, mark);
        state->phase = IDLE;
    } else if (mark->tag == TAG_FORWARD || mark->tag == TAG_BACKWARD) {
        follow_pass(state, mark);
    } else if (mark->tag >= TAG_FIRST_GET_NEXT && mark->tag < TAG_STEP_START) {
        pair_mark(&state->get_nexts, mark, (uint64_t)mark->address.stream << 32 | mark->tag / 2);
    } else if (mark->tag >= TAG_FIRST_REDUCE && mark->tag < TAG_FIRST_GET_NEXT) {
        pair_mark(&state->reduces, mark, mark->address.stream);
    }
}

static void cut_model(struct iterations *iterations, const struct capture_files *files, uint64_t series)
{
    struct model_state state = {.has_loop = map_find(&iterations->loops, series, 0) != NULL};
    for (struct scheduler_mark mark = {0}; take_mark(iterations->model_marks, series, &mark);)
        follow_mark(iterations, &state, &mark);
    if (state.lost)
        raw_damage(file_of_marks(files, (uint32_t)(series >> 32)),
                   "left out %s%" PRIu32 " iteration%s of model %" PRIu32
                   " whose marks are lost (first iteration %" PRIu32 ")",
                   state.has_loop ? "at least " : "", state.lost, plural(state.lost), (uint32_t)series,
                   state.first_lost);
    free(state.reduces.times.items);
    free(state.reduces.names.items);
    free(state.get_nexts.times.items);
    free(state.get_nexts.names.items);
}

enum sweep { BEFORE_START, BEFORE_FORWARD };

/*
 * Gives each iteration the latest end of an iteration before its start, or before its forward pass. The
 * records arrive sorted by that time, and leave sorted for the next sweep or for the stream.
 */
static void find_earlier_ends(struct iterations *iterations, enum sweep sweep)
{
    struct sorter *resorted = sorter_new(0);
    struct arena arena = {0};
    uint64_t device = UINT64_MAX;
    int64_t latest_ns[2] = {0}; /* of models, and of steps */
    sorter_rewind(iterations->endings);
    for (const struct sort_key *key; (key = sorter_next(iterations->records));) {
        if (key->major != device)
            latest_ns[0] = latest_ns[1] = 0;
        device = key->major;
        const struct ending *ending;
        for (;
             (ending = sorter_peek(iterations->endings)) &&
             (ending->key.major < device || (ending->key.major == device && ending->key.minor < key->minor));
             sorter_drop(iterations->endings))
            if (ending->key.major == device)
                latest_ns[ending->of_step] = (int64_t)ending->key.minor;

        struct record record;
        struct iteration *iteration = &record.iteration;
        sorter_read_record(key, &record, &arena);
        if (sweep == BEFORE_START) {
            iteration->previous_end_ns = latest_ns[iteration->model == NONE];
            sorter_add_record(resorted, device, (uint64_t)iteration->forward_ns, &record);
        } else {
            iteration->data_ready_ns = MAX(latest_ns[0], latest_ns[1]);
            sorter_add_record(resorted, (uint64_t)(iteration->start_ns + iteration->duration_ns), device,
                              &record);
        }
        arena_clear(&arena);
    }
    arena_free(&arena);
    sorter_free(iterations->records);
    iterations->records = resorted;
}

int64_t iterations_build(struct iterations *iterations, const struct capture_files *files)
{
    for (const struct sort_key *key; (key = sorter_peek(iterations->model_marks));)
        cut_model(iterations, files, key->major);
    for (const struct sort_key *key; (key = sorter_peek(iterations->step_marks));)
        cut_steps(iterations, files, (uint32_t)(key->major >> 32));
    find_earlier_ends(iterations, BEFORE_START);
    find_earlier_ends(iterations, BEFORE_FORWARD);
    return iterations->last_ns;
}

void iterations_write(struct iterations *iterations, struct stream_writer *writer)
{
    struct arena arena = {0};
    for (const void *item; (item = sorter_next(iterations->records));)
        stream_write_sorted(writer, item, &arena);
    arena_free(&arena);
}

static uint32_t number_at(const struct iterations *iterations, const struct timed *work, uint32_t model)
{
    const struct span *span = map_find(&iterations->current, work->device, model);
    return span && work->start_ns <= span->end_ns ? span->number : NONE;
}

void iterations_place(struct iterations *iterations, const struct timed *work, struct origin *origin)
{
    for (const struct span *span;
         (span = sorter_peek(iterations->spans)) && (int64_t)span->key.major <= work->start_ns;
         sorter_drop(iterations->spans))
        *(struct span *)map_insert(&iterations->current, span->device, span->model, NULL) = *span;
    if (!iterations->current.count)
        return;
    origin->step = number_at(iterations, work, NONE);
    origin->iteration = origin->model == NONE ? NONE : number_at(iterations, work, origin->model);
}

void iterations_free(struct iterations *iterations)
{
    sorter_free(iterations->model_marks);
    sorter_free(iterations->step_marks);
    sorter_free(iterations->endings);
    sorter_free(iterations->spans);
    sorter_free(iterations->records);
    map_free(&iterations->current);
    map_free(&iterations->loops);
    free(iterations);
}

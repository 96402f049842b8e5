#include "tools/prof-decode/framework/questions.h"

#include "common/stream/record_sort.h"
#include "tools/prof-decode/framework/task_queue.h"
#include "tools/prof-decode/host/calls.h"

enum { ASKER_BITS = 3, QUEUE_THREAD_LIMIT = 1 << 14 };

struct question *ask(struct sorter *questions, enum asker asker, uint32_t thread, int64_t time_ns,
                     uint64_t connection)
{
    struct question *question = sorter_add(questions, (uint64_t)time_ns, connection << ASKER_BITS | asker, 0);
    *question = (struct question){.key = question->key, .thread = thread, .asker = (uint8_t)asker};
    return question;
}

static void ask_for_calls(struct sorter *questions, const struct calls *calls)
{
    uint64_t connection = 1;
    for (const struct call *call; (call = sorter_peek(calls->sorted));
         sorter_drop(calls->sorted), connection++) {
        const struct call_kind *kind = &calls->kinds.items[call->kind];
        if (kind->level != LEVEL_NODE || call_end(call) < calls->files->host->start_ns)
            continue;
        struct question *question =
            ask(questions, ASKER_NODE_CALL, call->thread, call_begin(call), connection);
        question->start_ns = call_begin(call);
        question->end_ns = call_end(call);
        question->number = connection;
        question->counts = text_is(kind->name, "launch");
    }
    sorter_rewind(calls->sorted);
}

static void ask_for_executions(struct sorter *questions, const struct capture_files *capture,
                               struct sorter *executions)
{
    sorter_retain(executions);
    uint64_t place = 0;
    for (const struct execution *execution; (execution = sorter_peek(executions));
         sorter_drop(executions), place++) {
        const struct collective *collective = &execution->collective;
        if (!collective->connection)
            continue;
        struct question *question = ask(questions, ASKER_EXECUTION, collective->thread, collective->launch_ns,
                                        collective->connection);
        question->start_ns = (int64_t)execution->key.major;
        question->end_ns = execution->end_ns;
        question->number = place;
        question->is_kernel = question->start_ns >= capture_device(capture, collective->device)->start_ns;
    }
    sorter_rewind(executions);
}

static void ask_for_runs(struct sorter *questions, struct sorter *runs)
{
    sorter_retain(runs);
    uint64_t place = 0;
    for (const struct run_item *item; (item = sorter_peek(runs)); sorter_drop(runs), place++) {
        const struct launch_item *launch = run_launch(item);
        if (!launch->connection)
            continue;
        struct question *question =
            ask(questions, ASKER_RUN, launch->thread, launch->call_ns, launch->connection);
        question->start_ns = item->run.start_ns;
        question->end_ns = run_end(item);
        question->number = place;
        question->counts = !item->run.early;
        question->is_kernel = launch->has_flow && !item->run.early && !item->run.has_contexts;
        question->on_ai_core = text_is(launch->op.core, "AI_CORE");
    }
    sorter_rewind(runs);
}

void ask_for_launches(struct sorter *questions, struct runs *runs, struct sorter *executions)
{
    ask_for_calls(questions, runs->host->calls);
    ask_for_executions(questions, runs->host->files, executions);
    ask_for_runs(questions, runs->sorted);
}

void ask_for_marks(struct sorter *questions, struct sorter *records)
{
    struct arena arena = {0};
    sorter_retain(records);
    for (const void *item; (item = sorter_peek(records)); sorter_drop(records)) {
        struct record record;
        sorter_read_record(item, &record, &arena);
        if (record.type == RECORD_MARK && !record.mark.is_stamp)
            ask(questions, ASKER_MARK, record.mark.thread, record.mark.start_ns, 0)->number = record.mark.id;
        arena_clear(&arena);
    }
    sorter_rewind(records);
    arena_free(&arena);
}

/* What the questions of the latest call have shown. */
struct asking_call {
    uint64_t connection;
    bool has_kernel;
    struct call_span span; /* its key is 0 unless it is a node call */
};

static void finish_call(const struct asking_call *call, struct sorter *call_spans)
{
    if (call->span.key.major && call->span.end_ns)
        *(struct call_span *)sorter_add(call_spans, call->span.key.major, call->span.key.minor, 0) =
            call->span;
}

/* Only the first question of a call that can be its kernel stays one. */
static void follow_call(struct asking_call *call, struct question *question, struct sorter *call_spans)
{
    uint64_t connection = question->key.minor >> ASKER_BITS;
    if (connection != call->connection) {
        finish_call(call, call_spans);
        *call = (struct asking_call){.connection = connection, .span.start_ns = TIME_LIMIT};
    }
    if (question->asker == ASKER_NODE_CALL)
        call->span.key = (struct sort_key){(uint64_t)question->start_ns, (uint64_t)question->end_ns};
    if (question->asker == ASKER_RUN && question->counts) {
        call->span.start_ns = MIN(call->span.start_ns, question->start_ns);
        call->span.end_ns = MAX(call->span.end_ns, question->end_ns);
    }
    question->is_kernel &= !call->has_kernel;
    call->has_kernel |= question->is_kernel;
}

/* Keeps the latest dequeue of each thread. */
static void follow_queue(struct map *dequeues, struct sorter *task_queue, uint64_t time_ns)
{
    for (const struct queue_item *item; (item = sorter_peek(task_queue)) && item->key.major <= time_ns;
         sorter_drop(task_queue)) {
        if (dequeues->count == QUEUE_THREAD_LIMIT)
            map_free(dequeues);
        if (item->is_dequeue)
            *(struct queue_item *)map_insert(dequeues, item->thread, 0, NULL) = *item;
    }
}

struct sorter *route_questions(const struct framework_files *files, struct sorter *questions,
                               struct sorter *task_queue, struct sorter *call_spans)
{
    struct sorter *routed = sorter_new(sizeof(struct question));
    struct map dequeues = MAP_OF(struct queue_item);
    struct asking_call call = {0};
    for (const struct question *asked; (asked = sorter_peek(questions)); sorter_drop(questions)) {
        struct question question = *asked;
        if (question.asker <= ASKER_RUN)
            follow_call(&call, &question, call_spans);
        follow_queue(&dequeues, task_queue, question.key.major);
        const struct queue_item *dequeue = map_find(&dequeues, question.thread, 0);
        if (dequeue && (int64_t)question.key.major <= dequeue->end_ns) {
            if (!dequeue->paired)
                continue;
            question.key.major = (uint64_t)dequeue->enqueue_ns;
            question.thread = dequeue->enqueue_thread;
            question.through_queue = true;
        } else if (files->settings.has_queue && question.asker <= ASKER_RUN) {
            continue;
        }
        *(struct question *)sorter_add(routed, question.key.major, question.key.minor, 0) = question;
    }
    finish_call(&call, call_spans);
    sorter_rewind(task_queue);
    map_free(&dequeues);
    return routed;
}

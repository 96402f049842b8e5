/*
 * Launches, marks and allocations all ask which operator made them. They know only their thread and time. The
 * task queue leads those on its own thread back to the enqueue, and the tree then has the answer.
 */
#ifndef PROF_DECODE_FRAMEWORK_QUESTIONS_H
#define PROF_DECODE_FRAMEWORK_QUESTIONS_H

#include "tools/prof-decode/collectives/collectives.h"
#include "tools/prof-decode/framework/files.h"

/* The questions of one call are sorted in this order, so a collective is its kernel before any run can be. */
enum asker { ASKER_NODE_CALL, ASKER_EXECUTION, ASKER_RUN, ASKER_MARK, ASKER_ALLOCATION };

/* The major key is the time on the host. */
struct question {
    struct sort_key key;
    int64_t start_ns, end_ns; /* of the asker */
    uint64_t number;          /* a call's connection, a mark's id, or the asker's place in its sorter */
    uint32_t thread;
    uint8_t asker;
    bool is_kernel : 1; /* routing leaves it set for only the first question of a call */
    bool on_ai_core : 1;
    bool counts : 1; /* a node call is a launch; a run is not early */
    bool through_queue : 1;
};

/* The keys are the start and the end of a node call; the times span its tasks. */
struct call_span {
    struct sort_key key;
    int64_t start_ns, end_ns;
};

/* Returns the new question, which is all zero but for these values. `connection` may be 0. */
struct question *ask(struct sorter *questions, enum asker asker, uint32_t thread, int64_t time_ns,
                     uint64_t connection);

/* These two leave the sorters that they read as they were. */
void ask_for_launches(struct sorter *questions, struct runs *runs, struct sorter *executions);
void ask_for_marks(struct sorter *questions, struct sorter *records);
/*
 * Uses up `questions`, and returns them with the thread and time of the enqueue for those that were asked
 * inside a dequeue. Fills `call_spans`.
 */
struct sorter *route_questions(const struct framework_files *files, struct sorter *questions,
                               struct sorter *task_queue, struct sorter *call_spans);

#endif

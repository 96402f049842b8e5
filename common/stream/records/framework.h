/*
 * What PyTorch's profiler recorded beside a capture. The decoder has made all the joins, which prof-torch(5)
 * describes. None of these records is ever early. Lists in a text have ";" between their items.
 */
#ifndef COMMON_STREAM_RECORDS_FRAMEWORK_H
#define COMMON_STREAM_RECORDS_FRAMEWORK_H

#include "common/stream/records/declare.h"

/* clang-format off */
enum profiler_level { PROFILER_LEVEL_0, PROFILER_LEVEL_1, PROFILER_LEVEL_2, PROFILER_LEVEL_NONE };

/* Indexed by enum profiler_level, and ended by NULL. */
extern const char *const profiler_level_names[];

/* The profiler's directory. A capture has one of these if it was decoded through that directory. */
#define FRAMEWORK_FIELDS(r) \
    FIELD(r, TEXT, directory)              /* the *_ascend_pt directory's name, without its path */ \
    FIELD(r, OPTIONAL, rank)               /* rank_id of profiler_info.json */ \
    ENUM_FIELD(r, level, profiler_level_names) \
    FIELD(r, BOOL, has_capture)            /* false if only the CPU was profiled */ \
    FIELD(r, BOOL, has_queue)              /* the task queue was on */ \
    FIELD(r, BOOL, l2_cache)               /* a switch of experimental_config, as are the next two */ \
    FIELD(r, BOOL, sys_io) \
    FIELD(r, BOOL, sys_interconnection) \
    FIELD(r, TIME, first_operator_ns) \
    FIELD(r, TEXT, version)                /* of torch_npu */ \
    FIELD(r, MESSAGE, info)                /* all of profiler_info.json */

struct framework { FRAMEWORK_FIELDS(framework) };

/* A member of profiler_metadata.json. */
#define FRAMEWORK_NOTE_FIELDS(r) \
    FIELD(r, MESSAGE, name) \
    FIELD(r, MESSAGE, value)               /* as JSON */

struct framework_note { FRAMEWORK_NOTE_FIELDS(framework_note) };

/*
 * A ProfilerStep, in order of start. It is also a torch_op. The "device" span runs from the first kernel that it
 * owns to the later of the last one's end and its own. The "task" span is analysis.db's: it takes the tasks whose
 * node call lies inside the step, and starts with the step if there are none. analysis/steps.h searches both.
 */
#define PROFILER_STEP_FIELDS(r) \
    FIELD(r, TIME, start_ns)               /* on the host */ \
    FIELD(r, DURATION, duration_ns) \
    FIELD(r, MESSAGE, id)                  /* the text after the last "#" */ \
    FIELD(r, OPTIONAL, number)             /* the id, if it is a number */ \
    FIELD(r, U32, thread) \
    FIELD(r, TIME, device_start_ns)        /* both are 0 if the step owns no kernel */ \
    FIELD(r, TIME, device_end_ns) \
    FIELD(r, TIME, task_start_ns) \
    FIELD(r, TIME, task_end_ns)

struct profiler_step { PROFILER_STEP_FIELDS(profiler_step) };

enum { SCOPE_OPERATOR = 0, SCOPE_BACKWARD = 1, SCOPE_USER_RANGE = 7 };

/*
 * An operator, a backward node or a record_function range. A parent comes before its children.
 *
 * Among the operators of one sequence number, one stands for the forward side (forward_thread is 0) and one for
 * the backward side. Where both sides exist, has_flow marks the two that the timeline's arrow joins, if their
 * threads differ, and is_linked the two that the database ties together.
 */
#define TORCH_OP_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name) \
    FIELD(r, U32, pid) \
    FIELD(r, U32, thread) \
    FIELD(r, U64, id)                      /* numbers the capture's operators from 1, in stream order */ \
    FIELD(r, U64, parent)                  /* its id, or 0 */ \
    FIELD(r, I64, sequence)                /* -1 if it has none */ \
    FIELD(r, U64, forward_thread)          /* autograd's number, not the system's; 0 but on a backward node */ \
    FIELD(r, OPTIONAL, scope) \
    FIELD(r, BOOL, is_async) \
    FIELD(r, BOOL, is_step)                /* it is also a profiler_step */ \
    FIELD(r, BOOL, has_flow) \
    FIELD(r, BOOL, is_linked) \
    FIELD(r, BOOL, has_input_types)        /* that field was recorded, even if empty; so the next four */ \
    FIELD(r, BOOL, has_input_shapes) \
    FIELD(r, BOOL, has_stack) \
    FIELD(r, BOOL, has_hierarchy) \
    FIELD(r, BOOL, has_flops) \
    FIELD(r, TEXT, input_types) \
    FIELD(r, TEXT, input_shapes) \
    FIELD(r, TEXT, stack)                  /* Python's, innermost first */ \
    FIELD(r, TEXT, hierarchy)              /* "Module Hierarchy", as recorded */ \
    FIELD(r, TEXT, flops)                  /* the extra arguments, as recorded */ \
    FIELD(r, I64, self_ns)                 /* its duration less its children's */ \
    FIELD(r, DURATION, device_self_ns)     /* the sum of the kernels that it owns */ \
    FIELD(r, DURATION, device_total_ns)    /* with those of its descendants */ \
    FIELD(r, DURATION, ai_core_self_ns)    /* likewise, of the AI_CORE kernels only */ \
    FIELD(r, DURATION, ai_core_total_ns) \
    FIELD(r, NUMBERS, launches)            /* the connections of the node-level launch calls that it owns */ \
    FIELD(r, NUMBERS, marks)               /* the ids of the mstx marks that an mstx_* operator made */ \
    FIELD(r, OPTIONAL, profiler_step)      /* the number of the step that it is in, or is */ \
    FIELD(r, TEXT, callers)                /* the operators around it, outermost first, without the step */ \
    FIELD(r, TEXT, modules)                /* as in struct owner */

struct torch_op { TORCH_OP_FIELDS(torch_op) };

/* An operator hands work to the task queue (RECORD_ENQUEUE), or the queue's thread does it (RECORD_DEQUEUE). */
#define QUEUE_CALL_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name)                   /* an enqueue has its dequeue's, and so none if it is not paired */ \
    FIELD(r, U32, pid) \
    FIELD(r, U32, thread) \
    FIELD(r, U64, correlation) \
    FIELD(r, BOOL, paired)                 /* the other half was recorded too */ \
    FIELD(r, OPTIONAL, profiler_step)      /* the number of the step in which the enqueue began */

struct queue_call { QUEUE_CALL_FIELDS(queue_call) };

/* A call of a Python function, a built-in or a module. */
#define PYTHON_CALL_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name)                   /* a module's is "nn.Module: CLASS_n" */ \
    FIELD(r, U32, pid) \
    FIELD(r, U32, thread) \
    FIELD(r, U64, id)                      /* from 1, unique in the capture */ \
    FIELD(r, U64, parent)                  /* its id, or 0 */ \
    FIELD(r, OPTIONAL, module)             /* the n of a module */

struct python_call { PYTHON_CALL_FIELDS(python_call) };

/* Python collects garbage. */
#define PYTHON_GC_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, U32, pid)

struct python_gc { PYTHON_GC_FIELDS(python_gc) };

enum memory_change { MEMORY_ALLOCATE, MEMORY_RELEASE, MEMORY_RECYCLE };

/* Indexed by enum memory_change, and ended by NULL. */
extern const char *const memory_change_names[];

/* The allocator's totals after a change, in bytes. `active` is -1 where the release does not record it. */
struct memory_totals {
    int64_t allocated, reserved, active;
};

/* A change in PyTorch's memory. The device is NONE for the CPU's memory, which no table shows. */
#define TORCH_MEMORY_FIELDS(r) \
    TIMED_FIELDS(r) \
    ENUM_FIELD(r, change, memory_change_names) \
    FIELD(r, U32, pid) \
    FIELD(r, U32, thread) \
    FIELD(r, ID, address) \
    FIELD(r, I64, bytes)                   /* negative but for an allocation */ \
    FIELD(r, ID, stream)                   /* its address */ \
    FIELD(r, BOOL, is_workspace)           /* the component is WORKSPACE, not PTA */ \
    FIELD(r, BOOL, is_foreign)             /* it comes from another allocator, and so makes no block */ \
    PART(struct memory_totals totals) \
    PART_FIELD(r, I64, totals.allocated, "total_allocated") \
    PART_FIELD(r, I64, totals.reserved, "total_reserved") \
    PART_FIELD(r, I64, totals.active, "total_active")

struct torch_memory { TORCH_MEMORY_FIELDS(torch_memory) };

/* A block of a device's memory. It starts at its allocation and has no duration, since it may never end. */
#define TORCH_BLOCK_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name)                   /* the operator that allocated it, or empty */ \
    FIELD(r, ID, address) \
    FIELD(r, I64, bytes) \
    FIELD(r, ID, stream) \
    FIELD(r, TIME, release_ns)             /* 0 if it did not happen, as is the next */ \
    FIELD(r, TIME, recycle_ns) \
    PART(struct memory_totals at_allocation) \
    PART_FIELD(r, I64, at_allocation.allocated, "total_allocated") \
    PART_FIELD(r, I64, at_allocation.reserved, "total_reserved") \
    PART_FIELD(r, I64, at_allocation.active, "total_active") \
    PART(struct memory_totals at_release)  /* or else at the recycle; all 0 if there was neither */ \
    PART_FIELD(r, I64, at_release.allocated, "release_allocated") \
    PART_FIELD(r, I64, at_release.reserved, "release_reserved") \
    PART_FIELD(r, I64, at_release.active, "release_active") \
    FIELD(r, OPTIONAL, profiler_step)

struct torch_block { TORCH_BLOCK_FIELDS(torch_block) };

#define FRAMEWORK_RECORDS(EACH) \
    EACH(RECORD_FRAMEWORK, 20, framework, DESCRIPTION, framework, FRAMEWORK_FIELDS) \
    EACH(RECORD_FRAMEWORK_NOTE, 21, framework_note, DESCRIPTION, framework_note, FRAMEWORK_NOTE_FIELDS) \
    EACH(RECORD_PROFILER_STEP, 22, profiler_step, DESCRIPTION, profiler_step, PROFILER_STEP_FIELDS) \
    EACH(RECORD_TORCH_OP, 23, torch_op, TIMED, torch_op, TORCH_OP_FIELDS) \
    EACH(RECORD_ENQUEUE, 24, enqueue, TIMED, queue_call, QUEUE_CALL_FIELDS) \
    EACH(RECORD_DEQUEUE, 25, dequeue, TIMED, queue_call, QUEUE_CALL_FIELDS) \
    EACH(RECORD_PYTHON_CALL, 26, python_call, TIMED, python_call, PYTHON_CALL_FIELDS) \
    EACH(RECORD_PYTHON_GC, 27, python_gc, TIMED, python_gc, PYTHON_GC_FIELDS) \
    EACH(RECORD_TORCH_MEMORY, 28, torch_memory, TIMED, torch_memory, TORCH_MEMORY_FIELDS) \
    EACH(RECORD_TORCH_BLOCK, 29, torch_block, TIMED, torch_block, TORCH_BLOCK_FIELDS)
/* clang-format on */

#endif

/* The tasks that ran on the devices, and those that were launched but never ran. */
#ifndef COMMON_STREAM_RECORDS_TASKS_H
#define COMMON_STREAM_RECORDS_TASKS_H

#include "common/stream/records/owner.h"

/* clang-format off */
/* The counters of one kind of core. A chip with only one kind reports it as `cube`. */
struct counters {
    uint64_t cycles, time_ps;
    struct numbers values; /* unsigned; missing ones are 0 */
};

enum { TENSOR_INPUTS, TENSOR_OUTPUTS };

/* "1,2;3", "FLOAT;INT32" and "ND;ND". There are no tensors if `types` is empty; a scalar's shape is empty. */
struct tensors {
    struct text *shapes, *types, *formats;
};

static inline bool has_shapes(const struct tensors *tensors)
{
    return tensors->types->length && !text_is(tensors->shapes, "N/A");
}

/* Indexed by the runtime's number for the direction, and ended by NULL. Any other direction is "other". */
extern const char *const copy_direction_names[];

/*
 * One run of a task on a device. Its type is the host's task type, or else the device's. A task with contexts
 * only encloses their runs, which the timeline and task_time show in its place.
 */
#define TASK_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name)                   /* the operator, or else the task type */ \
    RENAMED_FIELD(r, TEXT, type, "task_type") \
    FIELD(r, U32, stream) \
    FIELD(r, U32, id) \
    FIELD(r, U32, batch) \
    FIELD(r, OPTIONAL, context) \
    FIELD(r, U64, key)                     /* from 1, roughly in launch order; one per launch and context */ \
    FIELD(r, U64, run)                     /* counts the key's runs in the window from 1; 0 if early */ \
    ORIGIN_FIELDS(r) \
    FIELD(r, BOOL, launched)               /* the host reported it */ \
    FIELD(r, BOOL, is_operator)            /* it has a row in COMPUTE_TASK_INFO */ \
    FIELD(r, BOOL, listed)                 /* it has a row in op_summary */ \
    FIELD(r, BOOL, computing)              /* it counts as Computing in the overlap analysis */ \
    FIELD(r, BOOL, spanning)               /* it extends the span of the overlap analysis */ \
    FIELD(r, BOOL, has_flow)               /* the timeline draws an arrow from its call */ \
    FIELD(r, BOOL, has_counters) \
    FIELD(r, BOOL, has_contexts) \
    FIELD(r, BOOL, schedules)              /* it has a row in COMMUNICATION_SCHEDULE_TASK_INFO */ \
    FIELD(r, BOOL, is_copy) \
    FIELD(r, TEXT, device_type)            /* empty where the device's log has none */ \
    FIELD(r, TEXT, kernel)                 /* the binary's name */ \
    FIELD(r, TEXT, core) \
    FIELD(r, TEXT, op_type) \
    FIELD(r, TEXT, state) \
    FIELD(r, TEXT, hf32) \
    FIELD(r, U32, blocks) \
    FIELD(r, U32, mix_blocks) \
    PART(struct tensors tensors[2]) \
    PART_FIELD(r, TEXT, tensors[TENSOR_INPUTS].shapes, "input_shapes") \
    PART_FIELD(r, TEXT, tensors[TENSOR_INPUTS].types, "input_types") \
    PART_FIELD(r, TEXT, tensors[TENSOR_INPUTS].formats, "input_formats") \
    PART_FIELD(r, TEXT, tensors[TENSOR_OUTPUTS].shapes, "output_shapes") \
    PART_FIELD(r, TEXT, tensors[TENSOR_OUTPUTS].types, "output_types") \
    PART_FIELD(r, TEXT, tensors[TENSOR_OUTPUTS].formats, "output_formats") \
    PART(struct counters cube) \
    PART_FIELD(r, U64, cube.cycles, "cube_cycles") \
    PART_FIELD(r, U64, cube.time_ps, "cube_time_ps") \
    PART_FIELD(r, NUMBERS, cube.values, "cube_counters") \
    PART(struct counters vector) \
    PART_FIELD(r, U64, vector.cycles, "vector_cycles") \
    PART_FIELD(r, U64, vector.time_ps, "vector_time_ps") \
    PART_FIELD(r, NUMBERS, vector.values, "vector_counters") \
    FIELD(r, OPTIONAL, logical_stream) \
    FIELD(r, TEXT, attributes) \
    FIELD(r, TEXT, grid_dim) \
    FIELD(r, TEXT, block_dim) \
    FIELD(r, U64, copy_bytes) \
    FIELD(r, TEXT, copy_direction)         /* empty if the copy's size is unknown */ \
    FIELD(r, U64, comm_op)                 /* the id of the collective that it belongs to, or 0 */ \
    OWNER_FIELDS(r) \
    FIELD(r, OPTIONAL, request)            /* that of the model's load (0) or execution that launched it */ \
    FIELD(r, TIME, recorded_ns)            /* of a graph's task: when the host put it into the graph */ \
    FIELD(r, OPTIONAL, device_kind)        /* the log's number for the task, where it has no device_type */ \
    FIELD(r, NUMBERS, given)               /* a value for each column, from a result without raw counters */

struct task { TASK_FIELDS(task) };

/* A launch that never ran, or whose last run never ended. It starts when the host reported it. */
#define LAUNCH_FIELDS(r) \
    TIMED_FIELDS(r) \
    FIELD(r, TEXT, name) \
    RENAMED_FIELD(r, TEXT, type, "task_type") \
    FIELD(r, U32, stream) \
    FIELD(r, U32, id) \
    FIELD(r, U32, batch) \
    ORIGIN_FIELDS(r) \
    FIELD(r, BOOL, is_operator) \
    FIELD(r, TIME, run_start_ns)           /* of a run that never ended; 0 if the device logged none */ \
    FIELD(r, OPTIONAL, context)            /* this and the rest are as in a task */ \
    FIELD(r, U64, key) \
    FIELD(r, OPTIONAL, request) \
    FIELD(r, TEXT, core) \
    FIELD(r, TEXT, op_type) \
    FIELD(r, TEXT, state) \
    FIELD(r, TEXT, hf32) \
    FIELD(r, U32, blocks) \
    FIELD(r, U32, mix_blocks) \
    PART(struct tensors tensors[2]) \
    PART_FIELD(r, TEXT, tensors[TENSOR_INPUTS].shapes, "input_shapes") \
    PART_FIELD(r, TEXT, tensors[TENSOR_INPUTS].types, "input_types") \
    PART_FIELD(r, TEXT, tensors[TENSOR_INPUTS].formats, "input_formats") \
    PART_FIELD(r, TEXT, tensors[TENSOR_OUTPUTS].shapes, "output_shapes") \
    PART_FIELD(r, TEXT, tensors[TENSOR_OUTPUTS].types, "output_types") \
    PART_FIELD(r, TEXT, tensors[TENSOR_OUTPUTS].formats, "output_formats")

struct launch { LAUNCH_FIELDS(launch) };

#define TASK_RECORDS(EACH) \
    EACH(RECORD_TASK, 12, task, TIMED, task, TASK_FIELDS) \
    EACH(RECORD_LAUNCH, 13, launch, TIMED, launch, LAUNCH_FIELDS)
/* clang-format on */

#endif

/*
 * The one table of every record's fields. Use it through common/stream/schema.h: only the encoder and the
 * decoder include it, so that the compiler can turn each type's rows into straight code.
 */
#ifndef COMMON_STREAM_FIELDS_H
#define COMMON_STREAM_FIELDS_H

#include <stddef.h>

#include "common/stream/schema.h"

/* clang-format off */
#define FIELD(name, kind, member) {name, FIELD_##kind, offsetof(struct record, member), NULL}

#define TIMED_FIELDS \
    FIELD("start_ns", TIME, timed.start_ns), \
    FIELD("duration_ns", DURATION, timed.duration_ns), \
    FIELD("device", OPTIONAL, timed.device), \
    FIELD("early", BOOL, timed.early)

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a member */
#define ORIGIN_FIELDS(type) \
    FIELD("connection", U64, type.origin.connection), \
    FIELD("thread", U32, type.origin.thread), \
    FIELD("call_ns", TIME, type.origin.call_ns), \
    FIELD("launch_ns", TIME, type.origin.launch_ns), \
    FIELD("model", OPTIONAL, type.origin.model), \
    FIELD("iteration", OPTIONAL, type.origin.iteration), \
    FIELD("step", OPTIONAL, type.origin.step)
/* NOLINTEND(bugprone-macro-parentheses) */

static const char *const formula_names[] = {
    "unknown", "time", "cycles", "ratio", "pipe_time", "quotient", "sum", "bandwidth", "utilization", "count", NULL,
};

static const struct field capture_fields[] = {
    FIELD("start_ns", TIME, capture.start_ns),
    FIELD("end_ns", TIME, capture.end_ns),
    FIELD("directory", TEXT, capture.directory),
    FIELD("host_name", TEXT, capture.host_name),
    FIELD("host_uid", TEXT, capture.host_uid),
    FIELD("pid", U32, capture.pid),
    FIELD("process_name", TEXT, capture.process_name),
    FIELD("rank", OPTIONAL, capture.rank),
    FIELD("recorded_rank", I64, capture.recorded_rank),
    FIELD("job", TEXT, capture.job),
    FIELD("date", TEXT, capture.date),
    FIELD("chip", TEXT, capture.chip),
    FIELD("cann_version", TEXT, capture.cann_version),
    FIELD("driver_version", TEXT, capture.driver_version),
    FIELD("collector_version", TEXT, capture.collector_version),
    FIELD("level", OPTIONAL, capture.level),
    FIELD("has_host", BOOL, capture.has_host),
    FIELD("has_copy_sizes", BOOL, capture.has_copy_sizes),
    FIELD("unfinished", BOOL, capture.unfinished),
};

static const struct field device_fields[] = {
    FIELD("id", U32, device.id),
    FIELD("directory", TEXT, device.directory),
    FIELD("start_ns", TIME, device.start_ns),
    FIELD("end_ns", TIME, device.end_ns),
    FIELD("job", TEXT, device.job),
    FIELD("date", TEXT, device.date),
    FIELD("recorded_rank", I64, device.recorded_rank),
    FIELD("core_mhz", REAL, device.core_mhz),
    FIELD("cube_cores", U32, device.cube_cores),
    FIELD("vector_cores", U32, device.vector_cores),
};

static const struct field model_fields[] = {
    FIELD("id", U32, model.id),
    FIELD("name", TEXT, model.name),
};

static const struct field group_fields[] = {
    FIELD("id", ID, group.id),
    FIELD("name", TEXT, group.name),
    FIELD("device", U32, group.device),
    FIELD("size", OPTIONAL, group.size),
    FIELD("local_rank", OPTIONAL, group.local_rank),
};

static const struct field column_fields[] = {
    FIELD("name", TEXT, column.name),
    FIELD("heading", TEXT, column.heading),
    FIELD("vector", BOOL, column.vector),
    {"formula", FIELD_ENUM, offsetof(struct record, column.formula), formula_names},
    FIELD("weights", NUMBERS, column.weights),
    FIELD("divisor", NUMBERS, column.divisor),
    FIELD("other_divisor", NUMBERS, column.other_divisor),
    FIELD("scale", REAL, column.scale),
};

static const struct field source_fields[] = {
    FIELD("file", MESSAGE, source.file),
    FIELD("bytes", U64, source.bytes),
    FIELD("records", U64, source.records),
    FIELD("lost_records", U64, source.lost_records),
    FIELD("skipped_bytes", U64, source.skipped_bytes),
    FIELD("decoded", BOOL, source.decoded),
    FIELD("damage", MESSAGE, source.damage),
};

static const struct field selection_fields[] = {
    FIELD("device", U32, selection.device),
    FIELD("model", OPTIONAL, selection.model),
    FIELD("model_name", TEXT, selection.model_name),
    FIELD("first", U32, selection.first),
    FIELD("last", U32, selection.last),
    FIELD("start_ns", TIME, selection.start_ns),
    FIELD("end_ns", TIME, selection.end_ns),
};

static const struct field iteration_fields[] = {
    FIELD("start_ns", TIME, iteration.start_ns),
    FIELD("duration_ns", DURATION, iteration.duration_ns),
    FIELD("device", U32, iteration.device),
    FIELD("model", OPTIONAL, iteration.model),
    FIELD("number", U32, iteration.number),
    FIELD("forward_ns", TIME, iteration.forward_ns),
    FIELD("backward_ns", TIME, iteration.backward_ns),
    FIELD("previous_end_ns", TIME, iteration.previous_end_ns),
    FIELD("data_ready_ns", TIME, iteration.data_ready_ns),
    FIELD("reduces", TIMES, iteration.reduces),
    FIELD("get_nexts", TIMES, iteration.get_nexts),
};

static const struct field api_fields[] = {
    TIMED_FIELDS,
    FIELD("name", TEXT, api.name),
    FIELD("level", U32, api.level),
    FIELD("thread", U32, api.thread),
    FIELD("connection", U64, api.connection),
    FIELD("mode", TEXT, api.mode),
    FIELD("id", TEXT, api.id),
    FIELD("item", TEXT, api.item),
};

static const struct field task_fields[] = {
    TIMED_FIELDS,
    FIELD("name", TEXT, task.name),
    FIELD("task_type", TEXT, task.type),
    FIELD("stream", U32, task.stream),
    FIELD("id", U32, task.id),
    FIELD("batch", U32, task.batch),
    FIELD("context", OPTIONAL, task.context),
    FIELD("key", U64, task.key),
    FIELD("run", U64, task.run),
    ORIGIN_FIELDS(task),
    FIELD("launched", BOOL, task.launched),
    FIELD("is_operator", BOOL, task.is_operator),
    FIELD("listed", BOOL, task.listed),
    FIELD("computing", BOOL, task.computing),
    FIELD("spanning", BOOL, task.spanning),
    FIELD("has_flow", BOOL, task.has_flow),
    FIELD("has_counters", BOOL, task.has_counters),
    FIELD("has_contexts", BOOL, task.has_contexts),
    FIELD("schedules", BOOL, task.schedules),
    FIELD("is_copy", BOOL, task.is_copy),
    FIELD("device_type", TEXT, task.device_type),
    FIELD("kernel", TEXT, task.kernel),
    FIELD("core", TEXT, task.core),
    FIELD("op_type", TEXT, task.op_type),
    FIELD("state", TEXT, task.state),
    FIELD("hf32", TEXT, task.hf32),
    FIELD("blocks", U32, task.blocks),
    FIELD("mix_blocks", U32, task.mix_blocks),
    FIELD("input_shapes", TEXT, task.tensors[TENSOR_INPUTS].shapes),
    FIELD("input_types", TEXT, task.tensors[TENSOR_INPUTS].types),
    FIELD("input_formats", TEXT, task.tensors[TENSOR_INPUTS].formats),
    FIELD("output_shapes", TEXT, task.tensors[TENSOR_OUTPUTS].shapes),
    FIELD("output_types", TEXT, task.tensors[TENSOR_OUTPUTS].types),
    FIELD("output_formats", TEXT, task.tensors[TENSOR_OUTPUTS].formats),
    FIELD("cube_cycles", U64, task.cube.cycles),
    FIELD("cube_time_ps", U64, task.cube.time_ps),
    FIELD("cube_counters", NUMBERS, task.cube.values),
    FIELD("vector_cycles", U64, task.vector.cycles),
    FIELD("vector_time_ps", U64, task.vector.time_ps),
    FIELD("vector_counters", NUMBERS, task.vector.values),
    FIELD("logical_stream", OPTIONAL, task.logical_stream),
    FIELD("attributes", TEXT, task.attributes),
    FIELD("grid_dim", TEXT, task.grid_dim),
    FIELD("block_dim", TEXT, task.block_dim),
    FIELD("copy_bytes", U64, task.copy_bytes),
    FIELD("copy_direction", TEXT, task.copy_direction),
    FIELD("comm_op", U64, task.comm_op),
};

static const struct field launch_fields[] = {
    TIMED_FIELDS,
    FIELD("name", TEXT, launch.name),
    FIELD("task_type", TEXT, launch.type),
    FIELD("stream", U32, launch.stream),
    FIELD("id", U32, launch.id),
    FIELD("batch", U32, launch.batch),
    ORIGIN_FIELDS(launch),
    FIELD("is_operator", BOOL, launch.is_operator),
};

static const struct field mark_fields[] = {
    TIMED_FIELDS,
    FIELD("message", MESSAGE, mark.message),
    {"event", FIELD_ENUM, offsetof(struct record, mark.event), mark_event_names},
    FIELD("pid", U32, mark.pid),
    FIELD("thread", U32, mark.thread),
    FIELD("is_stamp", BOOL, mark.is_stamp),
    FIELD("id", ID, mark.id),
    FIELD("domain", TEXT, mark.domain),
    FIELD("on_device", BOOL, mark.on_device),
    FIELD("category", U32, mark.category),
    FIELD("payload_type", I64, mark.payload_type),
    FIELD("message_type", I64, mark.message_type),
    FIELD("payload", ID, mark.payload),
    FIELD("stream", U32, mark.stream),
    FIELD("task", U32, mark.task),
    FIELD("host_start_ns", TIME, mark.host_start_ns),
    FIELD("host_end_ns", TIME, mark.host_end_ns),
};

static const struct field memory_fields[] = {
    TIMED_FIELDS,
    FIELD("name", TEXT, memory.name),
    FIELD("thread", U32, memory.thread),
    FIELD("address", ID, memory.address),
    FIELD("bytes", I64, memory.bytes),
    FIELD("total_allocated", U64, memory.total_allocated),
    FIELD("total_reserved", U64, memory.total_reserved),
};

static const struct field comm_op_fields[] = {
    TIMED_FIELDS,
    FIELD("name", TEXT, comm_op.name),
    FIELD("op_type", TEXT, comm_op.op_type),
    FIELD("id", U64, comm_op.id),
    FIELD("group", ID, comm_op.group),
    FIELD("group_name", TEXT, comm_op.group_name),
    ORIGIN_FIELDS(comm_op),
    FIELD("rank_size", OPTIONAL, comm_op.rank_size),
    FIELD("count", U64, comm_op.count),
    FIELD("data_type", TEXT, comm_op.data_type),
    FIELD("algorithm", TEXT, comm_op.algorithm),
    FIELD("relay", BOOL, comm_op.relay),
    FIELD("retry", BOOL, comm_op.retry),
    FIELD("fused", BOOL, comm_op.fused),
    FIELD("last_task_ns", TIME, comm_op.last_task_ns),
};

static const struct field comm_task_fields[] = {
    TIMED_FIELDS,
    FIELD("name", TEXT, comm_task.name),
    FIELD("key", U64, comm_task.key),
    FIELD("stream", U32, comm_task.stream),
    FIELD("task", U32, comm_task.task),
    FIELD("context", OPTIONAL, comm_task.context),
    FIELD("plane", OPTIONAL, comm_task.plane),
    FIELD("master", BOOL, comm_task.master),
    FIELD("device_side", BOOL, comm_task.device_side),
    FIELD("local_rank", OPTIONAL, comm_task.local_rank),
    FIELD("remote_rank", OPTIONAL, comm_task.remote_rank),
    FIELD("bytes", U64, comm_task.bytes),
    FIELD("notify_id", ID, comm_task.notify_id),
    FIELD("estimate_us", REAL, comm_task.estimate_us),
    FIELD("bandwidth", REAL, comm_task.bandwidth),
    FIELD("transport", TEXT, comm_task.transport),
    FIELD("link", TEXT, comm_task.link),
    FIELD("data_type", TEXT, comm_task.data_type),
    FIELD("rdma_type", TEXT, comm_task.rdma_type),
    FIELD("op", U64, comm_task.op),
    FIELD("op_name", TEXT, comm_task.op_name),
    FIELD("op_type", TEXT, comm_task.op_type),
    FIELD("group", ID, comm_task.group),
    FIELD("group_name", TEXT, comm_task.group_name),
    FIELD("op_start_ns", TIME, comm_task.op_start_ns),
    FIELD("op_end_ns", TIME, comm_task.op_end_ns),
    FIELD("last_task_ns", TIME, comm_task.last_task_ns),
    ORIGIN_FIELDS(comm_task),
};

static const struct field sample_fields[] = {
    TIMED_FIELDS,
    FIELD("metric", TEXT, sample.metric),
    FIELD("values", CELLS, sample.values),
};

/* EACH(record type, its name, its section, its struct) */
#define FOR_EACH_SCHEMA(EACH) \
    EACH(RECORD_CAPTURE, "capture", SECTION_DESCRIPTION, capture) \
    EACH(RECORD_DEVICE, "device", SECTION_DESCRIPTION, device) \
    EACH(RECORD_MODEL, "model", SECTION_DESCRIPTION, model) \
    EACH(RECORD_GROUP, "group", SECTION_DESCRIPTION, group) \
    EACH(RECORD_COLUMN, "column", SECTION_DESCRIPTION, column) \
    EACH(RECORD_SOURCE, "source", SECTION_DESCRIPTION, source) \
    EACH(RECORD_SELECTION, "selection", SECTION_DESCRIPTION, selection) \
    EACH(RECORD_ITERATION, "iteration", SECTION_ITERATIONS, iteration) \
    EACH(RECORD_API, "api", SECTION_TIMED, api) \
    EACH(RECORD_TASK, "task", SECTION_TIMED, task) \
    EACH(RECORD_LAUNCH, "launch", SECTION_TIMED, launch) \
    EACH(RECORD_MARK, "mark", SECTION_TIMED, mark) \
    EACH(RECORD_DEVICE_MARK, "device_mark", SECTION_TIMED, mark) \
    EACH(RECORD_MEMORY, "memory", SECTION_TIMED, memory) \
    EACH(RECORD_COMM_OP, "comm_op", SECTION_TIMED, comm_op) \
    EACH(RECORD_COMM_TASK, "comm_task", SECTION_TIMED, comm_task) \
    EACH(RECORD_SAMPLE, "sample", SECTION_TIMED, sample)
/* clang-format on */

#endif

# Brings prof-dump's lines and those of `prof-generate --truth` into one form, so that they can be compared.

def none: 4294967295;
def is_mixed: .task_type // "" | startswith("KERNEL_MIX");

# A mixed kernel is told as its context, and an FFTS+ collective as the task that encloses its contexts.
def is_told_task: .launched and (if is_mixed then .has_contexts | not else .context == null end);

def event:
    if .type == "task" then
        [.type, .start_ns, .duration_ns, .device, .stream, .id, .batch, .model // none, .call_ns,
         if .comm_op > 0 then .task_type else .name end]
    elif .type == "iteration" then [.type, .start_ns, .duration_ns, .model // none, .number]
    elif .type == "comm_op" then [.type, .start_ns, .duration_ns, .name]
    elif .type == "mark" or .type == "device_mark" then [.type, .start_ns, .duration_ns, .message]
    else empty
    end;

def decoded_events: map(select(.type != "task" or is_told_task) | event) | sort;
def true_events: map(event) | sort;

# What a task may be called when its description is lost: its type, its binary, or the number of its name.
def is_fallback_name($clean):
    . == $clean.task_type or . == $clean.device_type or . == $clean.kernel or . == $clean.op_type or
    . == null or . == "UNKNOWN" or (explode | all(48 <= . and . <= 57));

# Where task ids are unique on the device, only the host knows a task's stream.
def unknown_stream: 65535;
def place: "\(.device) \(.stream) \(.id) \(.context) \(.start_ns) \(.duration_ns)";

# A fact may be lost, but is never replaced by another.
def keeps($clean; $fact): .[$fact] | . == null or . == 0 or . == $clean[$fact];

def is_remnant_of($clean):
    (.name == $clean.name or (.name | is_fallback_name($clean))) and
    keeps($clean; "model") and keeps($clean; "cube_cycles") and keeps($clean; "blocks") and
    keeps($clean; "copy_bytes") and keeps($clean; "input_shapes") and keeps($clean; "output_shapes") and
    ($clean.kernel == null or .kernel == $clean.kernel or (.kernel | is_fallback_name({})));

# Takes the lines of several captures, of which the first is the clean one. Gives the rows of the others that
# the clean one does not bear out.
def false_rows:
    foreach inputs as $row ({captures: 0, clean: {}};
        if $row.type == "capture" then .captures += 1 | .directory = $row.directory
        elif .captures > 1 then .
        elif $row.type == "task" then .clean[$row | place, (.stream = unknown_stream | place)] = $row
        elif $row.type == "api" then .clean["\($row.thread) \($row.level) \($row.start_ns) \($row.duration_ns)"] = $row
        else .
        end;
        select(.captures > 1) | .directory as $directory | .clean as $clean | $row |
        select(if .type == "task" then $clean[place] as $same | $same == null or (is_remnant_of($same) | not)
               elif .type == "api" then
                   $clean["\(.thread) \(.level) \(.start_ns) \(.duration_ns)"] as $same |
                   $same == null or (.name != $same.name and (.name | is_fallback_name({}) | not))
               else false
               end) |
        {$directory, type, name, stream, id, start_ns, duration_ns});

# The framework's side. Work is told by its place among the launches, and an operator's parent by its name.
def framework_event:
    if .type == "torch_op" then [.type, .start_ns, .duration_ns, .name, .thread, .self_ns, .parent]
    elif .type == "python_call" then [.type, .start_ns, .duration_ns, .name]
    elif .type == "torch_block" then [.type, .start_ns, .release_ns, .name]
    else empty
    end;

def ownerships: [.[] | [.name, .owner, .torch_op, .module // "", .profiler_step // none]] | to_entries | map(["owner", .key] + .value);

def true_framework_events: map(framework_event) + (map(select(.type == "owner")) | ownerships) | sort;
def decoded_framework_events:
    ([""] + map(select(.type == "torch_op") | .name)) as $names |
    map(if .type == "torch_op" then .parent = $names[.parent] else . end | framework_event) +
    (map(select(.is_kernel) | if .type == "comm_op" then .name |= .[:15] else . end) | sort_by(.call_ns) | ownerships) |
    sort;

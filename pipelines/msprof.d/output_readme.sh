# shellcheck shell=sh
# The README.txt of mindstudio_profiler_output. The shell prints it faster than it could start cat.

# shellcheck disable=SC2016 # the backquotes are text
print_output_readme() {
    printf %s \
'This directory holds what `msprof --export=on` made of the capture around it. Each name ends in the local
time of its export, and a file that would have no rows is left out. Times are in microseconds.

Timelines, in the Chrome trace format, for MindStudio Insight, Perfetto or chrome://tracing:

  msprof_*.json             calls on the host, tasks on the devices, communication and system metrics
  msprof_tx_*.json          the annotations of the program itself
  step_trace_*.json         iterations and steps

Summaries, as CSV or JSON:

  op_statistic              device time by operator type: start here
  op_summary                every run of an operator, with its shapes and core counters
  task_time                 every task on the devices
  api_statistic             host time by call
  communication_statistic   time by kind of collective
  step_trace                the phases of each iteration
  msprof_tx                 annotations
  memory_record             memory in use over time
  operator_memory           allocations by operator

`prof-summary --list` names all summaries. The database, msprof_*.db, is one level up.
If something is missing, `prof-decode CAPTURE | prof-summary health` says why.
'
}

/* What to collect so that a report has rows. */
#ifndef PROF_SUMMARY_EMPTY_REPORTS_H
#define PROF_SUMMARY_EMPTY_REPORTS_H

#define PIPE_SWITCHES                                                                                        \
    "--task-time=l1 --ai-core=on --aic-metrics=PipeUtilization (torch_npu: AiCMetrics.PipeUtilization)"

/* Says on standard error that the report has no rows, and what would fill it. `key` is --by, or NULL. */
void explain_empty_report(const char *name, const char *key);

#endif

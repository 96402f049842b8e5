/* Marks the parts of a program's run that `prof-range --control` keeps. See profctl(3). */
#ifndef PROFCTL_H
#define PROFCTL_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Each appends a line to the file that the environment variable PROF_CONTROL names, unless the process is
 * already in that state. They return 0, or an errno value if the variable is unset or the file is unwritable.
 * They are safe across threads and fork; a new process begins stopped.
 */
int prof_start(void);
int prof_stop(void);

#ifdef __cplusplus
}
#endif

#endif

/* A second thread that does jobs in the order given. If no thread can be started, worker_add does them. */
#ifndef COMMON_BASE_WORKER_H
#define COMMON_BASE_WORKER_H

#include <stddef.h>

struct worker;

struct worker *worker_new(void);
/* Waits while many jobs are queued, so that what they hold stays bounded. */
void worker_add(struct worker *worker, void (*job)(void *argument), void *argument);
/* Waits until at most `unfinished` jobs are left. */
void worker_await(struct worker *worker, size_t unfinished);
/* Waits for all jobs. */
void worker_free(struct worker *worker);

#endif

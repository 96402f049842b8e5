/* A second thread that does jobs in the order given. Where no thread is to be had, each is done at once. */
#ifndef COMMON_BASE_WORKER_H
#define COMMON_BASE_WORKER_H

#include <stddef.h>

struct worker;

struct worker *worker_new(void);
/* Waits while many jobs are queued, so that what they hold stays bounded. */
void worker_add(struct worker *worker, void (*job)(void *argument), void *argument);
/* Waits until no more than so many jobs are unfinished. */
void worker_await(struct worker *worker, size_t unfinished);
/* Waits for all jobs. */
void worker_free(struct worker *worker);

#endif

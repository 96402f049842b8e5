#include "common/base/worker.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

#include "common/base/alloc.h"

enum { QUEUE_SIZE = 32 };

struct job {
    void (*run)(void *argument);
    void *argument;
};

struct worker {
    pthread_t thread;
    bool has_thread;
    cpu_set_t allowed_cores; /* empty if unknown */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct job queue[QUEUE_SIZE];
    size_t added, finished;
    size_t awaited; /* the value of `finished` that the caller waits for */
    bool closed;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    if (CPU_COUNT(&worker->allowed_cores))
        (void)sched_setaffinity(0, sizeof worker->allowed_cores, &worker->allowed_cores);
    pthread_mutex_lock(&worker->lock);
    while (worker->finished < worker->added || !worker->closed) {
        if (worker->finished == worker->added) {
            pthread_cond_wait(&worker->changed, &worker->lock);
            continue;
        }
        struct job job = worker->queue[worker->finished % QUEUE_SIZE];
        pthread_mutex_unlock(&worker->lock);
        job.run(job.argument);
        pthread_mutex_lock(&worker->lock);
        if (++worker->finished == worker->awaited)
            pthread_cond_broadcast(&worker->changed);
    }
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

/* Linux often leaves a new thread on its parent's core for longer than a short job takes. */
static void start_on_another_core(struct worker *worker, pthread_attr_t *attributes)
{
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof worker->allowed_cores, &worker->allowed_cores) != 0)
        return;
    cpu_set_t others = worker->allowed_cores;
    CPU_CLR((size_t)current, &others);
    if (CPU_COUNT(&others))
        (void)pthread_attr_setaffinity_np(attributes, sizeof others, &others);
}

struct worker *worker_new(void)
{
    struct worker *worker = xcalloc(1, sizeof *worker);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->changed, NULL);
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return worker;
    start_on_another_core(worker, &attributes);

    /* Signals stay with the main thread, which blocks them while it changes what their handlers read. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    worker->has_thread = pthread_create(&worker->thread, &attributes, work, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return worker;
}

/* With the lock held. */
static void await_locked(struct worker *worker, size_t unfinished)
{
    worker->awaited = worker->added - MIN(unfinished, worker->added);
    while (worker->finished < worker->awaited)
        pthread_cond_wait(&worker->changed, &worker->lock);
}

void worker_add(struct worker *worker, void (*job)(void *argument), void *argument)
{
    if (!worker->has_thread) {
        job(argument);
        return;
    }
    pthread_mutex_lock(&worker->lock);
    /* Waiting for half of the queue, not for one place, saves most of the switches between threads. */
    if (worker->added - worker->finished == QUEUE_SIZE)
        await_locked(worker, QUEUE_SIZE / 2);
    worker->queue[worker->added++ % QUEUE_SIZE] = (struct job){job, argument};
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

void worker_await(struct worker *worker, size_t unfinished)
{
    pthread_mutex_lock(&worker->lock);
    await_locked(worker, unfinished);
    pthread_mutex_unlock(&worker->lock);
}

void worker_free(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    worker->closed = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    if (worker->has_thread)
        pthread_join(worker->thread, NULL);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

#include "common/base/worker.h"

#include <stdatomic.h>

#include "tests/unit/check.h"

enum { JOB_COUNT = 5000 };

static size_t turns[JOB_COUNT];
static atomic_size_t finished;

static void take_turn(void *turn)
{
    *(size_t *)turn = finished + 1;
    finished++;
}

static void jobs_run_in_order_and_do_not_pile_up(void)
{
    struct worker *worker = worker_new();
    for (size_t i = 0; i < JOB_COUNT; i++) {
        worker_add(worker, take_turn, &turns[i]);
        CHECK(finished + 100 > i);
        if (i % 1000 == 999) {
            worker_await(worker, 1);
            CHECK(finished >= i);
        }
    }
    worker_free(worker);
    for (size_t i = 0; i < JOB_COUNT; i++)
        CHECK_UINT(turns[i], i + 1);
}

int main(void)
{
    RUN(jobs_run_in_order_and_do_not_pile_up);
    return check_status();
}

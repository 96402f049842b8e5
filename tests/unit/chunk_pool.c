#include "common/sort/chunk_pool.h"

#include "common/base/worker.h"
#include "common/sort/sorter.h"
#include "tests/unit/check.h"

/* Together, two takers need enough for the pool to stock up ahead of them, and then pass the budget. */
enum { CHUNKS_EACH = 40, BUDGET = 64 * CHUNK_SIZE };

struct taker {
    unsigned char first_mark;
    unsigned char *chunks[CHUNKS_EACH];
};

static void take_and_mark(void *argument)
{
    struct taker *taker = argument;
    for (int i = 0; i < CHUNKS_EACH; i++)
        taker->chunks[i] = memset(chunk_take(CHUNK_SIZE), taker->first_mark + i, CHUNK_SIZE);
}

static void check_and_release(const struct taker *taker)
{
    for (int i = 0; i < CHUNKS_EACH; i++) {
        unsigned char *chunk = taker->chunks[i];
        CHECK(chunk[0] == taker->first_mark + i && memcmp(chunk, chunk + 1, CHUNK_SIZE - 1) == 0);
        chunk_release(chunk, CHUNK_SIZE);
    }
}

static void threads_get_chunks_of_their_own(void)
{
    struct taker here = {.first_mark = 1}, there = {.first_mark = 1 + CHUNKS_EACH};
    sorter_set_budget(BUDGET);
    struct worker *worker = worker_new();
    worker_add(worker, take_and_mark, &there);
    take_and_mark(&here);
    worker_free(worker);
    CHECK(chunks_over_budget());
    check_and_release(&here);
    CHECK(!chunks_over_budget());
    check_and_release(&there);
}

int main(void)
{
    RUN(threads_get_chunks_of_their_own);
    return check_status();
}

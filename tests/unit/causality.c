/* Which work a stream's synchronization counts for. */
#include "common/clocks/causality.h"
#include "tests/unit/check.h"

enum { MAIN = 1, QUEUE = 2, RETURN_NS = 900000 };

struct launched {
    const char *type;
    uint32_t thread;
    uint16_t stream;
    int64_t end_ns;
};

/* The tasks start 500 us after their calls, and then MAIN waits. Returns the correction, which is never up.
 */
static int64_t offset_after(const struct launched *tasks, size_t count)
{
    struct arena arena = {0};
    struct causality *causality = causality_new();
    causality_add_device(causality, 0);
    for (size_t i = 0; i < count; i++) {
        int64_t call_ns = 1000 + (int64_t)i;
        causality_add_run(causality, &(struct clocked_run){.stream = tasks[i].stream,
                                                           .thread = tasks[i].thread,
                                                           .type = text_format(&arena, "%s", tasks[i].type),
                                                           .call_ns = call_ns,
                                                           .launch_ns = call_ns,
                                                           .start_ns = call_ns + 500000,
                                                           .end_ns = tasks[i].end_ns});
    }
    causality_add_wait(causality, WAITS_FOR_STREAM, MAIN, 2000, RETURN_NS);
    struct device device = {0};
    causality_fit_clocks(causality, &(struct prologue){.devices = {&device, 1, 1}});
    causality_free(causality);
    arena_free(&arena);
    return device.clock_offset_ns;
}

static void the_runtimes_own_stream_is_no_candidate(void)
{
    const struct launched tasks[] = {{"PROFILING_ENABLE", MAIN, 49, 600000},
                                     {"TASK_TIMEOUT_SET", MAIN, 49, 600000},
                                     {"KERNEL_AICORE", MAIN, 46, RETURN_NS + 40000}};
    CHECK_INT(offset_after(tasks, COUNT_OF(tasks)), -40000);
}

static void of_several_streams_the_first_to_end_counts(void)
{
    const struct launched tasks[] = {{"KERNEL_AICORE", MAIN, 1, 600000},
                                     {"KERNEL_AICORE", MAIN, 1, RETURN_NS + 10000},
                                     {"KERNEL_AICORE", MAIN, 2, RETURN_NS + 40000}};
    CHECK_INT(offset_after(tasks, COUNT_OF(tasks)), -10000);
}

static void too_many_streams_bound_nothing(void)
{
    struct launched tasks[9];
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        tasks[i] = (struct launched){"KERNEL_AICORE", MAIN, (uint16_t)i, RETURN_NS + 10000};
    CHECK_INT(offset_after(tasks, 8), -10000);
    CHECK_INT(offset_after(tasks, 9), 0);
}

static void another_threads_work_counts_only_on_the_only_stream(void)
{
    const struct launched tasks[] = {{"KERNEL_AICORE", QUEUE, 1, RETURN_NS + 10000},
                                     {"KERNEL_AICORE", QUEUE, 2, RETURN_NS + 40000}};
    CHECK_INT(offset_after(tasks, 1), -10000);
    CHECK_INT(offset_after(tasks, 2), 0);
}

int main(void)
{
    RUN(the_runtimes_own_stream_is_no_candidate);
    RUN(of_several_streams_the_first_to_end_counts);
    RUN(too_many_streams_bound_nothing);
    RUN(another_threads_work_counts_only_on_the_only_stream);
    return check_status();
}

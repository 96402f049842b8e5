#include "tools/prof-generate/stalls.h"

#include "tools/prof-generate/host.h"

/* Each kernel is named after what precedes it. */
static struct task call_kernel(struct capture *capture, struct stream *stream, struct op *op,
                               const char *name)
{
    *op = (struct op){name, "MatMulV2", CUBE, 24, 1 * MS, 2, 1, {{1024, 2048}, {2048, 4096}, {1024, 4096}}};
    return call_operator(capture, stream, op);
}

static void run_kernel_after(struct capture *capture, struct stream *stream, const char *name)
{
    struct op op;
    struct task task = call_kernel(capture, stream, &op, name);
    run_for(capture, &task, op.duration);
}

void play_stalls(struct capture *capture)
{
    struct stream stream = {.device = &capture->devices[0], .id = 2},
                  other = {.device = stream.device, .id = 3};
    run_kernel_after(capture, &stream, "First");

    copy(capture, &stream, 40000000, true);
    run_kernel_after(capture, &stream, "AfterCopy");

    other.free_at = stream.free_at + 3 * MS;
    wait_for(capture, &stream, &other);
    run_kernel_after(capture, &stream, "AfterWait");

    stream.free_at += 4 * MS;
    run_kernel_after(capture, &stream, "AfterStall");

    synchronize(capture, &stream);
    host_call(capture, ACL, "aclrtMalloc", NULL, advance_host_time(capture, 8 * MS));
    run_kernel_after(capture, &stream, "AfterMalloc");
    synchronize(capture, &stream);
}

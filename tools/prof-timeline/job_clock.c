#include "tools/prof-timeline/job_clock.h"

#include <stdlib.h>

#include "common/job/meetings.h"
#include "common/stream/device_clock.h"

/* Hosts whose clocks are kept in step are closer than this, so a greater shift is worth a message. */
enum { NOTABLE_SHIFT_NS = 1000000 };

/* A job's times are on each capture's first device. This is how far the host is ahead of that, in mid-run. */
static int64_t host_lead(const struct prologue *prologue)
{
    const struct capture *capture = &prologue->capture;
    int64_t middle_ns = capture->start_ns + MAX(capture->end_ns - capture->start_ns, 0) / 2;
    return host_time(prologue->devices.count ? prologue->devices.items : NULL, middle_ns) - middle_ns;
}

static void pass_over(void *context, const struct meeting *meeting)
{
    (void)context;
    (void)meeting;
}

int64_t *find_clock_shifts(struct stream_reader *reader, size_t count)
{
    int64_t *shifts_ns = xcalloc(count, sizeof *shifts_ns), *leads_ns = xcalloc(count, sizeof *leads_ns);
    struct job job;
    job_init(&job, JOB_CALLS);
    for (enum record_type type = RECORD_ITERATION; type < RECORD_TYPE_COUNT; type++)
        if (!digest_reads(type))
            stream_ignore(reader, type);
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        leads_ns[job.capture_count] = host_lead(prologue);
        job_start_capture(&job, prologue);
        for (const struct record *record; (record = stream_next(reader));)
            job_add_record(&job, record);
        job_end_capture(&job);
    }
    job_finish(&job);
    size_t first_doubt = job.doubts.count; /* those before it are of missing ranks, which move no clock */
    job_meet(&job, pass_over, NULL);

    int64_t least_ns = 0, most_ns = 0;
    for (uint32_t i = 0; i < count; i++) {
        shifts_ns[i] = job_time(&job.clocks, i, 0) - leads_ns[i] + leads_ns[clocks_run_of(&job.clocks, i)];
        least_ns = MIN(least_ns, shifts_ns[i]);
        most_ns = MAX(most_ns, shifts_ns[i]);
    }
    if (most_ns - least_ns >= NOTABLE_SHIFT_NS) {
        warning("moved the ranks by up to %.3f ms against each other, so that their collectives end together",
                (double)(most_ns - least_ns) / 1e6);
        for (size_t i = first_doubt; i < job.doubts.count; i++)
            warning("that may be wrong: %s", job.doubts.items[i]->bytes);
    }
    job_free(&job);
    free(leads_ns);
    return shifts_ns;
}

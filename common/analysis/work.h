/*
 * Gathers what a verdict rests on: how each device's time was used from its first kernel or collective to its
 * last, and what its log lacks. verdict.h draws the conclusion.
 */
#ifndef COMMON_ANALYSIS_WORK_H
#define COMMON_ANALYSIS_WORK_H

#include "common/analysis/device_time.h"

/* Collectives count as kernels here. */
struct kernel_counts {
    uint64_t logged;
    uint64_t missing; /* the device logged no whole run of them, or the host no launch */
    uint64_t unended; /* those of the missing that started */
};

/* What weakens a verdict, whatever the times are. */
enum flaw {
    FLAW_DAMAGED_LOG = 1,
    FLAW_RESIDENT_KERNEL = 2, /* an AI CPU kernel outlasts many others, so the times ignore the AI CPU */
    FLAW_NO_CAUSES = 4,       /* the causes of idle time are unknown, and only their sum holds */
    FLAW_ROUGH_CAUSES = 8     /* they rest on estimated launches, or on kernels alone */
};

/* What happens only once on a device, and so may say little about the rest of its work. */
enum one_off { ONE_OFF_FIRST_COLLECTIVE, ONE_OFF_LONGEST_GAP, ONE_OFF_COUNT };

struct work {
    double use_ns[USE_COUNT];
    double ai_cpu_ns;                            /* the part of the computing in which no core computes */
    double one_off_ns[ONE_OFF_COUNT][USE_COUNT]; /* the parts of use_ns that these take */
    bool is_part;
    struct kernel_counts kernels;
    unsigned flaws;
};

struct device_work {
    uint32_t device;
    struct breakdown span; /* with the time before the work and after it */
    int64_t start_up_ns;   /* from the start of the span to that of the work */
    int64_t work_start_ns, work_ns;
    int64_t one_off_start_ns[ONE_OFF_COUNT];
    struct work work;
};

typedef ARRAY(struct device_work) device_work_list;

struct work_survey;

#define WORK_SURVEY_TYPES                                                                                    \
    (UINT64_C(1) << RECORD_TASK | UINT64_C(1) << RECORD_COMM_OP | UINT64_C(1) << RECORD_LAUNCH)

/*
 * The listeners may be all zero. `all` hears what it would from device_time_new, and `cores` what it would if
 * the kernels of the AI CPU were no work.
 */
struct work_survey *work_survey_new(const struct prologue *prologue, struct device_time_listener all,
                                    struct device_time_listener cores);
/* Takes any record, in the stream's order. It needs those of WORK_SURVEY_TYPES. */
void work_survey_add(struct work_survey *survey, const struct record *record);
/* Frees the survey, and returns the devices by their ids. The caller frees the items. */
device_work_list work_survey_finish(struct work_survey *survey);

/* The work in a part of the device's time, such as a step, from the slices that the two listeners heard. */
struct work work_of_part(const struct device_work *whole, int64_t start_ns, int64_t end_ns,
                         const struct breakdown *all, const struct breakdown *cores);

#endif

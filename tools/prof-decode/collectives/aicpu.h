/* What the AI CPU reports about the collectives whose tasks it issues. See also host/engines.h. */
#ifndef PROF_DECODE_COLLECTIVES_AICPU_H
#define PROF_DECODE_COLLECTIVES_AICPU_H

#include "tools/prof-decode/host/collective.h"
#include "tools/prof-decode/host/engines.h"
#include "tools/prof-decode/join/run.h"

enum kfc_event_kind { KFC_KERNEL, KFC_OPERATOR, KFC_FIRST_TASK, KFC_LAST_TASK };

/* The keys are the engine_key and the time. */
struct kfc_event {
    struct sort_key key;
    enum kfc_event_kind kind;
    uint32_t kernel_stream;
    struct task_address task; /* the first or last one */
    /* For a kernel, the collective it forms without a host call. For an operator, its info and size. */
    struct collective collective;
    uint64_t enclosing, number; /* of a kernel */
    int64_t end_ns;
};

struct kfc {
    struct host_reports *host; /* it gets a launch for each task that the AI CPU describes */
    struct map wraps;          /* by device and stream */
    struct map described;      /* the engine_keys whose kernels report their operator, and so are not MC2 */
    struct sorter *events;
    struct sorter *unplaced; /* with wide ids, the events by their kernel's address and the time */
};

struct kfc *kfc_new(struct host_reports *host);
/* Takes a record of aicpu.data. Returns false if the record is not about collectives. */
bool kfc_take_record(struct kfc *kfc, const struct directory *device, const uint8_t *record);
/* Records the `number`-th run of a kernel that may have issued tasks. */
void kfc_kernel_ran(struct kfc *kfc, const struct run_item *item, uint64_t number);
/* Completes `events`, once every kernel has been recorded. */
void kfc_place_reports(struct kfc *kfc);
void kfc_free(struct kfc *kfc);

#endif

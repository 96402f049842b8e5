#include "tools/prof-decode/samplers/fused_parts.h"

#include "tools/prof-decode/samplers/internal.h"

/* A part's word has a bit for each engine, of which the highest counts, and above them the CCU's mission. */
enum { ENGINE_CPU, ENGINE_AI_CPU, ENGINE_AI_CORE, ENGINE_CCU_DIE_0, ENGINE_CCU_DIE_1, ENGINE_COUNT };

static void put_part(struct samplers *samplers, const struct fused_event *start, int64_t end_ns)
{
    static const char *const engines[ENGINE_COUNT] = {"CPU", "AICPU", "AICORE", "CCU", "CCU"};
    struct task_address address = key_address(start->key.major);
    uint32_t word = address.stream;
    int engine = ENGINE_COUNT - 1;
    while (engine >= 0 && !(word >> engine & 1))
        engine--;
    bool on_ccu = engine >= ENGINE_CCU_DIE_0;
    PUT_SPAN(samplers, capture_device(samplers->files, address.device), "fused_part",
             (int64_t)start->key.minor, end_ns, natural(address.task), natural(start->accelerator),
             string(samplers->files->chip->task_types[start->type]),
             string(engine >= 0 ? engines[engine] : "UNKNOWN"),
             present_if(on_ccu, natural(word >> ENGINE_COUNT)),
             present_if(on_ccu, integer(engine - ENGINE_CCU_DIE_0)));
}

void sample_fused_parts(struct samplers *samplers, struct sorter *events)
{
    struct fused_event previous = {.is_end = true};
    for (const struct fused_event *event; (event = sorter_next(events));) {
        /* After a gap in the log, the end may be that of a later run. */
        if (event->is_end && !previous.is_end && event->key.major == previous.key.major &&
            event->gaps == previous.gaps)
            put_part(samplers, &previous, (int64_t)event->key.minor);
        previous = *event;
    }
}

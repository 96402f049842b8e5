#include "tools/prof-comm/steps/step_groups.h"

#include <strings.h>

const char *const class_names[CLASS_COUNT] = {"p2p", "collective"};

struct step_groups step_groups_new(const struct prologue *prologue, enum span_kind kind)
{
    return (struct step_groups){.kind = kind, .spans = step_spans_new(prologue, kind)};
}

static enum op_class class_of(const struct text *name)
{
    static const char *const prefixes[] = {"hcom_send", "hcom_receive", "hcom_batchsendrecv"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncasecmp(name->bytes, prefixes[i], strlen(prefixes[i])) == 0)
            return CLASS_P2P;
    return CLASS_COLLECTIVE;
}

static struct sort_key key_of(uint32_t device, size_t step, enum op_class class)
{
    return (struct sort_key){device, step * CLASS_COUNT + class};
}

void step_groups_add(struct step_groups *groups, struct analysis *analysis)
{
    /* In torch_npu's JSON files, though not in its database, a lone step takes all operators. */
    bool takes_all = groups->spans.count == 0 || (groups->spans.count == 1 && groups->kind == SPAN_DEVICE);
    const struct step_span *span =
        takes_all ? groups->spans.items : step_span_at(&groups->spans, analysis->start_ns, END_INCLUDED);
    if (span)
        analysis_queue_add(
            &groups->queue,
            key_of(analysis->device, (size_t)(span - groups->spans.items), class_of(analysis->name)),
            analysis);
}

bool step_groups_next_step(struct step_groups *groups, uint32_t device, size_t *step)
{
    struct sort_key key;
    if (!analysis_queue_peek(&groups->queue, &key) || key.major != device)
        return false;
    *step = (size_t)(key.minor / CLASS_COUNT);
    return true;
}

struct analysis *step_groups_take(struct step_groups *groups, uint32_t device, size_t step,
                                  enum op_class class)
{
    return analysis_queue_take(&groups->queue, key_of(device, step, class));
}

struct text *step_groups_label(const struct step_groups *groups, size_t step, struct arena *arena)
{
    return text_format(arena, "step%s", groups->spans.count ? step_groups_step(groups, step)->id->bytes : "");
}

void step_groups_free(struct step_groups *groups)
{
    step_spans_free(&groups->spans);
    analysis_queue_free(&groups->queue);
}

#include "tools/prof-comm/steps/step_json.h"

#include "tools/prof-comm/output/formats.h"
#include "tools/prof-comm/steps/link_picks.h"

/* Either may be NULL. */
struct documents {
    struct out *communication, *matrix;
};

static void open_class(struct out *out, const struct text *step, enum op_class class)
{
    if (class == CLASS_P2P) {
        out_string(out, out_size(out) ? ",\n" : "{\n");
        out_json_text(out, step);
    }
    out_format(out, "%s\"%s\": {", class == CLASS_P2P ? ": {" : ", ", class_names[class]);
}

static void close_class(struct out *out, enum op_class class)
{
    out_string(out, class + 1 == CLASS_COUNT ? "}}" : "}");
}

static void write_picks(struct out *out, struct link_picks *picks)
{
    bool any = false;
    for (const struct link_pick *pick; (pick = link_picks_next(picks)); any = true) {
        if (pick->is_first) {
            out_string(out, any ? "},\n\"" : "\n\"");
            out_json_inside(out, pick->title);
            out_char(out, '@');
            out_json_inside(out, pick->group);
        }
        out_string(out, pick->is_first ? "\": {" : ", ");
        write_pair_member(out, &pick->pair, pick->op_name);
    }
    if (any)
        out_char(out, '}');
}

static void write_class(struct documents to, struct step_groups *groups, uint32_t device, size_t step,
                        enum op_class class)
{
    struct analysis total = {.lists_all_sizes = true};
    struct link_picks *picks = link_picks_new();
    for (struct analysis *analysis; (analysis = step_groups_take(groups, device, step, class));) {
        if (to.matrix)
            link_picks_add(picks, analysis);
        if (!to.communication)
            continue;
        out_char(to.communication, '\n');
        write_operator_member(to.communication, analysis);
        out_char(to.communication, ',');
        analysis_add(&total, analysis);
        total.has_details = true;
    }
    if (total.has_details) {
        out_char(to.communication, '\n');
        write_step_total_member(to.communication, &total);
    }
    if (to.matrix)
        write_picks(to.matrix, picks);
    link_picks_free(picks);
    analysis_free(&total);
}

static void write_step(struct documents to, struct step_groups *groups, uint32_t device, size_t step)
{
    struct out *const outs[] = {to.communication, to.matrix};
    struct arena arena = {0};
    const struct text *label = step_groups_label(groups, step, &arena);
    for (enum op_class class = 0; class < CLASS_COUNT; class ++) {
        for (size_t i = 0; i < COUNT_OF(outs); i++)
            if (outs[i])
                open_class(outs[i], label, class);
        write_class(to, groups, device, step, class);
        for (size_t i = 0; i < COUNT_OF(outs); i++)
            if (outs[i])
                close_class(outs[i], class);
    }
    arena_free(&arena);
}

static void close_document(struct out *out)
{
    if (out) {
        out_string(out, "\n}\n");
        out_close(out);
    }
}

void write_step_json(struct step_groups *groups, uint32_t device, const char *folder,
                     const struct file_options *options)
{
    size_t busy_step;
    struct documents all = {0};
    if (options->communication)
        all.communication = create_json(folder, "communication.json");
    if (options->matrix && step_groups_next_step(groups, device, &busy_step))
        all.matrix = create_json(folder, "communication_matrix.json");
    for (size_t step = 0; step < step_groups_count(groups); step++) {
        /* The matrix has only the steps that have operators. */
        bool is_busy = step_groups_next_step(groups, device, &busy_step) && busy_step == step;
        write_step((struct documents){all.communication, is_busy ? all.matrix : NULL}, groups, device, step);
    }
    close_document(all.communication);
    close_document(all.matrix);
}

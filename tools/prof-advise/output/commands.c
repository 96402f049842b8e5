#include "tools/prof-advise/output/commands.h"

#include <inttypes.h>
#include <stdlib.h>

#include "tools/prof-advise/rules/idle.h"

/* A longer expression is of no use to a reader. */
enum { EXPRESSION_LIMIT = 2000 };

static void write_between(struct out *out, const char *text, char quote, const char *escaped_quote)
{
    out_char(out, quote);
    for (; *text; text++) {
        if (*text == quote)
            out_string(out, escaped_quote);
        else
            out_char(out, *text);
    }
    out_char(out, quote);
}

/* SQL is full of single quotes, so double quotes are easier to read wherever they are safe. */
static void write_shell_word(struct out *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "_-./+:@,";
    if (*word && !word[strspn(word, plain)])
        out_string(out, word);
    else if (!strpbrk(word, "\"$`\\!"))
        out_format(out, "\"%s\"", word);
    else
        write_between(out, word, '\'', "'\\''");
}

static void write_input(struct out *out, struct cli_operands input)
{
    for (int i = 0; i < input.count; i++) {
        const char *path = input.items[i];
        out_string(out, path[0] == '-' && path[1] ? " ./" : " ");
        write_shell_word(out, path);
    }
}

static const struct kind *kind_at(const struct finding *finding, size_t index)
{
    return (const struct kind *)(uintptr_t)map_key_at(&finding->kinds, index)[0];
}

static double time_at(const struct finding *finding, size_t index)
{
    return *(const double *)map_value_at(&finding->kinds, index);
}

/*
 * Writes SQL for all runs of the finding's kinds of kernel, and returns their time. That is 0 if no short
 * expression selects them. For brevity it leaves out the kinds that have next to none of the finding's time.
 */
static double select_kinds(struct out *sql, const struct advice *advice, const struct finding *finding)
{
    bool has_stems = true, has_types = true, is_numbered = false;
    double greatest_ns = 0;
    for (size_t i = 0; i < finding->kinds.count; i++) {
        greatest_ns = MAX(greatest_ns, time_at(finding, i));
        has_stems &= kind_at(finding, i)->stem->length > 0;
        has_types &= kind_at(finding, i)->type->length > 0;
        is_numbered |= kind_at(finding, i)->is_numbered;
    }
    if (!has_stems && !has_types)
        return 0;
    out_string(sql, !has_stems ? "op_type" : is_numbered ? "rtrim(name, '" DIGITS "')" : "name");
    struct map chosen = MAP_OF(bool);
    for (size_t i = 0; i < finding->kinds.count; i++) {
        const struct text *text = has_stems ? kind_at(finding, i)->stem : kind_at(finding, i)->type;
        if (time_at(finding, i) < greatest_ns / 100 || map_find(&chosen, (uintptr_t)text, 0))
            continue;
        out_string(sql, chosen.count ? ", " : " in (");
        write_between(sql, text->bytes, '\'', "''");
        map_insert(&chosen, (uintptr_t)text, 0, NULL);
    }
    out_char(sql, ')');

    double selected_ns = 0;
    for (size_t i = 0; i < advice->kinds.all.count; i++) {
        const struct kind *kind = advice->kinds.all.items[i];
        if (map_find(&chosen, (uintptr_t)(has_stems ? kind->stem : kind->type), 0))
            selected_ns += kind->total_ns;
    }
    map_free(&chosen);
    return out_size(sql) <= EXPRESSION_LIMIT ? selected_ns : 0;
}

static void select_occurrence(struct out *sql, const struct advice *advice, const struct occurrence *example)
{
    if (advice->captures > 1 && example->rank != NONE)
        out_format(sql, "rank = %" PRIu32 " and ", example->rank);
    if (advice->devices > advice->captures)
        out_format(sql, "device = %" PRIu32 " and ", example->device);
    if (example->stream != NONE)
        out_format(sql, "stream = %" PRIu32 " and ", example->stream);
    out_format(sql, "start_ns between %" PRId64 " and %" PRId64, example->first_start_ns,
               example->last_start_ns);
}

void write_evidence(struct out *out, const struct advice *advice, const struct finding *finding,
                    struct cli_operands input)
{
    const char *command = finding->rule->evidence;
    if (command) {
        const char *gap = strstr(command, " %s");
        out_bytes(out, command, (size_t)(gap - command));
        write_input(out, input);
        out_string(out, gap + strlen(" %s"));
        return;
    }
    struct out *sql = out_in_memory();
    bool is_sequence = finding->measure == OF_SEQUENCES;
    if (is_sequence)
        select_occurrence(sql, advice, &finding->example);
    if (is_sequence || select_kinds(sql, advice, finding) > 0) {
        out_char(sql, '\0');
        bool drops_collectives = is_sequence && advice->contents & HAS_COLLECTIVES;
        out_format(out, "prof-grep%s --where ", drops_collectives ? " --type task,comm_op" : "");
        write_shell_word(out, sql->buffer);
        write_input(out, input);
        out_string(out, is_sequence ? " | prof-summary op_summary" : " | prof-summary top");
    } else {
        out_string(out, "prof-summary top");
        write_input(out, input);
    }
    out_close(sql);
}

static double factor_for(double saved_ns, double whole_ns)
{
    double factor = 1 - saved_ns / whole_ns;
    return factor < 0.001 ? 0 : factor;
}

/*
 * An expression cannot tell the Mul of a formula from another Mul. So all kernels of those names are
 * shortened, by as much in all as the change could save.
 */
static bool write_scale(struct out *out, const struct advice *advice, const struct finding *finding)
{
    struct out *sql = out_in_memory();
    double selected_ns = select_kinds(sql, advice, finding);
    out_char(sql, '\0');
    if (selected_ns > 0) {
        double factor = factor_for(finding->time_ns - finding->remaining_ns, selected_ns);
        char *scale = xasprintf("%.3g:%s", factor, sql->buffer);
        out_string(out, "prof-path --scale=");
        write_shell_word(out, scale);
        free(scale);
    }
    out_close(sql);
    return selected_ns > 0;
}

/* Behind a slow host, a kernel that goes away saves its launch, which is more than its own time. */
static void write_saved_launches(struct out *out, const struct advice *advice, const struct finding *finding)
{
    if (finding->measure == OF_KERNELS || !has_finding(&advice->findings, &small_launches, &empty_text))
        return;
    double runs = 0;
    for (size_t i = 0; i < advice->kinds.all.count; i++)
        runs += (double)advice->kinds.all.items[i]->runs;
    out_format(out, " --host-scale=%.3f", 1 - (double)finding->kernels / runs);
}

void write_prediction(struct out *out, const struct advice *advice, const struct finding *finding,
                      struct cli_operands input)
{
    const char *options = finding->prediction ? finding->prediction->bytes : finding->rule->prediction;
    if (options) {
        out_format(out, "prof-path %s", options);
    } else if (finding->measure == OF_LATE_HOST) {
        /* prof-path cannot select one site of the host, so all its time shrinks by the finding's part. */
        out_format(out, "prof-path --host-scale=%.3g", factor_for(finding->time_ns, finding->late_host_ns));
    } else if (is_kernel_time(finding->measure) && write_scale(out, advice, finding)) {
        write_saved_launches(out, advice, finding);
    } else {
        return;
    }
    write_input(out, input);
}

#include "tools/prof-summary/registry.h"

#include <stdio.h>

/* --list has the answers and then the tables: of each first these, then others by name, then
 * `is_listed_last`. */
static const char *const listed_first[] = {
    "overview",
    "top",
    "gaps",
    "bound",
    "stacks",
    "peak_memory",
    "activity",
    "memory_over_time",
    "health",
    "query",
    "op_summary",
    "op_statistic",
    "api_statistic",
    "task_time",
    "communication_statistic",
    "step_trace",
    "msprof_tx",
    "memory_record",
    "operator_memory",
};

static ARRAY(struct report) reports;

static size_t place_in_list(const struct report *report)
{
    size_t place = 0;
    while (place < COUNT_OF(listed_first) && strcmp(listed_first[place], report->name) != 0)
        place++;
    return place;
}

static bool comes_before(const struct report *a, const struct report *b)
{
    if (is_answer(a) != is_answer(b))
        return is_answer(a);
    if (a->is_listed_last || b->is_listed_last)
        return !a->is_listed_last;
    size_t place_a = place_in_list(a), place_b = place_in_list(b);
    if (place_a != place_b)
        return place_a < place_b;
    int order = strcmp(a->name, b->name);
    if (order || a->is_variant != b->is_variant)
        return order ? order < 0 : b->is_variant;
    return a->is_variant && strcmp(a->keys, b->keys) < 0;
}

/* The linker decides the order of these calls, so each report is inserted at its place. */
void register_report(const struct report *report)
{
    ARRAY_RESERVE(reports, reports.count + 1);
    size_t at = reports.count++;
    for (; at > 0 && comes_before(report, &reports.items[at - 1]); at--)
        reports.items[at] = reports.items[at - 1];
    reports.items[at] = *report;
}

const struct report *report_at(size_t index)
{
    return index < reports.count ? &reports.items[index] : NULL;
}

static bool has_key(const char *keys, const char *key)
{
    for (size_t length; keys && *keys; keys += length + (keys[length] == ',')) {
        length = strcspn(keys, ",");
        if (length == strlen(key) && memcmp(keys, key, length) == 0)
            return true;
    }
    return false;
}

const struct report *find_report(const char *name, const char *key)
{
    char keys[256] = "";
    bool exists = false;
    const struct report *report;
    for (size_t i = 0; (report = report_at(i)); i++) {
        if (strcmp(report->name, name) != 0)
            continue;
        if (key ? has_key(report->keys, key) : !report->is_variant)
            return report;
        exists = true;
        size_t used = strlen(keys);
        if (report->keys)
            snprintf(keys + used, sizeof keys - used, "%s%s", used ? "," : "", report->keys);
    }
    if (!exists)
        die_usage("there is no report '%s'; --list names them", name);
    if (!*keys)
        die_usage("%s does not take --by or --host", name);
    die_usage("%s --by takes one of %s, not '%s'", name, keys, key);
}

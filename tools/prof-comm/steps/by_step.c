#include "tools/prof-comm/steps/by_step.h"

#include <stdlib.h>

#include "tools/prof-comm/steps/step_db.h"
#include "tools/prof-comm/steps/step_json.h"

struct by_step {
    struct op_table *table;
    struct output_files *files;
    struct step_groups groups; /* of the table, or the JSON files */
    struct step_db db;
    ARRAY(uint32_t) devices; /* those that communicate */
};

struct by_step *by_step_new(const struct prologue *prologue, struct op_table *table,
                            struct output_files *files)
{
    struct by_step *steps = xmalloc(sizeof *steps);
    *steps = (struct by_step){.table = table,
                              .files = files,
                              .groups = step_groups_new(prologue, SPAN_DEVICE),
                              .db = step_db_new(prologue)};
    return steps;
}

void by_step_add_work(struct by_step *steps, const struct record *record)
{
    if (steps->files)
        step_db_add_work(&steps->db, record);
}

/* Keeps the list in the order in which the groups give the devices back. */
static void note_device(struct by_step *steps, uint32_t device)
{
    size_t place = 0;
    while (place < steps->devices.count && steps->devices.items[place] < device)
        place++;
    if (place < steps->devices.count && steps->devices.items[place] == device)
        return;
    ARRAY_RESERVE(steps->devices, steps->devices.count + 1);
    uint32_t *slot = &steps->devices.items[place];
    memmove(slot + 1, slot, (steps->devices.count++ - place) * sizeof *slot);
    *slot = device;
}

void by_step_add(struct by_step *steps, struct analysis *analysis)
{
    note_device(steps, analysis->device);
    if (steps->table || output_files_options(steps->files)->json)
        step_groups_add(&steps->groups, analysis);
    if (steps->files)
        step_groups_add(&steps->db.groups, analysis);
}

static void write_totals(struct by_step *steps, uint32_t device)
{
    struct arena arena = {0};
    for (size_t index; step_groups_next_step(&steps->groups, device, &index); arena_clear(&arena)) {
        const struct profiler_step *step = step_groups_step(&steps->groups, index);
        steps->table->step = step ? step->id : &empty_text;
        for (enum op_class class = 0; class < CLASS_COUNT; class ++) {
            struct analysis total = {.name = text_format(&arena, "%s", class_names[class]),
                                     .group_text = &empty_text,
                                     .device = device,
                                     .lists_all_sizes = true};
            for (struct analysis *part; (part = step_groups_take(&steps->groups, device, index, class));) {
                total.start_ns = total.has_details ? MIN(total.start_ns, part->start_ns) : part->start_ns;
                total.has_details = true;
                analysis_add(&total, part);
            }
            if (total.has_details)
                op_table_write(steps->table, &total);
            analysis_free(&total);
        }
    }
    arena_free(&arena);
}

static struct database *create_database(const char *folder)
{
    char *path = xasprintf("%s/analysis.db", folder);
    struct database *database = database_create(path);
    free(path);
    return database;
}

/*
 * The capture's database has the steps of all devices. If several devices communicate, each has its operators
 * in a folder of its own.
 */
static void write_files(struct by_step *steps)
{
    const struct file_options *options = output_files_options(steps->files);
    const char *capture_folder = output_files_folder(steps->files);
    struct database *capture_database = create_database(capture_folder);
    write_step_trace_time(&steps->db, capture_database);
    for (size_t i = 0; i < steps->devices.count; i++) {
        uint32_t device = steps->devices.items[i];
        char *folder = output_files_device_folder(steps->files, device, steps->devices.count == 1);
        struct database *database =
            strcmp(folder, capture_folder) == 0 ? capture_database : create_database(folder);
        write_step_operators(&steps->db, device, database, options);
        if (database != capture_database)
            database_close(database);
        if (options->json)
            write_step_json(&steps->groups, device, folder, options);
        free(folder);
    }
    database_close(capture_database);
}

/* torch_npu analyzes nothing at Level_none, or if only the CPU was profiled. */
static bool is_analyzed(const struct prologue *prologue)
{
    const struct framework *framework = prologue->frameworks.items;
    return !prologue->frameworks.count || (framework->has_capture && framework->level != PROFILER_LEVEL_NONE);
}

void by_step_finish(struct by_step *steps)
{
    for (size_t i = 0; steps->table && i < steps->devices.count; i++)
        write_totals(steps, steps->devices.items[i]);
    if (steps->files && is_analyzed(steps->db.prologue))
        write_files(steps);
    step_groups_free(&steps->groups);
    step_db_free(&steps->db);
    free(steps->devices.items);
    free(steps);
}

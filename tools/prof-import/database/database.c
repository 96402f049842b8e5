/* The stages of importing a database, in order. Every join is a merge of sorters, so memory is bounded. */
#include "tools/prof-import/database/database.h"

#include <stdlib.h>

#include "tools/prof-import/database/marks.h"
#include "tools/prof-import/database/memory.h"
#include "tools/prof-import/database/merge.h"
#include "tools/prof-import/database/samples.h"
#include "tools/prof-import/database/session.h"
#include "tools/prof-import/database/survey.h"
#include "tools/prof-import/database/torch.h"
#include "tools/prof-import/result/surroundings.h"

static bool has_any(struct database_file *file, const char *const *tables)
{
    while (*tables && !file_has_table(file, *tables))
        tables++;
    return *tables != NULL;
}

/* Adds a framework record if the database is torch_npu's. */
static bool identify(struct database_file *file)
{
    bool has_capture =
        has_any(file, (const char *[]){"TASK", "CANN_API", "SESSION_TIME_INFO", "MSTX_EVENTS", NULL});
    bool has_torch = has_any(file, (const char *[]){"PYTORCH_API", "STEP_TIME", "MEMORY_RECORD", NULL});
    if (!has_capture && !has_torch)
        return import_fail(
            file->import, "%s; give an ascend_pytorch_profiler*.db or an msprof_*.db",
            has_any(file, (const char *[]){"StepTraceTime", "CommAnalyzerTime", NULL})
                ? "it is an analysis, which has only sums"
                : "it is an SQLite database, but has none of a profile's tables, such as TASK");
    if (!file_has_table(file, "STRING_IDS"))
        return import_fail(file->import,
                           "it has no table STRING_IDS, which holds all the names of a profile");
    struct record record;
    record_init(&record, RECORD_FRAMEWORK);
    record.framework.has_capture = has_capture;
    if (has_torch)
        prologue_add(&file->import->prologue, &record);
    return !file->import->failed;
}

static void join_torch(struct database_file *file, const struct contents *contents)
{
    struct import *import = file->import;
    struct framework *settings = import->prologue.frameworks.items;
    settings->has_queue = sorter_count(contents->torch->task_queue) > 0;
    torch_profile_join(contents->torch, import->prologue.capture.pid, settings);
    char *loss = torch_profile_describe(contents->torch, &import->prologue);
    if (loss)
        warning("%s: %s", import->path, loss);
    free(loss);
    torch_memory_read(file, contents->strings, &contents->torch->host_steps);
}

static void import_contents(struct database_file *file, bool is_one_of_many, struct stream_writer *writer)
{
    struct import *import = file->import;
    struct counter_reader *counters = counters_begin(import->path);
    struct contents contents = {.import = import, .strings = strings_open(file)};
    contents.calls = calls_read(file);
    contents.work = tasks_read(file, contents.strings, &contents.calls, counters);
    import->prologue.capture.has_host = sorter_count(contents.calls.by_start) > 0;
    sorter_free(contents.calls.by_id);
    contents.calls.by_id = NULL;

    struct torch_profile torch = {0};
    if (import->prologue.frameworks.count) {
        torch = torch_read(file, contents.strings);
        contents.torch = &torch;
    }
    marks_read(file, contents.strings, contents.work.marks, torch.owner_lookups);
    session_read(file);
    operator_memory_read(file, contents.strings);
    samples_read(file, contents.strings);
    import_close_window(import);
    if (!import->failed)
        survey(import, contents.strings, &contents.calls, &contents.work, torch.owner_lookups);
    if (contents.torch)
        join_torch(file, &contents);
    file_list_unread_tables(file);
    if (!import->failed) {
        describe_surroundings(import, is_one_of_many);
        write_contents(&contents, writer);
    }

    torch_profile_free(&torch);
    if (torch.texts)
        text_store_free(torch.texts);
    device_work_free(&contents.work);
    calls_free(&contents.calls);
    strings_close(contents.strings);
}

bool import_database(const char *path, bool is_one_of_many, struct stream_writer *writer)
{
    struct import import;
    struct database_file file;
    import_begin(&import, path, FROM_DATABASE);
    if (file_open(&file, &import) && identify(&file))
        import_contents(&file, is_one_of_many, writer);
    bool is_read = !import.failed;
    file_close(&file);
    import_free(&import);
    return is_read;
}

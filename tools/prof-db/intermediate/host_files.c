#include "tools/prof-db/intermediate/host_files.h"

#include "tools/prof-db/intermediate/raw_clocks.h"

static void write_span(struct db_table *table, const struct capture *capture, int64_t start_ns,
                       int64_t duration_ns)
{
    db_integer(table, host_stamp(capture, start_ns));
    db_integer(table, host_stamp(capture, start_ns + duration_ns));
}

void host_files_add_call(struct host_files *files, const struct api *call)
{
    if (!files->calls)
        files->calls =
            database_table(folder_add(&files->folder, "api_event.db"), "ApiData",
                           "struct_type TEXT, id TEXT, level TEXT, thread_id INTEGER, item_id TEXT, "
                           "start INTEGER, end INTEGER, connection_id INTEGER");
    struct db_table *table = files->calls;
    db_text_or(table, call->mode, "0");
    db_text_or(table, call->id, "0");
    db_string(table, api_level_name(call->level));
    db_integer(table, call->thread);
    db_text_or(table, call->item, "0");
    write_span(table, files->capture, call->start_ns, call->duration_ns);
    db_integer(table, (int64_t)call->connection);
    db_end_row(table);
}

static void open_marks(struct host_files *files)
{
    struct database *database = folder_add(&files->folder, "msproftx.db");
    files->stamps = database_table(database, "MsprofTx",
                                   "pid INTEGER, tid INTEGER, category INTEGER, event_type TEXT, "
                                   "payload_type INTEGER, payload_value INTEGER, start_time INTEGER, "
                                   "end_time INTEGER, message_type INTEGER, message TEXT");
    files->marks = database_table(database, "MsprofTxEx",
                                  "pid INTEGER, tid INTEGER, event_type TEXT, start_time INTEGER, "
                                  "end_time INTEGER, mark_id INTEGER, domain TEXT, message TEXT");
    db_require(files->stamps);
    db_require(files->marks);
}

void host_files_add_mark(struct host_files *files, const struct mark *mark)
{
    if (!files->marks)
        open_marks(files);
    struct db_table *table = mark->is_stamp ? files->stamps : files->marks;
    db_integer(table, mark->pid);
    db_integer(table, mark->thread);
    if (mark->is_stamp) {
        db_integer(table, mark->category);
        db_string(table, mark_event_names[mark->event]);
        db_integer(table, mark->payload_type);
        db_integer(table, (int64_t)mark->payload);
        write_span(table, files->capture, mark->start_ns, mark->duration_ns);
        db_integer(table, mark->message_type);
    } else {
        db_string(table, mark_event_names[mark->event]);
        write_span(table, files->capture, mark->start_ns, mark->duration_ns);
        db_integer(table, (int64_t)mark->id);
        db_text(table, mark->domain);
    }
    db_text(table, mark->message);
    db_end_row(table);
}

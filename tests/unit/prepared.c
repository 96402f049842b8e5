/* Records that were encoded ahead must read as if they had been written in their turn. */
#include "common/stream/prepared.h"

#include <unistd.h>

#include "common/base/files.h"
#include "tests/unit/check.h"

static struct arena arena;

/* Calls start at even times, and tasks at odd ones. Each is named after its start, but for repeats. */
static struct record record_at(int64_t time_ns, int64_t call_names)
{
    struct record record;
    record_init(&record, time_ns % 2 ? RECORD_TASK : RECORD_API);
    record.timed.start_ns = time_ns;
    if (time_ns % 2)
        record.task.name = text_format(&arena, "task %" PRId64, time_ns);
    else
        record.api.name = text_format(&arena, "call %" PRId64, time_ns / 2 % call_names);
    return record;
}

/* Returns how many calls could be prepared. */
static int64_t write_and_read(int64_t end_ns, int64_t call_names)
{
    struct prepared_records *prepared = prepared_new(RECORD_API);
    int64_t unprepared_ns = 2;
    for (; unprepared_ns < end_ns; unprepared_ns += 2) {
        struct record call = record_at(unprepared_ns, call_names);
        if (!prepared_add(prepared, &call))
            break;
    }
    int fd = open_scratch_file();
    struct stream_writer *writer = stream_create_fd(fd, "stream", false);
    prepared_begin_writing(prepared, writer);
    struct record record;
    record_init(&record, RECORD_CAPTURE);
    stream_write(writer, &record);
    for (int64_t time_ns = 1; time_ns < end_ns; time_ns++) {
        prepared_write_until(prepared, time_ns);
        record = record_at(time_ns, call_names);
        if (time_ns % 2 || time_ns >= unprepared_ns)
            stream_write(writer, &record);
    }
    prepared_free(prepared);
    stream_finish(writer);

    CHECK(lseek(fd, 0, SEEK_SET) == 0);
    struct stream_reader *reader = stream_open_fd(fd, "stream");
    CHECK(stream_next_capture(reader) != NULL);
    int64_t time_ns = 1, wrong = 0;
    for (const struct record *read; (read = stream_next(reader)); time_ns++) {
        record = record_at(time_ns, call_names);
        wrong += read->type != record.type || read->timed.start_ns != time_ns ||
                 !(time_ns % 2 ? text_is(read->task.name, record.task.name->bytes)
                               : text_is(read->api.name, record.api.name->bytes));
    }
    CHECK_INT(time_ns, end_ns);
    CHECK_INT(wrong, 0);
    stream_close(reader);
    close(fd);
    arena_free(&arena);
    return unprepared_ns / 2 - 1;
}

/* The tasks' names fill the writer's string table, which then starts again. */
static void their_strings_outlast_a_new_table(void)
{
    CHECK_INT(write_and_read(140001, 100), 70000);
}

static void those_beyond_its_strings_are_written_in_turn(void)
{
    int64_t count = write_and_read(40001, 20000);
    CHECK(count > 1000 && count < 20000);
}

int main(void)
{
    RUN(their_strings_outlast_a_new_table);
    RUN(those_beyond_its_strings_are_written_in_turn);
    return check_status();
}

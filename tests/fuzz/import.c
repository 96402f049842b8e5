/* A database or a table is refused, or makes a valid stream. */
#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"
#include "tests/fuzz/fuzz.h"
#include "tools/prof-import/database/database.h"
#include "tools/prof-import/table/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    /* SQLite opens a file by its name. */
    char *path = xasprintf("%s/fuzz-import.XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    int input = mkstemp(path), output = memory_file(bytes, 0);
    if (input < 0)
        die_errno("%s", path);
    write_all(input, bytes, size, path);
    struct stream_writer *writer = stream_create_fd(output, "output", false);
    if (size >= strlen("SQLite") && memcmp(bytes, "SQLite", strlen("SQLite")) == 0)
        import_database(path, false, writer);
    else
        import_table((const char *[]){path}, 1, false, writer);
    stream_finish(writer);
    unlink(path);
    if (!is_valid_stream(output))
        abort();
    close(input);
    close(output);
    free(path);
    return 0;
}

#include "common/base/out.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "common/base/files.h"
#include "tests/unit/check.h"

/* The lines fill several blocks, and end soon after the file has been given space ahead. */
static void a_large_file_is_whole_and_keeps_no_spare_space(void)
{
    enum { FIRST = 100000, LINES = 350000, LINE_SIZE = sizeof "100000\n" - 1 };
    struct out *out = out_create("lines");
    for (uint64_t i = 0; i < LINES; i++) {
        out_u64(out, FIRST + i);
        out_string(out, "\n");
    }
    out_close(out);
    publish_staged_files();

    struct stat status;
    CHECK(stat("lines", &status) == 0 && status.st_blocks * 512 < status.st_size + (1 << 20));
    size_t size = 0, right = 0;
    char *text = read_text_file("lines", SIZE_MAX, &size, &(struct failure){0});
    for (size_t i = 0; i < size / LINE_SIZE; i++)
        right += strtoul(text + i * LINE_SIZE, NULL, 10) == FIRST + i;
    CHECK(size == (size_t)LINES * LINE_SIZE && right == LINES);
    free(text);
}

int main(void)
{
    RUN(a_large_file_is_whole_and_keeps_no_spare_space);
    return check_status();
}

#include "common/base/output_dir.h"

#include <stdlib.h>
#include <unistd.h>

#include "tests/unit/check.h"

static void check_file(const char *stamp, size_t slice, const char *expected)
{
    char *path = output_dir_file(&(struct output_dir){"out", stamp}, "top", slice, "csv");
    CHECK_STRING(path, expected);
    free(path);
}

static void a_name_has_the_slice_and_then_the_stamp(void)
{
    check_file(NULL, NOT_SLICED, "out/top.csv");
    check_file(NULL, 0, "out/top_slice_0.csv");
    check_file("7", NOT_SLICED, "out/top_7.csv");
    check_file("7", 12, "out/top_slice_12_7.csv");
    CHECK(rmdir("out") == 0);
}

static void the_directory_comes_with_the_first_file(void)
{
    output_dir_check(&(struct output_dir){"out", "7"});
    CHECK(access("out", F_OK) != 0);
    check_file("7", NOT_SLICED, "out/top_7.csv");
    CHECK(rmdir("out") == 0);
}

int main(void)
{
    RUN(a_name_has_the_slice_and_then_the_stamp);
    RUN(the_directory_comes_with_the_first_file);
    return check_status();
}

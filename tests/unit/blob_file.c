#include "common/sort/blob_file.h"

#include "common/base/files.h"
#include "tests/unit/check.h"

static void reads_parts_of_what_was_just_appended(void)
{
    struct blob_file *file = blob_file_new(scratch_name);
    char text[8] = "";
    CHECK_UINT(blob_file_append(file, "first", 5), 0);
    blob_file_read(file, 1, text, 3);
    CHECK_STRING(text, "irs");
    CHECK_UINT(blob_file_append(file, "second", 6), 5);
    blob_file_read(file, 3, text, 5);
    CHECK_STRING(text, "stsec");
    blob_file_free(file);
}

static void reads_old_bytes_between_many_appends(void)
{
    struct blob_file *file = blob_file_new(scratch_name);
    uint64_t wrong = 0;
    for (uint64_t number = 0; number < 200000; number++) {
        wrong += blob_file_append(file, &number, sizeof number) != number * sizeof number;
        if (number % 1000 == 0) {
            uint64_t older;
            blob_file_read(file, number / 2 * sizeof older, &older, sizeof older);
            wrong += older != number / 2;
        }
    }
    CHECK_UINT(wrong, 0);
    blob_file_free(file);
}

static void a_blob_may_be_larger_than_the_buffer(void)
{
    static unsigned char written[1000000], read_back[sizeof written];
    for (size_t i = 0; i < sizeof written; i++)
        written[i] = (unsigned char)(i % 251);
    struct blob_file *file = blob_file_new(scratch_name);
    blob_file_read(file, blob_file_append(file, written, sizeof written), read_back, sizeof read_back);
    CHECK(memcmp(written, read_back, sizeof written) == 0);
    blob_file_free(file);
}

/* An attempt to create the file would end the program. */
static void an_unused_file_needs_no_directory(void)
{
    CHECK_INT(setenv("TMPDIR", "missing", 1), 0);
    blob_file_free(blob_file_new(scratch_name));
}

int main(void)
{
    RUN(reads_parts_of_what_was_just_appended);
    RUN(reads_old_bytes_between_many_appends);
    RUN(a_blob_may_be_larger_than_the_buffer);
    RUN(an_unused_file_needs_no_directory);
    return check_status();
}

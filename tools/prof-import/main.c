/* prof-import: the results of an earlier export to the record stream. */
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/cli.h"
#include "common/clocks/align.h"
#include "common/stream/find_results.h"
#include "common/stream/scratch_stream.h"
#include "common/stream/wire.h"
#include "tools/prof-import/database/database.h"
#include "tools/prof-import/table/table.h"

static const struct cli cli = {
    .name = "prof-import",
    .help =
        "usage: prof-import [-z] [--align] FILE|DIR...\n"
        "Turn the results of an export into one record stream on standard output.\n"
        "Each FILE is an ascend_pytorch_profiler*.db, msprof_*.db, kernel_details.csv or op_summary_*.csv.\n"
        "Of each rank or capture in a DIR it reads the database, or else the table.\n"
        "\n"
        "  -z, --compress  compress the stream with zstd\n"
        "  --align         put all device times on the host's clock\n"
        "\n"
        "example: prof-import ASCEND_PROFILER_OUTPUT | prof-summary top\n",
};

typedef ARRAY(const char *) path_list;

/* Returns FILE_OTHER, after a message, for a file that is not to be read. */
static enum file_kind inspect(const char *path)
{
    unsigned char head[FILE_HEAD_SIZE] = {0};
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* opening a FIFO would block */
    const char *problem = NULL;
    if (fd < 0 || fstat(fd, &status) != 0 || (S_ISREG(status.st_mode) && read(fd, head, sizeof head) < 0))
        problem = strerror(errno);
    else if (!S_ISREG(status.st_mode))
        problem = "not a regular file; save it as one first";
    else if (!status.st_size)
        problem = "the file is empty";
    else if (file_kind_of(head) == FILE_TRACE)
        problem = advice_on_trace;
    else if (memcmp(head, WIRE_MAGIC, WIRE_MAGIC_SIZE) == 0)
        problem = "it is a record stream already";
    else if (is_archive(head))
        problem = "it is an archive or a workbook; unpack it, or save the sheet as CSV";
    else if (file_kind_of(head) == FILE_OTHER && fnmatch("*.db", path, FNM_CASEFOLD) == 0)
        problem = "not an SQLite database, or its header is damaged";
    if (fd >= 0)
        close(fd);
    if (problem)
        warning("%s: %s", path, problem);
    return problem ? FILE_OTHER : file_kind_of(head) == FILE_DATABASE ? FILE_DATABASE : FILE_TABLE;
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Adds the files that an operand stands for. Returns false if a directory has none. */
static bool add_files(const char *operand, source_paths *found, path_list *files)
{
    if (!is_directory(operand)) {
        *ARRAY_PUSH(*files) = operand;
        return true;
    }
    size_t first = found->count;
    find_results(operand, RAW_DATA_IGNORED, found);
    bool has_all = true;
    for (const struct source_path *next = found->items + first; next < found->items + found->count; next++) {
        if (next->is_result && !next->refusal) {
            *ARRAY_PUSH(*files) = next->path;
            continue;
        }
        has_all = false;
        warning("%s: %s", next->path,
                next->refusal ? next->refusal
                              : "no database or table of kernels there; prof-decode reads raw captures");
    }
    return has_all;
}

static int by_export(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    int order = compare_stamps(left, right);
    return order ? order : strverscmp(left, right);
}

/* How many of the files, from the first on, make one capture. It sorts the slices of a folder by export. */
static size_t gather_slices(const char **files, size_t count)
{
    size_t in_folder = 0, slices = 1;
    while (in_folder < count && slice_number(files[in_folder]) >= 0 &&
           share_folder(files[0], files[in_folder]))
        in_folder++;
    qsort(files, in_folder, sizeof *files, by_export);
    while (slices < in_folder && slice_number(files[slices]) > slice_number(files[slices - 1]))
        slices++;
    return slices;
}

static bool import_result(const char *const *files, size_t slices, bool is_one_of_many,
                          struct stream_writer *writer)
{
    enum file_kind kind = FILE_TABLE;
    for (size_t i = 0; i < slices && kind != FILE_OTHER; i++)
        kind = inspect(files[i]);
    if (kind == FILE_DATABASE && slices == 1)
        return import_database(files[0], is_one_of_many, writer);
    return kind != FILE_OTHER && import_table(files, slices, is_one_of_many, writer);
}

static bool import_aligned(const char *const *files, size_t slices, bool is_one_of_many,
                           struct stream_writer *writer)
{
    struct scratch_stream imported = scratch_stream_new();
    bool is_read = import_result(files, slices, is_one_of_many, imported.writer);
    if (is_read) {
        const struct prologue *prologue = scratch_stream_read(&imported);
        align_capture(prologue, imported.reader, writer);
    }
    scratch_stream_free(&imported);
    return is_read;
}

int main(int argc, char **argv)
{
    bool compress = false, align = false;
    const struct cli_option table[] = {
        {"compress", 'z', .given = &compress},
        {"align", .given = &align},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);
    if (!operands.count)
        die_usage("give a database, a table of kernels, or a directory");

    source_paths found = {0};
    path_list files = {0};
    bool is_partial = false, has_any = false;
    for (int i = 0; i < operands.count; i++)
        is_partial |= !add_files(operands.items[i], &found, &files);
    struct stream_writer *writer = stream_create(compress);
    for (size_t i = 0, slices; i < files.count; i += slices) {
        slices = gather_slices(files.items + i, files.count - i);
        bool is_read =
            (align ? import_aligned : import_result)(files.items + i, slices, slices < files.count, writer);
        has_any |= is_read;
        is_partial |= !is_read;
    }
    free(files.items);
    source_paths_free(&found);
    if (!has_any)
        exit(EXIT_FAILURE); /* the stream has no end, so its readers fail too */
    stream_finish(writer);
    return is_partial ? EXIT_PARTIAL : EXIT_SUCCESS;
}

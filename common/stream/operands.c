#include "common/stream/operands.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/stream/find_results.h"
#include "common/stream/wire.h"

static const char decoder[] = "prof-decode", importer[] = "prof-import";

/* A damaged result has only its name to go by, and prof-import says best what is wrong with it. */
static bool is_result_file(const char *path)
{
    static const unsigned char zstd_magic[] = {0x28, 0xB5, 0x2F, 0xFD};
    unsigned char head[FILE_HEAD_SIZE] = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    ssize_t size = read(fd, head, sizeof head);
    close(fd);
    if (size < 0 || memcmp(head, WIRE_MAGIC, WIRE_MAGIC_SIZE) == 0 ||
        memcmp(head, zstd_magic, sizeof zstd_magic) == 0)
        return false;
    return file_kind_of(head) != FILE_OTHER || fnmatch("*.db", path, FNM_CASEFOLD) == 0 ||
           fnmatch("*.[ct]sv", path, FNM_CASEFOLD) == 0;
}

static void add(operand_list *operands, const char *name, const char *path, const char *program)
{
    *ARRAY_PUSH(*operands) = (struct operand){xstrdup(path), name, program};
}

static void add_directory(operand_list *operands, const char *path)
{
    source_paths found = {0};
    if (!find_results(path, RAW_DATA_WINS, &found))
        add(operands, path, path, decoder);
    else
        for (size_t i = 0; i < found.count; i++)
            add(operands, path, found.items[i].path, found.items[i].is_result ? importer : decoder);
    source_paths_free(&found);
}

operand_list operands_resolve(char *const *paths, int count)
{
    operand_list operands = {0};
    for (int i = 0; i < count; i++) {
        struct stat status;
        bool exists = strcmp(paths[i], "-") != 0 && stat(paths[i], &status) == 0;
        if (exists && S_ISDIR(status.st_mode))
            add_directory(&operands, paths[i]);
        else
            add(&operands, paths[i], paths[i],
                exists && S_ISREG(status.st_mode) && is_result_file(paths[i]) ? importer : NULL);
    }
    return operands;
}

void operands_free(operand_list *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        free(operands->items[i].path);
    free(operands->items);
    *operands = (operand_list){0};
}

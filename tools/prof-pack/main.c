/* prof-pack: JSON Lines back into a record stream. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "common/base/cli.h"
#include "common/base/files.h"
#include "tools/prof-pack/pack.h"

static const struct cli cli = {
    .name = "prof-pack",
    .help = "usage: prof-pack [-z] [--partial] [FILE...]\n"
            "Turn the JSON Lines of prof-dump back into a record stream.\n"
            "\n"
            "  -z, --compress  compress the stream with zstd\n"
            "  --partial       accept input that lacks the end line\n"
            "\n"
            "example: prof-decode PROF_* | prof-dump | jq -c 'select(.type != \"api\")' | prof-pack > "
            "less.prof\n",
};

static void pack_path(struct packer *packer, const char *path, struct stream_writer *writer)
{
    if (strcmp(path, "-") == 0) {
        if (isatty(STDIN_FILENO))
            die_usage("standard input is a terminal; pipe prof-dump into it, or name a file");
        widen_pipe(STDIN_FILENO);
        pack_file(packer, STDIN_FILENO, "standard input", writer);
        return;
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        die_errno("%s", path);
    pack_file(packer, fd, path, writer);
    close(fd);
}

int main(int argc, char **argv)
{
    bool compress = false, partial = false;
    const struct cli_option table[] = {
        {"compress", 'z', .given = &compress},
        {"partial", .given = &partial},
        {0},
    };
    struct cli_operands operands = cli_parse(&cli, table, argc, argv);

    struct stream_writer *writer = stream_create(compress);
    struct packer *packer = packer_new(partial);
    if (!operands.count)
        pack_path(packer, "-", writer);
    for (int i = 0; i < operands.count; i++)
        pack_path(packer, operands.items[i], writer);
    stream_finish(writer);
    packer_free(packer);
    return 0;
}

/* Whatever lines prof-pack accepts make a valid stream. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tools/prof-pack/pack.h"

struct packing {
    struct packer *packer;
    int input;
    struct stream_writer *writer;
};

static void pack(void *argument)
{
    struct packing *packing = argument;
    pack_file(packing->packer, packing->input, "input", packing->writer);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int output = memory_file(bytes, 0);
    struct packing packing = {packer_new(true), memory_file(bytes, size),
                              stream_create_fd(output, "output", false)};
    survives(pack, &packing);
    stream_finish(packing.writer);
    packer_free(packing.packer);
    if (!is_valid_stream(output))
        abort();
    close(packing.input);
    close(output);
    return 0;
}

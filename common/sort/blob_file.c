#include "common/sort/blob_file.h"

#include <stdlib.h>

#include "common/base/alloc.h"
#include "common/base/files.h"
#include "common/base/out.h"

struct blob_file {
    const char *name;
    struct out *out; /* NULL until the first append */
};

struct blob_file *blob_file_new(const char *name)
{
    struct blob_file *file = xmalloc(sizeof *file);
    *file = (struct blob_file){.name = name};
    return file;
}

uint64_t blob_file_append(struct blob_file *file, const void *bytes, size_t size)
{
    if (!file->out)
        file->out = out_from_fd(open_scratch_file(), file->name);
    uint64_t offset = out_size(file->out);
    out_bytes(file->out, bytes, size);
    return offset;
}

void blob_file_read(struct blob_file *file, uint64_t offset, void *bytes, size_t size)
{
    if (offset + size > file->out->flushed)
        out_flush(file->out);
    read_all_at(file->out->fd, bytes, size, (off_t)offset, file->name);
}

void blob_file_free(struct blob_file *file)
{
    if (file->out)
        out_close(file->out);
    free(file);
}

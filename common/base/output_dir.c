#include "common/base/output_dir.h"

#include <string.h>

#include "common/base/alloc.h"
#include "common/base/files.h"

void output_dir_check(const struct output_dir *dir)
{
    if (dir->path && !*dir->path)
        die_usage("-o needs the name of a directory");
    if (dir->stamp && !dir->path)
        die_usage("--stamp needs -o DIR");
    if (dir->stamp && (!*dir->stamp || strchr(dir->stamp, '/')))
        die_usage("--stamp becomes part of file names, so it cannot be empty or hold a slash");
}

char *output_dir_file(const struct output_dir *dir, const char *name, size_t slice, const char *extension)
{
    output_dir_make(dir);
    const char *separator = dir->stamp ? "_" : "";
    const char *stamp = dir->stamp ? dir->stamp : "";
    if (slice == NOT_SLICED)
        return xasprintf("%s/%s%s%s.%s", dir->path, name, separator, stamp, extension);
    return xasprintf("%s/%s_slice_%zu%s%s.%s", dir->path, name, slice, separator, stamp, extension);
}

void output_dir_make(const struct output_dir *dir)
{
    ensure_directory(dir->path);
}

/* Finds captures, and the directories inside one. */
#ifndef PROF_DECODE_CAPTURE_FIND_H
#define PROF_DECODE_CAPTURE_FIND_H

#include "common/base/alloc.h"

typedef ARRAY(char *) name_list;

/* Adds the path itself if it is a capture, or else the captures at any depth below it, in order. */
bool find_captures(const char *path, name_list *paths, struct failure *failure);
/* Whether PyTorch's profiler wrote it: it holds FRAMEWORK/, or is named *_ascend_pt and holds a capture. */
bool is_torch_directory(const char *path);
/* As find_captures, but a directory of PyTorch's profiler stands for itself and for the captures in it. */
bool find_profiles(const char *path, name_list *paths, struct failure *failure);
/* Adds "host" and each "device_N" that the capture has, devices by number. */
void list_directories(const char *capture_path, name_list *names);
/* The rank in the name of the one profiler_info_RANK.json beside the capture, or UINT32_MAX. */
unsigned rank_beside(const char *capture_path);
void name_list_free(name_list *list);

#endif

#include "tools/prof-decode/capture/task_address.h"

struct task_address unscramble_ids(const struct capture_files *files, uint32_t device, uint16_t stream_word,
                                   uint16_t task_word)
{
    uint32_t s = stream_word;
    uint32_t t = task_word;
    if (files->expanded_streams)
        return s & 0x8000 ? (struct task_address){device, t & 0x7FFF, (t & 0x8000) | (s & 0x7FFF)}
                          : (struct task_address){device, s, t};
    if (s & 0x1000)
        return (struct task_address){device, s & 0x7FF, (s & 0xE000) | (t & 0x1FFF)};
    if (s & 0x2000)
        return (struct task_address){device, t & 0x7FF, (t & 0xF000) | (s & 0x0FFF)};
    return (struct task_address){device, s & 0x7FF, t};
}

struct task_address aicpu_address(const struct capture_files *files, uint32_t device, uint16_t stream_word,
                                  uint32_t task_word)
{
    return has_wide_ids(files) ? (struct task_address){device, stream_word, task_word}
                               : unscramble_ids(files, device, stream_word, (uint16_t)task_word);
}

#include "tools/prof-decode/capture/task_address.h"

struct task_address aicpu_address(const struct capture_files *files, uint32_t device, uint16_t stream_word,
                                  uint32_t task_word)
{
    return has_wide_ids(files) ? (struct task_address){device, stream_word, task_word}
                               : unscramble_ids(files, device, stream_word, (uint16_t)task_word);
}

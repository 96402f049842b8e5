#include "tools/prof-decode/capture/unused_files.h"

#include <fnmatch.h>

/* The vendor's parser puts none of these in an output either. */
static const char *const unused_stems[] = {
    /* Details of the runtime's calls. */
    "*aging.compact.memcpy_ext_info",
    "*aging.compact.memset_info",
    "*aging.compact.memmng_info",
    "*aging.compact.stream_sq_info",
    /* Other files say the same. */
    "*aging.additional.ccu_task_info",
    /* Only chips that split their streams need it. */
    "*aging.additional.logic_stream_info",
    /* The collector's own notes, and records of a type that nobody registered. */
    "*aging.additional.data_format_dic",
    "*aging.additional.diagnostic",
    "*aging.additional.invalid",
    "*aging.additional.model_exeom",
    /* On a device. */
    "aicpu.hscb.data",
    "dvpp.jpeg[de]",
    "dvpp.png",
    "dvpp.scd",
    "dvpp.vdec",
    "dvpp.venc",
    "dvpp.vpc",
    "nts_pmu.data",
    "nts_task.data",
    "training_trace.data",
};

bool is_unused_kind(const struct raw_file *file)
{
    for (size_t i = 0; file->stem && i < COUNT_OF(unused_stems); i++)
        if (fnmatch(unused_stems[i], file->stem, 0) == 0)
            return true;
    return false;
}

/* The application's marks and ranges, on the host and where they reached a device. */
#ifndef PROF_DECODE_HOST_ANNOTATIONS_H
#define PROF_DECODE_HOST_ANNOTATIONS_H

#include "tools/prof-decode/device/iterations.h"

enum { TAG_ANNOTATION = 11, TAG_ANNOTATION_RANGE = 12 };

void annotation_on_device(struct decoder *decoder, const struct scheduler_mark *mark);
/* Reads the host's marks, and emits them and the devices'. All annotation_on_device calls come first. */
void annotations_read(struct decoder *decoder);

#endif

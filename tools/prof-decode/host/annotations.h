/* The application's marks and ranges, on the host and where they reached a device. */
#ifndef PROF_DECODE_HOST_ANNOTATIONS_H
#define PROF_DECODE_HOST_ANNOTATIONS_H

#include "tools/prof-decode/capture/capture_files.h"
#include "tools/prof-decode/capture/record_queue.h"

/* Reads the host's marks, joins them to the devices' (struct device_point), and queues the records of both.
 */
void annotations_read(const struct capture_files *files, struct sorter *device_points,
                      struct record_queue *queue);

#endif

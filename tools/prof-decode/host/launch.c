#include "tools/prof-decode/host/launch.h"

#include "tools/prof-decode/capture/dictionary.h"

void launch_add(struct host_reports *reports, struct launch_item *launch)
{
    bool rare = launch->collective || launch->attributes || launch->grid_dim || launch->copy_direction ||
                launch->request;
    launch->extent = launch->is_comm_task ? EXTENT_COMM_TASK : rare ? EXTENT_RARE : EXTENT_COMMON;
    names_used(reports->files);
    launch->task_key = ++reports->last_task_key;
    launch_store(
        sorter_add(reports->launches, launch->key.major, launch->key.minor, launch_size(launch->extent)),
        launch);
}

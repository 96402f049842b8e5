#include "tools/prof-decode/host/reports.h"

#include <stdlib.h>

#include "tools/prof-decode/capture/raw_reader.h"
#include "tools/prof-decode/host/batches.h"
#include "tools/prof-decode/host/calls.h"
#include "tools/prof-decode/host/captured_graphs.h"
#include "tools/prof-decode/host/collective.h"
#include "tools/prof-decode/host/engines.h"
#include "tools/prof-decode/host/graphs.h"
#include "tools/prof-decode/host/task_kinds.h"

/* torch_npu asks for shapes at level 0 through the API, and only the operators' records show that. */
static bool collected_shapes(const struct capture_files *files)
{
    static const char operators[] = "compact.node_basic_info";
    return files->level != 0 || strcmp(json_text(&files->host->sample, "aicoreShape"), "on") == 0 ||
           host_file(files->host, operators, true) || host_file(files->host, operators, false);
}

struct host_reports *host_read_tables(const struct capture_files *files)
{
    struct host_reports *reports = xmalloc(sizeof *reports);
    *reports = (struct host_reports){.files = files,
                                     .collected_shapes = collected_shapes(files),
                                     .task_kinds = task_kinds_new(files),
                                     .tensors = tensor_store_new(),
                                     .engines = engines_read(files),
                                     .batches = batches_new(files),
                                     .launches = sorter_new(0),
                                     .dpu_kernels = sorter_new(0),
                                     .collectives = sorter_new(sizeof(struct collective))};
    reports->graphs = graphs_read(files);
    reports->captured = captured_graphs_read(files, reports->task_kinds, reports->tensors);
    return reports;
}

void host_reports_free(struct host_reports *reports)
{
    task_kinds_free(reports->task_kinds);
    tensor_store_free(reports->tensors);
    graphs_free(reports->graphs);
    captured_graphs_free(reports->captured);
    engines_free(reports->engines);
    calls_free(reports->calls);
    batches_free(reports->batches);
    sorter_free(reports->launches);
    sorter_free(reports->dpu_kernels);
    sorter_free(reports->collectives);
    free(reports);
}

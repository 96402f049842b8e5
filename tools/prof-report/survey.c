#include "tools/prof-report/survey.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/base/files.h"

static struct surveyed_capture describe(struct arena *arena, const struct prologue *prologue)
{
    const struct capture *capture = &prologue->capture;
    const char *directory = text_format(arena, "%s", capture->directory->bytes)->bytes;
    const char *title = prologue->frameworks.count ? prologue->frameworks.items->directory->bytes : directory;
    struct surveyed_capture described = {
        .rank = capture->rank,
        .key = directory,
        .name = capture->folder->length ? text_format(arena, "%s", capture->folder->bytes)->bytes : directory,
        .directory = directory,
        .title = text_format(arena, "%.255s", *title ? title : "A capture")->bytes,
        .details = "",
        .has_framework = prologue->frameworks.count > 0,
        .made_from = capture->made_from,
        .imported_file = text_format(arena, "%.255s", capture->imported_file->bytes)->bytes,
    };
    if (capture->rank != NONE) {
        described.key = text_format(arena, "%u", capture->rank)->bytes;
        described.name = text_format(arena, "rank %u", capture->rank)->bytes;
    }
    const struct text *details[] = {capture->chip, capture->host_name, capture->date};
    for (size_t i = 0; i < COUNT_OF(details); i++)
        if (details[i]->length)
            described.details = text_format(arena, "%s · %.80s", described.details, details[i]->bytes)->bytes;
    return described;
}

static void notice_source(struct survey *survey, const struct capture *capture)
{
    survey->has_imports |= capture->made_from != FROM_RAW_DATA;
    survey->lacks_calls |= capture->lacks_calls;
    survey->lacks_launches |= capture->lacks_launches;
    survey->lacks_other_tasks |= capture->lacks_other_tasks;
    survey->lacks_comm_tasks |= capture->lacks_comm_tasks;
    survey->lacks_device_ids |= capture->lacks_device_ids;
}

static void notice_metric(struct survey *survey, struct text *name)
{
    if (text_cache(name, &survey->seen_metrics)->number++)
        return;
    const struct metric *metric = metric_find(name->bytes);
    for (size_t i = 0; i < survey->metrics.count; i++)
        if (survey->metrics.items[i] == metric)
            return;
    if (metric)
        *ARRAY_PUSH(survey->metrics) = metric;
}

static void notice_record(void *context, const struct record *record)
{
    struct survey *survey = context;
    struct surveyed_capture *capture = &survey->captures.items[survey->captures.count - 1];
    work_survey_add(survey->work, record);
    survey->communicates |= record->type == RECORD_COMM_OP;
    capture->has_work |=
        record->type == RECORD_COMM_OP || (record->type == RECORD_TASK && record->task.computing);
    capture->has_calls |= record->type == RECORD_API;
    capture->has_torch_operators |= record->type == RECORD_TORCH_OP;
    if (record->type == RECORD_SAMPLE)
        notice_metric(survey, record->sample.metric);
}

static void judge_devices(struct survey *survey)
{
    device_work_list devices = work_survey_finish(survey->work);
    for (size_t i = 0; i < devices.count; i++) {
        verdict_tally_add(&survey->devices, &devices.items[i].work);
        survey->span_ns += (double)breakdown_span(&devices.items[i].span);
        survey->work_ns += (double)devices.items[i].work_ns;
    }
    free(devices.items);
}

void survey_input(struct survey *survey, struct stream_reader *reader)
{
    *survey = (struct survey){.all = scratch_stream_new()};
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));) {
        struct surveyed_capture capture = describe(&survey->arena, prologue);
        *ARRAY_PUSH(survey->captures) = capture;
        notice_source(survey, &prologue->capture);
        struct device_time_listener nobody = {0};
        survey->work = work_survey_new(prologue, nobody, nobody);
        scratch_stream_copy(&survey->all, prologue, reader, notice_record, survey);
        judge_devices(survey);
    }
    survey->verdict = verdict_of_tally(&survey->devices);
    scratch_stream_finish(&survey->all);
    if (!survey->captures.count)
        die("%s: the stream holds no capture", stream_name(reader));
    survey->status = stream_close(reader);
}

static void notice_nothing(void *context, const struct record *record)
{
    (void)context;
    (void)record;
}

int survey_single_out(struct survey *survey, const struct surveyed_capture *capture)
{
    if (survey->captures.count == 1)
        return survey->all.fd;
    if (lseek(survey->all.fd, 0, SEEK_SET) != 0)
        die_errno("%s", scratch_name);
    survey->one = scratch_stream_new();
    struct stream_reader *reader = stream_open_fd(survey->all.fd, scratch_name);
    const struct surveyed_capture *next = survey->captures.items;
    for (const struct prologue *prologue; (prologue = stream_next_capture(reader));)
        if (next++ == capture)
            scratch_stream_copy(&survey->one, prologue, reader, notice_nothing, NULL);
    stream_close(reader);
    scratch_stream_finish(&survey->one);
    return survey->one.fd;
}

bool survey_has_samples(const struct survey *survey, const char *report)
{
    for (size_t i = 0; i < survey->metrics.count; i++)
        for (const struct metric_query *summary = survey->metrics.items[i]->summaries;
             summary && summary->name; summary++)
            if (strcmp(summary->name, report) == 0)
                return true;
    return false;
}

void survey_free(struct survey *survey)
{
    if (survey->captures.count > 1)
        scratch_stream_free(&survey->one);
    scratch_stream_free(&survey->all);
    free(survey->captures.items);
    free(survey->metrics.items);
    arena_free(&survey->arena);
}

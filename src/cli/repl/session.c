#include "session.h"

#include <stdlib.h>
#include <string.h>

#include "../ending.h"
#include "../progress.h"
#include "../report.h"
#include "names.h"

static const char *input_name(const struct session *session)
{
    return session->is_interactive ? "<input>" : "<stdin>";
}

void session_adopt(struct session *session, spl_program *program)
{
    spl_program_free(session->program);
    session->program = program;
}

void session_free(struct session *session)
{
    session_adopt(session, NULL);
    while (session->file_count)
        buffer_free(&session->files[--session->file_count].path);
    free(session->files);
    session->files = NULL;
}

enum exit_status session_reset(struct session *session)
{
    spl_program *empty = NULL;
    spl_status status = spl_program_from_string(session->context, input_name(session), "", &empty);
    if (status == SPL_OK) {
        session_free(session);
        session_adopt(session, empty);
    }
    return relay(session->context, status);
}

typedef spl_status extension(spl_context *context, const spl_program *base, const char *name,
                             const char *text, spl_program **program);

static spl_status extend(struct session *session, extension *with, const char *text,
                         spl_program **program)
{
    struct buffer placed = {0};
    buffer_add_newlines(&placed, session->is_interactive ? 0 : session->line - 1);
    buffer_add(&placed, text);
    spl_status status =
        with(session->context, session->program, input_name(session), placed.bytes, program);
    buffer_free(&placed);
    return status;
}

spl_status session_define(struct session *session, const char *text)
{
    spl_program *program = NULL;
    spl_status status = extend(session, spl_program_with_string, text, &program);
    if (status == SPL_OK)
        session_adopt(session, program);
    return status;
}

spl_origin session_origin_of(struct session *session, const char *name)
{
    spl_names *names = NULL;
    spl_program_list_names(session->context, session->program, &names);
    spl_origin origin = spl_names_origin(names, names_find(names, name));
    spl_names_free(names);
    return origin;
}

enum exit_status session_compile(struct session *session, const char *expression,
                                 spl_program **program)
{
    return relay(session->context,
                 extend(session, spl_program_with_expression, expression, program));
}

enum exit_status session_job(struct session *session, const spl_program *program, spl_job **job)
{
    spl_status status = spl_job_new(session->context, program, NULL, job);
    if (status == SPL_OK)
        status = spl_job_set_numbers_as_inputs(*job, true);
    if (status == SPL_OK)
        status = settings_apply(&session->settings, *job);
    return relay(session->context, status);
}

/* Typed definitions exist nowhere else, and a driver may end splc in any run. */
static spl_status run_guarded(struct session *session, spl_job *job, spl_result **result)
{
    const char *text = "";
    struct buffer definitions = {0};
    if (session->is_interactive)
        spl_program_source(session->context, session->program, input_name(session), &text);
    buffer_add(&definitions, text);
    ending_rescues(buffer_text(&definitions));
    spl_status status = run_with_progress(job, result);
    ending_rescues(NULL);
    buffer_free(&definitions);
    return status;
}

static enum exit_status price(struct session *session, const spl_program *program,
                              double started_at)
{
    spl_job *job = NULL;
    spl_result *result = NULL;
    enum exit_status status = session_job(session, program, &job);
    if (status == EXIT_DONE)
        status = relay(session->context, run_guarded(session, job, &result));
    if (result)
        report_write(stdout, session->settings.format,
                     (struct report){job, result,
                                     seconds_now() - started_at - spl_result_run_seconds(result),
                                     spl_result_run_seconds(result)});
    else if (status == EXIT_INTERRUPTED)
        fputs("interrupted\n", stderr);
    spl_result_free(result);
    spl_job_free(job);
    return status;
}

/* NULL for what can be run. */
static const char *hint_for(spl_form form)
{
    switch (form) {
    case SPL_FORM_FUNCTION:
        return "this is a function; give it its arguments to get a result";
    case SPL_FORM_PROCESS:
        return "this is a process; `:plot` shows it, and `do p <- ...; return (p 1)` reads it at a "
               "time";
    case SPL_FORM_OTHER:
        return "only numbers and Bools have a result; draw each distribution with `<-`, and give "
               "each function its arguments";
    default:
        return NULL;
    }
}

enum exit_status session_evaluate(struct session *session, const char *expression)
{
    double started_at = seconds_now();
    spl_program *program = NULL;
    spl_names *description = NULL;
    enum exit_status status = session_compile(session, expression, &program);
    if (status == EXIT_DONE)
        status = relay(session->context,
                       spl_program_describe_expression(session->context, program, &description));
    const char *hint = hint_for(spl_names_form(description, 0));
    if (hint) {
        /* A program that reads results should get nothing else. */
        print_type(session->settings.format == FORMAT_TEXT ? stdout : stderr, expression,
                   description, 0);
        fflush(stdout);
        print_hint(hint);
    } else if (status == EXIT_DONE) {
        status = price(session, program, started_at);
    }
    spl_names_free(description);
    spl_program_free(program);
    return status;
}

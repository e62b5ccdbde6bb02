#include "session.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "../common/ending.h"
#include "../common/progress.h"
#include "../report/report.h"
#include "call.h"
#include "literals.h"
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
    g_clear_slist(&session->files, g_free);
    g_clear_pointer(&session->it, g_free);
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

static spl_status extend_as_typed(struct session *session, extension *with, const char *text,
                                  spl_program **program)
{
    g_autoptr(GString) placed = g_string_new(NULL);
    append_newlines(placed, session->is_interactive ? 0 : session->line - 1);
    g_string_append(placed, text);
    return with(session->context, session->program, input_name(session), placed->str, program);
}

static bool misses_it(const spl_context *context)
{
    for (size_t i = 0; i < spl_context_diagnostic_count(context); i++) {
        const spl_diagnostic *each = spl_context_diagnostic(context, i);
        if (strcmp(spl_diagnostic_code(each), "name") == 0 &&
            strstr(spl_diagnostic_message(each), "`it`"))
            return true;
    }
    return false;
}

/* `it` is the last result only where nothing else has that name. */
static spl_status extend(struct session *session, extension *with, const char *text,
                         spl_program **program)
{
    spl_status status = extend_as_typed(session, with, text, program);
    if (status != SPL_PROGRAM_ERROR || !session->it || !misses_it(session->context))
        return status;
    char *filled = replace_name(text, "it", session->it);
    status = extend_as_typed(session, with, filled, program);
    g_free(filled);
    return status;
}

spl_status session_try(struct session *session, const char *expression, spl_program **program)
{
    return extend(session, spl_program_with_expression, expression, program);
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
    return relay(session->context, session_try(session, expression, program));
}

enum exit_status session_describe(struct session *session, const char *expression,
                                  spl_program **program, spl_names **description)
{
    enum exit_status status = session_compile(session, expression, program);
    return status == EXIT_DONE
               ? relay(session->context,
                       spl_program_describe_expression(session->context, *program, description))
               : status;
}

/* The settings hold for every expression, so each takes only the `greeks` that suit it. */
static spl_status configure(const struct session *session, spl_job *job, const char *greeks)
{
    spl_status status = spl_job_set_numbers_as_inputs(job, true);
    return status == SPL_OK ? settings_apply_suitable(session->settings, job, greeks) : status;
}

enum exit_status session_job(struct session *session, const spl_program *program, spl_job **job)
{
    spl_status status = spl_job_new(session->context, program, NULL, job);
    return relay(session->context, status == SPL_OK ? configure(session, *job, NULL) : status);
}

enum exit_status session_configure(struct session *session, spl_job *job)
{
    char *greeks = g_strdup(settings_given(session->settings, "greeks"));
    spl_status status = configure(session, job, greeks);
    g_free(greeks);
    return relay(session->context, status);
}

/* Typed definitions exist nowhere else, and a driver may end splc in any run. */
static spl_status run_guarded(struct session *session, spl_job *job, spl_result **result)
{
    const char *text = "";
    if (session->is_interactive)
        spl_program_source(session->context, session->program, input_name(session), &text);
    g_autofree char *definitions = g_strdup(text);
    ending_rescues(definitions);
    spl_status status = run_with_progress(job, result);
    ending_rescues(NULL);
    return status;
}

/* The job of a call with those Greeks that suit it, or NULL if there are none. */
static spl_job *job_with_greeks(struct session *session, const char *expression, const char *wanted)
{
    spl_job *job = job_for_call(session, expression, NULL, NULL);
    if (!job)
        return NULL;
    size_t count = 0;
    spl_status status = configure(session, job, wanted);
    if (status == SPL_OK)
        status = spl_job_list_greeks(job, &count);
    if (status == SPL_BAD_ARGUMENT && spl_context_diagnostic_count(session->context))
        print_note("%s", spl_diagnostic_message(spl_context_diagnostic(session->context, 0)));
    const char *taken = wanted;
    if (count && spl_job_option(job, "greeks", &taken) == SPL_OK && strcmp(taken, wanted) != 0)
        print_note("of the Greeks `%s`, `%s` has only `%s`", wanted, spl_job_entry(job), taken);
    if (count)
        return job;
    spl_job_free(job);
    return NULL;
}

enum exit_status session_job_with_greeks(struct session *session, const spl_program *program,
                                         const char *expression, spl_job **job)
{
    g_autofree char *greeks = g_strdup(settings_given(session->settings, "greeks"));
    *job = greeks ? job_with_greeks(session, expression, greeks) : NULL;
    return *job ? EXIT_DONE : session_job(session, program, job);
}

static const char greeks_hint[] =
    "define `call s v = ...`, and then give it numbers, as in `call 100 20%`";

static enum exit_status price(struct session *session, spl_job *job, const char *type,
                              double started_at)
{
    spl_result *result = NULL;
    enum exit_status status = relay(session->context, run_guarded(session, job, &result));
    if (result)
        report_write(stdout, session->settings->format,
                     (struct report){job, result,
                                     seconds_now() - started_at - spl_result_run_seconds(result),
                                     spl_result_run_seconds(result)});
    else if (status == EXIT_INTERRUPTED)
        fputs("interrupted\n", stderr);
    if (status == EXIT_DONE) {
        g_free(session->it);
        session->it = literal_of_result(result, type);
    }
    const char *greeks = settings_given(session->settings, "greeks");
    if (greeks && spl_result_is_random(result) && !spl_result_greek_count(result)) {
        fflush(stdout);
        print_note("this has no Greeks `%s`: they are by the parameters of a function", greeks);
        print_hint(greeks_hint);
    }
    spl_result_free(result);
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
    enum exit_status status = session_describe(session, expression, &program, &description);
    const char *hint = hint_for(spl_names_form(description, 0));
    if (hint) {
        /* A program that reads results should get nothing else. */
        print_type(session->settings->format == FORMAT_TEXT ? stdout : stderr, expression,
                   description, 0);
        fflush(stdout);
        print_hint(hint);
    } else if (status == EXIT_DONE) {
        spl_job *job = NULL;
        status = session_job_with_greeks(session, program, expression, &job);
        if (status == EXIT_DONE)
            status = price(session, job, spl_names_type(description, 0), started_at);
        spl_job_free(job);
    }
    spl_names_free(description);
    spl_program_free(program);
    return status;
}

enum exit_status session_all_greeks(struct session *session, const char *expression)
{
    double started_at = seconds_now();
    spl_program *program = NULL;
    spl_names *description = NULL;
    enum exit_status status = session_describe(session, expression, &program, &description);
    spl_program_free(program);
    if (status != EXIT_DONE)
        return status;
    spl_job *job = job_with_greeks(session, expression, "all");
    status = job ? price(session, job, spl_names_type(description, 0), started_at)
                 : complain(EXIT_USAGE, greeks_hint,
                            "this has no Greeks: they are by the parameters of a function");
    spl_job_free(job);
    spl_names_free(description);
    return status;
}

/* Contexts: their lifetime, the frame of a call, and its diagnostics. */

#include <stdlib.h>
#include <string.h>

#include "api/handles.h"

const char *spl_version(void)
{
    return SPL_VERSION;
}

#define STATUS_TEXTS(X) \
    X(SPL_OK, "no error") \
    X(SPL_PROGRAM_ERROR, "the program is wrong") \
    X(SPL_UNFINISHED, "the program is unfinished") \
    X(SPL_FILE_ERROR, "a file could not be read") \
    X(SPL_BAD_ARGUMENT, "an argument is wrong") \
    X(SPL_NO_VALUE, "a result is NaN or infinite") \
    X(SPL_DEVICE_ERROR, "the device failed") \
    X(SPL_CANCELLED, "the run was cancelled") \
    X(SPL_NO_MEMORY, "out of memory") \
    X(SPL_BAD_CALL, "a required pointer is NULL, or the context is in use") \
    X(SPL_INTERNAL_ERROR, "a bug in SPL")

static const struct {
    const char *text, *as_error;
} statuses[] = {
#define X(status, text) [status] = {text, "error: " text "\n"},
    STATUS_TEXTS(X)
#undef X
};

const char *spl_status_text(spl_status status)
{
    return (size_t)status < COUNT_OF(statuses) ? statuses[status].text : "an unknown status";
}

spl_status spl_context_new(spl_context **context)
{
    if (!context)
        return SPL_BAD_CALL;
    spl_context *made = calloc(1, sizeof *made);
    if (!made)
        return SPL_NO_MEMORY;
    made->references = 1;
    made->work.diagnostics = &made->diagnostics;
    *context = made;
    return SPL_OK;
}

void spl_context_free(spl_context *context)
{
    if (!context || --context->references)
        return;
    session_free(context->engine.session);
    diagnostics_clear(&context->diagnostics);
    free(context);
}

bool context_enter(spl_context *context)
{
    if (!context || context->is_busy)
        return false;
    context->is_busy = true;
    fegetenv(&context->host_environment);
    fesetenv(FE_DFL_ENV);
    context->work.status = SPL_OK;
    context->work.tokens = 0;
    /* This call may have been given one of the last call's strings, so it inherits their memory. */
    context->work.arena = context->diagnostics.arena;
    context->diagnostics = (struct diagnostics){0};
    return true;
}

spl_status context_leave(spl_context *context)
{
    while (context->work.scope)
        work_close_scope(&context->work);
    arena_free(work_take_arena(&context->work));
    arena_free(work_take_kept(&context->work));
    fesetenv(&context->host_environment);
    context->is_busy = false;
    return context->work.status;
}

const char *context_lend(struct work *work, const char *text)
{
    char *copy = arena_allocate(&work->diagnostics->arena, strlen(text) + 1);
    if (!copy)
        work_stop(work, SPL_NO_MEMORY);
    return memcpy(copy, text, strlen(text) + 1);
}

const char *spl_context_error(const spl_context *context)
{
    if (!context)
        return statuses[SPL_NO_MEMORY].as_error;
    const spl_diagnostic *last = context->diagnostics.last;
    if (context->work.status == SPL_OK)
        return "";
    return last && last->severity == SPL_ERROR ? last->text
                                               : statuses[context->work.status].as_error;
}

size_t spl_context_diagnostic_count(const spl_context *context)
{
    return context ? context->diagnostics.count : 0;
}

const spl_diagnostic *spl_context_diagnostic(const spl_context *context, size_t index)
{
    const spl_diagnostic *diagnostic = context ? context->diagnostics.first : NULL;
    for (; diagnostic && index; index--)
        diagnostic = diagnostic->next;
    return diagnostic;
}

#define DIAGNOSTIC_GETTER(type, name, field, absent) \
    type spl_diagnostic_##name(const spl_diagnostic *diagnostic) \
    { \
        return diagnostic ? diagnostic->field : (absent); \
    }

DIAGNOSTIC_GETTER(const char *, text, text, "")
DIAGNOSTIC_GETTER(spl_severity, severity, severity, SPL_NOTE)
DIAGNOSTIC_GETTER(const char *, code, code, "")
DIAGNOSTIC_GETTER(const char *, message, message, "")
DIAGNOSTIC_GETTER(const char *, hint, hint, "")
DIAGNOSTIC_GETTER(const char *, file, file, "")
DIAGNOSTIC_GETTER(unsigned, line, position.line, 0)
DIAGNOSTIC_GETTER(unsigned, column, position.column, 0)
DIAGNOSTIC_GETTER(const char *, excerpt, excerpt, "")
DIAGNOSTIC_GETTER(size_t, row, row, SPL_NONE)

#include "base/diagnostic.h"

#include <string.h>

static const struct {
    const char *code;
    spl_severity severity;
    spl_status status;
} kinds[] = {
#define X(name, code, severity, status) {code, severity, status},
    DIAGNOSTIC_KINDS(X)
#undef X
};

static const char *const severity_names[] = {
    [SPL_ERROR] = "error",
    [SPL_WARNING] = "warning",
    [SPL_NOTE] = "note",
};

void diagnostics_clear(struct diagnostics *diagnostics)
{
    arena_free(diagnostics->arena);
    *diagnostics = (struct diagnostics){0};
}

static void *keep(struct work *work, const void *bytes, size_t size)
{
    void *kept = arena_allocate(&work->diagnostics->arena, size);
    if (!kept)
        work_stop(work, SPL_NO_MEMORY);
    return memcpy(kept, bytes, size);
}

static const char *keep_string(struct work *work, const char *string)
{
    return string ? keep(work, string, strlen(string) + 1) : "";
}

static const char *render(struct work *work, const struct spl_diagnostic *diagnostic)
{
    struct text text = {.work = work};
    if (diagnostic->position.line)
        text_add(&text, "%s:%u:%u: ", diagnostic->file, diagnostic->position.line,
                 diagnostic->position.column);
    text_add(&text, "%s: %s\n%s", severity_names[diagnostic->severity], diagnostic->message,
             diagnostic->excerpt);
    if (*diagnostic->hint)
        text_add(&text, "hint: %s\n", diagnostic->hint);
    return text_string(&text);
}

static void add(struct work *work, enum diagnostic_kind kind, struct span span, const char *hint,
                const char *message)
{
    struct spl_diagnostic made = {
        .kind = kind,
        .severity = kinds[kind].severity,
        .row = SPL_NONE,
        .code = kinds[kind].code,
        .message = keep_string(work, message),
        .hint = keep_string(work, hint),
        .file = "",
        .excerpt = "",
    };
    if (span.source) {
        made.position = span_position(span);
        made.file = keep_string(work, span.source->name);
        made.excerpt = keep_string(work, span_excerpt(work, span));
    }
    made.text = keep_string(work, render(work, &made));

    struct diagnostics *list = work->diagnostics;
    struct spl_diagnostic *kept = keep(work, &made, sizeof made);
    *(list->last ? &list->last->next : &list->first) = kept;
    list->last = kept;
    list->count++;
}

void remark(struct work *work, enum diagnostic_kind kind, struct span span, const char *hint,
            const char *format, ...)
{
    if (work->diagnostics->remarks[kind] == MOST_REMARKS)
        return;
    work->diagnostics->remarks[kind]++;
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(work, format, arguments);
    va_end(arguments);
    add(work, kind, span, hint, message);
}

void fail(struct work *work, enum diagnostic_kind kind, struct span span, const char *hint,
          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_format_list(work, format, arguments);
    va_end(arguments);
    add(work, kind, span, hint, message);
    work_stop(work, work->diagnostics->blames_argument ? SPL_BAD_ARGUMENT : kinds[kind].status);
}

void fail_limit(struct work *work, struct span span, const char *hint, const char *what,
                size_t limit, const char *unit)
{
    fail(work, ERROR_LIMIT, span, hint, "%s the limit of %s %s", what, text_of_count(work, limit),
         unit);
}

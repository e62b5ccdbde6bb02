#include "messages.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool is_terminal(FILE *stream)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_colour(FILE *stream)
{
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(stream) && !(refusal && *refusal);
}

static FILE *diversion;

void messages_divert(FILE *stream)
{
    diversion = stream;
}

static FILE *sink(void)
{
    return diversion ? diversion : stderr;
}

static void print_label(const char *label, int colour)
{
    if (wants_colour(sink()))
        fprintf(sink(), "\033[1;%dm%s:\033[0m ", colour, label);
    else
        fprintf(sink(), "%s: ", label);
}

__attribute__((format(printf, 3, 0))) static void print_line(const char *label, int colour,
                                                             const char *format, va_list arguments)
{
    print_label(label, colour);
    vfprintf(sink(), format, arguments);
    fputc('\n', sink());
}

enum { RED = 31, GREEN = 32, MAGENTA = 35, CYAN = 36 };

void print_hint(const char *hint)
{
    if (!hint || !*hint)
        return;
    print_label("hint", GREEN);
    fprintf(sink(), "%s\n", hint);
}

void print_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("note", CYAN, format, arguments);
    va_end(arguments);
}

enum exit_status complain(enum exit_status status, const char *hint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("error", RED, format, arguments);
    va_end(arguments);
    print_hint(hint);
    return status;
}

struct message message_of(const spl_diagnostic *diagnostic)
{
    return (struct message){spl_diagnostic_severity(diagnostic), spl_diagnostic_line(diagnostic),
                            spl_diagnostic_column(diagnostic),   spl_diagnostic_file(diagnostic),
                            spl_diagnostic_message(diagnostic),  spl_diagnostic_excerpt(diagnostic),
                            spl_diagnostic_hint(diagnostic)};
}

void print_message(struct message message)
{
    if (message.line)
        fprintf(sink(), "%s:%u:%u: ", message.file, message.line, message.column);
    if (message.severity == SPL_ERROR)
        print_label("error", RED);
    else if (message.severity == SPL_WARNING)
        print_label("warning", MAGENTA);
    else
        print_label("note", CYAN);
    fprintf(sink(), "%s\n%s", message.text, message.excerpt);
    print_hint(message.hint);
}

static enum exit_status exit_status_of(spl_status status)
{
    switch (status) {
    case SPL_OK:
        return EXIT_DONE;
    case SPL_FILE_ERROR:
    case SPL_BAD_ARGUMENT:
        return EXIT_USAGE;
    case SPL_DEVICE_ERROR:
        return EXIT_DEVICE;
    case SPL_CANCELLED:
        return EXIT_INTERRUPTED;
    default:
        return EXIT_PROGRAM;
    }
}

bool is_new_code(struct codes_seen *seen, const char *code)
{
    char word[64];
    snprintf(word, sizeof word, "<%s>", code);
    if (strstr(seen->words, word))
        return false;
    size_t length = strlen(seen->words);
    snprintf(seen->words + length, sizeof seen->words - length, "%s", word);
    return true;
}

bool is_news(struct codes_seen *seen, struct codes_seen before, const char *code)
{
    is_new_code(seen, code);
    return is_new_code(&before, code);
}

enum exit_status relay_news(const spl_context *context, spl_status status, struct codes_seen *seen)
{
    bool is_explained = status == SPL_OK || status == SPL_CANCELLED;
    struct codes_seen before = seen ? *seen : (struct codes_seen){0};
    for (size_t i = 0; i < spl_context_diagnostic_count(context); i++) {
        const spl_diagnostic *diagnostic = spl_context_diagnostic(context, i);
        bool is_error = spl_diagnostic_severity(diagnostic) == SPL_ERROR;
        if (is_error || !seen ||
            (spl_diagnostic_row(diagnostic) == SPL_NONE &&
             is_news(seen, before, spl_diagnostic_code(diagnostic))))
            print_message(message_of(diagnostic));
        is_explained |= is_error;
    }
    if (!is_explained)
        complain(EXIT_PROGRAM, NULL, "%s", spl_status_text(status));
    return exit_status_of(status);
}

enum exit_status relay(const spl_context *context, spl_status status)
{
    return relay_news(context, status, NULL);
}

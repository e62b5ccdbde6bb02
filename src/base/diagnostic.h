/* Errors, warnings and notes for the user. They outlive the arena of the call that made them. */
#ifndef SPL_BASE_DIAGNOSTIC_H
#define SPL_BASE_DIAGNOSTIC_H

#include "base/source.h"
#include "base/text.h"

/* Name, public code, severity, and the status that an error ends its call with. */
#define DIAGNOSTIC_KINDS(X) \
    X(ERROR_FILE, "file", SPL_ERROR, SPL_FILE_ERROR) \
    X(ERROR_SYNTAX, "syntax", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_UNFINISHED, "syntax", SPL_ERROR, SPL_UNFINISHED) \
    X(ERROR_IMPORT, "import", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_NAME, "name", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_RECURSION, "recursion", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_TYPE, "type", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_LENGTH, "length", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_FIT, "fit", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_METHOD, "method", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_FILTER, "filter", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_LIMIT, "limit", SPL_ERROR, SPL_PROGRAM_ERROR) \
    X(ERROR_ARGUMENT, "argument", SPL_ERROR, SPL_BAD_ARGUMENT) \
    X(ERROR_NO_VALUE, "no-value", SPL_ERROR, SPL_NO_VALUE) \
    X(ERROR_DEVICE, "device", SPL_ERROR, SPL_DEVICE_ERROR) \
    X(ERROR_INTERNAL, "internal", SPL_ERROR, SPL_INTERNAL_ERROR) \
    X(WARNING_THIRD_OPERAND, "third-operand", SPL_WARNING, SPL_OK) \
    X(WARNING_DATE_AS_TIME, "date-as-time", SPL_WARNING, SPL_OK) \
    X(WARNING_TIMELESS_STEP, "timeless-step", SPL_WARNING, SPL_OK) \
    X(WARNING_STEP_BIAS, "step-bias", SPL_WARNING, SPL_OK) \
    X(WARNING_TOLERANCE, "tolerance", SPL_WARNING, SPL_OK) \
    X(WARNING_DISAGREEMENT, "disagreement", SPL_WARNING, SPL_OK) \
    X(WARNING_GREEK, "doubtful-greek", SPL_WARNING, SPL_OK) \
    X(WARNING_FILTER, "degenerate-filter", SPL_WARNING, SPL_OK) \
    X(NOTE_NO_GREEK, "no-greek", SPL_NOTE, SPL_OK) \
    X(NOTE_BUMP, "bump", SPL_NOTE, SPL_OK) \
    X(NOTE_NO_DEVICE, "no-device", SPL_NOTE, SPL_OK) \
    X(NOTE_PRECISION, "precision", SPL_NOTE, SPL_OK) \
    X(NOTE_ALL_ZERO, "all-zero", SPL_NOTE, SPL_OK) \
    X(NOTE_ALL_SAME, "all-same", SPL_NOTE, SPL_OK) \
    X(NOTE_HALVED, "halved-step", SPL_NOTE, SPL_OK) \
    X(NOTE_LONG_STEP, "long-step", SPL_NOTE, SPL_OK)

enum diagnostic_kind {
#define X(name, code, severity, status) name,
    DIAGNOSTIC_KINDS(X)
#undef X
        DIAGNOSTIC_KIND_COUNT
};

/* Of the warnings or notes of one kind, no more than these are kept. */
enum { MOST_REMARKS = 100 };

/* Absent parts are empty strings and zeros. */
struct spl_diagnostic {
    struct spl_diagnostic *next, *next_of_row;
    enum diagnostic_kind kind;
    spl_severity severity;
    struct position position;
    size_t row; /* of a batch, or SPL_NONE */
    const char *code, *message, *hint, *file, *excerpt, *text;
};

struct diagnostics {
    struct arena arena;
    struct spl_diagnostic *first, *last;
    size_t count;
    unsigned char remarks[DIAGNOSTIC_KIND_COUNT];
    bool blames_argument; /* the source being compiled is an argument's */
};

void diagnostics_clear(struct diagnostics *diagnostics);

/* `span` may be NO_SPAN and `hint` NULL. */
PRINTF_LIKE(5)
void remark(struct work *work, enum diagnostic_kind kind, struct span span, const char *hint,
            const char *format, ...);

PRINTF_LIKE(5)
_Noreturn void fail(struct work *work, enum diagnostic_kind kind, struct span span,
                    const char *hint, const char *format, ...);

/* Fails with "<what> the limit of <limit> <unit>". */
_Noreturn void fail_limit(struct work *work, struct span span, const char *hint, const char *what,
                          size_t limit, const char *unit);

#endif

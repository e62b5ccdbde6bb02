/* Without memory, splc ends as GLib has it end. */
#ifndef SPL_CLI_COMMON_MEMORY_H
#define SPL_CLI_COMMON_MEMORY_H

#include <glib.h>

#include "cells/record.h"

static inline void require_memory(bool is_there)
{
    if (!is_there)
        g_error("there is no more memory");
}

/* The first `length` bytes as a string, without the spaces around them. */
static inline char *trimmed_copy(const char *text, size_t length)
{
    text = trim(text, &length);
    return g_strndup(text, length);
}

static inline void strings_add(struct strings *strings, const char *text, size_t length)
{
    require_memory(strings_try_add(strings, text, length));
}

#endif

/* The preprocessor's conditionals in a kernel's text. */
#ifndef SPL_OPENCL_CONDITIONALS_H
#define SPL_OPENCL_CONDITIONALS_H

#include <string.h>

#include "base/work.h"

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* Resolves those that test whole numbers which the text itself defines. The others are left for the
 * driver. */
const char *conditionals_resolve(struct work *work, const char *text);

static inline bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* A backslash joins two lines. */
static inline const char *next_line(const char *at)
{
    while (*at && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at != '\0');
}

#endif

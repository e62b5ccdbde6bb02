/* The text of cells, which is not decoded and so need not be UTF-8. */
#ifndef SPL_CELLS_TEXT_H
#define SPL_CELLS_TEXT_H

#include <stdbool.h>

#include "record.h"

enum { SHOWN_BYTES = 48 };

extern const char encoding_hint[];

bool is_utf8(const char *text);
bool ends_with(const char *text, char last);

struct shown {
    char text[SHOWN_BYTES + 8];
};

/* For a message: on one line, cut short, and with \xNN for each byte that is not UTF-8. */
struct shown shown(const char *text);

/* Compares the names of columns, ignoring case, spaces and underscores. */
bool is_same_name(const char *a, const char *b);
bool is_same_but_for_case(const char *a, const char *b);

/* Looks for an exact match first, and then for one by `is_alike`. It returns how many match, and
 * sets `*index` to the first. */
size_t find_text(const struct strings *texts, const char *text,
                 bool (*is_alike)(const char *, const char *), size_t *index);

#endif

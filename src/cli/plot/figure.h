/* Where a picture goes, and in which form. */
#ifndef SPL_CLI_PLOT_FIGURE_H
#define SPL_CLI_PLOT_FIGURE_H

#include "../common/settings.h"
#include "terminal.h"

enum { LONGEST_NAME = 36, LONGEST_AXIS_TITLE = 12 };

struct destination {
    const char *path; /* NULL for standard output */
    enum { AS_TEXT, AS_SVG, AS_CSV } form;
    struct screen screen;
    struct medium medium;
};

/* The path's ending decides the form. CSV is the numbers behind the picture. */
enum exit_status destination_choose(const struct settings *settings, const char *path,
                                    struct destination *destination);

/* As text or SVG. */
enum exit_status figure_write(const struct destination *destination, const struct figure *figure);

#endif

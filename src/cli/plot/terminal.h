/* A figure as text: lines in Braille dots, and bars in blocks. */
#ifndef SPL_CLI_PLOT_TERMINAL_H
#define SPL_CLI_PLOT_TERMINAL_H

#include <stdio.h>

#include "chart.h"

struct screen {
    int columns, rows;
    bool has_colour;
};

/* The stream's terminal. With none, or for NULL, it is COLUMNS or 80 wide, and has no colour. */
struct screen screen_of(FILE *stream);

struct medium screen_medium(struct screen screen);

void screen_write(FILE *stream, struct screen screen, const struct figure *figure);

#endif

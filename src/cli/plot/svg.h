/* A figure as an SVG document, with its charts one below another. */
#ifndef SPL_CLI_PLOT_SVG_H
#define SPL_CLI_PLOT_SVG_H

#include <stdio.h>

#include "chart.h"

extern const struct medium svg_medium;

void svg_write(FILE *stream, const struct figure *figure);

#endif

/* Text on a terminal. */
#ifndef SPL_CLI_COMMON_WIDTH_H
#define SPL_CLI_COMMON_WIDTH_H

/* The columns that it takes. A byte that is not UTF-8 takes one. */
int width_of(const char *text);

#endif

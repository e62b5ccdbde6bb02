/* Ctrl-C. While there is nothing to lose it ends splc at once; after that it only raises a flag. */
#ifndef SPL_CLI_INTERRUPT_H
#define SPL_CLI_INTERRUPT_H

#include <stdbool.h>

void interrupt_catch(void);

/* From now on there is something to lose. */
void interrupt_defer(void);

void interrupt_undefer(void);

bool interrupt_is_pending(void);

/* Lowers the flag. */
void interrupt_clear(void);

#endif

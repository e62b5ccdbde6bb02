/* Ctrl-C. While there is nothing to lose it ends splc at once; after that it only raises a flag. */
#ifndef SPL_CLI_COMMON_INTERRUPT_H
#define SPL_CLI_COMMON_INTERRUPT_H

#include <stdbool.h>

/* Once, before a device is opened. */
void interrupt_catch(void);

/* While the prompt waits for keys, Ctrl-C wakes it before any later key does. Once there has been a
 * prompt, a second Ctrl-C no longer ends splc. */
void interrupt_await_keys(bool is_waiting);

/* From now on there is something to lose. */
void interrupt_defer(void);

void interrupt_undefer(void);

bool interrupt_is_pending(void);

/* Lowers the flag. */
void interrupt_clear(void);

#endif

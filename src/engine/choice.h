/* Whether paths are simulated by a kernel or in the interpreter.
 *
 * A short row gives the very same digits in either. So the choice for it is a matter of speed
 * alone, and may depend on what the context has run before, and on what is cached. */
#ifndef SPL_ENGINE_CHOICE_H
#define SPL_ENGINE_CHOICE_H

#include "engine/interpreter.h"
#include "engine/job.h"

/* It depends on nothing but the row and the options. */
bool choice_is_short(const struct job *job, const struct binding *row, uint64_t paths);

/* Whether the row has to run on the context's device, which may itself be the interpreter. */
bool choice_needs_device(const struct job *job, const struct binding *row, uint64_t paths);

/* For rows that do not. If it says no, it notes their work against that kernel. */
bool choice_wants_kernel(struct job *job, const struct kernel_source *source,
                         struct simulation simulation);

#endif

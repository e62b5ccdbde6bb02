/* The times that steps test for, which go on the grid so that some step sees each of them. */
#ifndef SPL_PLAN_INSTANTS_H
#define SPL_PLAN_INSTANTS_H

#include "ir/machine.h"
#include "lower/lower.h"

/* Appends room for them to the fixed times of `lowered`, as nodes that depend on the parameters
 * that move them. `parameters` is NULL if they are not all known yet. */
const struct instants *instants_new(struct work *work, struct lowered *lowered,
                                    const union ir_cell *parameters);

/* Whether that room is right for these parameters too. */
bool instants_suit(struct work *work, const struct instants *instants,
                   const union ir_cell *parameters);

/* Fills that room among the values of the fixed times, and blanks the arms past their end. With no
 * environment, it gets as many different times as it could hold. */
void instants_fill(struct work *work, const struct instants *instants,
                   const struct ir_environment *environment, double *times);

/* Refuses a test for a time that could lie between the grid's points, and one for the nearest step
 * that does not hold just once. Warns of an instant that a model cannot see. */
void instants_check(struct work *work, const struct instants *instants,
                    const struct ir_environment *environment);

/* The grid, with the times at which a model that takes its own steps jumps or bends. */
const double *instants_of_models(struct work *work, const struct instants *instants,
                                 const struct ir_environment *environment, const double *grid);

/* The table IR_GRID_PAUSED. With more than one step in a window, a process would pay again. */
const double *instants_paused(struct work *work, const struct instants *instants,
                              const struct ir_environment *environment);

/* How many such windows before `end` are longer than a moment. */
size_t instants_paused_days(struct work *work, const struct instants *instants,
                            const struct ir_environment *environment, double end);

#endif

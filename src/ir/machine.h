/* The interpreter. It runs a schedule on a few paths at a time, with the same random words and the
 * same arithmetic as a kernel. */
#ifndef SPL_IR_MACHINE_H
#define SPL_IR_MACHINE_H

#include "ir/evaluate.h"
#include "ir/schedule.h"

/* A few milliseconds' worth. */
enum { IR_OPERATIONS_BETWEEN_ASKING = 1 << 20 };

/* What a run is given. A grid is a table: its length is stored before its first element. */
struct ir_environment {
    const union ir_cell *parameters;
    const double *grids[IR_GRID_COUNT];
    double dt; /* that the grids are made with */
    /* Asked now and then; true ends the run. It may be NULL. */
    bool (*should_stop)(void *data);
    void *data;
};

/* Told of every value, to follow one back to its source. `assigned` may be NULL. */
struct ir_observer {
    void (*computed)(struct ir_observer *observer, const struct ir_node *node);
    void (*assigned)(struct ir_observer *observer, const struct ir_loop *loop, size_t variable,
                     const struct ir_node *value);
    /* Whether the steps of a loop may come side by side. It then finds their values in `machine`,
     * which is set before each call. */
    bool takes_lanes;
    const struct ir_machine *machine;
};

struct exp_memory;
struct path;

struct ir_machine {
    struct work *work;
    const struct ir_schedule *schedule;
    const struct ir_environment *environment;
    struct ir_observer *observer;
    size_t lanes;
    struct path *paths;           /* one for each lane */
    const union ir_cell *unused;  /* stands for the operands that an operator lacks */
    union ir_cell **cells;        /* by node id, a cell for each lane */
    union ir_cell **variables;    /* by loop id, each variable's lanes and then its spare lanes */
    struct ir_sampler **samplers; /* by node id, one for each lane */
    struct exp_memory **memories; /* by node id, one for each lane; NULL for a plain exp */
    int *points;                  /* by loop id, where it has got to */
    struct ir_abreast **abreast;  /* by loop id; see abreast.h */
    int last_step;                /* of the loop whose steps are its lanes, if any */
    size_t work_since_asking;
};

/* The caller fills in `paths`, the schedule's inputs and the cells of any column. */
struct ir_machine *ir_machine_new(struct work *work, const struct ir_schedule *schedule,
                                  const struct ir_environment *environment, size_t lanes);

/* Makes the IR_EXP_FOLLOWING nodes that are marked, by id, keep their last values as a kernel's do.
 */
void ir_machine_follow(struct ir_machine *machine, const bool *follows);

void ir_machine_set(struct ir_machine *machine, const struct ir_node *node, union ir_cell value);

/* Each column has its lanes side by side, and the next one starts `stride` later. */
void ir_machine_set_columns(struct ir_machine *machine, const double *columns, size_t stride);

/* The lanes of a loop's variable. */
union ir_cell *ir_machine_variable(const struct ir_machine *machine, const struct ir_loop *loop,
                                   size_t index);

/* Returns false if it was told to stop. It allocates only for a schedule that makes tables over a
 * grid. */
bool ir_machine_run(struct ir_machine *machine);

/* The lanes of the schedule's result `index`. */
const union ir_cell *ir_machine_result(const struct ir_machine *machine, size_t index);

/* Writes one lane's results, a table as its elements. */
void ir_machine_outputs(const struct ir_machine *machine, size_t lane, double *outputs);

double *ir_table_new(struct work *work, size_t length);

#endif

/* The variables of processes. One that diffuses is an axis, and its values are leaves. The others
 * are scans, which are unrolled along their grids.
 *
 * To the chain, a process's step is the time that it is at, or else one of the two marks below. */
#include <math.h>

#include "kernel/host.h"
#include "pde/unroll.h"

/* Any step, and the point before it. */
#define ANY_STEP (-1.0)
#define ANY_START (-2.0)

struct scan {
    struct chain_value *values; /* by point */
    int done;
};

/* In a map, a process has one of these for each element. */
struct process {
    struct ir_loop *loop;
    const double *steps; /* of the loops around it */
    const double *grid;
    struct axis **axes; /* by variable, as are the scans */
    struct scan *scans;
    size_t id;
};

/* What a variable's next value is made from in its own step. */
struct reach {
    bool draws, looks_back;
    bool *carried;
};

static bool is_axis(enum role role)
{
    return role >= ROLE_DIFFUSES;
}

static size_t axis_set_by(const struct ir_loop *loop, const enum role *roles,
                          const struct ir_node *node)
{
    for (size_t i = 0; roles && i < loop->variables.count; i++)
        if (is_axis(roles[i]) && loop->variables.items[i].next == node)
            return i;
    return SIZE_MAX;
}

/* With `roles`, it stops at the next values of the axes and at a residual. */
static struct reach reach_of(struct chain *chain, const struct ir_loop *loop, struct ir_node *start,
                             const enum role *roles)
{
    struct reach reach = {.carried = NEW_ARRAY(chain->work, bool, loop->variables.count)};
    ir_node_list pending = {0};
    size_t visit = ++chain->marks;
    PUSH(chain->work, pending, start);
    while (pending.count) {
        struct ir_node *node = pending.items[--pending.count], *sources[IR_MOST_SOURCES];
        if (chain->nodes.items[node->id].visit == visit ||
            is_outside(ir_scope_with_state(node->scope), loop) ||
            axis_set_by(loop, roles, node) != SIZE_MAX)
            continue;
        chain->nodes.items[node->id].visit = visit;
        bool is_own = node->op == IR_CARRIED && node->loop == loop;
        bool is_residual = roles && node->op == IR_RESIDUAL;
        reach.draws |= node->type == IR_GENERATOR;
        reach.looks_back |= is_own || is_residual || node->op == IR_PREVIOUS;
        if (is_own)
            reach.carried[node->variable] = true;
        if (node->op == IR_READ && node->loop->kind == IR_LOOP_PROCESS) {
            PUSH(chain->work, pending, node->operands[0]);
            continue;
        }
        for (unsigned i = is_own || is_residual ? 0 : ir_sources(node, sources); i-- > 0;)
            PUSH(chain->work, pending, sources[i]);
    }
    return reach;
}

static void add_steering(struct chain *chain, const struct ir_loop *loop, enum role *roles,
                         size_t variable)
{
    struct reach reach = reach_of(chain, loop, loop->variables.items[variable].next, NULL);
    for (size_t i = 0; i < loop->variables.count; i++) {
        if (reach.carried[i] && roles[i] == ROLE_SCAN &&
            loop->variables.items[i].type != IR_GENERATOR) {
            roles[i] = ROLE_STEERS;
            add_steering(chain, loop, roles, i);
        }
    }
}

static const enum role *find_roles(struct chain *chain, const struct ir_loop *loop)
{
    size_t count = loop->variables.count;
    const struct ir_variable *variables = loop->variables.items;
    enum role *roles = NEW_ARRAY(chain->work, enum role, count);
    bool *is_done = NEW_ARRAY(chain->work, bool, count);
    /* Each can be made only from those whose next values come before its own. */
    for (size_t round = 0; round < count; round++) {
        size_t first = SIZE_MAX;
        for (size_t i = 0; i < count; i++)
            if (!is_done[i] &&
                (first == SIZE_MAX || variables[i].next->id < variables[first].next->id))
                first = i;
        is_done[first] = true;
        struct ir_node *next = variables[first].next;
        struct reach reach = reach_of(chain, loop, next, roles);
        bool stays = next->op == IR_CARRIED && next->loop == loop && next->variable == first;
        roles[first] = next->type == IR_GENERATOR ? ROLE_SCAN
                       : stays                    ? ROLE_FIXED
                       : reach.draws              ? ROLE_DIFFUSES
                       : reach.looks_back         ? ROLE_SCAN
                                                  : ROLE_DERIVED;
    }
    for (size_t i = 0; i < count; i++)
        if (roles[i] == ROLE_DIFFUSES)
            add_steering(chain, loop, roles, i);
    return roles;
}

static const enum role *roles_of(struct unrolling *unrolling, const struct ir_loop *loop)
{
    if (!unrolling->roles[loop->id])
        unrolling->roles[loop->id] = find_roles(unrolling->chain, loop);
    return unrolling->roles[loop->id];
}

static double *step_of(const struct unrolling *unrolling, const struct ir_loop *loop)
{
    return &unrolling->chain->loops.items[loop->id].step;
}

static const double *grid_of(const struct unrolling *unrolling, const struct ir_loop *loop)
{
    return unrolling->environment->grids[loop->may_skip_points ? IR_GRID_DATES : IR_GRID_FULL];
}

static struct process *process_of(struct unrolling *unrolling, struct ir_loop *loop)
{
    struct work *work = unrolling->work;
    const uint64_t key[] = {loop->id, unroll_context(unrolling->chain, loop->scope)};
    void **place = map_place(work, &unrolling->processes, key, sizeof key);
    if (!*place) {
        struct process *process = *place = NEW(work, struct process);
        *process = (struct process){loop,
                                    unroll_steps(unrolling->chain, loop->scope),
                                    grid_of(unrolling, loop),
                                    NEW_ARRAY(work, struct axis *, loop->variables.count),
                                    NEW_ARRAY(work, struct scan, loop->variables.count),
                                    unrolling->processes.count};
    }
    return *place;
}

static struct chain_value next_at(struct unrolling *unrolling, const struct ir_loop *loop,
                                  size_t variable, double step)
{
    double *own = step_of(unrolling, loop), before = *own;
    *own = step;
    struct chain_value value = unroll_node(unrolling->chain, loop->variables.items[variable].next);
    *own = before;
    return value;
}

/* Where the program has the process: that of its generator, which is its last variable. */
static const struct span *span_of(const struct ir_loop *loop)
{
    return LAST(loop->variables).initial->span;
}

static void require_diffusion(struct unrolling *unrolling, const struct ir_loop *loop,
                              const struct ir_variable *variable)
{
    const enum role *roles = roles_of(unrolling, loop);
    size_t numbers = unrolling->all_axes.count;
    for (size_t i = 0; i < loop->variables.count; i++)
        numbers += is_axis(roles[i]) ? ir_width(loop->variables.items[i].next) : 0;
    if (variable->size)
        unroll_refuse_state(unrolling->work, span_of(loop), numbers);
    if (loop->stepping == IR_STEPS_ON_DATES)
        refuse(unrolling->work, span_of(loop), "step with `iterate` or `iterateExact`",
               "this process moves only on its dates, so it has no limit of short steps");
    if (variable->type != IR_REAL)
        refuse(unrolling->work, variable->next->span, NULL,
               "a Bool that draws or steers a step makes the process jump");
    if (ir_loop_around(LAST(loop->variables).initial, IR_LOOP_PROCESS))
        refuse(unrolling->work, span_of(loop), NULL,
               "this process is drawn anew in each step of another, so it has no limit");
}

static struct axis *axis_of(struct unrolling *unrolling, struct process *process, size_t index)
{
    if (process->axes[index])
        return process->axes[index];
    const struct ir_loop *loop = process->loop;
    const struct ir_variable *variable = &loop->variables.items[index];
    require_diffusion(unrolling, loop, variable);
    struct chain_value start = unroll_node(unrolling->chain, variable->initial);
    if (start.term)
        refuse(unrolling->work, span_of(loop), NULL, "this process starts from a random number");
    size_t id = unrolling->all_axes.count;
    if (id == AXIS_BITS)
        refuse(unrolling->work, span_of(loop), NULL,
               "the state has more than %d numbers; at most %d can be axes", AXIS_BITS, MOST_AXES);
    struct axis *axis = process->axes[index] = NEW(unrolling->work, struct axis);
    *axis = (struct axis){.bit = UINT64_C(1) << (FIRST_AXIS_BIT + id),
                          .start = start.number,
                          .diffuses = roles_of(unrolling, loop)[index] == ROLE_DIFFUSES,
                          .span = span_of(loop),
                          .name = variable->name,
                          .process = process,
                          .variable = index};
    axis->before = leaf_new(unrolling->chain, IR_READ, axis->bit, 0, axis->bit | KIND_STATE);
    facts_of(unrolling->chain, axis->before)->axis = axis;
    PUSH(unrolling->work, unrolling->all_axes, axis);
    return axis;
}

static struct chain_value scan_at(struct unrolling *unrolling, struct process *process,
                                  size_t variable, double time)
{
    struct scan *scan = &process->scans[variable];
    int point = locate_time(process->grid, time);
    if (!scan->values) {
        scan->values =
            NEW_ARRAY(unrolling->work, struct chain_value, (size_t)table_length(process->grid));
        scan->values[0] =
            unroll_node(unrolling->chain, process->loop->variables.items[variable].initial);
    }
    for (; scan->done < point; scan->done++)
        scan->values[scan->done + 1] =
            next_at(unrolling, process->loop, variable, process->grid[scan->done + 1]);
    return scan->values[point];
}

static struct chain_value point_of(const struct unrolling *unrolling, double step)
{
    return step >= 0 ? number_value(step)
                     : term_value(unrolling->times[step == ANY_STEP ? STEP_END : STEP_START]);
}

/* To a step, a scan that is the same on all paths is a table over time. */
static struct chain_value scan_in_step(struct unrolling *unrolling, const struct ir_node *node,
                                       struct process *process, size_t variable, double step)
{
    struct chain *chain = unrolling->chain;
    LIST(struct chain_value) knots = {0}, values = {0};
    for (int i = 0; i < table_length(process->grid); i++) {
        struct chain_value value = scan_at(unrolling, process, variable, process->grid[i]);
        if (value.term || value.table)
            refuse(unrolling->work, node->span, NULL,
                   "this step depends on a scan, and not only on time and the diffusing variables");
        if (i && value.number == LAST(values).number)
            continue;
        PUSH(unrolling->work, knots, number_value(process->grid[i]));
        PUSH(unrolling->work, values, value);
    }
    chain->span = node->span;
    struct chain_term *place = term_of(
        chain, IR_SEARCH, 0,
        (struct chain_value[]){term_value(term_of(chain, IR_PACK, 0, knots.items, knots.count)),
                               number_value((double)knots.count), point_of(unrolling, step)},
        3);
    struct chain_term *table = term_of(chain, IR_PACK, 0, values.items, values.count);
    return term_value(term_of(chain, IR_LOOKUP, 0,
                              (struct chain_value[]){term_value(table), term_value(place)}, 2));
}

/* `step` is a time or a mark. */
static struct chain_value variable_at(struct unrolling *unrolling, const struct ir_node *node,
                                      struct ir_loop *loop, size_t variable, double step)
{
    struct chain *chain = unrolling->chain;
    struct process *process = process_of(unrolling, loop);
    enum role role = roles_of(unrolling, loop)[variable];
    if (step == 0 || role == ROLE_FIXED)
        return unroll_node(chain, loop->variables.items[variable].initial);
    if (role == ROLE_SCAN)
        return step < 0 ? scan_in_step(unrolling, node, process, variable, step)
                        : scan_at(unrolling, process, variable, step);
    if (step == ANY_STEP || role == ROLE_DERIVED)
        return next_at(unrolling, loop, variable, step);
    struct axis *axis = axis_of(unrolling, process, variable);
    if (step == ANY_START)
        return term_value(axis->before);
    chain->span = node->span;
    struct chain_term *leaf = leaf_new(chain, IR_READ, axis->bit, step, axis->bit);
    facts_of(chain, leaf)->axis = axis;
    return term_value(leaf);
}

static double step_before(const struct unrolling *unrolling, const struct ir_loop *loop)
{
    double step = *step_of(unrolling, loop);
    const double *grid = grid_of(unrolling, loop);
    return step < 0 ? ANY_START : grid[previous_point(locate_time(grid, step))];
}

static struct chain_value read_process(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain_value point = unroll_node(unrolling->chain, node->operands[0]);
    double step = !point.term                                ? fmax(point.number, 0)
                  : point.term == unrolling->times[STEP_END] ? ANY_STEP
                                                             : ANY_START;
    return variable_at(unrolling, node, node->loop, node->variable, step);
}

static struct chain_value locate(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain_value time = unroll_node(unrolling->chain, node->operands[1]);
    if (time.term == unrolling->times[STEP_END] || time.term == unrolling->times[STEP_START])
        return time;
    if (time.term && !(time.term->kinds & ~(uint64_t)(KIND_TIME | KIND_LENGTH)))
        refuse(unrolling->work, node->span, NULL,
               "this step reads a trace at another time, so it would have to remember the path");
    if (time.term)
        refuse(unrolling->work, node->span, NULL, "this trace is read at a random time");
    const double *grid = unrolling->environment->grids[IR_GRID_FULL];
    int point = locate_time(grid, time.number);
    return number_value(point < 0 ? -1 : grid[point]);
}

static struct chain_value searched(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain_value value = {0};
    if (!unroll_repeat(unrolling->chain, node, &value))
        refuse(unrolling->work, node->span, NULL,
               "this is found by a search that depends on the path or on a step's time");
    return value;
}

static struct chain_value sample(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain *chain = unrolling->chain;
    const struct ir_loop *process = ir_loop_around(node, IR_LOOP_PROCESS);
    if (!process) {
        /* A vector of draws in a step has a generator of its own. */
        for (process = node->scope.innermost; process && process->kind != IR_LOOP_PROCESS;)
            process = process->outer;
    }
    if (!process)
        refuse(unrolling->work, node->span, NULL, "this sample is drawn outside a process");
    if (node->op != IR_DRAW_NORMAL)
        refuse(unrolling->work, node->span, NULL, "a step may draw only normal samples");
    uint64_t context = unroll_context(chain, ir_scope_with_state(node->scope));
    return term_value(
        leaf_new(chain, IR_DRAW_NORMAL, node->id + context, 0, KIND_STATE | KIND_DRAW));
}

static struct chain_value residual(struct unrolling *unrolling, const struct ir_node *node)
{
    struct chain *chain = unrolling->chain;
    const struct ir_loop *process = ir_loop_around(node, IR_LOOP_PROCESS);
    if (!process || *step_of(unrolling, process) < 0)
        return unroll_node(chain, node->operands[0]);
    double date = (*step_of(unrolling, process) + step_before(unrolling, process)) / 2;
    chain->span = node->span;
    struct chain_term *leaf = leaf_new(
        chain, IR_RESIDUAL, node->id + unroll_context(chain, ir_scope_with_state(node->scope)),
        date, KIND_RESIDUAL);
    leaf->earliest = -1;
    return term_value(leaf);
}

static bool is_process(const struct ir_loop *loop)
{
    return loop && loop->kind == IR_LOOP_PROCESS;
}

bool process_intercept(struct unrolling *unrolling, const struct ir_node *node,
                       struct chain_value *value)
{
    struct ir_loop *own = node->scope.innermost;
    size_t variable = is_process(own) && *step_of(unrolling, own) != ANY_STEP
                          ? axis_set_by(own, roles_of(unrolling, own), node)
                          : SIZE_MAX;
    const struct ir_loop *stepped =
        node->op == IR_PREVIOUS ? ir_loop_of_point(node->operands[0]) : NULL;
    if (variable != SIZE_MAX)
        *value = variable_at(unrolling, node, own, variable, *step_of(unrolling, own));
    else if (node->op == IR_RESULT && ir_only_repeats(node->loop))
        *value = searched(unrolling, node);
    else if (node->op == IR_DRAW_NORMAL || node->op == IR_DRAW_UNIFORM || node->op == IR_RESULT)
        *value = sample(unrolling, node);
    else if (node->op == IR_RESIDUAL)
        *value = residual(unrolling, node);
    else if (node->op == IR_LOCATE)
        *value = locate(unrolling, node);
    else if (is_process(stepped))
        *value = point_of(unrolling, step_before(unrolling, stepped));
    else if (!is_process(node->loop))
        return false;
    else if (node->op == IR_STEP)
        *value = point_of(unrolling, *step_of(unrolling, node->loop));
    else if (node->op == IR_CARRIED)
        *value = variable_at(unrolling, node, node->loop, node->variable,
                             step_before(unrolling, node->loop));
    else
        *value = read_process(unrolling, node);
    return true;
}

void process_step(struct unrolling *unrolling, struct axis *axis)
{
    const struct process *process = axis->process;
    unroll_resume(unrolling->chain, process->loop->scope, process->steps);
    axis->next = next_at(unrolling, process->loop, axis->variable, ANY_STEP);
}

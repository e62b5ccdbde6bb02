/* The IR: a graph of pure, value-numbered nodes, and loops that carry variables.
 *
 * A node comes after its operands. A loop's bounds and variables come before any node that takes
 * its result. Nothing says where a node is computed: that follows from the loops it depends on. */
#ifndef SPL_IR_IR_H
#define SPL_IR_IR_H

#include "base/map.h"
#include "base/source.h"
#include "ir/ops.h"
#include "sampling.h"

/* The size of a table with an element for each grid point, which only a run knows. */
#define IR_GRID_SIZED SIZE_MAX

enum ir_grid {
    IR_GRID_FULL,
    IR_GRID_DATES,  /* 0 and the fixed times */
    IR_GRID_COARSE, /* the full grid as it was before any step was cut in two */
    IR_GRID_HELD,   /* for each point of the full grid, the time of the last point of dt up to it */
    IR_GRID_PAUSED, /* the same, of the last point at which a process that may pause steps */
    IR_GRID_COUNT
};

/* The loops whose steps a node or a loop depends on. They nest, so a depth identifies each. */
struct ir_scope {
    uint64_t depths;
    struct ir_loop *innermost;
};

struct ir_node {
    enum ir_op op;
    enum ir_type type;
    size_t size; /* 0, or how many of that type make up a table */
    struct ir_node *operands[IR_MOST_OPERANDS];
    struct ir_loop *loop;
    /* Each comment starts with the operators that use the member. */
    union {
        size_t attribute; /* all: whichever of the others it has, for value numbering */
        size_t parameter; /* parameter, column: its place among the parameters */
        size_t grid;      /* grid: an enum ir_grid */
        size_t variable;  /* carried, result, read, store: its place among those of `loop` */
        size_t site;      /* draw_*: which of the stream's draws of that kind it is */
        size_t serial;    /* constant, literal, zeros: keeps nodes apart that are otherwise equal */
        size_t column;    /* normals, uniforms: its first, from 1; 0 unless the path binds it */
    };
    union {
        double number;       /* constant, literal */
        size_t loop_columns; /* normals, uniforms: how many columns the path's loops have in all */
    };
    /* normals, uniforms: if it is not 0, the steps may be taken in any order. Nodes with the same
     * window share memory, so no two of them may be in use at once. */
    size_t window;

    /* The rest is no part of the node's identity. */
    size_t id;
    struct ir_scope scope;
    size_t series;  /* of a draw: it is shared by the like draws of each element of a `draws` */
    bool is_fitted; /* it is a parameter that training or a filter gives */
    bool is_toss;   /* it is a draw that only decides a `bernoulli` or a `poisson` */
    bool is_fixed;  /* it is made of constants and parameters, without a loop */
    bool is_known;  /* it is made of constants and literals alone, and is `known` */
    double known;
    const struct span *span;
    const char *name;
};

struct ir_variable {
    enum ir_type type;
    size_t size;
    struct ir_node *initial, *next;
    struct ir_node *extent; /* of a ragged sequence, the point where its padding begins */
    bool collects;          /* it starts blank, and each step puts `next` in its own place */
    bool accumulates;       /* it is the very table that it starts as, and not a copy */
    struct ir_scope scope;  /* of its results: the loop's, unless ir_loop_narrow finds less */
    const char *name;
};

/* How many draws of each kind lowering met in a path, or in one step of a loop. */
struct ir_sites {
    size_t streams, uniforms, normals;
};

/* How a loop draws. It has a stream for each kind that it needs, unless it is a short vector that
 * takes its samples from those of the enclosing step. */
struct ir_draws {
    struct ir_sites sites;
    bool is_inline;
    struct ir_sites first; /* if so, where its own begin among the enclosing step's */
};

/* The first two are recipes: they have no bounds, and fusion decides where and how often they run.
 */
enum ir_loop_kind {
    IR_LOOP_PROCESS,  /* a recurrence over a grid; point 0 has the initial values */
    IR_LOOP_SEQUENCE, /* a recurrence over a vector; point 0 is its first step */
    IR_LOOP_WALK,     /* steps through the points from `begin` to just before `end` */
    IR_LOOP_WHILE,    /* repeats while `end`, one of its own carried Bools, holds in any lane */
};

/* Which of the grid's points a process has to step on. */
enum ir_stepping {
    IR_STEPS_OF_DT,    /* those that dt and the fixed times make, and no others */
    IR_STEPS_EXACT,    /* any that include those where it is read */
    IR_STEPS_OWN,      /* the more the better: its bias shrinks with the step */
    IR_STEPS_ON_DATES, /* any, as its step does nothing except on some fixed times */
};

struct ir_loop {
    enum ir_loop_kind kind;
    size_t id;
    size_t first_node; /* no earlier node depends on it */
    struct ir_loop *outer;
    unsigned depth;
    struct ir_node *begin, *end;
    LIST(struct ir_variable) variables;
    size_t length; /* of its vector; 0 if its points are those of `grid` */
    enum ir_grid grid;
    struct ir_draws draws;
    enum ir_stepping stepping;
    bool wraps;           /* it has more steps than `length`, and collects the last of them */
    bool may_skip_points; /* an exact process that is read at fixed times only */
    bool may_pause;       /* an exact process that keeps to dt on the days that it tests for */

    bool is_closed;
    struct ir_scope scope; /* known once it is closed */
};

typedef LIST(struct ir_node *) ir_node_list;

/* Which steps are cut in two, on the same Brownian motions, to measure their bias. */
enum ir_halving { IR_HALVES_NONE, IR_HALVES_ALL, IR_HALVES_OWN };

/* How draws become numbers. */
struct ir_drawing {
    struct sampling sampling;
    bool takes_own_steps; /* the full grid may have points between those of dt */
    enum ir_halving halving;
};

/* How a graph is to be differentiated once it is fused. */
enum ir_sweep { IR_SWEEP_NONE, IR_SWEEP_FORWARD, IR_SWEEP_REVERSE };

struct ir_graph {
    struct work *work;
    ir_node_list nodes;
    LIST(struct ir_loop *) loops;
    ir_node_list outputs;
    struct ir_sites sites;
    struct ir_drawing drawing;
    enum ir_sweep sweep;
    bool has_open_lengths; /* its kernel is meant to serve vectors of other lengths too */
    struct map numbering;
    /* New nodes are attributed to this place in the source. */
    const struct span *span;
};

struct ir_graph *ir_graph_new(struct work *work);

/* Returns the node equal to `draft`, adding it if it is new. Its type and size may be left 0
 * where the operator or the operands decide them. */
struct ir_node *ir_add(struct ir_graph *graph, struct ir_node draft);

struct ir_node *ir_constant(struct ir_graph *graph, enum ir_type type, double number);
struct ir_node *ir_point(struct ir_graph *graph, size_t index);
struct ir_node *ir_column(struct ir_graph *graph, size_t index);
/* A value of that type and size, for a variable whose initial value is never used. */
struct ir_node *ir_blank(struct ir_graph *graph, enum ir_type type, size_t size);
/* The place of `point` in row `row` of a table whose rows are `length` long. */
struct ir_node *ir_flatten(struct ir_graph *graph, struct ir_node *row, size_t length,
                           struct ir_node *point);
/* The place of the current steps in a table over the sequences of a scope, the innermost last. */
struct ir_node *ir_place_of_steps(struct ir_graph *graph, struct ir_scope scope);
/* The table of these reals and tables, one after another. */
struct ir_node *ir_pack(struct ir_graph *graph, ir_node_list items);
/* That many elements from a point on; with a size of 0, the element there. */
struct ir_node *ir_slice(struct ir_graph *graph, struct ir_node *table, struct ir_node *from,
                         size_t size);
struct ir_node *ir_search(struct ir_graph *graph, struct ir_node *knots, struct ir_node *x);
struct ir_node *ir_grid(struct ir_graph *graph, enum ir_grid grid);
struct ir_node *ir_unary(struct ir_graph *graph, enum ir_op op, struct ir_node *a);
struct ir_node *ir_binary(struct ir_graph *graph, enum ir_op op, struct ir_node *a,
                          struct ir_node *b);
struct ir_node *ir_ternary(struct ir_graph *graph, enum ir_op op, struct ir_node *a,
                           struct ir_node *b, struct ir_node *c);

struct ir_loop *ir_loop_open(struct ir_graph *graph, enum ir_loop_kind kind, struct ir_loop *outer);
/* Returns its index. Its `next` must be set before the loop is closed. */
size_t ir_loop_add_variable(struct ir_graph *graph, struct ir_loop *loop,
                            struct ir_variable variable);
void ir_loop_close(struct ir_loop *loop);
/* Gives each variable of a closed recipe the scope of only those variables that it is made from. */
void ir_loop_narrow(struct ir_graph *graph, struct ir_loop *loop);

/* A scope in closed loops, with the enclosing loops that their variables may depend on. */
struct ir_scope ir_scope_with_state(struct ir_scope scope);

struct ir_node *ir_step(struct ir_graph *graph, struct ir_loop *loop);
struct ir_node *ir_carried(struct ir_graph *graph, struct ir_loop *loop, size_t variable);
struct ir_node *ir_result(struct ir_graph *graph, struct ir_loop *loop, size_t variable);
struct ir_node *ir_store(struct ir_graph *graph, struct ir_loop *loop, size_t variable);

static inline unsigned ir_arity(const struct ir_node *node)
{
    return ir_op_info(node->op)->arity;
}

static inline bool ir_is_constant(const struct ir_node *node, double number)
{
    return node->op == IR_CONSTANT && node->number == number;
}

static inline bool ir_is_table(const struct ir_node *node)
{
    return node->size && node->type != IR_LIST;
}

/* Whether it is a copy of its operand, which a function of kernel/tables.cl has then changed. */
static inline bool ir_transforms_table(const struct ir_node *node)
{
    return node->op >= IR_SORT && node->op <= IR_CHOLESKY_ADJOINT;
}

/* Whether its table lies in the memory of its first operand. */
static inline bool ir_shares_table(const struct ir_node *node)
{
    return node->op == IR_ACCUMULATE || node->op == IR_SLICE;
}

/* How many numbers it holds. */
static inline size_t ir_width(const struct ir_node *node)
{
    return node->size ? node->size : 1;
}

/* Whether it is written out where it is used, and so is never computed or passed. */
static inline bool ir_is_immediate(const struct ir_node *node)
{
    return node->op == IR_CONSTANT || node->op == IR_BLANK || node->type == IR_LIST;
}

static inline bool ir_is_recipe(const struct ir_loop *loop)
{
    return loop->kind == IR_LOOP_PROCESS || loop->kind == IR_LOOP_SEQUENCE;
}

/* Whether it is a `while` that draws nothing, such as a search for a root. */
static inline bool ir_only_repeats(const struct ir_loop *loop)
{
    struct ir_sites sites = loop->draws.sites;
    return loop->kind == IR_LOOP_WHILE && !sites.streams && !sites.uniforms && !sites.normals;
}

/* Whether the node sees its loop from outside. */
static inline bool ir_follows_loop(const struct ir_node *node)
{
    return node->loop && node->op != IR_STEP && node->op != IR_CARRIED;
}

static inline bool ir_is_draw(const struct ir_node *node)
{
    return node->op == IR_DRAW_STREAM || node->op == IR_DRAW_UNIFORM ||
           node->op == IR_DRAW_NORMAL || node->op == IR_STREAM_END;
}

static inline bool ir_is_samples(const struct ir_node *node)
{
    return node->op == IR_NORMALS || node->op == IR_UNIFORMS;
}

static inline const struct ir_node *ir_unsnapped(const struct ir_node *node)
{
    return node->op == IR_SNAP ? node->operands[0] : node;
}

/* Of normals or uniforms. Sobol points have no dimensions for a stream that a step binds. */
static inline enum rng ir_generator_of(const struct ir_graph *graph, const struct ir_node *node)
{
    enum rng rng = graph->drawing.sampling.rng;
    return rng == RNG_SOBOL && !node->column ? RNG_MWC64X : rng;
}

/* Whether its samples are normals, straight from the path's own MWC64X. */
static inline bool ir_has_own_normals(const struct ir_graph *graph, const struct ir_node *node)
{
    return node->op == IR_NORMALS && node->operands[0]->op == IR_PATH &&
           ir_generator_of(graph, node) == RNG_MWC64X;
}

/* The variable that a node stands for, or NULL. */
const struct ir_variable *ir_variable_of(const struct ir_node *node);

/* For a read or a store, the point where padding begins that need not be computed, or NULL. A
 * variable that vectors of several lengths share has none. */
struct ir_node *ir_extent_of(const struct ir_node *node);

/* Lists the nodes that a node's value is directly made from, and returns their count. */
enum { IR_MOST_SOURCES = IR_MOST_OPERANDS + 4 };
unsigned ir_sources(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES]);

/* The innermost loop of that kind whose steps the node depends on, or NULL. */
struct ir_loop *ir_loop_around(const struct ir_node *node, enum ir_loop_kind kind);

/* The loop whose current or previous point this is, or NULL. */
struct ir_loop *ir_loop_of_point(const struct ir_node *point);

#endif

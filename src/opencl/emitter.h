/* The state of emission, shared by the files of this folder. */
#ifndef SPL_OPENCL_EMITTER_H
#define SPL_OPENCL_EMITTER_H

#include "base/text.h"
#include "opencl/branches.h"
#include "opencl/emit.h"

/* Where a table is. An input holds scalars; the others hold a `real` for each element. */
enum space { SPACE_INPUT, SPACE_PRIVATE, SPACE_SCRATCH };

struct expression {
    const char *text;
    bool needs_brackets;
    enum space space;
};

struct emitter {
    struct work *work;
    struct emit_request request;
    const struct branched *layout;
    struct text text;
    int indent;
    size_t names_made;
    size_t private_reals, scratch_reals; /* taken by tables so far */
    size_t bridge_reals;                 /* and for each level of the bridges over grids */
    enum space outputs;
    unsigned *uses;                  /* by node id */
    unsigned char *marks;            /* by node id, for stages.h to work with */
    struct expression *expressions;  /* by node id */
    struct expression *memories;     /* by node id, what it keeps from one step to the next */
    const struct ir_variable **rows; /* by node id, the variable in whose table it is made */
    struct expression **variables;   /* by loop id */
    struct map windows;              /* by `window` */
    const char **indices;            /* by loop id */
};

static inline bool is_varying(const struct emitter *emitter, const struct ir_node *node)
{
    return emitter->request.varying[node->id];
}

static inline const char *value_text(const struct emitter *emitter, const struct ir_node *node)
{
    return emitter->expressions[node->id].text;
}

static inline struct expression expression_of(const struct emitter *emitter,
                                              const struct ir_node *node)
{
    return emitter->expressions[node->id];
}

/* Whether it collects the old values of another variable, which it does before the step. */
static inline bool collects_state(const struct ir_loop *loop, const struct ir_variable *variable)
{
    return variable->collects && variable->next->op == IR_CARRIED && variable->next->loop == loop;
}

/* expressions.c */

PRINTF_LIKE(2) void emit_line(struct emitter *emitter, const char *format, ...);
const char *emit_ascii(struct work *work, const char *name, const char *fallback);
const char *emit_name(struct emitter *emitter, const char *name, const char *fallback);
const char *emit_type(enum ir_type type, bool has_lanes);
struct expression emit_constant(const struct emitter *emitter, const struct ir_node *node);
struct expression emit_pure(struct emitter *emitter, const struct ir_node *node);
/* Gives the node's value a name. */
struct expression emit_value(struct emitter *emitter, const struct ir_node *node,
                             const char *value);

/* gathers.c */

/* Declares what the node keeps from step to step, if it is a gather that gains by that. */
void gather_declare(struct emitter *emitter, const struct ir_node *node);
const char *gather_template(const struct emitter *emitter, const struct ir_node *node);
/* NULL if the operator's own template serves. */
const char *search_template(const struct emitter *emitter, const struct ir_node *node);

/* samples.c */

/* Declares the generator and the buffer of normals or uniforms. */
struct expression sampler_declare(struct emitter *emitter, const struct ir_node *node);
/* Emits the statements that draw the step's samples, unless they are in the buffer already. */
struct expression sampler_draw(struct emitter *emitter, const struct ir_node *node);

/* The same for the step named by `step`, of a sampler that takes its steps in order. */
struct expression sampler_draw_at(struct emitter *emitter, const struct ir_node *node,
                                  const char *step);
const char *sampler_steps(struct emitter *emitter, const struct ir_node *node);
/* The type of its generator's state, and the reals that this takes. */
const char *sampler_type(const struct emitter *emitter, const struct ir_node *node, size_t *reals);

/* windows.c */

/* These are the two above for a node that has a window. */
struct expression window_declare(struct emitter *emitter, const struct ir_node *node);
struct expression window_recall(struct emitter *emitter, const struct ir_node *node);

/* reuse.c */

/* The variable of `loop` whose table can take the place of variable `index` of `inner`, because
 * that is its next value and each old element is done with by the time that it is replaced. Failing
 * that, one that collects it, and so has a row for it. It is NULL if there is none. `inner` is a
 * statement of `body`. */
const struct ir_variable *reuse_find(const struct ir_schedule *path, const struct ir_loop *loop,
                                     ir_block body, const struct ir_loop *inner, size_t index);

/* tables.c */

struct expression emit_scratch(struct emitter *emitter, const char *name, size_t size);
/* It has `size` reals for each level of a bridge over the longest grid. */
struct expression emit_levels(struct emitter *emitter, const char *name, size_t size);
struct expression emit_array(struct emitter *emitter, const char *name, size_t size);
/* How far the element `index` lies from the start of its table, and that element itself. */
const char *offset_text(const struct emitter *emitter, struct expression table, const char *index);
const char *element_text(struct emitter *emitter, struct expression table, const char *index);
/* Names the part of `table` from the element `place` on. */
struct expression emit_view(struct emitter *emitter, const char *name, struct expression table,
                            const char *place);
/* Writes a real or a table into `table`, from the element `place` on. That may be NULL, for 0. */
void emit_copy(struct emitter *emitter, struct expression table, const char *place,
               const struct ir_node *value, struct expression source);
/* Emits the statements that make the node's table. */
struct expression emit_table(struct emitter *emitter, const struct ir_node *node);

#endif

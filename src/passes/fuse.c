/* Fusion: turns recipes and their reads into walks over a grid or a vector.
 *
 * Each walk that needs a recipe gets an instance of it, with only the variables that are asked for;
 * as its generator is one of them, every instance follows the same path. So nothing need be stored:
 * a read at any point at all is a walk up to that point. */
#include "base/bounds.h"
#include "base/diagnostic.h"
#include "passes/groups.h"
#include "passes/passes.h"

struct instance {
    const struct ir_loop *source; /* NULL for the program outside all loops */
    struct walk *walk;
    size_t *variables; /* one more than the index in the new loop, or 0 */
};

struct unfinished {
    struct instance *instance;
    size_t source_variable;
};

struct walk {
    struct ir_loop *loop;
    struct instance *context; /* where it runs */
    LIST(struct unfinished) unfinished;
};

struct task {
    const struct ir_node *node;
    struct instance *instance;
};

struct fusion {
    struct work *work;
    struct ir_graph *to;
    struct ir_liveness live;
    struct read_group **groups;
    struct instance root;
    struct map nodes;     /* by instance and old node */
    struct map instances; /* by walk and old loop, or by context and old guard */
    LIST(struct task) tasks;
    unsigned depth;
};

static struct ir_node *translate(struct fusion *fusion, const struct ir_node *node,
                                 struct instance *instance);

/* The instance of the innermost loop that `node` depends on. */
static struct instance *owner(const struct ir_node *node, struct instance *instance)
{
    while (instance->walk && instance->source != node->scope.innermost)
        instance = instance->walk->context;
    return instance;
}

static void **place_of(struct fusion *fusion, const struct ir_node *node, struct instance *instance)
{
    return map_place_of_pair(fusion->work, &fusion->nodes, owner(node, instance), node);
}

/* Over the same points as `source`. */
static struct walk *open_walk(struct fusion *fusion, const struct ir_loop *source,
                              struct instance *context)
{
    struct walk *walk = NEW(fusion->work, struct walk);
    walk->loop = ir_loop_open(fusion->to, ir_is_recipe(source) ? IR_LOOP_WALK : source->kind,
                              context->walk ? context->walk->loop : NULL);
    walk->loop->length = source->length;
    walk->loop->grid = source->grid;
    walk->context = context;
    return walk;
}

static struct instance *member(struct fusion *fusion, struct walk *walk,
                               const struct ir_loop *source)
{
    void **place = map_place_of_pair(fusion->work, &fusion->instances, walk, source);
    if (!*place) {
        struct instance *instance = NEW(fusion->work, struct instance);
        *instance = (struct instance){source, walk,
                                      NEW_ARRAY(fusion->work, size_t, source->variables.count)};
        *place = instance;
    }
    return *place;
}

static size_t carry(struct fusion *fusion, struct instance *instance, size_t index)
{
    if (!instance->variables[index]) {
        struct ir_variable variable = instance->source->variables.items[index];
        variable.initial = translate(fusion, variable.initial, instance);
        variable.next = variable.extent = NULL;
        instance->variables[index] =
            1 + ir_loop_add_variable(fusion->to, instance->walk->loop, variable);
        PUSH(fusion->work, instance->walk->unfinished, {instance, index});
    }
    return instance->variables[index] - 1;
}

static struct ir_node *next_value(struct fusion *fusion, struct instance *instance, size_t index)
{
    return translate(fusion, instance->source->variables.items[index].next, instance);
}

/* Translating one variable's step can bring in others. */
static void finish_variables(struct fusion *fusion, struct walk *walk)
{
    for (size_t i = 0; i < walk->unfinished.count; i++) {
        struct unfinished item = walk->unfinished.items[i];
        struct ir_node *next = next_value(fusion, item.instance, item.source_variable);
        walk->loop->variables.items[item.instance->variables[item.source_variable] - 1].next = next;
    }
}

static void span_all_points(struct ir_graph *graph, struct ir_loop *loop)
{
    loop->begin = ir_point(graph, loop->length ? 0 : 1);
    loop->end = loop->length ? ir_point(graph, loop->length)
                             : ir_unary(graph, IR_LENGTH, ir_grid(graph, loop->grid));
}

/* Has the enclosing loop keep the walk's state, and starts over only when the point moves back. */
static void close_resuming(struct fusion *fusion, struct walk *walk, struct ir_node *point)
{
    struct ir_graph *graph = fusion->to;
    struct ir_loop *loop = walk->loop, *outer = loop->outer;
    struct ir_node *zero = ir_point(graph, 0);
    size_t cursor = ir_loop_add_variable(
        graph, outer,
        (struct ir_variable){
            .initial = zero, .next = ir_binary(graph, IR_LATER, point, zero), .name = "cursor"});
    struct ir_node *reached = ir_carried(graph, outer, cursor);
    struct ir_node *restart = ir_binary(graph, IR_EARLIER, point, reached);
    loop->begin = ir_unary(graph, IR_NEXT, ir_ternary(graph, IR_PICK, restart, zero, reached));

    for (size_t i = 0; i < loop->variables.count; i++) {
        struct ir_variable *variable = &loop->variables.items[i];
        struct ir_node *kept =
            ir_carried(graph, outer, ir_loop_add_variable(graph, outer, *variable));
        variable->initial = ir_ternary(graph, IR_PICK, restart, variable->initial, kept);
    }
    ir_loop_close(loop);
    for (size_t i = 0; i < loop->variables.count; i++)
        outer->variables.items[cursor + 1 + i].next = ir_result(graph, loop, i);
}

/* A variable that takes the recipe's value as the walk passes `point`, and then keeps it. */
static size_t capture(struct fusion *fusion, struct instance *recipe, size_t index,
                      struct ir_node *point)
{
    struct ir_graph *graph = fusion->to;
    struct ir_loop *loop = recipe->walk->loop;
    struct ir_node *initial =
        translate(fusion, recipe->source->variables.items[index].initial, recipe);
    struct ir_node *value = next_value(fusion, recipe, index);
    size_t captured = ir_loop_add_variable(
        graph, loop, (struct ir_variable){.initial = initial, .name = "captured"});
    struct ir_node *is_there = ir_binary(graph, IR_SAME_POINT, ir_step(graph, loop), point);
    loop->variables.items[captured].next =
        ir_ternary(graph, IR_PICK, is_there, value, ir_carried(graph, loop, captured));
    return captured;
}

/* A variable that gathers `value` over the walk, as the table that `table` stands for. */
static size_t collect(struct fusion *fusion, const struct walk *walk, const struct ir_node *table,
                      struct ir_node *value)
{
    struct ir_variable variable = {
        .initial = ir_blank(fusion->to, table->type, table->size),
        .next = value,
        .collects = true,
        .name = table->name ? table->name : value->name,
    };
    return ir_loop_add_variable(fusion->to, walk->loop, variable);
}

/* The walk's variable that ends up with the value of `read`. */
static size_t serve(struct fusion *fusion, struct walk *walk, const struct read_group *group,
                    const struct ir_node *read)
{
    struct instance *recipe = member(fusion, walk, read->loop);
    if (read->op == IR_STORE)
        return collect(fusion, walk, read, next_value(fusion, recipe, read->variable));
    const struct ir_node *point = read->operands[0];
    bool ends_there = (group->has_one_point && !group->needs_all_points) ||
                      (read->loop->length && ir_is_constant(point, (double)read->loop->length - 1));
    return ends_there
               ? carry(fusion, recipe, read->variable)
               : capture(fusion, recipe, read->variable, translate(fusion, point, walk->context));
}

static struct ir_node *last_point(struct fusion *fusion, ir_node_list reads,
                                  struct instance *context)
{
    struct ir_node *last = NULL;
    for (size_t i = 0; i < reads.count; i++) {
        struct ir_node *point = translate(fusion, reads.items[i]->operands[0], context);
        last = last && last != point ? ir_binary(fusion->to, IR_LATER, last, point) : point;
    }
    return last;
}

static void walk_for_reads(struct fusion *fusion, const struct read_group *group,
                           struct instance *context)
{
    struct ir_graph *graph = fusion->to;
    ir_node_list reads = group->reads;
    size_t *variables = NEW_ARRAY(fusion->work, size_t, reads.count);
    struct walk *walk = open_walk(fusion, reads.items[0]->loop, context);
    for (size_t i = 0; i < reads.count; i++)
        variables[i] = serve(fusion, walk, group, reads.items[i]);
    finish_variables(fusion, walk);

    span_all_points(graph, walk->loop);
    struct ir_node *last = group->needs_all_points ? NULL : last_point(fusion, reads, context);
    /* Even an empty vector has a first step, which a bad index reads. */
    if (!last && ir_extent_of(reads.items[0]))
        last =
            ir_unary(graph, IR_PREVIOUS, translate(fusion, ir_extent_of(reads.items[0]), context));
    if (last)
        walk->loop->end = ir_unary(graph, IR_NEXT, last);
    if (group->can_resume)
        close_resuming(fusion, walk, last);
    else
        ir_loop_close(walk->loop);
    for (size_t i = 0; i < reads.count; i++)
        *place_of(fusion, reads.items[i], context) = ir_result(graph, walk->loop, variables[i]);
}

static struct ir_node *translate_read(struct fusion *fusion, const struct ir_node *read,
                                      struct instance *instance)
{
    if (fusion->groups[read->id]) {
        walk_for_reads(fusion, fusion->groups[read->id], instance);
        return *place_of(fusion, read, instance);
    }
    struct instance *recipe = member(fusion, instance->walk, read->loop);
    if (read->operands[0]->op == IR_STEP)
        return next_value(fusion, recipe, read->variable);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a read that is in step has a walk */
    return ir_carried(fusion->to, instance->walk->loop, carry(fusion, recipe, read->variable));
}

static struct ir_node *translate_table(struct fusion *fusion, const struct ir_node *table,
                                       struct instance *context)
{
    struct walk *walk = open_walk(fusion, table->loop, context);
    size_t variable =
        collect(fusion, walk, table,
                translate(fusion, table->operands[0], member(fusion, walk, table->loop)));
    finish_variables(fusion, walk);
    span_all_points(fusion->to, walk->loop);
    ir_loop_close(walk->loop);
    struct ir_node *result = ir_result(fusion->to, walk->loop, variable);
    result->name = table->name;
    return result;
}

/* A loop that already has bounds is copied whole. */
static struct ir_node *translate_result(struct fusion *fusion, const struct ir_node *result,
                                        struct instance *context)
{
    const struct ir_loop *source = result->loop;
    void **place = map_place_of_pair(fusion->work, &fusion->instances, context, source);
    if (!*place) {
        struct walk *walk = open_walk(fusion, source, context);
        *place = member(fusion, walk, source);
        walk->loop->begin = translate(fusion, source->begin, context);
        walk->loop->end = translate(fusion, source->end, *place);
        for (size_t i = 0; i < source->variables.count; i++)
            if (fusion->live.variables[source->id][i])
                carry(fusion, *place, i);
        finish_variables(fusion, walk);
        ir_loop_close(walk->loop);
    }
    const struct instance *copy = *place;
    return ir_result(fusion->to, copy->walk->loop, copy->variables[result->variable] - 1);
}

static struct ir_node *translate_loop_node(struct fusion *fusion, const struct ir_node *node,
                                           struct instance *instance)
{
    if (instance->walk && !ir_follows_loop(node))
        return node->op == IR_STEP ? ir_step(fusion->to, instance->walk->loop)
                                   : ir_carried(fusion->to, instance->walk->loop,
                                                carry(fusion, instance, node->variable));
    switch (node->op) {
    case IR_READ:
    case IR_STORE:
        return translate_read(fusion, node, instance);
    case IR_TABULATE:
        return translate_table(fusion, node, instance);
    default:
        return translate_result(fusion, node, instance);
    }
}

/* Returns NULL, having queued an operand, if one is not translated yet. */
static struct ir_node *translate_pure_node(struct fusion *fusion, const struct ir_node *node,
                                           struct instance *instance)
{
    struct ir_node draft = *node;
    for (unsigned i = 0; i < ir_arity(node); i++) {
        draft.operands[i] = *place_of(fusion, node->operands[i], instance);
        if (!draft.operands[i]) {
            PUSH(fusion->work, fusion->tasks,
                 {node->operands[i], owner(node->operands[i], instance)});
            return NULL;
        }
    }
    return ir_add(fusion->to, draft);
}

/* Expressions can be very deep, so they use a stack of tasks; only loops recurse. */
static struct ir_node *translate(struct fusion *fusion, const struct ir_node *node,
                                 struct instance *instance)
{
    if (++fusion->depth > LIMIT_TRACE_CHAIN)
        fail_limit(fusion->work, node->span ? *node->span : NO_SPAN, NULL,
                   "traces and vectors build on each other in a chain longer than",
                   LIMIT_TRACE_CHAIN, "links");
    size_t floor = fusion->tasks.count;
    PUSH(fusion->work, fusion->tasks, {node, owner(node, instance)});
    while (fusion->tasks.count > floor) {
        struct task task = LAST(fusion->tasks);
        void **place = place_of(fusion, task.node, task.instance);
        fusion->to->span = task.node->span;
        if (!*place)
            *place = task.node->loop ? translate_loop_node(fusion, task.node, task.instance)
                                     : translate_pure_node(fusion, task.node, task.instance);
        fusion->tasks.count -= *place != NULL;
    }
    fusion->depth--;
    return *place_of(fusion, node, instance);
}

void pass_fuse(const struct ir_graph *from, struct ir_graph *to)
{
    struct fusion fusion = {
        .work = to->work, .to = to, .live = ir_find_live(to->work, from, from->outputs, NULL)};
    fusion.groups = groups_find(to->work, from, fusion.live.nodes);
    for (size_t i = 0; i < from->outputs.count; i++)
        PUSH(to->work, to->outputs, translate(&fusion, from->outputs.items[i], &fusion.root));
}

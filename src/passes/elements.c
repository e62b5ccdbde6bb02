/* Computes an element of a map where it is asked for. Otherwise a vector that is made afresh in
 * each step, and looked into at one place, would be made in full. */
#include "ir/rewrite.h"
#include "passes/passes.h"

enum {
    /* A vector with more readers may as well be made. */
    MOST_READS = 8,
    MOST_COPIED_NODES = 500,
};

/* A map's step, with `point` for its index. */
struct copy {
    struct ir_graph *graph;
    const struct ir_loop *loop;
    struct ir_node *point;
    unsigned *nodes_left;
    struct map nodes;
};

static struct ir_node *element_of(struct ir_graph *graph, struct ir_node *node,
                                  unsigned *nodes_left);

/* The others take only points that all lanes share. */
static bool takes_any_point(const struct ir_node *node)
{
    if (node->type == IR_POINT)
        return node->op == IR_INDEX || node->op == IR_SEARCH || node->op == IR_FLATTEN ||
               node->op == IR_LATER;
    return ir_op_info(node->op)->opencl && node->type != IR_GENERATOR && node->op != IR_PICK;
}

static bool reads_sequence(const struct ir_node *node)
{
    return node->op == IR_READ && node->loop->kind == IR_LOOP_SEQUENCE;
}

/* Returns NULL if the node needs earlier steps, or a loop or a table that belongs to its step. */
static struct ir_node *copy_node(struct copy *copy, struct ir_node *node)
{
    struct ir_graph *graph = copy->graph;
    const uint64_t depth = UINT64_C(1) << copy->loop->depth;
    if (!(node->scope.depths & depth))
        return node;
    if (node->op == IR_STEP)
        return copy->point;
    void **place = map_place_of_pair(graph->work, &copy->nodes, node, NULL);
    if (*place)
        return *place;
    bool is_copyable =
        reads_sequence(node) ? !(node->loop->scope.depths & depth) : takes_any_point(node);
    if (!is_copyable || !*copy->nodes_left)
        return NULL;
    --*copy->nodes_left;
    struct ir_node draft = *node;
    for (unsigned i = 0; i < ir_arity(node); i++) {
        draft.operands[i] = copy_node(copy, node->operands[i]);
        if (!draft.operands[i])
            return NULL;
    }
    graph->span = node->span;
    return *place = element_of(graph, ir_add(graph, draft), copy->nodes_left);
}

static struct ir_node *step_at(struct ir_graph *graph, const struct ir_loop *loop,
                               struct ir_node *value, struct ir_node *point, unsigned *nodes_left)
{
    return copy_node(&(struct copy){graph, loop, point, .nodes_left = nodes_left}, value);
}

/* The read that gives the node, as an element of a vector or of a matrix, or else NULL. A map that
 * lies outside the node's loop is made once for many reads, and so does not count. */
static const struct ir_node *read_behind(const struct ir_node *node)
{
    const struct ir_node *read = node->op == IR_LOOKUP ? node->operands[0] : node;
    bool is_at_one_place =
        !node->size && reads_sequence(read) && !ir_loop_of_point(read->operands[0]);
    return is_at_one_place && ir_variable_of(read)->scope.innermost == node->scope.innermost ? read
                                                                                             : NULL;
}

static struct ir_node *element_of(struct ir_graph *graph, struct ir_node *node,
                                  unsigned *nodes_left)
{
    const struct ir_node *read = read_behind(node);
    if (!read)
        return node;
    struct ir_node *value = ir_variable_of(read)->next;
    if (read != node)
        value = value->op == IR_STORE && !ir_variable_of(value)->size
                    ? step_at(graph, value->loop, ir_variable_of(value)->next, node->operands[1],
                              nodes_left)
                    : NULL;
    value = value ? step_at(graph, read->loop, value, read->operands[0], nodes_left) : NULL;
    return value ? value : node;
}

struct readers {
    const bool *varying;
    struct map counts; /* by variable */
};

static unsigned *count_of(struct work *work, struct readers *readers, const struct ir_node *read)
{
    void **place = map_place_of_pair(work, &readers->counts, ir_variable_of(read), NULL);
    if (!*place)
        *place = NEW(work, unsigned);
    return *place;
}

static struct ir_node *compute_element(struct ir_rewriter *rewriter, const struct ir_node *old,
                                       struct ir_node draft)
{
    struct readers *readers = rewriter->state;
    struct ir_node *node = ir_add(rewriter->to, draft);
    const struct ir_node *read = read_behind(old);
    if (!read || read->operands[0]->op == IR_CONSTANT ||
        *count_of(rewriter->to->work, readers, read) > MOST_READS)
        return node;
    bool is_made_once_a_run = !old->scope.depths && readers->varying[old->id] &&
                              !readers->varying[ir_variable_of(read)->next->id];
    return is_made_once_a_run ? node
                              : element_of(rewriter->to, node, &(unsigned){MOST_COPIED_NODES});
}

void pass_compute_elements(const struct ir_graph *from, struct ir_graph *to)
{
    struct readers readers = {.varying = ir_find_varying(to->work, from)};
    const bool *live = ir_find_live(to->work, from, from->outputs, NULL).nodes;
    for (size_t id = 0; id < from->nodes.count; id++) {
        const struct ir_node *read = live[id] ? read_behind(from->nodes.items[id]) : NULL;
        if (read)
            ++*count_of(to->work, &readers, read);
    }
    ir_rewrite(from, to, compute_element, &readers);
}

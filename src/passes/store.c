/* Decides which vectors are kept in memory.
 *
 * Fusion computes a sequence afresh wherever it is read, which costs nothing for a vector that is
 * only mapped and folded. A vector is stored where that would repeat much work: when an inner loop
 * or every path reads it, or it is read out of order, or at many single points. */
#include "ir/rewrite.h"
#include "passes/groups.h"
#include "passes/passes.h"

/* Each such point costs a variable and a test in every step. */
enum { MOST_CAPTURED_POINTS = 4 };

struct usage {
    unsigned single_points;
    bool is_stored;
};

static struct usage *usage_of(struct work *work, struct map *usages, const struct ir_node *node)
{
    void **place = map_place_of_pair(work, usages, ir_variable_of(node), NULL);
    if (!*place)
        *place = NEW(work, struct usage);
    return *place;
}

static bool reads_sequence(const struct ir_node *node)
{
    return node->op == IR_READ && node->loop->kind == IR_LOOP_SEQUENCE;
}

static bool is_repeated(const struct ir_node *read)
{
    const struct ir_scope *reader =
        groups_in_step(read) ? &ir_loop_of_point(read->operands[0])->scope : &read->scope;
    return reader->innermost != read->loop->scope.innermost;
}

static struct map find_usages(struct work *work, const struct ir_graph *graph)
{
    const bool *live = ir_find_live(work, graph, graph->outputs, NULL).nodes;
    const bool *varying = ir_find_varying(work, graph);
    struct map usages = {0};
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (!live[id] || (node->op != IR_STORE && !reads_sequence(node)))
            continue;
        struct usage *usage = usage_of(work, &usages, node);
        usage->single_points += node->op == IR_READ && !groups_in_step(node);
        bool serves_all_paths =
            varying[id] && !varying[ir_variable_of(node)->next->id] && !node->scope.depths;
        usage->is_stored |= node->op == IR_STORE || is_repeated(node) || serves_all_paths ||
                            usage->single_points > MOST_CAPTURED_POINTS;
    }
    return usages;
}

/* Samples that are drawn with their step's already lie in a table. */
static struct ir_node *read_from_samples(struct ir_graph *graph, const struct ir_node *read)
{
    const struct ir_node *element = ir_variable_of(read)->next;
    if (element->op != IR_LOOKUP || !ir_is_samples(element->operands[0]))
        return NULL;
    struct ir_node *const *place = element->operands[1]->operands;
    if (element->operands[1]->op != IR_FLATTEN || ir_loop_of_point(place[0]) != read->loop ||
        place[2]->op != IR_CONSTANT)
        return NULL;
    return ir_binary(graph, IR_LOOKUP, element->operands[0],
                     ir_ternary(graph, IR_FLATTEN, read->operands[0], place[1], place[2]));
}

/* An element that is itself a table is only ever looked into, and so needs no copy. */
static struct ir_node *read_from_store(struct ir_rewriter *rewriter, const struct ir_node *old,
                                       struct ir_node draft)
{
    struct ir_graph *graph = rewriter->to;
    const struct ir_node *old_read = old->op == IR_LOOKUP ? old->operands[0] : old;
    if (!reads_sequence(old_read) || old->size ||
        !usage_of(graph->work, rewriter->state, old_read)->is_stored)
        return ir_add(graph, draft);

    const struct ir_node *read = old->op == IR_LOOKUP ? draft.operands[0] : &draft;
    struct ir_node *sample = old->op == IR_READ ? read_from_samples(graph, read) : NULL;
    if (sample)
        return sample;
    struct ir_node *table = ir_store(graph, read->loop, read->variable);
    struct ir_node *point = read->operands[0];
    if (old->op == IR_LOOKUP)
        point = ir_flatten(graph, point, read->size, draft.operands[1]);
    return ir_binary(graph, IR_LOOKUP, table, point);
}

void pass_store_vectors(const struct ir_graph *from, struct ir_graph *to)
{
    struct map usages = find_usages(to->work, from);
    ir_rewrite(from, to, read_from_store, &usages);
}

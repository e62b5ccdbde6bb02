#include "ir/abreast.h"

enum {
    MOST_LANES = 64,
    FEWEST_STEPS = 5,
    /* In all its steps. Less would not pay for making the second machine. */
    FEWEST_OPERATIONS = 5000,
    MOST_NUMBERS_IN_LANES = 1 << 18,
    LIKELY_REPEATS = 16,
};

static double count_operations(ir_block block)
{
    double count = 0;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_loop *loop = block.items[i].loop;
        count += block.items[i].node ? 1
                                     : (double)(loop->length ? loop->length : LIKELY_REPEATS) *
                                           count_operations(block.items[i].body);
    }
    return count;
}

/* Lanes draw nothing, add to no table in place, and go through an inner loop together. It adds the
 * sizes of their tables to `*numbers`. */
static bool suits_lanes(ir_block block, size_t *numbers)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        const struct ir_loop *loop = block.items[i].loop;
        if (node && (ir_is_samples(node) || node->type == IR_GENERATOR || node->op == IR_ZEROS ||
                     node->op == IR_ACCUMULATE || node->size == IR_GRID_SIZED))
            return false;
        if (!node && ((loop->kind == IR_LOOP_WALK &&
                       (!loop->length || loop->begin->scope.depths || loop->end->scope.depths)) ||
                      !suits_lanes(block.items[i].body, numbers)))
            return false;
        *numbers += node ? node->size : 0;
    }
    return true;
}

struct division {
    struct work *work;
    const struct ir_schedule *schedule;
    /* By node id. */
    bool *is_serial, *is_together, *is_listed;
};

typedef bool node_visitor(struct division *division, const struct ir_node *node, void *data);

/* Visits what a statement uses, and returns whether the visitor held for any of it. */
static bool visit_uses(struct division *division, const struct ir_statement *statement,
                       node_visitor *visit, void *data)
{
    const struct ir_node *node = statement->node;
    const struct ir_loop *loop = statement->loop;
    bool holds = false;
    if (node) {
        for (unsigned i = 0; i < ir_arity(node); i++) {
            const struct ir_node *used = node->operands[i];
            /* A list has no cells: `pack` reaches through it. */
            for (; used->op == IR_ITEM; used = used->operands[1])
                holds |= visit(division, used->operands[0], data);
            holds |= visit(division, used, data);
        }
        return holds;
    }
    holds |= visit(division, loop->begin, data);
    holds |= visit(division, loop->end, data);
    for (size_t i = 0; i < loop->variables.count; i++) {
        if (!ir_carries(division->schedule, loop, i))
            continue;
        holds |= visit(division, loop->variables.items[i].initial, data);
        holds |= visit(division, loop->variables.items[i].next, data);
    }
    for (size_t i = 0; i < statement->body.count; i++)
        holds |= visit_uses(division, &statement->body.items[i], visit, data);
    return holds;
}

static bool is_serial(struct division *division, const struct ir_node *node, void *data)
{
    (void)data;
    return division->is_serial[node->id];
}

/* Lists each node once: those of `together` if they are wanted, and otherwise the others. */
struct listing {
    ir_node_list *nodes;
    bool wants_together;
};

static bool list(struct division *division, const struct ir_node *node, void *data)
{
    const struct listing *listing = data;
    if (division->is_together[node->id] == listing->wants_together &&
        !division->is_listed[node->id]) {
        division->is_listed[node->id] = true;
        PUSH(division->work, *listing->nodes, (struct ir_node *)node);
    }
    return false;
}

static void mark(const struct ir_statement *statement, bool *marks)
{
    if (statement->node)
        marks[statement->node->id] = true;
    for (size_t i = 0; i < statement->body.count; i++)
        mark(&statement->body.items[i], marks);
}

static void divide(struct division *division, const struct ir_statement *whole,
                   struct ir_abreast *abreast)
{
    bool *is_serial_loop = NEW_ARRAY(division->work, bool, division->schedule->graph->loops.count);
    for (size_t i = 0; i < whole->body.count; i++) {
        const struct ir_statement *statement = &whole->body.items[i];
        const struct ir_node *node = statement->node;
        bool waits = visit_uses(division, statement, is_serial, NULL) ||
                     (node && node->op == IR_CARRIED) ||
                     (node && node->op == IR_RESULT && is_serial_loop[node->loop->id]);
        if (!node)
            is_serial_loop[statement->loop->id] = waits;
        mark(statement, waits ? division->is_serial : division->is_together);
        ir_block *part = waits ? &abreast->in_turn : &abreast->together;
        PUSH(division->work, *part, *statement);
    }
}

struct ir_abreast *ir_abreast_new(struct work *work, const struct ir_schedule *schedule,
                                  const struct ir_statement *statement)
{
    const struct ir_loop *loop = statement->loop;
    double steps = (double)loop->length, operations = count_operations(statement->body);
    size_t numbers = 0, nodes = schedule->graph->nodes.count;
    if (loop->length < FEWEST_STEPS || steps * operations < FEWEST_OPERATIONS + (double)nodes ||
        !suits_lanes(statement->body, &numbers) || numbers > MOST_NUMBERS_IN_LANES / MOST_LANES)
        return NULL;

    struct division division = {work, schedule, NEW_ARRAY(work, bool, nodes),
                                NEW_ARRAY(work, bool, nodes), NEW_ARRAY(work, bool, nodes)};
    struct ir_abreast *abreast = NEW(work, struct ir_abreast);
    divide(&division, statement, abreast);
    if (2 * count_operations(abreast->together) < operations)
        return NULL;
    for (size_t i = 0; i < abreast->together.count; i++)
        visit_uses(&division, &abreast->together.items[i], list,
                   &(struct listing){&abreast->shared, false});
    visit_uses(&division, &(struct ir_statement){.loop = loop, .body = abreast->in_turn}, list,
               &(struct listing){&abreast->handed, true});
    size_t rounds = (loop->length + MOST_LANES - 1) / MOST_LANES;
    abreast->lanes = (loop->length + rounds - 1) / rounds;
    return abreast;
}

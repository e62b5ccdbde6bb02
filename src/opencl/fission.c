/* Cuts a loop where one slow operation waits for another, as an exponential does for a division.
 * A CPU looks only so far ahead, so it overlaps more steps of two short loops than of a long one.
 */
#include "opencl/stages.h"

enum {
    SLOW = 8, /* in additions */
    FEWEST_STEPS = 16,
    /* Each value that is handed on takes a table, and these have to stay in the nearest cache. */
    MOST_HANDED_REALS = 256,
};

enum { IN_BODY = 1, FOLLOWS_SLOW = 2, IN_SECOND = 4, IS_HANDED = 8 };

static bool is_slow(const struct emitter *emitter, const struct ir_node *node)
{
    return is_varying(emitter, node) && ir_op_cost(node->op) >= SLOW;
}

static unsigned marks_of_operands(const struct emitter *emitter, const struct ir_node *node)
{
    unsigned marks = 0;
    for (unsigned i = 0; i < ir_arity(node); i++)
        marks |= emitter->marks[node->operands[i]->id];
    return marks;
}

/* The second stage starts at each slow node that follows another. */
static bool mark_cut(struct emitter *emitter, ir_block body)
{
    bool has_cut = false;
    for (size_t i = 0; i < body.count; i++) {
        const struct ir_node *node = body.items[i].node;
        bool follows = marks_of_operands(emitter, node) & FOLLOWS_SLOW;
        bool is_cut = follows && is_slow(emitter, node);
        emitter->marks[node->id] = IN_BODY | (is_cut ? IN_SECOND : 0) |
                                   (follows || is_slow(emitter, node) ? FOLLOWS_SLOW : 0);
        has_cut |= is_cut;
    }
    return has_cut;
}

/* Returns false if a state carries the second stage's work back into the next step's first. */
static bool mark_second_stage(struct emitter *emitter, ir_block body)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = 0; i < body.count; i++) {
            const struct ir_node *node = body.items[i].node;
            unsigned sources = node->op == IR_CARRIED
                                   ? emitter->marks[ir_variable_of(node)->next->id]
                                   : marks_of_operands(emitter, node);
            if (!(sources & IN_SECOND) || emitter->marks[node->id] & IN_SECOND)
                continue;
            if (is_slow(emitter, node))
                return false;
            emitter->marks[node->id] |= IN_SECOND;
            has_grown = true;
        }
    }
    return true;
}

/* The second stage can read a table again, as it alone writes to any that is updated in place. */
static bool is_read_again(const struct emitter *emitter, const struct ir_node *node)
{
    return node->op == IR_LOOKUP && !(marks_of_operands(emitter, node) & IN_BODY);
}

static void hand_on(struct emitter *emitter, ir_node_list *handed, struct ir_node *node)
{
    unsigned char *marks = &emitter->marks[node->id];
    if (*marks & IN_BODY && !(*marks & (IN_SECOND | IS_HANDED)) && !is_read_again(emitter, node)) {
        *marks |= IS_HANDED;
        PUSH(emitter->work, *handed, node);
    }
}

static struct stages divide(struct emitter *emitter, const struct ir_loop *loop, struct stage whole)
{
    struct stages stages = {.count = 2, .is_plain = true};
    for (size_t i = 0; i < whole.body.count; i++) {
        const struct ir_node *node = whole.body.items[i].node;
        bool is_second = emitter->marks[node->id] & IN_SECOND;
        PUSH(emitter->work, stages.each[is_second].body, {.node = node});
        if (!is_second && is_read_again(emitter, node))
            PUSH(emitter->work, stages.each[1].body, {.node = node});
        for (unsigned j = 0; is_second && j < ir_arity(node); j++)
            hand_on(emitter, &stages.handed, node->operands[j]);
    }
    for (size_t i = 0; i < MOST_STAGES; i++)
        stages.each[i].assigns = NEW_ARRAY(emitter->work, bool, loop->variables.count);
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        if (!whole.assigns[i])
            continue;
        bool is_second = emitter->marks[variable->next->id] & IN_SECOND ||
                         (variable->collects && !collects_state(loop, variable));
        stages.each[is_second].assigns[i] = true;
        if (is_second)
            hand_on(emitter, &stages.handed, variable->next);
    }
    return stages;
}

static bool can_hand_on(const struct emitter *emitter, const struct ir_loop *loop,
                        ir_node_list handed)
{
    for (size_t i = 0; i < handed.count; i++)
        if (handed.items[i]->type != IR_REAL || !is_varying(emitter, handed.items[i]))
            return false;
    return handed.count * loop->length <= MOST_HANDED_REALS;
}

void fission_cut(struct emitter *emitter, const struct ir_loop *loop, struct stages *stages)
{
    struct stage whole = stages->each[0];
    /* A GPU overlaps its threads instead, and has little room for tables. */
    if (emitter->request.lanes == 1 || loop->length < FEWEST_STEPS || loop->wraps)
        return;
    for (size_t i = 0; i < whole.body.count; i++)
        if (!whole.body.items[i].node || whole.body.items[i].node->size)
            return;
    if (mark_cut(emitter, whole.body) && mark_second_stage(emitter, whole.body)) {
        struct stages divided = divide(emitter, loop, whole);
        if (can_hand_on(emitter, loop, divided.handed))
            *stages = divided;
    }
    stages_clear_marks(emitter, whole.body);
}

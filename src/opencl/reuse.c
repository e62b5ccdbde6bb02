/* A state that is a vector is replaced in each step. Mostly element i is made from the old element
 * i alone, and then the step can work in place: that saves a table, and copying it. */
#include "opencl/emitter.h"

struct search {
    const struct ir_loop *loop, *inner;
    size_t state;
    bool has_reached_inner, has_passed_inner, is_needed_later;
};

static bool is_old_table(const struct search *search, const struct ir_node *node)
{
    return node->op == IR_CARRIED && node->loop == search->loop && node->variable == search->state;
}

static void search_node(struct search *search, const struct ir_node *node)
{
    bool reads_own_element = node->op == IR_LOOKUP && node->operands[1]->op == IR_STEP &&
                             node->operands[1]->loop == search->inner && !search->has_passed_inner;
    for (unsigned i = 0; i < ir_arity(node); i++)
        /* An item is only read when its list is packed. */
        if (is_old_table(search, node->operands[i]) && !reads_own_element &&
            (search->has_reached_inner || node->op == IR_ITEM))
            search->is_needed_later = true;
}

static void search_variables(struct search *search, const struct ir_loop *loop)
{
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        search->is_needed_later |=
            is_old_table(search, variable->initial) ||
            (is_old_table(search, variable->next) && !collects_state(loop, variable));
    }
}

static void search_block(struct search *search, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        if (statement->node)
            search_node(search, statement->node);
        if (statement->loop)
            search_variables(search, statement->loop);
        search->has_reached_inner |= statement->loop == search->inner;
        search_block(search, statement->body);
        search->has_passed_inner |= statement->loop == search->inner;
    }
}

const struct ir_variable *reuse_find(const struct ir_schedule *path, const struct ir_loop *loop,
                                     ir_block body, const struct ir_loop *inner, size_t index)
{
    const struct ir_variable *collected = &inner->variables.items[index];
    if (!collected->collects || collected->next->size)
        return NULL;
    const struct ir_variable *collector = NULL;
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *state = &loop->variables.items[i];
        if (!ir_carries(path, loop, i) || state->next->op != IR_RESULT ||
            ir_variable_of(state->next) != collected)
            continue;
        if (state->collects) {
            collector = state;
            continue;
        }
        /* Such an element is written before its step has read the old one. */
        struct search search = {loop, inner, i,
                                .is_needed_later = collects_state(inner, collected)};
        search_variables(&search, loop);
        search_block(&search, body);
        return search.is_needed_later ? NULL : state;
    }
    return collector;
}

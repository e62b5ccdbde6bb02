#include "opencl/stages.h"

enum {
    WORTH_A_SHORT_BODY = 8, /* in additions */
    MOST_KEYS = 16,         /* each takes a pass over the body */
};

void stages_clear_marks(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        if (block.items[i].node)
            emitter->marks[block.items[i].node->id] = 0;
        stages_clear_marks(emitter, block.items[i].body);
    }
}

static bool is_plain(ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        if (block.items[i].loop || !is_plain(block.items[i].body) ||
            (node && node->size && node->op != IR_CARRIED && !ir_shares_table(node)) ||
            (node && node->op == IR_EXP_FOLLOWING))
            return false;
    }
    return true;
}

static struct stage with_head(struct emitter *emitter, const struct ir_loop *loop,
                              struct stage whole)
{
    struct stage stage = {.assigns = whole.assigns};
    for (size_t i = 0; i < whole.body.count; i++) {
        const struct ir_node *node = whole.body.items[i].node;
        bool is_head = node && (node->op == IR_STEP || (!node->loop && !is_varying(emitter, node)));
        for (unsigned j = 0; is_head && j < ir_arity(node); j++)
            is_head =
                node->operands[j]->scope.innermost != loop || emitter->marks[node->operands[j]->id];
        if (is_head)
            emitter->marks[node->id] = true;
        ir_block *block = is_head ? &stage.head : &stage.body;
        PUSH(emitter->work, *block, whole.body.items[i]);
    }
    stages_clear_marks(emitter, stage.head);
    return stage;
}

static void need(struct emitter *emitter, const struct ir_loop *loop, const struct ir_node *node)
{
    emitter->marks[node->id] = node->scope.innermost == loop;
}

/* The statements that the marked nodes need. It marks what those need in turn, of this loop. */
static ir_block needed_of(struct emitter *emitter, const struct ir_loop *loop, ir_block block)
{
    ir_block backwards = {0}, needed = {0};
    for (size_t i = block.count; i-- > 0;) {
        struct ir_statement statement = block.items[i];
        const struct ir_node *node = statement.node;
        statement.body = needed_of(emitter, loop, statement.body);
        if (node ? !emitter->marks[node->id] : !statement.body.count)
            continue;
        if (!node)
            need(emitter, loop, statement.choice->operands[0]);
        for (unsigned j = 0; node && j < ir_arity(node); j++)
            need(emitter, loop, node->operands[j]);
        PUSH(emitter->work, backwards, statement);
    }
    while (backwards.count)
        PUSH(emitter->work, needed, backwards.items[--backwards.count]);
    return needed;
}

/* What a stage needs of `body`. It leaves marks on what it needs of the head. */
static ir_block pruned(struct emitter *emitter, const struct ir_loop *loop, const bool *assigns,
                       ir_node_list handed, ir_block body)
{
    for (size_t i = 0; i < loop->variables.count; i++)
        if (assigns[i])
            need(emitter, loop, loop->variables.items[i].next);
    for (size_t i = 0; i < handed.count; i++)
        need(emitter, loop, handed.items[i]);
    ir_block needed = needed_of(emitter, loop, body);
    stages_clear_marks(emitter, body);
    return needed;
}

/* A branch is left out, as it is skipped anyway. */
static unsigned cost_of(const struct emitter *emitter, ir_block block)
{
    unsigned cost = 0;
    for (size_t i = 0; i < block.count; i++)
        if (block.items[i].node && is_varying(emitter, block.items[i].node))
            cost += ir_op_cost(block.items[i].node->op);
    return cost;
}

/* Gives the stage the key that saves most, if any saves enough. */
static void choose_key(struct emitter *emitter, const struct ir_loop *loop, struct stage *stage)
{
    unsigned to_beat = cost_of(emitter, stage->body) + 1, keys = 0;
    for (size_t i = 0; i < stage->head.count && keys < MOST_KEYS; i++) {
        const struct ir_node *key = stage->head.items[i].node;
        int cases = ir_compares(key->op) ? 2 : key->op == IR_LOOKUP && key->type == IR_BOOL ? 2 : 0;
        cases += key->type == IR_REAL && !key->size && key->op != IR_POSITION;
        for (int is_true = 0; is_true < cases; is_true++, keys++) {
            ir_block body = zeros_assume(emitter, stage->head, stage->body, key, is_true);
            unsigned cost =
                WORTH_A_SHORT_BODY +
                cost_of(emitter, pruned(emitter, loop, stage->assigns, (ir_node_list){0}, body));
            stages_clear_marks(emitter, stage->head);
            if (cost < to_beat) {
                to_beat = cost;
                stage->key = key;
                stage->is_key_true = is_true;
            }
        }
    }
}

/* The statements of `block` that are in `part`, or those that are not. Neither has a branch. */
static ir_block filtered(struct emitter *emitter, ir_block block, ir_block part, bool is_in)
{
    ir_block kept = {0};
    for (size_t i = 0; i < part.count; i++)
        emitter->marks[part.items[i].node->id] = true;
    for (size_t i = 0; i < block.count; i++)
        if (emitter->marks[block.items[i].node->id] == is_in)
            PUSH(emitter->work, kept, block.items[i]);
    stages_clear_marks(emitter, part);
    return kept;
}

static ir_block joined(struct emitter *emitter, ir_block first, ir_block second)
{
    ir_block both = {0};
    for (size_t i = 0; i < first.count + second.count; i++)
        PUSH(emitter->work, both, i < first.count ? first.items[i] : second.items[i - first.count]);
    return both;
}

static bool is_index(const struct ir_node *node)
{
    return node->op == IR_POSITION || node->op == IR_CONSTANT;
}

/* Whether it is True wherever it is not False, as it cannot be NaN. */
static bool is_decided(const struct ir_node *key)
{
    return ir_compares(key->op) && is_index(key->operands[0]) && is_index(key->operands[1]);
}

/* Leaves in each head only what the key needs, and in each body only what its stage does. */
static void trim(struct emitter *emitter, const struct ir_loop *loop, struct stage whole,
                 struct stages *stages)
{
    if (whole.key)
        need(emitter, loop, whole.key);
    const ir_block head = needed_of(emitter, loop, whole.head);
    stages_clear_marks(emitter, whole.head);
    const ir_block shared = filtered(emitter, whole.head, head, false);
    ir_block body = joined(emitter, shared, whole.body), short_body = {0};
    if (whole.key)
        short_body = zeros_assume(emitter, head, body, whole.key, whole.is_key_true);
    if (whole.key && is_decided(whole.key))
        body = zeros_assume(emitter, head, body, whole.key, !whole.is_key_true);

    for (size_t i = 0; i < stages->count; i++) {
        struct stage *stage = &stages->each[i];
        const ir_block own = joined(emitter, shared, stage->body);
        *stage =
            (struct stage){head, body, stage->assigns, whole.key, whole.is_key_true, short_body};
        ir_block *const bodies[] = {&stage->body, &stage->short_body};
        for (size_t j = 0; j < COUNT_OF(bodies); j++) {
            if (stages->count > 1)
                *bodies[j] = filtered(emitter, *bodies[j], own, true);
            *bodies[j] = pruned(emitter, loop, stage->assigns,
                                i ? (ir_node_list){0} : stages->handed, *bodies[j]);
            stages_clear_marks(emitter, whole.head);
            stages_clear_marks(emitter, whole.body);
        }
    }
}

struct stages stages_of(struct emitter *emitter, const struct ir_statement *statement)
{
    const struct ir_loop *loop = statement->loop;
    struct stage plain = {.body = statement->body,
                          .assigns = emitter->request.path->live.variables[loop->id]};
    if (loop->kind != IR_LOOP_WALK || !is_plain(statement->body))
        return (struct stages){{plain}, .count = 1};

    struct stage whole = with_head(emitter, loop, plain);
    choose_key(emitter, loop, &whole);
    struct stages stages = {{whole}, .count = 1, .is_plain = true};
    fission_cut(emitter, loop, &stages);
    if (stages.count == 1 && !whole.key)
        stages.each[0] = plain;
    else
        trim(emitter, loop, whole, &stages);
    return stages;
}

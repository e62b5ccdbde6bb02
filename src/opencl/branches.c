#include "opencl/branches.h"

enum {
    DEEPEST_BRANCH = 3,
    /* In simple operations. A condition that differs between lanes is slower to test and to
       predict. */
    WORTH_A_SHARED_TEST = 4,
    WORTH_A_TEST_OF_LANES = 20,
};

/* One side of a condition, within an enclosing region. NULL stands for a whole block. */
struct region {
    struct region *outer;
    unsigned depth;
    ir_block waiting; /* until a choice needs them */
};

struct branching {
    struct work *work;
    const struct ir_schedule *schedule;
    const bool *varying, *continuous;
    struct map regions;       /* by loop, outer region, condition and side */
    struct region **of_nodes; /* the innermost that holds all the node's uses */
    bool *is_used;
    size_t *places; /* by node id, in the final order */
    size_t *last_uses;
    size_t count;
    bool *escapes;
};

static bool is_choice(const struct ir_node *node)
{
    return (node->op == IR_CHOOSE || node->op == IR_PICK) && !node->size;
}

static unsigned depth_of(const struct region *region)
{
    return region ? region->depth : 0;
}

static struct region *region_of_side(struct branching *branching, const struct ir_node *choice,
                                     unsigned side)
{
    struct region *outer = branching->of_nodes[choice->id];
    if (depth_of(outer) == DEEPEST_BRANCH)
        return outer;
    const uint64_t key[] = {(uintptr_t)choice->scope.innermost, (uintptr_t)outer,
                            choice->operands[0]->id, side};
    void **place = map_place(branching->work, &branching->regions, key, sizeof key);
    if (!*place) {
        struct region *region = *place = NEW(branching->work, struct region);
        *region = (struct region){outer, .depth = depth_of(outer) + 1};
    }
    return *place;
}

static void note_use(struct branching *branching, const struct ir_node *node, struct region *region)
{
    struct region *known = branching->is_used[node->id] ? branching->of_nodes[node->id] : region;
    while (known != region) {
        if (depth_of(known) > depth_of(region))
            known = known->outer;
        else if (region)
            region = region->outer;
    }
    bool can_wait = ir_op_info(node->op)->opencl && !node->size;
    branching->of_nodes[node->id] = can_wait ? known : NULL;
    branching->is_used[node->id] = true;
}

/* A node's users come after it, apart from those that stand for a loop's variables. */
static void find_regions(struct branching *branching)
{
    const struct ir_schedule *schedule = branching->schedule;
    ir_node_list nodes = schedule->graph->nodes;
    struct ir_node *sources[IR_MOST_SOURCES];
    for (size_t i = 0; i < schedule->results.count; i++)
        note_use(branching, schedule->results.items[i], NULL);
    for (size_t id = 0; id < nodes.count; id++)
        if (schedule->live.nodes[id] && nodes.items[id]->loop)
            for (unsigned i = ir_sources(nodes.items[id], sources); i-- > 0;)
                note_use(branching, sources[i], NULL);

    for (size_t id = nodes.count; id-- > 0;) {
        const struct ir_node *node = nodes.items[id];
        for (unsigned i = 0; schedule->live.nodes[id] && i < ir_arity(node); i++) {
            struct region *region =
                i && is_choice(node) ? region_of_side(branching, node, i) : branching->of_nodes[id];
            bool is_same_block = node->operands[i]->scope.innermost == node->scope.innermost;
            note_use(branching, node->operands[i], is_same_block ? region : NULL);
        }
    }
}

static unsigned cost_of(const struct branching *branching, ir_block block)
{
    unsigned cost = 0;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        if (!node)
            cost += cost_of(branching, block.items[i].body);
        else if (branching->varying[node->id])
            cost += ir_op_cost(node->op);
    }
    return cost;
}

/* Numbers that vary continuously are seldom equal in all lanes. */
static bool is_seldom_skipped(const struct branching *branching, const struct ir_node *choice,
                              unsigned side)
{
    const struct ir_node *test = choice->operands[0];
    test = test->op == IR_HOLDS ? test->operands[0] : test;
    return test->op == (side == 1 ? IR_UNEQUAL : IR_EQUAL) &&
           (branching->continuous[test->operands[0]->id] ||
            branching->continuous[test->operands[1]->id]);
}

static ir_block arrange(struct branching *branching, ir_block block, const struct region *within);

static void add_side(struct branching *branching, ir_block *block, const struct ir_node *choice,
                     unsigned side)
{
    struct region *region = region_of_side(branching, choice, side);
    if (region == branching->of_nodes[choice->id])
        return;
    ir_block body = arrange(branching, region->waiting, region);
    region->waiting = (ir_block){0};
    bool has_lanes = branching->varying[choice->operands[0]->id];
    if (cost_of(branching, body) >= (has_lanes ? WORTH_A_TEST_OF_LANES : WORTH_A_SHARED_TEST) &&
        !is_seldom_skipped(branching, choice, side))
        PUSH(branching->work, *block, {.body = body, .choice = choice, .side = side});
    else
        for (size_t i = 0; i < body.count; i++)
            PUSH(branching->work, *block, body.items[i]);
}

static ir_block arrange(struct branching *branching, ir_block block, const struct region *within)
{
    ir_block arranged = {0};
    for (size_t i = 0; i < block.count; i++) {
        struct ir_statement statement = block.items[i];
        const struct ir_node *node = statement.node;
        struct region *region = node ? branching->of_nodes[node->id] : NULL;
        if (region && region != within) {
            while (region->outer != within)
                region = region->outer;
            PUSH(branching->work, region->waiting, statement);
            continue;
        }
        if (!node)
            statement.body = arrange(branching, statement.body, NULL);
        for (unsigned side = 1; node && is_choice(node) && side <= 2; side++)
            add_side(branching, &arranged, node, side);
        PUSH(branching->work, arranged, statement);
    }
    return arranged;
}

static void number(struct branching *branching, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        number(branching, block.items[i].body);
        if (!node)
            continue;
        branching->places[node->id] = ++branching->count;
        for (unsigned j = 0; j < ir_arity(node); j++)
            branching->last_uses[node->operands[j]->id] = branching->count;
    }
}

/* Returns the place of the block's last node. */
static size_t find_escapes(struct branching *branching, ir_block block, bool is_branch)
{
    size_t end = 0;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        end = statement->node ? branching->places[statement->node->id]
                              : find_escapes(branching, statement->body, statement->choice);
    }
    for (size_t i = 0; is_branch && i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        if (node)
            branching->escapes[node->id] = branching->last_uses[node->id] > end;
    }
    return end;
}

static void find_followers(ir_block block, bool *follows)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        if (statement->node)
            follows[statement->node->id] = statement->node->op == IR_EXP_FOLLOWING;
        else if (statement->loop && statement->loop->kind != IR_LOOP_WHILE)
            find_followers(statement->body, follows);
    }
}

const struct branched *branches_add(struct work *work, const struct ir_schedule *schedule,
                                    const bool *varying)
{
    size_t count = schedule->graph->nodes.count;
    struct branching branching = {
        work,
        schedule,
        varying,
        ir_find_continuous(work, schedule->graph),
        .of_nodes = NEW_ARRAY(work, struct region *, count),
        .is_used = NEW_ARRAY(work, bool, count),
        .places = NEW_ARRAY(work, size_t, count),
        .last_uses = NEW_ARRAY(work, size_t, count),
        .escapes = NEW_ARRAY(work, bool, count),
    };
    find_regions(&branching);
    struct branched *branched = NEW(work, struct branched);
    *branched = (struct branched){arrange(&branching, schedule->body, NULL), branching.escapes,
                                  NEW_ARRAY(work, bool, count)};
    find_followers(branched->body, branched->follows);
    number(&branching, branched->body);
    find_escapes(&branching, branched->body, false);
    return branched;
}

#include "passes/groups.h"

#include "base/bounds.h"

/* Whether every step of `loop` sees the same values of the recipe. */
static bool is_outside(const struct ir_loop *recipe, const struct ir_loop *loop)
{
    return recipe->scope.depths >> loop->depth == 0;
}

bool groups_in_step(const struct ir_node *read)
{
    const struct ir_loop *reader = read->op == IR_READ ? ir_loop_of_point(read->operands[0]) : NULL;
    return reader && is_outside(read->loop, reader);
}

static bool needs_walk(const struct ir_node *node)
{
    return (node->op == IR_READ || node->op == IR_STORE) && !groups_in_step(node);
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* How many loops enclose it. */
static unsigned level_of(const struct ir_node *node)
{
    return node->scope.innermost ? node->scope.innermost->depth + 1 : 0;
}

/* A node's stage is the number of walks that must end, one after another, before it is known. Only
 * those of one level count: a fold within a step does not keep that step from joining a walk. */
static size_t stage_of_loop(const struct ir_loop *loop, const size_t *stages)
{
    size_t stage = loop->begin ? larger(stages[loop->begin->id], stages[loop->end->id]) : 0;
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        stage = larger(stage, larger(stages[variable->initial->id], stages[variable->next->id]));
    }
    return stage;
}

static size_t *find_stages(struct work *work, const struct ir_graph *graph, unsigned level)
{
    size_t *stages = NEW_ARRAY(work, size_t, graph->nodes.count);
    size_t **of_loops = NEW_ARRAY(work, size_t *, graph->loops.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (ir_follows_loop(node)) {
            size_t **of_loop = &of_loops[node->loop->id];
            if (!*of_loop) {
                *of_loop = NEW(work, size_t);
                **of_loop = stage_of_loop(node->loop, stages);
            }
            stages[id] = **of_loop;
        }
        for (unsigned i = 0; i < ir_arity(node); i++)
            stages[id] = larger(stages[id], stages[node->operands[i]->id]);
        /* Walks that are not random all come first, so they hold no random one back. */
        if (ir_is_lane_source(node))
            stages[id] = graph->nodes.count;
        stages[id] += needs_walk(node) && level_of(node) == level;
    }
    return stages;
}

struct read_group **groups_find(struct work *work, const struct ir_graph *graph, const bool *live)
{
    const size_t *stages[LIMIT_LOOP_DEPTH + 1] = {0};
    const bool *varying = ir_find_varying(work, graph);
    struct read_group **groups = NEW_ARRAY(work, struct read_group *, graph->nodes.count);
    struct map by_key = {0};
    for (size_t id = 0; id < graph->nodes.count; id++) {
        struct ir_node *read = graph->nodes.items[id];
        if (!live[id] || !needs_walk(read))
            continue;
        unsigned level = level_of(read);
        stages[level] = stages[level] ? stages[level] : find_stages(work, graph, level);
        const struct ir_node *point = read->operands[0];
        const struct ir_loop *reader = read->scope.innermost;
        bool needs_all_points = !point || varying[point->id];
        bool can_resume =
            reader && !needs_all_points && !read->loop->length && is_outside(read->loop, reader);

        /* Reads that are not random stay apart, so that the host can do them. */
        const uint64_t key[] = {(uintptr_t)reader,
                                read->scope.depths,
                                stages[level][id],
                                read->loop->length,
                                read->loop->grid,
                                varying[id],
                                (uintptr_t)ir_extent_of(read),
                                can_resume ? (uintptr_t)point : 0};
        void **place = map_place(work, &by_key, key, sizeof key);
        if (!*place)
            *place = NEW(work, struct read_group);
        struct read_group *group = groups[id] = *place;
        group->has_one_point = !group->reads.count || (group->has_one_point &&
                                                       group->reads.items[0]->operands[0] == point);
        group->needs_all_points |= needs_all_points;
        group->can_resume = can_resume;
        PUSH(work, group->reads, read);
    }
    return groups;
}

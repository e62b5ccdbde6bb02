/* Decides which random words each draw site gets.
 *
 * Generators form a tree. The path, and each step of a loop, splits off a stream for each kind of
 * draw in each loop bound in it, at two words a split. A loop's uniforms are one such stream, step
 * after step, and its normals another. The path's own samples come from its words after the
 * splits; if it has none, its last stream takes those words over instead. The counts are those from
 * lowering, so dropping an unused draw moves no other. */
#include "ir/rewrite.h"
#include "passes/passes.h"

/* For a loop that ends when it will. */
enum { ENDLESS_STEPS = INT32_MAX };

#define SQRT_HALF 0x1.6a09e667f3bcdp-1

struct words {
    struct map chains; /* by generator, its states after 0, 1, 2, ... words */
    /* The samples of the path and of the loops bound in it are columns of one table. */
    size_t *first_columns; /* by old loop: one more than the first of its normals, or 0 */
    size_t loop_columns;
};

static struct ir_node *after_words(struct ir_rewriter *rewriter, struct ir_node *generator,
                                   size_t words)
{
    struct ir_graph *graph = rewriter->to;
    struct words *state = rewriter->state;
    void **place = map_place_of_pair(graph->work, &state->chains, generator, NULL);
    if (!*place)
        *place = NEW(graph->work, ir_node_list);
    ir_node_list *chain = *place;
    while (chain->count <= words) {
        struct ir_node *next = chain->count ? ir_unary(graph, IR_ADVANCE, LAST(*chain)) : generator;
        PUSH(graph->work, *chain, next);
    }
    return chain->items[words];
}

/* Here and below, a `stream` is a node of the old graph: the path, or a loop's generator. */
static struct ir_node *split_off(struct ir_rewriter *rewriter, const struct ir_node *stream,
                                 size_t site)
{
    struct ir_node *generator = after_words(rewriter, rewriter->nodes[stream->id], 2 * site);
    struct ir_sites own = rewriter->to->sites;
    bool takes_the_rest = !stream->loop && site + 1 == own.streams && !own.uniforms && !own.normals;
    return takes_the_rest ? generator : ir_unary(rewriter->to, IR_SPLIT, generator);
}

static const struct ir_node *outer_stream(const struct ir_node *stream)
{
    return ir_variable_of(stream)->initial->operands[0];
}

static size_t count_of(struct ir_sites sites, enum ir_op kind)
{
    return kind == IR_NORMALS ? sites.normals : sites.uniforms;
}

static struct ir_node *path_samples(struct ir_rewriter *rewriter, const struct ir_node *path,
                                    enum ir_op kind)
{
    struct ir_graph *graph = rewriter->to;
    size_t column = kind == IR_NORMALS ? graph->sites.uniforms : 0;
    struct ir_node *seed =
        after_words(rewriter, rewriter->nodes[path->id], 2 * graph->sites.streams + column);
    return ir_add(graph,
                  (struct ir_node){.op = kind,
                                   .size = count_of(graph->sites, kind),
                                   .column = 1 + column,
                                   .operands = {seed, ir_point(graph, 0), ir_point(graph, 1)}});
}

/* Only a bridge needs to know how long the steps are. */
static struct ir_node *steps_of(struct ir_graph *graph, enum ir_grid which)
{
    struct ir_node *grid = ir_grid(graph, which);
    return graph->drawing.sampling.rng == RNG_SOBOL
               ? grid
               : ir_unary(graph, IR_PREVIOUS, ir_unary(graph, IR_LENGTH, grid));
}

static struct ir_node step_samples(struct ir_rewriter *rewriter, const struct ir_node *stream,
                                   enum ir_op kind)
{
    const struct words *state = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    struct ir_loop *loop = rewriter->loops[stream->loop->id];
    struct ir_sites sites = loop->draws.sites;
    size_t site =
        loop->draws.first.streams + (sites.streams > 0) + (kind == IR_NORMALS && sites.uniforms);
    size_t column = state->first_columns[stream->loop->id];
    struct ir_node draft = {
        .op = kind,
        .size = count_of(sites, kind),
        .column = column && kind == IR_UNIFORMS ? column + sites.normals : column,
        .loop_columns = state->loop_columns,
        .operands = {split_off(rewriter, outer_stream(stream), site), ir_step(graph, loop),
                     ir_point(graph, loop->length ? loop->length : ENDLESS_STEPS)},
    };
    if (loop->kind == IR_LOOP_PROCESS) {
        /* Its first step is to point 1. */
        draft.operands[1] = ir_unary(graph, IR_PREVIOUS, draft.operands[1]);
        draft.operands[2] = steps_of(graph, loop->grid);
    }
    return draft;
}

/* Makes them the samples of the whole step that this half step lies in. */
static struct ir_node of_whole_step(struct ir_graph *graph, struct ir_node draft)
{
    draft.operands[1] = ir_unary(graph, IR_HALF, draft.operands[1]);
    draft.operands[2] = steps_of(graph, IR_GRID_COARSE);
    return draft;
}

/* The normal of a half step: (z + y) / sqrt 2 and then (z - y) / sqrt 2, where z is the whole
 * step's and y is new. */
static struct ir_node *halve_normal(struct ir_graph *graph, struct ir_node draft,
                                    struct ir_node *place)
{
    struct ir_node *half_step = draft.operands[1];
    draft = of_whole_step(graph, draft);
    struct ir_node *step = draft.operands[1];
    struct ir_node *whole = ir_binary(graph, IR_LOOKUP, ir_add(graph, draft), place);
    draft.operands[0] = ir_unary(graph, IR_ASIDE, draft.operands[0]);
    draft.column = 0;
    struct ir_node *fresh = ir_binary(graph, IR_LOOKUP, ir_add(graph, draft), place);

    struct ir_node *is_first =
        ir_binary(graph, IR_SAME_POINT, half_step, ir_flatten(graph, step, 2, ir_point(graph, 0)));
    struct ir_node *sum =
        ir_binary(graph, IR_ADD, whole,
                  ir_ternary(graph, IR_PICK, is_first, fresh, ir_unary(graph, IR_NEGATE, fresh)));
    return ir_binary(graph, IR_MULTIPLY, sum, ir_constant(graph, IR_REAL, SQRT_HALF));
}

static struct ir_node *place_in_step(struct ir_rewriter *rewriter, const struct ir_node *stream,
                                     enum ir_op kind, size_t site)
{
    if (!stream->loop || !stream->loop->draws.is_inline)
        return ir_point(rewriter->to, site);
    struct ir_draws draws = stream->loop->draws;
    struct ir_node *first =
        place_in_step(rewriter, outer_stream(stream), kind, count_of(draws.first, kind) + site);
    return ir_flatten(rewriter->to, ir_step(rewriter->to, rewriter->loops[stream->loop->id]),
                      count_of(draws.sites, kind), first);
}

static struct ir_node *sample_of(struct ir_rewriter *rewriter, const struct ir_node *draw,
                                 enum ir_op kind)
{
    const struct ir_node *stream = draw->operands[0], *owner = stream;
    while (owner->loop && owner->loop->draws.is_inline)
        owner = outer_stream(owner);
    struct ir_graph *graph = rewriter->to;
    struct ir_node *place = place_in_step(rewriter, stream, kind, draw->site);
    if (!owner->loop)
        return ir_binary(graph, IR_LOOKUP, path_samples(rewriter, owner, kind), place);
    struct ir_node draft = step_samples(rewriter, owner, kind);
    const struct ir_loop *loop = owner->loop;
    enum ir_halving halving = graph->drawing.halving;
    if (halving && loop->kind == IR_LOOP_PROCESS && loop->grid == IR_GRID_FULL) {
        /* Such a process does nothing in the first half, and the whole step in the second. */
        if (loop->stepping == IR_STEPS_ON_DATES ||
            (loop->stepping == IR_STEPS_OF_DT && halving == IR_HALVES_OWN))
            draft = of_whole_step(graph, draft);
        else if (kind == IR_NORMALS)
            return halve_normal(graph, draft, place);
    }
    return ir_binary(graph, IR_LOOKUP, ir_add(graph, draft), place);
}

static struct ir_node *mirror(struct ir_graph *graph, struct ir_node *sample, enum ir_op image)
{
    if (!graph->drawing.sampling.is_antithetic)
        return sample;
    return ir_ternary(graph, IR_CHOOSE, ir_add(graph, (struct ir_node){.op = IR_IS_MIRRORED}),
                      ir_unary(graph, image, sample), sample);
}

static struct ir_node *give_words(struct ir_rewriter *rewriter, const struct ir_node *old,
                                  struct ir_node draft)
{
    switch (old->op) {
    case IR_DRAW_STREAM:
        return split_off(rewriter, old->operands[0], old->site);
    case IR_DRAW_UNIFORM:
        return mirror(rewriter->to, sample_of(rewriter, old, IR_UNIFORMS), IR_COMPLEMENT);
    case IR_DRAW_NORMAL:
        return mirror(rewriter->to, sample_of(rewriter, old, IR_NORMALS), IR_NEGATE);
    case IR_STREAM_END:
        return after_words(rewriter, draft.operands[0],
                           2 * old->operands[0]->loop->draws.sites.streams);
    default:
        return ir_add(rewriter->to, draft);
    }
}

/* A rejection loop draws any number of steps, so it gets no columns. */
static void number_columns(struct work *work, const struct ir_graph *graph, struct words *state)
{
    const bool *live = ir_find_live(work, graph, graph->outputs, NULL).nodes;
    state->first_columns = NEW_ARRAY(work, size_t, graph->loops.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (!live[id] || node->op != IR_CARRIED || node->type != IR_GENERATOR ||
            !ir_is_recipe(node->loop) || outer_stream(node)->loop)
            continue;
        state->first_columns[node->loop->id] =
            1 + graph->sites.uniforms + graph->sites.normals + state->loop_columns;
        state->loop_columns += node->loop->draws.sites.normals + node->loop->draws.sites.uniforms;
    }
}

void pass_assign_streams(const struct ir_graph *from, struct ir_graph *to)
{
    struct words state = {0};
    number_columns(to->work, from, &state);
    ir_rewrite(from, to, give_words, &state);
}

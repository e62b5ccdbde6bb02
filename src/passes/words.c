/* Decides which random words each draw site gets.
 *
 * Generators form a tree. The path, and each step of a loop, splits off a stream for each kind of
 * draw in each loop bound in it, at two words a split. A loop's uniforms are one such stream, a row
 * for each step, and its normals another. The path's own samples come from its words after the
 * splits; if it has none, its last stream takes those words over instead. The counts are those from
 * lowering, so dropping an unused draw moves no other. */
#include "ir/rewrite.h"
#include "passes/passes.h"

/* For a loop that ends when it will. */
enum { ENDLESS_ROWS = INT32_MAX };

static struct ir_node *after_words(struct ir_rewriter *rewriter, struct ir_node *generator,
                                   size_t words)
{
    struct ir_graph *graph = rewriter->to;
    void **place = map_place_of_pair(graph->work, rewriter->state, generator, NULL);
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

static struct ir_node *row_of_path(struct ir_rewriter *rewriter, const struct ir_node *path,
                                   enum ir_op kind)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_sites sites = graph->sites;
    size_t words = 2 * sites.streams + (kind == IR_NORMALS ? sites.uniforms : 0);
    return ir_add(graph, (struct ir_node){
                             .op = kind,
                             .size = count_of(sites, kind),
                             .operands = {after_words(rewriter, rewriter->nodes[path->id], words),
                                          ir_point(graph, 0), ir_point(graph, 1)}});
}

static struct ir_node *row_of_step(struct ir_rewriter *rewriter, const struct ir_node *stream,
                                   enum ir_op kind)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_loop *loop = rewriter->loops[stream->loop->id];
    struct ir_sites sites = loop->draws.sites;
    size_t site =
        loop->draws.first.streams + (sites.streams > 0) + (kind == IR_NORMALS && sites.uniforms);
    struct ir_node *row = ir_step(graph, loop),
                   *rows = ir_point(graph, loop->length ? loop->length : ENDLESS_ROWS);
    if (loop->kind == IR_LOOP_PROCESS) {
        /* Its first step is to point 1. */
        row = ir_unary(graph, IR_PREVIOUS, row);
        rows = ir_unary(graph, IR_PREVIOUS,
                        ir_unary(graph, IR_LENGTH, ir_grid(graph, stream->loop->grid)));
    }
    return ir_add(
        graph,
        (struct ir_node){.op = kind,
                         .size = count_of(sites, kind),
                         .operands = {split_off(rewriter, outer_stream(stream), site), row, rows}});
}

static struct ir_node *place_in_row(struct ir_rewriter *rewriter, const struct ir_node *stream,
                                    enum ir_op kind, size_t site)
{
    if (!stream->loop || !stream->loop->draws.is_inline)
        return ir_point(rewriter->to, site);
    struct ir_draws draws = stream->loop->draws;
    struct ir_node *first =
        place_in_row(rewriter, outer_stream(stream), kind, count_of(draws.first, kind) + site);
    return ir_flatten(rewriter->to, ir_step(rewriter->to, rewriter->loops[stream->loop->id]),
                      count_of(draws.sites, kind), first);
}

static struct ir_node *sample_of(struct ir_rewriter *rewriter, const struct ir_node *draw,
                                 enum ir_op kind)
{
    const struct ir_node *stream = draw->operands[0], *owner = stream;
    while (owner->loop && owner->loop->draws.is_inline)
        owner = outer_stream(owner);
    struct ir_node *row =
        owner->loop ? row_of_step(rewriter, owner, kind) : row_of_path(rewriter, owner, kind);
    return ir_binary(rewriter->to, IR_LOOKUP, row,
                     place_in_row(rewriter, stream, kind, draw->index));
}

static struct ir_node *give_words(struct ir_rewriter *rewriter, const struct ir_node *old,
                                  struct ir_node draft)
{
    switch (old->op) {
    case IR_DRAW_STREAM:
        return split_off(rewriter, old->operands[0], old->index);
    case IR_DRAW_UNIFORM:
        return sample_of(rewriter, old, IR_UNIFORMS);
    case IR_DRAW_NORMAL:
        return sample_of(rewriter, old, IR_NORMALS);
    case IR_STREAM_END:
        return after_words(rewriter, draft.operands[0],
                           2 * old->operands[0]->loop->draws.sites.streams);
    default:
        return ir_add(rewriter->to, draft);
    }
}

void assign_words(const struct ir_graph *from, struct ir_graph *to)
{
    ir_rewrite(from, to, give_words, NEW(to->work, struct map));
}

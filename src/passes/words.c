/* Decides which random words each draw site gets.
 *
 * A stream is the path, or one step of a loop that draws. It spends two words on each such loop
 * bound in it, then one on each uniform, then two on each pair of normals. A recipe with a normal
 * left over makes a pair on every other step, and keeps the second for the next. The counts are
 * those from lowering, so dropping an unused draw moves no other. */
#include "ir/rewrite.h"
#include "passes/passes.h"

struct stream {
    struct ir_sites sites;
    struct ir_loop *loop;    /* NULL for the path */
    ir_node_list generators; /* after 0, 1, 2, ... words */
    struct ir_node *odd_normal, *end;
};

static struct stream *stream_of(struct ir_rewriter *rewriter, struct ir_node *generator)
{
    struct work *work = rewriter->to->work;
    void **place = map_place_of_pair(work, rewriter->state, generator, NULL);
    if (!*place) {
        struct stream *stream = NEW(work, struct stream);
        stream->loop = generator->loop;
        stream->sites = stream->loop ? stream->loop->sites : rewriter->to->sites;
        PUSH(work, stream->generators, generator);
        *place = stream;
    }
    return *place;
}

static struct ir_node *after_words(struct ir_graph *graph, struct stream *stream, size_t words)
{
    while (stream->generators.count <= words)
        PUSH(graph->work, stream->generators,
             ir_unary(graph, IR_ADVANCE, LAST(stream->generators)));
    return stream->generators.items[words];
}

static size_t words_before_normal(const struct stream *stream, size_t site)
{
    return 2 * stream->sites.streams + stream->sites.uniforms + site - site % 2;
}

static struct ir_node *normal_of_pair(struct ir_graph *graph, struct ir_node *generator,
                                      bool is_second)
{
    struct ir_node *radius = ir_unary(graph, IR_RADIUS, generator);
    struct ir_node *direction =
        ir_unary(graph, is_second ? IR_SINE : IR_COSINE, ir_unary(graph, IR_ADVANCE, generator));
    return ir_binary(graph, IR_MULTIPLY, radius, direction);
}

static void share_pair_between_steps(struct ir_graph *graph, struct stream *stream)
{
    struct ir_loop *loop = stream->loop;
    size_t spare = ir_loop_add_variable(
        graph, loop,
        (struct ir_variable){.initial = ir_constant(graph, IR_REAL, 0), .name = "spare"});
    struct ir_node *kept = ir_carried(graph, loop, spare);
    struct ir_node *before =
        after_words(graph, stream, words_before_normal(stream, stream->sites.normals));

    struct ir_loop *refill = ir_loop_open(graph, IR_LOOP_GUARD, loop);
    refill->begin = ir_constant(graph, IR_POINT, 0);
    struct ir_node *step = ir_step(graph, loop);
    refill->end = ir_unary(graph, IR_PARITY,
                           loop->kind == IR_LOOP_SEQUENCE ? ir_unary(graph, IR_NEXT, step) : step);
    size_t state = ir_loop_add_variable(
        graph, refill, (struct ir_variable){.initial = before, .name = "generator"});
    struct ir_node *generator = ir_carried(graph, refill, state);
    size_t now = ir_loop_add_variable(
        graph, refill,
        (struct ir_variable){
            .initial = kept, .next = normal_of_pair(graph, generator, false), .name = "normal"});
    size_t later = ir_loop_add_variable(
        graph, refill,
        (struct ir_variable){
            .initial = kept, .next = normal_of_pair(graph, generator, true), .name = "spare"});
    refill->variables.items[state].next =
        ir_unary(graph, IR_ADVANCE, ir_unary(graph, IR_ADVANCE, generator));
    ir_loop_close(refill);

    stream->odd_normal = ir_result(graph, refill, now);
    stream->end = ir_result(graph, refill, state);
    loop->variables.items[spare].next = ir_result(graph, refill, later);
}

static bool has_odd_normal(struct ir_graph *graph, struct stream *stream)
{
    if (stream->loop && ir_is_recipe(stream->loop) && stream->sites.normals % 2 &&
        !stream->odd_normal)
        share_pair_between_steps(graph, stream);
    return stream->odd_normal;
}

static struct ir_node *give_words(struct ir_rewriter *rewriter, const struct ir_node *old,
                                  struct ir_node draft)
{
    struct ir_graph *graph = rewriter->to;
    if (!ir_is_draw(old))
        return ir_add(graph, draft);

    struct stream *stream = stream_of(rewriter, draft.operands[0]);
    size_t site = draft.index;
    if (draft.op == IR_DRAW_STREAM)
        return ir_unary(graph, IR_SPLIT, after_words(graph, stream, 2 * site));
    if (draft.op == IR_DRAW_UNIFORM)
        return ir_unary(graph, IR_UNIFORM,
                        after_words(graph, stream, 2 * stream->sites.streams + site));
    if (draft.op == IR_STREAM_END)
        return has_odd_normal(graph, stream)
                   ? stream->end
                   : after_words(graph, stream,
                                 words_before_normal(stream, stream->sites.normals + 1));
    if (site + 1 == stream->sites.normals && has_odd_normal(graph, stream))
        return stream->odd_normal;
    return normal_of_pair(graph, after_words(graph, stream, words_before_normal(stream, site)),
                          site % 2);
}

void assign_words(const struct ir_graph *from, struct ir_graph *to)
{
    ir_rewrite(from, to, give_words, NEW(to->work, struct map));
}

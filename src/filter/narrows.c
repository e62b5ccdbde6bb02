#include "filter/narrows.h"

#include "filter/lots.h"

/* A case is narrow if its chance, times the count of its kind, is under NARROW. Under NARROWEST, as
 * a share of its place, it may be made by rounding alone. */
#define NARROW 0.01
#define NARROWEST 1e-15

/* The last threshold that a uniform sample was compared with. */
struct threshold {
    double sample, place;
    size_t run;
};

static bool is_uniform(const struct ir_node *node)
{
    return node->op == IR_LOOKUP && node->operands[0]->op == IR_UNIFORMS;
}

/* A node that is a multiple of a uniform sample or of its logarithm, as an exponential sample is.
 */
struct scaled {
    const struct ir_node *node, *uniform; /* the second is NULL for any other node */
    bool is_logarithm;
};

static struct scaled as_scaled(const struct ir_node *node)
{
    for (unsigned i = 0; i < (node->op == IR_MULTIPLY ? 2U : 1U); i++) {
        const struct ir_node *factor = node->op == IR_MULTIPLY ? node->operands[i] : node;
        const struct ir_node *inner = factor->op == IR_LOG ? factor->operands[0] : factor;
        if (is_uniform(inner))
            return (struct scaled){node, inner, inner != factor};
    }
    return (struct scaled){node, NULL, false};
}

/* The sample that would give the node that value in a lane. */
static double sample_for(const struct narrows *narrows, struct scaled scaled, size_t lane,
                         double value)
{
    union ir_cell *const *cells = narrows->machine->cells;
    double sample = cells[scaled.uniform->id][lane].number;
    double own = cells[scaled.node->id][lane].number;
    return scaled.is_logarithm ? pow(sample, value / own) : value * (sample / own);
}

/* The samples from `low` to `high`, as one of so many kinds that a lane might have looked at. */
struct case_of_choice {
    double low, high, kinds;
};

static bool is_narrow(struct case_of_choice own)
{
    double width = own.high - own.low;
    return width > NARROWEST * own.low && width * own.kinds < NARROW && own.low >= 0 &&
           own.high <= 1;
}

/* A seeker that meets several is as likely to take any. */
static void meet_case(struct seeker *seeker, double sample, struct case_of_choice own)
{
    if (!is_narrow(own))
        return;
    seeker->cases++;
    if (!seeker->is_seeking || lot_of(sample, LOT_OF_CASE + seeker->cases, seeker->cases))
        return;
    seeker->sample = sample;
    seeker->replacement = fmin(own.low + (own.high - own.low) * uniform_lot(sample), complement(0));
}

static void note_inside(struct seeker *seeker, double sample, struct case_of_choice own)
{
    if (!is_narrow(own) || sample < own.low || sample > own.high)
        return;
    seeker->excess =
        (sample == seeker->inside ? seeker->excess : 0) + 1 / ((own.high - own.low) * own.kinds);
    seeker->inside = sample;
}

static void follow_comparison(const struct narrows *narrows, struct scaled side,
                              const struct ir_node *other)
{
    union ir_cell *const *cells = narrows->machine->cells;
    for (size_t i = 0; side.uniform && i < narrows->machine->lanes; i++) {
        struct threshold *last = &narrows->thresholds[side.uniform->id][i];
        double sample = cells[side.uniform->id][i].number;
        double place = sample_for(narrows, side, i, cells[other->id][i].number);
        bool is_beside = last->sample == sample && last->run == narrows->runs &&
                         fabs(place - last->place) < NARROW;
        double end = is_beside ? last->place : round(place);
        const struct case_of_choice own = {fmin(place, end), fmax(place, end), 1};
        meet_case(&narrows->seekers[i], sample, own);
        note_inside(&narrows->seekers[i], sample, own);
        *last = (struct threshold){sample, place, narrows->runs};
    }
}

static struct case_of_choice case_of_search(const struct narrows *narrows,
                                            const struct ir_node *node, size_t lane, double which)
{
    union ir_cell *const *cells = narrows->machine->cells;
    const struct scaled sought = as_scaled(node->operands[2]);
    double kinds = cells[node->operands[1]->id][lane].number;
    const double *knots = cells[node->operands[0]->id][lane].table +
                          (node->op == IR_GUIDED_SEARCH ? GUIDE_KNOTS : 0) + (size_t)which;
    return (struct case_of_choice){
        sample_for(narrows, sought, lane, knots[0]),
        which + 1 < kinds ? sample_for(narrows, sought, lane, knots[1]) : 1, kinds};
}

/* A lane looks at one of the cases, besides its own. */
static void follow_search(const struct narrows *narrows, const struct ir_node *node)
{
    const struct ir_node *uniform = as_scaled(node->operands[2]).uniform;
    union ir_cell *const *cells = narrows->machine->cells;
    for (size_t i = 0; uniform && i < narrows->machine->lanes; i++) {
        double sample = cells[uniform->id][i].number,
               kinds = cells[node->operands[1]->id][i].number;
        double which = floor(kinds * uniform_lot(-sample));
        meet_case(&narrows->seekers[i], sample, case_of_search(narrows, node, i, which));
        note_inside(&narrows->seekers[i], sample,
                    case_of_search(narrows, node, i, fmax(0, cells[node->id][i].number)));
    }
}

void narrows_follow(const struct narrows *narrows, const struct ir_node *node)
{
    if (ir_searches(node->op))
        follow_search(narrows, node);
    for (unsigned i = 0; ir_orders(node->op) && i < 2; i++)
        follow_comparison(narrows, as_scaled(node->operands[i]), node->operands[1 - i]);
}

void narrows_begin_run(struct narrows *narrows)
{
    narrows->runs++;
    for (size_t i = 0; i < narrows->machine->lanes; i++) {
        narrows->seekers[i].cases = 0;
        narrows->seekers[i].excess = 0;
    }
}

struct narrows narrows_new(struct work *work, const struct ir_machine *machine)
{
    const struct ir_graph *graph = machine->schedule->graph;
    struct narrows narrows = {machine, NEW_ARRAY(work, struct seeker, machine->lanes),
                              .thresholds =
                                  NEW_ARRAY(work, struct threshold *, graph->nodes.count)};
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (is_uniform(graph->nodes.items[id]))
            narrows.thresholds[id] = NEW_ARRAY(work, struct threshold, machine->lanes);
    return narrows;
}

#include "filter/pushes.h"

#include "filter/tails.h"
#include "kernel/host.h"
#include "plan/fragment.h"

enum {
    MOST_IN_TAILS = 8, /* of a lane's samples, that are remembered */
    SEEKERS_APART = 4, /* one particle in so many seeks a narrow case */
    /* A loop may take LONGER_LOOPS times as many rounds as any usual one has, and MORE_ROUNDS. */
    LONGER_LOOPS = 4,
    MORE_ROUNDS = 1000,
};

/* A case is narrow if its chance, times the count of its kind, is under NARROW. Under NARROWEST, as
 * a share of its place, it may be made by rounding alone. */
#define NARROW 0.01
#define NARROWEST 1e-15

/* A lane with a lower log weight has had a sample that is not usual. */
#define USUAL_LOG_WEIGHT (-4.0)

enum { LOT_OF_TAIL, LOT_OF_PLACE, LOT_OF_CASE };

struct lane {
    struct move *move;
    bool tries_tails, is_seeker;
    size_t tail_count;
    double in_tails[MOST_IN_TAILS]; /* a walk may draw a sample again, and its weight counts once */
    size_t cases;                   /* the narrow ones that it has met in this run */
    double sample, replacement;     /* which takes a seeker into one of them; or zeros */
    double inside, excess;          /* a sample that is in one, and one over that case's chance */
};

/* The last threshold that a uniform sample was compared with. */
struct threshold {
    double sample, place;
    size_t run;
};

struct pushes {
    struct ir_observer observer;
    struct ir_machine *machine;
    ir_node_list watched;
    struct swarm sights;
    struct lane *lanes;
    double *outputs;
    double **samples;              /* by node id, a pushed copy for each lane */
    struct threshold **thresholds; /* by node id, one for each lane */
    int *rounds;                   /* by loop id, the most that a usual lane has taken */
    size_t draws, odds;            /* of a lane: in this run, and the fewest in any run of late */
    size_t runs;
    bool has_cases; /* a seeker has met a narrow one */
    bool replaces;  /* it is the second run, which takes those */
};

/* A choice among so many that a sample's size has no part in. It is the same whenever a walk draws
 * that sample again. */
static uint64_t lot_of(double sample, uint64_t purpose, uint64_t choices)
{
    return scatter(scatter(as_pattern(sample)) + purpose) % choices;
}

static double uniform_lot(double sample)
{
    return ((double)lot_of(sample, LOT_OF_PLACE, UINT32_MAX) + 0.5) / UINT32_MAX;
}

/* How many times as many samples are pushed to there as come by chance. */
static double tail_odds(const struct pushes *pushes, bool is_normal, double sample)
{
    double share = (pushes->has_cases ? 1.0 / SEEKERS_APART : 0.5) / (double)(pushes->odds + 1);
    return share / (1 - share) * tail_excess(is_normal, sample);
}

/* A sample that is in a tail by chance weighs as little as one that was pushed there. Otherwise one
 * lucky lane would make a rare event look common. */
static double push_sample(const struct pushes *pushes, struct lane *lane, bool is_normal,
                          double sample)
{
    if (pushes->replaces && sample == lane->sample)
        sample = lane->replacement;
    else if (lane->tries_tails && lot_of(sample, LOT_OF_TAIL, pushes->odds + 1) == 0)
        sample = tail_sample(is_normal, uniform_lot(sample));
    double odds = tail_odds(pushes, is_normal, sample);
    for (size_t i = 0; odds > 0 && i < lane->tail_count; i++)
        odds = lane->in_tails[i] == sample ? 0 : odds;
    if (odds > 0 && lane->tail_count < MOST_IN_TAILS)
        lane->in_tails[lane->tail_count++] = sample;
    if (odds > 0)
        lane->move->log_weight -= log1p(odds);
    return sample;
}

/* The same for a narrow case, which may also lie in a tail. */
static void weigh_case(const struct pushes *pushes, const struct lane *lane)
{
    if (lane->excess == 0)
        return;
    double odds = lane->excess / fmax(1, (double)lane->cases) / (SEEKERS_APART - 1);
    lane->move->log_weight -= log1p(odds / (1 + tail_odds(pushes, false, lane->inside)));
}

static void push_samples(struct pushes *pushes, const struct ir_node *node)
{
    pushes->draws += node->size;
    for (size_t i = 0; i < pushes->machine->lanes; i++) {
        struct lane *lane = &pushes->lanes[i];
        union ir_cell *cell = &pushes->machine->cells[node->id][i];
        double *own = pushes->samples[node->id] + i * node->size;
        for (size_t j = 0; j < node->size; j++)
            own[j] = push_sample(pushes, lane, node->op == IR_NORMALS, cell->table[j]);
        cell->table = own;
    }
}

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
static double sample_for(const struct pushes *pushes, struct scaled scaled, size_t lane,
                         double value)
{
    union ir_cell *const *cells = pushes->machine->cells;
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
static void meet_case(const struct pushes *pushes, struct lane *lane, double sample,
                      struct case_of_choice own)
{
    if (!is_narrow(own))
        return;
    lane->cases++;
    if (pushes->replaces || !lane->is_seeker ||
        lot_of(sample, LOT_OF_CASE + lane->cases, lane->cases))
        return;
    lane->sample = sample;
    lane->replacement = fmin(own.low + (own.high - own.low) * uniform_lot(sample), complement(0));
}

static void note_inside(struct lane *lane, double sample, struct case_of_choice own)
{
    if (!is_narrow(own) || sample < own.low || sample > own.high)
        return;
    lane->excess =
        (sample == lane->inside ? lane->excess : 0) + 1 / ((own.high - own.low) * own.kinds);
    lane->inside = sample;
}

static void follow_comparison(struct pushes *pushes, struct scaled side,
                              const struct ir_node *other)
{
    union ir_cell *const *cells = pushes->machine->cells;
    for (size_t i = 0; side.uniform && i < pushes->machine->lanes; i++) {
        struct threshold *last = &pushes->thresholds[side.uniform->id][i];
        double sample = cells[side.uniform->id][i].number;
        double place = sample_for(pushes, side, i, cells[other->id][i].number);
        bool is_beside = last->sample == sample && last->run == pushes->runs &&
                         fabs(place - last->place) < NARROW;
        double end = is_beside ? last->place : round(place);
        const struct case_of_choice own = {fmin(place, end), fmax(place, end), 1};
        meet_case(pushes, &pushes->lanes[i], sample, own);
        note_inside(&pushes->lanes[i], sample, own);
        *last = (struct threshold){sample, place, pushes->runs};
    }
}

static struct case_of_choice case_of_search(const struct pushes *pushes, const struct ir_node *node,
                                            size_t lane, double which)
{
    union ir_cell *const *cells = pushes->machine->cells;
    const struct scaled sought = as_scaled(node->operands[2]);
    double kinds = cells[node->operands[1]->id][lane].number;
    const double *knots = cells[node->operands[0]->id][lane].table +
                          (node->op == IR_GUIDED_SEARCH ? GUIDE_KNOTS : 0) + (size_t)which;
    return (struct case_of_choice){
        sample_for(pushes, sought, lane, knots[0]),
        which + 1 < kinds ? sample_for(pushes, sought, lane, knots[1]) : 1, kinds};
}

/* A lane looks at one of the cases, besides its own. */
static void follow_search(struct pushes *pushes, const struct ir_node *node)
{
    const struct ir_node *uniform = as_scaled(node->operands[2]).uniform;
    union ir_cell *const *cells = pushes->machine->cells;
    for (size_t i = 0; uniform && i < pushes->machine->lanes; i++) {
        double sample = cells[uniform->id][i].number,
               kinds = cells[node->operands[1]->id][i].number;
        double which = floor(kinds * uniform_lot(-sample));
        meet_case(pushes, &pushes->lanes[i], sample, case_of_search(pushes, node, i, which));
        note_inside(&pushes->lanes[i], sample,
                    case_of_search(pushes, node, i, fmax(0, cells[node->id][i].number)));
    }
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct pushes *pushes = (struct pushes *)observer;
    if (ir_is_samples(node))
        push_samples(pushes, node);
    else if (ir_searches(node->op))
        follow_search(pushes, node);
    for (unsigned i = 0; ir_orders(node->op) && i < 2; i++)
        follow_comparison(pushes, as_scaled(node->operands[i]), node->operands[1 - i]);
}

/* A state far out may ask for millions of claims. */
static void end_long_loops(struct ir_observer *observer, const struct ir_loop *loop,
                           size_t variable, const struct ir_node *value)
{
    struct pushes *pushes = (struct pushes *)observer;
    if (loop->kind != IR_LOOP_WHILE || variable != loop->end->variable ||
        value == loop->variables.items[variable].initial)
        return;
    union ir_cell *goes_on = ir_machine_variable(pushes->machine, loop, variable);
    int round = pushes->machine->points[loop->id], *most = &pushes->rounds[loop->id];
    for (size_t i = 0; i < pushes->machine->lanes; i++) {
        struct lane *lane = &pushes->lanes[i];
        if (goes_on[i].number == 0)
            continue;
        if (lane->move->is_usual && lane->move->log_weight > USUAL_LOG_WEIGHT) {
            *most = round > *most ? round : *most;
        } else if ((round - MORE_ROUNDS) / LONGER_LOOPS > *most ||
                   lane->move->log_weight == -INFINITY) {
            goes_on[i].number = 0;
            lane->move->log_weight = -INFINITY;
        }
    }
}

struct pushes *pushes_new(struct work *work, const struct binding *binding, ir_node_list watched,
                          struct swarm sights)
{
    struct ir_machine *machine = binding_machine(work, binding, BLOCK_PATHS);
    const struct ir_graph *graph = machine->schedule->graph;
    struct pushes *pushes = NEW(work, struct pushes);
    *pushes = (struct pushes){{computed, end_long_loops, .takes_lanes = false},
                              machine,
                              watched,
                              sights,
                              NEW_ARRAY(work, struct lane, machine->lanes),
                              NEW_ARRAY(work, double, fragment_numbers(machine->schedule->results)),
                              NEW_ARRAY(work, double *, graph->nodes.count),
                              NEW_ARRAY(work, struct threshold *, graph->nodes.count),
                              NEW_ARRAY(work, int, graph->loops.count),
                              .odds = 1};
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (ir_is_samples(node))
            pushes->samples[id] = NEW_ARRAY(work, double, machine->lanes * node->size);
        if (is_uniform(node))
            pushes->thresholds[id] = NEW_ARRAY(work, struct threshold, machine->lanes);
    }
    machine->observer = &pushes->observer;
    return pushes;
}

static void run_once(struct pushes *pushes, const struct streams *streams, uint64_t first)
{
    for (size_t i = 0; i < pushes->machine->lanes; i++) {
        struct lane *lane = &pushes->lanes[i];
        lane->move->log_weight = lane->excess = 0;
        lane->tail_count = lane->cases = 0;
    }
    pushes->draws = 0;
    pushes->runs++;
    binding_run_paths(pushes->machine, streams, first);
    for (size_t i = 0; i < pushes->machine->lanes; i++)
        weigh_case(pushes, &pushes->lanes[i]);
}

static void run_lanes(struct pushes *pushes, const struct streams *streams, uint64_t first,
                      struct move *moves)
{
    size_t lanes = pushes->machine->lanes;
    for (size_t i = 0; i < lanes; i++) {
        bool is_seeker = moves[i].rank % SEEKERS_APART == SEEKERS_APART - 1;
        pushes->lanes[i] =
            (struct lane){&moves[i], moves[i].rank % 2 && !(is_seeker && pushes->has_cases),
                          .is_seeker = is_seeker};
    }
    pushes->replaces = false;
    run_once(pushes, streams, first);
    for (size_t i = 0; i < lanes; i++)
        pushes->replaces |= pushes->lanes[i].sample > 0;
    if (pushes->replaces)
        run_once(pushes, streams, first);
    pushes->has_cases |= pushes->replaces;
}

void pushes_run(struct step step, struct swarm from, struct swarm to, struct move *moves)
{
    struct pushes *pushes = step.pushes;
    struct ir_machine *machine = pushes->machine;
    binding_load(step.binding, machine);
    for (size_t slot = 0; slot < to.particles; slot += machine->lanes) {
        ir_machine_set_columns(machine, swarm_at(from, 0, slot), BLOCK_PATHS);
        run_lanes(pushes, step.streams, step.first + slot, moves + slot);
        if (pushes->draws && (!slot || pushes->draws < pushes->odds))
            pushes->odds = pushes->draws;
        for (size_t i = 0; i < machine->lanes; i++) {
            ir_machine_outputs(machine, i, pushes->outputs);
            for (size_t column = 0; column < to.columns; column++)
                *swarm_at(to, column, slot + i) = pushes->outputs[column];
            for (size_t column = 0; column < pushes->watched.count; column++)
                *swarm_at(pushes->sights, column, slot + i) =
                    machine->cells[pushes->watched.items[column]->id][i].number;
        }
    }
}

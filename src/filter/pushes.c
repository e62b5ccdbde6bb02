#include "filter/pushes.h"

#include "kernel/host.h"
#include "plan/fragment.h"

enum {
    MOST_PUSHES = 8,   /* that are remembered; more leave no weight */
    SEEKERS_APART = 4, /* one particle in so many seeks a narrow case */
    /* A loop may take the first times as many rounds as any usual one has, and the second more. */
    LONGER_LOOPS = 10,
    MORE_ROUNDS = 1000,
};

/* A tail's chance, and where a normal's begins. */
#define TAIL 0.25
#define NORMAL_TAIL 0.6744897501960817

/* A push's depth is minus the logarithm of the chance to go so far. Depths thin out as one over
 * their sum with the first of these, up to a chance of 1e-37, or of 1e-15 for a uniform below 1. */
#define SHALLOW 3.0
#define DEEPEST 85.0
#define DEEPEST_BELOW_ONE 32.0

/* A case is narrow if its chance, times the count of its kind, is less than the first. Below the
 * second, as a share of its place, it may be made by rounding alone. */
#define NARROW 0.01
#define NARROWEST 1e-15

enum { LOT_OF_TAIL, LOT_OF_KNOT, LOT_OF_PLACE, LOT_OF_CASE, PLACES = 1024 };

struct lane {
    struct move *move;
    bool tries_tails, is_seeker;
    size_t pushes;
    double pushed[MOST_PUSHES]; /* a walk may draw a sample again, and its weight counts once */
    size_t cases;               /* the narrow ones that it has met. It takes one of them. */
    double sample, replacement, chance;
};

/* The last threshold that a uniform sample was compared with. */
struct threshold {
    double sample, place;
};

struct pushes {
    struct ir_observer observer;
    struct ir_machine *machine;
    struct lane *lanes;
    double *outputs;
    double **samples;              /* by node id, a pushed copy for each lane */
    struct threshold **thresholds; /* by node id, one for each lane */
    int *rounds;                   /* by loop id, the most that a usual lane has taken */
    size_t draws, odds;            /* of a lane: in this run, and the fewest in any run of late */
    bool has_cases;                /* a seeker has met a narrow one */
    bool replaces;                 /* it is the second run, which takes those */
};

/* A tail is mapped onto itself, so that other samples keep a weight of 1. `place` is uniform, and 0
 * at its far end. */
static double deepen(double place, double deepest, double *weight)
{
    double octaves = log1p(deepest / SHALLOW), depth = SHALLOW * expm1(octaves * (1 - place));
    *weight = exp(-depth) * (depth + SHALLOW) * octaves;
    return depth;
}

static double push_uniform(double u, double *weight)
{
    if (u < TAIL)
        return TAIL * exp(-deepen(u / TAIL, DEEPEST, weight));
    if (1 - u < TAIL)
        return complement(TAIL * exp(-deepen((1 - u) / TAIL, DEEPEST_BELOW_ONE, weight)));
    return u;
}

static double push_normal(double z, double *weight)
{
    if (fabs(z) <= NORMAL_TAIL)
        return z;
    double depth = deepen(real_normal_cdf(-fabs(z)) / TAIL, DEEPEST, weight);
    double far = sqrt(NORMAL_TAIL * NORMAL_TAIL + 2 * depth);
    *weight *= exp(-NORMAL_TAIL * NORMAL_TAIL / 2) / (sqrt(2 * M_PI) * far * TAIL);
    return copysign(far, z);
}

/* A choice among so many that a sample's size has no part in. It is the same whenever a walk draws
 * that sample again. */
static uint64_t lot_of(double sample, uint64_t purpose, uint64_t choices)
{
    return scatter(scatter(as_pattern(sample)) + purpose) % choices;
}

static void count_weight(struct lane *lane, double sample, double weight)
{
    for (size_t i = 0; i < lane->pushes; i++)
        if (lane->pushed[i] == sample)
            return;
    if (lane->pushes < MOST_PUSHES)
        lane->pushed[lane->pushes++] = sample;
    lane->move->log_weight += log(weight);
}

/* About one of a lane's draws is tried. */
static double push_sample(const struct pushes *pushes, struct lane *lane, enum ir_op op,
                          double sample)
{
    double pushed = sample, weight = 1;
    if (pushes->replaces && lane->cases && sample == lane->sample) {
        pushed = lane->replacement;
        weight = lane->chance * (double)lane->cases * SEEKERS_APART;
    } else if (lane->tries_tails && lot_of(sample, LOT_OF_TAIL, pushes->odds) == 0) {
        pushed = (op == IR_NORMALS ? push_normal : push_uniform)(sample, &weight);
    }
    if (pushed != sample)
        count_weight(lane, sample, weight);
    return pushed;
}

static void push_samples(struct pushes *pushes, const struct ir_node *node)
{
    pushes->draws += node->size;
    for (size_t i = 0; i < pushes->machine->lanes; i++) {
        struct lane *lane = &pushes->lanes[i];
        if (!lane->tries_tails && !lane->is_seeker)
            continue;
        union ir_cell *cell = &pushes->machine->cells[node->id][i];
        double *own = pushes->samples[node->id] + i * node->size;
        for (size_t j = 0; j < node->size; j++)
            own[j] = push_sample(pushes, lane, node->op, cell->table[j]);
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

/* A lane that meets several cases is as likely to take any. */
static void meet_case(struct lane *lane, double sample, double end, double other_end, double kinds)
{
    double width = fabs(other_end - end), low = fmin(end, other_end);
    if (!(width > NARROWEST * low && width * kinds < NARROW && low >= 0 && low + width <= 1))
        return;
    lane->cases++;
    if (lot_of(sample, LOT_OF_CASE + lane->cases, lane->cases))
        return;
    lane->sample = sample;
    lane->replacement = low + width * (0.5 + (double)lot_of(sample, LOT_OF_PLACE, PLACES)) / PLACES;
    lane->chance = width * kinds;
}

static void follow_comparison(struct pushes *pushes, struct scaled side,
                              const struct ir_node *other)
{
    union ir_cell *const *cells = pushes->machine->cells;
    for (size_t i = 0; side.uniform && i < pushes->machine->lanes; i++) {
        if (!pushes->lanes[i].is_seeker)
            continue;
        struct threshold *last = &pushes->thresholds[side.uniform->id][i];
        double sample = cells[side.uniform->id][i].number;
        double place = sample_for(pushes, side, i, cells[other->id][i].number);
        bool is_beside = last->sample == sample && fabs(place - last->place) < NARROW;
        meet_case(&pushes->lanes[i], sample, is_beside ? last->place : round(place), place, 1);
        *last = (struct threshold){sample, place};
    }
}

/* It looks at one of the cases. */
static void follow_search(struct pushes *pushes, const struct ir_node *node)
{
    const struct scaled sought = as_scaled(node->operands[2]);
    union ir_cell *const *cells = pushes->machine->cells;
    for (size_t i = 0; sought.uniform && i < pushes->machine->lanes; i++) {
        if (!pushes->lanes[i].is_seeker)
            continue;
        double sample = cells[sought.uniform->id][i].number;
        uint64_t kinds = (uint64_t)cells[node->operands[1]->id][i].number;
        uint64_t which = lot_of(sample, LOT_OF_KNOT, kinds ? kinds : 1);
        const double *knots = cells[node->operands[0]->id][i].table +
                              (node->op == IR_GUIDED_SEARCH ? GUIDE_KNOTS : 0) + which;
        meet_case(&pushes->lanes[i], sample, sample_for(pushes, sought, i, knots[0]),
                  which + 1 < kinds ? sample_for(pushes, sought, i, knots[1]) : 1, (double)kinds);
    }
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct pushes *pushes = (struct pushes *)observer;
    if (ir_is_samples(node))
        push_samples(pushes, node);
    else if (ir_searches(node->op) && !pushes->replaces)
        follow_search(pushes, node);
    for (unsigned i = 0; ir_orders(node->op) && !pushes->replaces && i < 2; i++)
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
        if (lane->move->is_usual && !lane->pushes) {
            *most = round > *most ? round : *most;
        } else if ((round - MORE_ROUNDS) / LONGER_LOOPS > *most ||
                   lane->move->log_weight == -INFINITY) {
            goes_on[i].number = 0;
            lane->move->log_weight = -INFINITY;
        }
    }
}

struct pushes *pushes_new(struct work *work, const struct binding *binding)
{
    struct ir_machine *machine = binding_machine(work, binding, BLOCK_PATHS);
    const struct ir_graph *graph = machine->schedule->graph;
    struct pushes *pushes = NEW(work, struct pushes);
    *pushes = (struct pushes){{computed, end_long_loops, .takes_lanes = false},
                              machine,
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
    for (size_t i = 0; i < pushes->machine->lanes; i++)
        pushes->lanes[i].move->log_weight = 0, pushes->lanes[i].pushes = 0;
    pushes->draws = 0;
    binding_run_paths(pushes->machine, streams, first);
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
        pushes->replaces |= pushes->lanes[i].cases > 0;
    pushes->has_cases |= pushes->replaces;
    if (pushes->replaces)
        run_once(pushes, streams, first);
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
        }
    }
}

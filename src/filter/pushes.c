#include "filter/pushes.h"

#include "filter/lots.h"
#include "filter/narrows.h"
#include "filter/tails.h"
#include "filter/tilts.h"
#include "plan/fragment.h"

enum {
    MOST_IN_TAILS = 8, /* of a lane's samples, that are remembered */
    SEEKERS_APART = 4, /* one particle in so many seeks a narrow case */
    TILTS_APART = 8,   /* and one in so many is tilted, if a step has FEWEST_TO_TILT draws */
    FEWEST_TO_TILT = 3,
    /* A loop may take LONGER_LOOPS times as many rounds as any usual one has, and MORE_ROUNDS. */
    LONGER_LOOPS = 4,
    MORE_ROUNDS = 1000,
};

/* Roughly, the share of the particles whose tilt suits a given event. */
#define APT_TILTS (1.0 / (4 * TILTS_APART))

/* A lane with a lower log weight has had a sample that is not usual. */
#define USUAL_LOG_WEIGHT (-4.0)

struct lane {
    struct move *move;
    struct seeker *seeker;
    bool tries_tails, is_tilted;
    struct tilt tilt;
    size_t tail_count;
    double in_tails[MOST_IN_TAILS]; /* a walk may draw a sample again, and its weight counts once */
};

struct pushes {
    struct ir_observer observer;
    struct ir_machine *machine;
    ir_node_list watched;
    struct swarm sights;
    struct lane *lanes;
    double *outputs;
    double **samples; /* by node id, a pushed copy for each lane */
    struct narrows narrows;
    int *rounds;        /* by loop id, the most that a usual lane has taken */
    size_t draws, odds; /* of a lane: in this run, and the fewest in any run of late */
    bool has_cases;     /* a seeker has met a narrow one */
    bool replaces;      /* it is the second run, which takes those */
};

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
    if (pushes->replaces && sample == lane->seeker->sample)
        sample = lane->seeker->replacement;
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

/* The same for a tilt, or for a narrow case, which may also lie in a tail. */
static void weigh_lane(const struct pushes *pushes, const struct lane *lane)
{
    const struct seeker *seeker = lane->seeker;
    if (lane->is_tilted)
        lane->move->log_weight -= log1p(APT_TILTS * exp(lane->tilt.log_excess));
    if (lane->is_tilted || seeker->excess == 0)
        return;
    double odds = seeker->excess / fmax(1, (double)seeker->cases) / (SEEKERS_APART - 1);
    lane->move->log_weight -= log1p(odds / (1 + tail_odds(pushes, false, seeker->inside)));
}

static void push_samples(struct pushes *pushes, const struct ir_node *node)
{
    pushes->draws += node->size;
    for (size_t i = 0; i < pushes->machine->lanes; i++) {
        struct lane *lane = &pushes->lanes[i];
        union ir_cell *cell = &pushes->machine->cells[node->id][i];
        double *own = pushes->samples[node->id] + i * node->size;
        for (size_t j = 0; j < node->size; j++)
            own[j] = lane->is_tilted
                         ? tilt_sample(&lane->tilt, node, j, cell->table[j])
                         : push_sample(pushes, lane, node->op == IR_NORMALS, cell->table[j]);
        cell->table = own;
    }
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct pushes *pushes = (struct pushes *)observer;
    if (ir_is_samples(node))
        push_samples(pushes, node);
    narrows_follow(&pushes->narrows, node);
    /* A lane that is done with a `while` still takes the rounds of the others. */
    if (ir_orders(node->op) && !ir_loop_around(node, IR_LOOP_WHILE))
        for (size_t i = 0; i < pushes->machine->lanes; i++) {
            uint64_t *outcomes = &pushes->lanes[i].move->outcomes;
            *outcomes = scatter(*outcomes + 1 + (pushes->machine->cells[node->id][i].number == 1));
        }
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
        if (lane->move->is_usual && !lane->is_tilted && lane->move->log_weight > USUAL_LOG_WEIGHT) {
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
                              narrows_new(work, machine),
                              NEW_ARRAY(work, int, graph->loops.count),
                              .odds = 1};
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (ir_is_samples(node))
            pushes->samples[id] = NEW_ARRAY(work, double, machine->lanes * node->size);
    }
    machine->observer = &pushes->observer;
    return pushes;
}

static void run_once(struct pushes *pushes, const struct streams *streams, uint64_t first)
{
    for (size_t i = 0; i < pushes->machine->lanes; i++) {
        pushes->lanes[i].move->log_weight = 0;
        pushes->lanes[i].move->outcomes = 0;
        pushes->lanes[i].tail_count = 0;
        pushes->lanes[i].tilt.log_excess = 0;
        pushes->lanes[i].tilt.count = 0;
    }
    pushes->draws = 0;
    narrows_begin_run(&pushes->narrows);
    binding_run_paths(pushes->machine, streams, first);
    for (size_t i = 0; i < pushes->machine->lanes; i++)
        weigh_lane(pushes, &pushes->lanes[i]);
}

static void run_lanes(struct pushes *pushes, const struct streams *streams, uint64_t first,
                      struct move *moves)
{
    size_t lanes = pushes->machine->lanes;
    struct seeker *seekers = pushes->narrows.seekers;
    for (size_t i = 0; i < lanes; i++) {
        bool is_seeker = moves[i].rank % SEEKERS_APART == SEEKERS_APART - 1;
        seekers[i] = (struct seeker){.is_seeking = is_seeker};
        pushes->lanes[i] = (struct lane){
            &moves[i], &seekers[i],
            .tries_tails = moves[i].rank % 2 && !(is_seeker && pushes->has_cases),
            moves[i].rank % TILTS_APART == TILTS_APART - 2 && pushes->odds >= FEWEST_TO_TILT,
            tilt_new(first + i, pushes->odds)};
    }
    pushes->replaces = false;
    run_once(pushes, streams, first);
    for (size_t i = 0; i < lanes; i++) {
        pushes->replaces |= seekers[i].sample > 0;
        seekers[i].is_seeking = false;
    }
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

#include "pde/slivers.h"

#include <math.h>

/* The samples that a march may take: so many, and a share of its work. */
#define FREE_SAMPLES 0x1p17
#define SAMPLES_PER_WORK 0.05
/* As a share of a node's value. Less may be rounding. */
#define NEGLIGIBLE 1e-9
/* Smoothing that sees a sliver gives its nearest node over half of its mass. */
#define SEEN_SHARE 0.2

/* The blocks of samples that weigh each of the first slivers. Later ones get one. */
enum { WEIGHING_BLOCKS = 32, MOST_WEIGHED = 8 };

/* In cells, around a node. */
struct sliver {
    double *value, plain;
    double mass, moments[MOST_AXES];
};

struct slivers {
    struct work *work;
    const struct mesh *mesh;
    const struct sheet *sheets;
    double samples_per_node;
    size_t weighed, drawn;
    LIST(struct sliver) found;
    size_t places[TAPE_LANES];
    struct block offsets;
};

static bool varies(struct chain_value value)
{
    return axes_in(kinds_of(value)) && !is_binary(value);
}

/* Whether it can rise and fall again with no decision that differs from one node to the next. */
static bool may_turn(const struct instruction *own)
{
    if (!own->term || !axes_in(own->term->kinds))
        return false;
    switch (own->op) {
    case IR_MULTIPLY:
        return varies(argument_of(own->term, 0)) && varies(argument_of(own->term, 1));
    case IR_DIVIDE:
        return varies(argument_of(own->term, 1));
    case IR_READ:
    case IR_STORE:
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_NEGATE:
    case IR_EXP:
    case IR_LOG:
    case IR_SQRT:
    case IR_MIN:
    case IR_MAX:
    case IR_CHOOSE:
    case IR_WITHIN:
        return false;
    default:
        return !is_binary(term_value((struct chain_term *)own->term));
    }
}

static bool may_have_slivers(const struct event *event)
{
    for (size_t i = 0; i < event->tape->instructions.count; i++)
        if (may_turn(&event->tape->instructions.items[i]))
            return true;
    return false;
}

struct slivers *slivers_new(const struct problem *problem, const struct mesh *mesh,
                            const struct sheet *sheets, double work)
{
    double events = 0;
    for (size_t i = 0; i < problem->stops.count; i++)
        for (size_t j = 0; j < problem->stops.items[i].events.count; j++)
            events += may_have_slivers(&problem->stops.items[i].events.items[j]);
    struct slivers *slivers = NEW(problem->work, struct slivers);
    slivers->work = problem->work;
    slivers->mesh = mesh;
    slivers->sheets = sheets;
    slivers->samples_per_node =
        events ? (FREE_SAMPLES + SAMPLES_PER_WORK * work) / events / (double)mesh->nodes : 0;
    return slivers;
}

static bool is_inner(const struct mesh *mesh, size_t place)
{
    for (size_t i = 0; i < mesh->axes; i++) {
        size_t index = place / mesh->strides[i] % mesh->knots[i].count;
        if (!index || index + 1 == mesh->knots[i].count)
            return false;
    }
    return true;
}

/* Kronecker's sequence, which fills a cell evenly. */
static void draw_offsets(struct slivers *slivers, size_t count)
{
    static const double strides[MOST_AXES] = {0.6180339887498949, M_SQRT2 - 1, 0.7320508075688772};
    for (size_t i = 0; i < MOST_AXES; i++) {
        for (size_t n = 0; i < slivers->mesh->axes && n < count; n++) {
            double turns = (double)(slivers->drawn + n) * strides[i];
            slivers->offsets.of[i][n] = turns - (double)(int64_t)turns - 0.5;
        }
    }
    slivers->drawn += count;
}

static double slope_at(const struct mesh *mesh, const double *value, size_t axis)
{
    return (value[mesh->strides[axis]] - *(value - mesh->strides[axis])) / 2;
}

/* How far a sample is from the plane through its node. */
static double excess_of(const struct slivers *slivers, const double *value, const double *samples,
                        size_t lane)
{
    double excess = samples[lane] - *value;
    for (size_t i = 0; i < slivers->mesh->axes; i++)
        excess -= slivers->offsets.of[i][lane] * slope_at(slivers->mesh, value, i);
    return excess;
}

/* The most that a curve, a kink or a jump could give, which would show at the nodes around. */
static double usual_excess(const struct mesh *mesh, const double *value)
{
    size_t neighbours = mesh->axes == 1 ? 3 : mesh->axes == 2 ? 9 : 27;
    double most = 0;
    for (size_t k = 0; k < neighbours; k++) {
        const double *other = value;
        double plane = *value;
        for (size_t i = 0, rest = k; i < mesh->axes; i++, rest /= 3) {
            ptrdiff_t side = (ptrdiff_t)(rest % 3) - 1;
            other += side * (ptrdiff_t)mesh->strides[i];
            plane += (double)side * slope_at(mesh, value, i);
        }
        most = fmax(most, fabs(*other - plane));
    }
    return 3 * most + NEGLIGIBLE * (fabs(*value) + 1e-3);
}

static double *value_at(const struct slivers *slivers, const struct event *event, size_t layer,
                        size_t place)
{
    return slivers->sheets[event->layers.items[layer]->place].values + place;
}

static void weigh(struct slivers *slivers, struct evaluator *evaluator, const struct event *event,
                  size_t place)
{
    size_t blocks = slivers->weighed++ < MOST_WEIGHED ? WEIGHING_BLOCKS : 1;
    size_t first = slivers->found.count;
    for (size_t k = 0; k < event->layers.count; k++) {
        double *value = value_at(slivers, event, k, place);
        PUSH(slivers->work, slivers->found, {value, .plain = *value});
    }
    for (size_t n = 0; n < TAPE_LANES; n++)
        slivers->places[n] = place;
    for (size_t block = 0; block < blocks; block++) {
        draw_offsets(slivers, TAPE_LANES);
        const struct tape_run *run =
            evaluator_sample(evaluator, slivers->places, &slivers->offsets, TAPE_LANES);
        for (size_t k = 0; k < event->layers.count; k++) {
            struct sliver *own = &slivers->found.items[first + k];
            double usual = usual_excess(slivers->mesh, own->value);
            for (size_t n = 0; n < TAPE_LANES; n++) {
                double excess = excess_of(slivers, own->value, tape_result(event->tape, run, k), n);
                if (!isfinite(excess) || fabs(excess) <= usual)
                    continue;
                excess /= (double)(blocks * TAPE_LANES);
                own->mass += excess;
                for (size_t i = 0; i < slivers->mesh->axes; i++)
                    own->moments[i] += excess * slivers->offsets.of[i][n];
            }
        }
    }
}

/* Each of the nodes gets `each` lanes. */
static void search(struct slivers *slivers, struct evaluator *evaluator, const struct event *event,
                   const size_t *nodes, size_t count, size_t each)
{
    for (size_t n = 0; n < count * each; n++)
        slivers->places[n] = nodes[n / each];
    draw_offsets(slivers, count * each);
    const struct tape_run *run =
        evaluator_sample(evaluator, slivers->places, &slivers->offsets, count * each);
    bool has_sliver[TAPE_LANES] = {0};
    for (size_t k = 0; k < event->layers.count; k++) {
        for (size_t i = 0; i < count; i++) {
            const double *value = value_at(slivers, event, k, nodes[i]);
            double usual = usual_excess(slivers->mesh, value);
            for (size_t n = i * each; n < (i + 1) * each; n++)
                has_sliver[i] |=
                    fabs(excess_of(slivers, value, tape_result(event->tape, run, k), n)) > usual;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (has_sliver[i])
            weigh(slivers, evaluator, event, nodes[i]);
}

void slivers_find(struct slivers *slivers, struct evaluator *evaluator, const struct event *event)
{
    slivers->found.count = 0;
    size_t copies = slivers->sheets[event->layers.items[0]->place].memory.count;
    size_t each = (size_t)fmin(TAPE_LANES, slivers->samples_per_node / (double)copies);
    if (!each || !may_have_slivers(event))
        return;
    size_t nodes[TAPE_LANES], count = 0;
    for (size_t place = 0; place < copies * slivers->mesh->nodes; place++) {
        if (!is_inner(slivers->mesh, place))
            continue;
        nodes[count++] = place;
        if ((count + 1) * each > TAPE_LANES) {
            search(slivers, evaluator, event, nodes, count, each);
            count = 0;
        }
    }
    if (count)
        search(slivers, evaluator, event, nodes, count, each);
}

void slivers_add(const struct slivers *slivers)
{
    const struct mesh *mesh = slivers->mesh;
    /* All are judged before any is added, as they may be neighbours. */
    for (size_t k = 0; k < slivers->found.count; k++) {
        struct sliver *own = &slivers->found.items[k];
        if (fabs(*own->value - own->plain) > SEEN_SHARE * fabs(own->mass))
            *own = (struct sliver){.value = own->value};
    }
    for (size_t k = 0; k < slivers->found.count; k++) {
        const struct sliver *own = &slivers->found.items[k];
        *own->value += own->mass;
        for (size_t i = 0; i < MOST_AXES && i < mesh->axes; i++) {
            own->value[mesh->strides[i]] += own->moments[i] / 2;
            *(own->value - mesh->strides[i]) -= own->moments[i] / 2;
        }
    }
}

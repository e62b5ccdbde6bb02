/* Beside a kink or a jump, a node's plain value would spoil the order of accuracy. Such a node gets
 * a box of two cells on each side. Each decision cuts the box where its threshold lies, each part
 * is replayed with its own outcomes, and the results are weighted by the integral over the part of
 * the cardinal function of cubic interpolation (Kreiss, Thomée and Widlund, 1970). The values are
 * always the node's own, and all decisions share the box, so equal thresholds stay equal.
 *
 * In a replay a part has a lane of its own, and one more for each axis, in which the node is moved
 * a little along that axis. Those give the slopes of a decision's two sides. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "kernel/host.h"
#include "pde/evaluator.h"

#define REACH 2.0
/* In cells, of a part. One threshold may be reached in two ways that round differently. */
#define THINNEST 1e-6

/* A box is not cut past so many parts that wait, nor at stairs that are more than so many. */
enum { MOST_WAITING = 1024, MOST_STAIRS = 8 };

struct part {
    struct address address;
    uint32_t owner; /* the place of its sums */
    double box[MOST_AXES][2];
};

struct smoother {
    struct tape_watcher watcher; /* first, so that its callback can find the rest */
    struct evaluator *evaluator;
    unsigned char *is_near;
    struct part parts[TAPE_LANES], waiting[MOST_WAITING];
    size_t waiting_count;
    size_t smoothed, thin;        /* nodes and parts, in this event */
    double *sums;                 /* for each layer and owner */
    bool may_explode[TAPE_LANES]; /* by part: a pole or a steep exponential is within a cell */
    bool is_wild[TAPE_LANES];     /* by owner: such a part changes by its own size in a cell */
};

/* A number in a part, as a straight line along the axis on which it is steepest. */
struct line {
    double value, slope; /* the second is 0 if it is flat, or not finite */
    double *ends;        /* of the part on that axis */
    size_t axis;
};

/* Of `a - b`, or of `a` if `b` is NULL. */
static struct line line_of(struct smoother *smoother, size_t lane, const double *a, const double *b)
{
    struct evaluator *evaluator = smoother->evaluator;
    struct line line = {.value = a[lane] - (b ? b[lane] : 0)};
    for (size_t i = 0; i < evaluator->mesh->axes; i++) {
        size_t moved = lane + (i + 1) * evaluator->count;
        double own = (a[moved] - (b ? b[moved] : 0) - line.value) * (1 / NUDGE);
        if (fabs(own) > fabs(line.slope))
            line.slope = own, line.axis = i;
    }
    if (!(fabs(line.slope) * NUDGE > 2 * DBL_EPSILON * fabs(a[lane])) ||
        !isfinite(line.value + line.slope))
        line.slope = 0;
    line.ends = smoother->parts[lane].box[line.axis];
    return line;
}

static double line_at(struct line line, double place)
{
    return line.value + line.slope * place;
}

static double middle_of(struct line line)
{
    return line_at(line, (line.ends[0] + line.ends[1]) / 2);
}

/* If the line meets the threshold in its part, the rest of the part has to wait. */
static void cut_at(struct smoother *smoother, size_t lane, struct line line, double threshold)
{
    double cut = (threshold - line.value) / line.slope;
    if (cut > line.ends[0] + THINNEST && cut < line.ends[1] - THINNEST &&
        smoother->waiting_count < MOST_WAITING) {
        struct part *other = &smoother->waiting[smoother->waiting_count++];
        *other = smoother->parts[lane];
        other->box[line.axis][0] = line.ends[1] = cut;
    }
}

/* Which side of 0 the gap is on in a part, which is cut if it has both. 0 if the gap is flat. */
static int side_of(struct smoother *smoother, size_t lane, const double *a, const double *b,
                   bool may_cut)
{
    struct line line = line_of(smoother, lane, a, b);
    if (line.slope == 0)
        return 0;
    if (may_cut)
        cut_at(smoother, lane, line, 0);
    return middle_of(line) > 0 ? 1 : -1;
}

static double count_at(const struct instruction *own, double x)
{
    return own->op == IR_FLOOR ? floor(x) : last_knot(own->table, (int)own->table_size, x);
}

/* The outcome of a rounding or a search. The part is cut at the first of its stairs. */
static double decide_count(struct smoother *smoother, const struct instruction *own,
                           const double *x, size_t lane, double plain)
{
    struct line line = line_of(smoother, lane, x, NULL);
    if (line.slope == 0 || fabs(count_at(own, line_at(line, REACH)) -
                                count_at(own, line_at(line, -REACH))) > MOST_STAIRS)
        return plain;
    double above = count_at(own, line_at(line, line.ends[0] + 2 * THINNEST)) + (line.slope > 0);
    if (own->op == IR_FLOOR)
        cut_at(smoother, lane, line, above);
    else if (above < (double)own->table_size)
        cut_at(smoother, lane, line, own->table[(size_t)above]);
    return count_at(own, middle_of(line));
}

static void decide(struct tape_run *run, const struct instruction *own,
                   const double *const *operands, double *result)
{
    struct evaluator *evaluator = (struct evaluator *)run;
    struct smoother *smoother = evaluator->smoother;
    enum ir_op op = own->op;
    const double *a = operands[0], *b = op == IR_ABS ? NULL : operands[1];
    bool is_kink = op == IR_MIN || op == IR_MAX || op == IR_ABS;
    bool is_equality = op == IR_EQUAL || op == IR_UNEQUAL;
    for (size_t lane = 0; lane < evaluator->count; lane++) {
        double outcome = result[lane];
        int side = 0;
        if (op == IR_FLOOR || op == IR_SEARCH)
            outcome = decide_count(smoother, own, op == IR_FLOOR ? a : operands[2], lane, outcome);
        else
            side = side_of(smoother, lane, a, b, !is_equality);
        if (side && !is_kink)
            outcome = is_equality ? op == IR_UNEQUAL : (side > 0) == (op >= IR_GREATER);
        bool takes_first = (side > 0) == (op != IR_MIN);
        for (size_t n = lane; (side || !is_kink) && n < run->lanes; n += evaluator->count)
            result[n] = !is_kink ? outcome : takes_first ? a[n] : b ? b[n] : -a[n];
    }
}

static void watch(struct tape_watcher *watcher, const struct instruction *own,
                  const double *const *operands)
{
    struct smoother *smoother = (struct smoother *)watcher;
    enum ir_op op = own->op;
    bool has_pole = op == IR_DIVIDE || op == IR_POWER || op == IR_LOG || op == IR_SQRT;
    if (own->is_uniform || (!has_pole && op != IR_EXP && op != IR_TAN))
        return;
    for (size_t lane = 0; lane < smoother->evaluator->count; lane++) {
        struct line line = line_of(smoother, lane, operands[op == IR_DIVIDE], NULL);
        smoother->may_explode[lane] |= op == IR_TAN ||
                                       (op == IR_POWER && argument_of(own->term, 1).term) ||
                                       fabs(line.slope) * REACH > (has_pole ? fabs(line.value) : 1);
    }
}

struct smoother *smoother_new(struct work *work, struct evaluator *evaluator, size_t layers,
                              size_t numbers)
{
    struct smoother *smoother = NEW(work, struct smoother);
    smoother->watcher.watch = watch;
    smoother->evaluator = evaluator;
    smoother->is_near = NEW_ARRAY(work, unsigned char, numbers);
    smoother->sums = tape_registers(work, layers);
    return smoother;
}

/* The integral of the cardinal function from 0. */
static double cardinal_integral(double x)
{
    double t = fabs(x);
    return copysign(t <= 1 ? t * (1 + t * (-1.0 / 4 + t * (-1.0 / 3 + t / 8)))
                           : 1.0 / 6 + t * (1 + t * (-11.0 / 12 + t * (1.0 / 3 - t / 24))),
                    x);
}

/* Whether it lies between two cuts that are under a cell apart. */
static bool is_thin(const struct part *part, size_t axes)
{
    for (size_t i = 0; i < axes; i++)
        if (part->box[i][0] > -REACH && part->box[i][1] < REACH &&
            part->box[i][1] - part->box[i][0] < 1)
            return true;
    return false;
}

static void replay_waiting(struct smoother *smoother)
{
    struct evaluator *evaluator = smoother->evaluator;
    const struct event *event = evaluator->event;
    size_t axes = evaluator->mesh->axes, most = TAPE_LANES / (axes + 1);
    while (smoother->waiting_count) {
        size_t count = smoother->waiting_count < most ? smoother->waiting_count : most;
        smoother->waiting_count -= count;
        memcpy(smoother->parts, smoother->waiting + smoother->waiting_count,
               count * sizeof *smoother->parts);
        for (size_t n = 0; n < count; n++)
            evaluator->addresses[n] = smoother->parts[n].address;
        evaluator->count = count;
        evaluator->run.lanes = count * (axes + 1);
        memset(smoother->may_explode, false, count);
        tape_execute(event->tape, &evaluator->run);
        for (size_t n = 0; n < count; n++) {
            const struct part *part = &smoother->parts[n];
            double weight = 1;
            smoother->thin += is_thin(part, axes);
            for (size_t i = 0; i < axes; i++)
                if (part->box[i][1] - part->box[i][0] < 2 * REACH)
                    weight *=
                        cardinal_integral(part->box[i][1]) - cardinal_integral(part->box[i][0]);
            for (size_t k = 0; k < event->layers.count; k++) {
                const double *result = tape_result(event->tape, &evaluator->run, k) + n;
                smoother->sums[k * TAPE_LANES + part->owner] += weight * *result;
                for (size_t i = 1; smoother->may_explode[n] && i <= axes; i++)
                    smoother->is_wild[part->owner] |=
                        fabs(result[i * count] - *result) > NUDGE * fabs(*result);
            }
        }
    }
}

/* A part may be forced out of its formula's domain, or to where that explodes. The node then keeps
 * its plain value. */
static bool is_plausible(const struct evaluator *evaluator, const double *values, size_t place,
                         bool is_wild, double smoothed)
{
    const struct mesh *mesh = evaluator->mesh;
    double change = fabs(smoothed - values[place]), size = 0;
    if (!is_wild || change <= fabs(values[place]))
        return isfinite(smoothed);
    for (size_t i = 0; i < mesh->axes; i++) {
        size_t stride = mesh->strides[i], index = place / stride % mesh->knots[i].count;
        for (size_t k = index > 2 ? index - 2 : 0; k <= index + 2 && k < mesh->knots[i].count; k++)
            size = fmax(size, fabs(values[place - index * stride + k * stride]));
    }
    return change <= size || (size == 0 && isfinite(smoothed));
}

static void smooth(struct smoother *smoother, const size_t *places, size_t count)
{
    struct evaluator *evaluator = smoother->evaluator;
    const struct mesh *mesh = evaluator->mesh;
    size_t layers = evaluator->event->layers.count;
    for (size_t n = 0; n < count; n++) {
        struct part *part = &smoother->waiting[smoother->waiting_count++];
        part->owner = (uint32_t)n;
        smoother->is_wild[n] = false;
        part->address = address_of(mesh, places[n]);
        for (size_t i = 0; i < mesh->axes; i++) {
            part->box[i][0] = -REACH;
            part->box[i][1] = REACH;
        }
    }
    for (size_t k = 0; k < layers; k++)
        fill(smoother->sums + k * TAPE_LANES, count, 0);
    replay_waiting(smoother);
    smoother->smoothed += count;
    for (size_t k = 0; k < layers; k++)
        for (size_t n = 0; n < count; n++)
            if (is_plausible(evaluator, values_of(evaluator, k), places[n], smoother->is_wild[n],
                             smoother->sums[k * TAPE_LANES + n]))
                values_of(evaluator, k)[places[n]] = smoother->sums[k * TAPE_LANES + n];
}

/* Marks the two nodes on either side of each change in the decisions along an axis. */
static void mark_near(struct smoother *smoother, size_t axis, size_t total)
{
    struct evaluator *evaluator = smoother->evaluator;
    const uint64_t *patterns = evaluator->patterns;
    size_t stride = evaluator->mesh->strides[axis], count = evaluator->mesh->knots[axis].count;
    for (size_t first = 0; first < total; first += stride * count) {
        size_t end = first + stride * count;
        for (size_t at = first; at + stride < end; at++) {
            if (patterns[at] == patterns[at + stride])
                continue;
            for (size_t near = at >= first + stride ? at - stride : at;
                 near <= at + 2 * stride && near < end; near += stride)
                smoother->is_near[near] = true;
        }
    }
}

void smoother_run(struct smoother *smoother, size_t total)
{
    struct evaluator *evaluator = smoother->evaluator;
    smoother->smoothed = smoother->thin = 0;
    memset(smoother->is_near, 0, total);
    for (size_t i = 0; i < evaluator->mesh->axes; i++)
        mark_near(smoother, i, total);
    evaluator->run.patterns = NULL;
    evaluator->run.decide = decide;
    evaluator->run.watcher = &smoother->watcher;
    size_t places[TAPE_LANES] = {0}, count = 0;
    const unsigned char *marks = smoother->is_near;
    for (const unsigned char *at = marks; (at = memchr(at, true, total - (size_t)(at - marks)));
         at++) {
        places[count++] = (size_t)(at - marks);
        if (count == TAPE_LANES) {
            smooth(smoother, places, count);
            count = 0;
        }
    }
    smooth(smoother, places, count);
    /* Two kinks that cross make a few thin parts, and two that run side by side make many. */
    evaluator->findings->has_thin_bands |= 4 * smoother->thin > smoother->smoothed;
    evaluator->run.decide = NULL;
    evaluator->run.watcher = NULL;
}

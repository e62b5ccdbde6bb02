/* Computes an event's layers at the nodes.
 *
 * Beside a kink or a jump, a node's plain value would spoil the order of accuracy. Such a node gets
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
#include "pde/slivers.h"

#define NUDGE 0x1p-20
#define REACH 2.0
/* In cells, of a part. One threshold may be reached in two ways that round differently. */
#define THINNEST 1e-6

/* A box is not cut past so many parts that wait, nor at stairs that are more than so many. */
enum { MOST_WAITING = 1024, MOST_STAIRS = 8 };

struct address {
    uint32_t indices[MOST_AXES], node, copy;
};

struct part {
    struct address address;
    uint32_t owner; /* the place of its sums */
    double box[MOST_AXES][2];
};

struct evaluator {
    struct tape_run run; /* first, so that its callbacks can find the rest */
    const struct mesh *mesh;
    const struct sheet *sheets;
    const struct event *event;
    struct knots memory;
    uint64_t *patterns;
    unsigned char *is_near;
    struct slivers *slivers;
    const struct block *offsets; /* of samples from their nodes */

    struct address addresses[TAPE_LANES];
    size_t count; /* of the addresses; in a replay the moved lanes follow theirs */
    struct part parts[TAPE_LANES], waiting[MOST_WAITING];
    size_t waiting_count;
    double *sums;             /* for each layer and owner */
    bool is_wild[TAPE_LANES]; /* by owner: a part changes by more than its own size in a cell */
};

struct evaluator *evaluator_new(struct work *work, const struct problem *problem,
                                const struct mesh *mesh, const struct sheet *sheets, size_t numbers,
                                struct sieve *sieve)
{
    size_t layers = 0;
    for (size_t i = 0; i < problem->stops.count; i++)
        for (size_t j = 0; j < problem->stops.items[i].events.count; j++)
            if (problem->stops.items[i].events.items[j].layers.count > layers)
                layers = problem->stops.items[i].events.items[j].layers.count;
    struct evaluator *evaluator = NEW(work, struct evaluator);
    evaluator->run.registers = tape_registers(work, problem->registers);
    evaluator->mesh = mesh;
    evaluator->sheets = sheets;
    evaluator->patterns = NEW_ARRAY(work, uint64_t, numbers);
    evaluator->is_near = NEW_ARRAY(work, unsigned char, numbers);
    evaluator->sums = tape_registers(work, layers);
    evaluator->slivers = slivers_new(problem, mesh, sheets, sieve);
    return evaluator;
}

/* The value of `numbers[0]`, moved along its line by the nudge. */
static double nudged(const double *numbers, size_t stride, size_t index, size_t count)
{
    const double *low = index ? numbers - stride : numbers;
    const double *high = index + 1 < count ? numbers + stride : numbers;
    return *numbers + (*high - *low) * (low == numbers || high == numbers ? NUDGE : NUDGE / 2);
}

/* How a layer is read at one value of its memory: from `count` copies that lie `pitch` apart. */
struct reading {
    size_t first, count, pitch;
    double weights[4];
};

/* A straight line through the last two nodes would magnify their noise at each date. So the second
 * node lies as far inside as the value is outside. */
static struct reading read_beyond(const struct sheet *sheet, struct knots inner, double x)
{
    int side = x > inner.points[0];
    size_t edge = side ? inner.count - 1 : 0, atom = side ? sheet->memory.count - 1 : 0;
    if (sheet->has_atom[side] && fabs(x - sheet->memory.points[atom]) <= 1e-11 * (1 + fabs(x)))
        return (struct reading){atom, 1, .weights = {1}};
    size_t cell = (size_t)last_knot(inner.points, (int)inner.count - 1, 2 * inner.points[edge] - x);
    size_t low = side ? cell : 0, high = side ? edge : cell + 1;
    double share = (x - inner.points[low]) / (inner.points[high] - inner.points[low]);
    return (struct reading){sheet->has_atom[0] + low, 2, high - low, {1 - share, share}};
}

/* `*cell` is where the last value was found, which is likely to be near. */
static struct reading reading_at(const struct sheet *sheet, double x, size_t *cell)
{
    struct knots knots = sheet->memory;
    if (!knots.points || knots.count == 1)
        return (struct reading){0, 1, .weights = {1}};
    if (sheet->is_discrete) {
        const double *ends = knots.points + (*cell = knots_cell(knots, x, *cell));
        return (struct reading){*cell + (x >= ends[1] || ends[1] - x < x - ends[0]), 1,
                                .weights = {1}};
    }
    size_t skipped = sheet->has_atom[0];
    knots = (struct knots){knots.points + skipped, knots.count - skipped - sheet->has_atom[1]};
    if (!(x >= knots.points[0] && x <= knots.points[knots.count - 1]))
        return read_beyond(sheet, knots, x);
    size_t first = skipped + knots_first(knots, *cell = knots_cell(knots, x, *cell), 4);
    const double *points = sheet->memory.points + first, *scales = sheet->scales + 4 * first;
    double a = x - points[0], b = x - points[1], c = x - points[2], d = x - points[3];
    return (struct reading){first,
                            4,
                            1,
                            {b * (c * d) * scales[0], a * (c * d) * scales[1],
                             (a * b) * d * scales[2], (a * b) * c * scales[3]}};
}

/* `moved` is the axis along which these lanes are nudged, or MOST_AXES. */
static void load_layer(const struct evaluator *evaluator, const struct sheet *sheet,
                       const double *memories, size_t moved, double *result)
{
    const struct mesh *mesh = evaluator->mesh;
    if (!sheet->memory.points && moved == MOST_AXES) {
        for (size_t n = 0; n < evaluator->count; n++)
            result[n] = sheet->values[evaluator->addresses[n].node];
        return;
    }
    struct reading reading = {0};
    for (size_t n = 0, cell = 0; n < evaluator->count; n++) {
        const struct address *own = &evaluator->addresses[n];
        if (!n || memories[n] != memories[n - 1])
            reading = reading_at(sheet, memories[n], &cell);
        const double *values = sheet->values + reading.first * mesh->nodes + own->node;
        double sum = 0;
        for (size_t k = 0; k < reading.count; k++) {
            const double *value = values + k * reading.pitch * mesh->nodes;
            sum += reading.weights[k] *
                   (moved == MOST_AXES ? *value
                                       : nudged(value, mesh->strides[moved], own->indices[moved],
                                                mesh->knots[moved].count));
        }
        result[n] = sum;
    }
}

static void load_axis(const struct evaluator *evaluator, size_t axis, size_t moved, double *result)
{
    struct knots knots = evaluator->mesh->knots[axis];
    for (size_t n = 0; n < evaluator->count; n++) {
        size_t index = evaluator->addresses[n].indices[axis];
        result[n] = moved == axis ? nudged(knots.points + index, 1, index, knots.count)
                                  : knots.points[index];
    }
}

static void load(struct tape_run *run, const struct chain_term *term, const double *operand,
                 double *result, size_t lanes)
{
    const struct evaluator *evaluator = (struct evaluator *)run;
    size_t count = evaluator->count;
    for (size_t first = 0; first < lanes; first += count) {
        size_t moved = first ? first / count - 1 : MOST_AXES;
        if (term->op == IR_READ)
            load_axis(evaluator, term->facts->axis->place, moved, result + first);
        else if (term->op == IR_STORE)
            load_layer(evaluator, &evaluator->sheets[term->facts->layer->place], operand + first,
                       moved, result + first);
        else
            for (size_t n = 0; n < count; n++)
                result[first + n] = evaluator->memory.points[evaluator->addresses[n].copy];
    }
}

/* What the parabola through three nodes adds to the middle one, that many cells from it. */
static double along_parabola(double before, double own, double after, double offset)
{
    return offset * (after - before + offset * (after - 2 * own + before)) / 2;
}

static void shift_addresses(struct evaluator *evaluator, ptrdiff_t nodes)
{
    for (size_t n = 0; n < evaluator->count; n++)
        evaluator->addresses[n].node += (uint32_t)nodes;
}

static void load_layer_sample(struct evaluator *evaluator, const struct sheet *sheet,
                              const double *memories, double *result)
{
    double own[TAPE_LANES] = {0}, before[TAPE_LANES] = {0}, after[TAPE_LANES] = {0};
    memcpy(own, result, evaluator->count * sizeof *own);
    for (size_t i = 0; i < evaluator->mesh->axes; i++) {
        ptrdiff_t stride = (ptrdiff_t)evaluator->mesh->strides[i];
        shift_addresses(evaluator, -stride);
        load_layer(evaluator, sheet, memories, MOST_AXES, before);
        shift_addresses(evaluator, 2 * stride);
        load_layer(evaluator, sheet, memories, MOST_AXES, after);
        shift_addresses(evaluator, -stride);
        for (size_t n = 0; n < evaluator->count; n++)
            result[n] += along_parabola(before[n], own[n], after[n], evaluator->offsets->of[i][n]);
    }
}

static void load_sample(struct tape_run *run, const struct chain_term *term, const double *operand,
                        double *result, size_t lanes)
{
    struct evaluator *evaluator = (struct evaluator *)run;
    load(run, term, operand, result, lanes);
    if (term->op == IR_STORE) {
        load_layer_sample(evaluator, &evaluator->sheets[term->facts->layer->place], operand,
                          result);
        return;
    }
    size_t direction = term->op == IR_READ ? term->facts->axis->place : evaluator->mesh->axes;
    for (size_t n = 0; direction < MOST_AXES && n < lanes; n++) {
        const struct address *own = &evaluator->addresses[n];
        const double *x = term->op == IR_READ
                              ? evaluator->mesh->knots[direction].points + own->indices[direction]
                              : evaluator->memory.points + own->copy;
        if (evaluator->offsets->of[direction][n] != 0)
            result[n] += along_parabola(x[-1], x[0], x[1], evaluator->offsets->of[direction][n]);
    }
}

static struct address address_of(const struct mesh *mesh, size_t place)
{
    uint32_t rest = (uint32_t)place;
    struct address address = {.node = rest % (uint32_t)mesh->nodes};
    for (size_t i = 0; i < mesh->axes; i++) {
        address.indices[i] = rest % (uint32_t)mesh->knots[i].count;
        rest /= (uint32_t)mesh->knots[i].count;
    }
    address.copy = rest;
    return address;
}

const struct tape_run *evaluator_sample(struct evaluator *evaluator, const size_t *places,
                                        const struct block *offsets, size_t count,
                                        struct tape_watcher *watcher)
{
    for (size_t n = 0; n < count; n++)
        evaluator->addresses[n] = n && places[n] == places[n - 1]
                                      ? evaluator->addresses[n - 1]
                                      : address_of(evaluator->mesh, places[n]);
    evaluator->offsets = offsets;
    evaluator->count = evaluator->run.lanes = count;
    evaluator->run.patterns = NULL;
    evaluator->run.load = load_sample;
    evaluator->run.watcher = watcher;
    tape_execute(evaluator->event->tape, &evaluator->run);
    evaluator->run.load = load;
    evaluator->run.watcher = NULL;
    return &evaluator->run;
}

/* A number in a part, as a straight line along the axis on which it is steepest. */
struct line {
    double value, slope; /* the second is 0 if it is flat, or not finite */
    double *ends;        /* of the part on that axis */
    size_t axis;
};

/* Of `a - b`, or of `a` if `b` is NULL. */
static struct line line_of(struct evaluator *evaluator, size_t lane, const double *a,
                           const double *b)
{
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
    line.ends = evaluator->parts[lane].box[line.axis];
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
static void cut_at(struct evaluator *evaluator, size_t lane, struct line line, double threshold)
{
    double cut = (threshold - line.value) / line.slope;
    if (cut > line.ends[0] + THINNEST && cut < line.ends[1] - THINNEST &&
        evaluator->waiting_count < MOST_WAITING) {
        struct part *other = &evaluator->waiting[evaluator->waiting_count++];
        *other = evaluator->parts[lane];
        other->box[line.axis][0] = line.ends[1] = cut;
    }
}

/* Which side of 0 the gap is on in a part, which is cut if it has both. 0 if the gap is flat. */
static int side_of(struct evaluator *evaluator, size_t lane, const double *a, const double *b,
                   bool may_cut)
{
    struct line line = line_of(evaluator, lane, a, b);
    if (line.slope == 0)
        return 0;
    if (may_cut)
        cut_at(evaluator, lane, line, 0);
    return middle_of(line) > 0 ? 1 : -1;
}

static double count_at(const struct instruction *own, double x)
{
    return own->op == IR_FLOOR ? floor(x) : last_knot(own->table, (int)own->table_size, x);
}

/* The outcome of a rounding or a search. The part is cut at the first of its stairs. */
static double decide_count(struct evaluator *evaluator, const struct instruction *own,
                           const double *x, size_t lane, double plain)
{
    struct line line = line_of(evaluator, lane, x, NULL);
    if (line.slope == 0 || fabs(count_at(own, line_at(line, REACH)) -
                                count_at(own, line_at(line, -REACH))) > MOST_STAIRS)
        return plain;
    double above = count_at(own, line_at(line, line.ends[0] + 2 * THINNEST)) + (line.slope > 0);
    if (own->op == IR_FLOOR)
        cut_at(evaluator, lane, line, above);
    else if (above < (double)own->table_size)
        cut_at(evaluator, lane, line, own->table[(size_t)above]);
    return count_at(own, middle_of(line));
}

static void decide(struct tape_run *run, const struct instruction *own,
                   const double *const *operands, double *result)
{
    struct evaluator *evaluator = (struct evaluator *)run;
    enum ir_op op = own->op;
    const double *a = operands[0], *b = op == IR_ABS ? NULL : operands[1];
    bool is_kink = op == IR_MIN || op == IR_MAX || op == IR_ABS;
    bool is_equality = op == IR_EQUAL || op == IR_UNEQUAL;
    for (size_t lane = 0; lane < evaluator->count; lane++) {
        double outcome = result[lane];
        int side = 0;
        if (op == IR_FLOOR || op == IR_SEARCH)
            outcome = decide_count(evaluator, own, op == IR_FLOOR ? a : operands[2], lane, outcome);
        else
            side = side_of(evaluator, lane, a, b, !is_equality);
        if (side && !is_kink)
            outcome = is_equality ? op == IR_UNEQUAL : (side > 0) == (op >= IR_GREATER);
        bool takes_first = (side > 0) == (op != IR_MIN);
        for (size_t n = lane; (side || !is_kink) && n < run->lanes; n += evaluator->count)
            result[n] = !is_kink ? outcome : takes_first ? a[n] : b ? b[n] : -a[n];
    }
}

/* The integral of the cardinal function from 0. */
static double cardinal_integral(double x)
{
    double t = fabs(x);
    return copysign(t <= 1 ? t * (1 + t * (-1.0 / 4 + t * (-1.0 / 3 + t / 8)))
                           : 1.0 / 6 + t * (1 + t * (-11.0 / 12 + t * (1.0 / 3 - t / 24))),
                    x);
}

static void replay_waiting(struct evaluator *evaluator)
{
    const struct event *event = evaluator->event;
    size_t axes = evaluator->mesh->axes, most = TAPE_LANES / (axes + 1);
    while (evaluator->waiting_count) {
        size_t count = evaluator->waiting_count < most ? evaluator->waiting_count : most;
        evaluator->waiting_count -= count;
        memcpy(evaluator->parts, evaluator->waiting + evaluator->waiting_count,
               count * sizeof *evaluator->parts);
        for (size_t n = 0; n < count; n++)
            evaluator->addresses[n] = evaluator->parts[n].address;
        evaluator->count = count;
        evaluator->run.lanes = count * (axes + 1);
        tape_execute(event->tape, &evaluator->run);
        for (size_t n = 0; n < count; n++) {
            const struct part *part = &evaluator->parts[n];
            double weight = 1;
            for (size_t i = 0; i < axes; i++)
                if (part->box[i][1] - part->box[i][0] < 2 * REACH)
                    weight *=
                        cardinal_integral(part->box[i][1]) - cardinal_integral(part->box[i][0]);
            for (size_t k = 0; k < event->layers.count; k++) {
                const double *result = tape_result(event->tape, &evaluator->run, k) + n;
                evaluator->sums[k * TAPE_LANES + part->owner] += weight * *result;
                for (size_t i = 1; i <= axes; i++)
                    evaluator->is_wild[part->owner] |=
                        fabs(result[i * count] - *result) > NUDGE * fabs(*result);
            }
        }
    }
}

static double *values_of(const struct evaluator *evaluator, size_t layer)
{
    return evaluator->sheets[evaluator->event->layers.items[layer]->place].values;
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

static void smooth(struct evaluator *evaluator, const size_t *places, size_t count)
{
    const struct mesh *mesh = evaluator->mesh;
    size_t layers = evaluator->event->layers.count;
    for (size_t n = 0; n < count; n++) {
        struct part *part = &evaluator->waiting[evaluator->waiting_count++];
        part->owner = (uint32_t)n;
        evaluator->is_wild[n] = false;
        part->address = address_of(mesh, places[n]);
        for (size_t i = 0; i < mesh->axes; i++) {
            part->box[i][0] = -REACH;
            part->box[i][1] = REACH;
        }
    }
    for (size_t k = 0; k < layers; k++)
        fill(evaluator->sums + k * TAPE_LANES, count, 0);
    replay_waiting(evaluator);
    for (size_t k = 0; k < layers; k++)
        for (size_t n = 0; n < count; n++)
            if (is_plausible(evaluator, values_of(evaluator, k), places[n], evaluator->is_wild[n],
                             evaluator->sums[k * TAPE_LANES + n]))
                values_of(evaluator, k)[places[n]] = evaluator->sums[k * TAPE_LANES + n];
}

/* Marks the two nodes on either side of each change in the decisions along an axis. */
static void mark_near(struct evaluator *evaluator, size_t axis, size_t total)
{
    const uint64_t *patterns = evaluator->patterns;
    size_t stride = evaluator->mesh->strides[axis], count = evaluator->mesh->knots[axis].count;
    for (size_t first = 0; first < total; first += stride * count) {
        size_t end = first + stride * count;
        for (size_t at = first; at + stride < end; at++) {
            if (patterns[at] == patterns[at + stride])
                continue;
            for (size_t near = at >= first + stride ? at - stride : at;
                 near <= at + 2 * stride && near < end; near += stride)
                evaluator->is_near[near] = true;
        }
    }
}

static void smooth_all(struct evaluator *evaluator, size_t total)
{
    memset(evaluator->is_near, 0, total);
    for (size_t i = 0; i < evaluator->mesh->axes; i++)
        mark_near(evaluator, i, total);
    evaluator->run.patterns = NULL;
    evaluator->run.decide = decide;
    size_t places[TAPE_LANES] = {0}, count = 0;
    const unsigned char *marks = evaluator->is_near;
    for (const unsigned char *at = marks; (at = memchr(at, true, total - (size_t)(at - marks)));
         at++) {
        places[count++] = (size_t)(at - marks);
        if (count == TAPE_LANES) {
            smooth(evaluator, places, count);
            count = 0;
        }
    }
    smooth(evaluator, places, count);
}

static void list_addresses(struct evaluator *evaluator, struct address *next, size_t count)
{
    const struct mesh *mesh = evaluator->mesh;
    struct address own = *next;
    for (size_t n = 0; n < count; n++) {
        evaluator->addresses[n] = own;
        own.node++;
        if (++own.indices[0] < mesh->knots[0].count)
            continue;
        own.indices[0] = 0;
        if (++own.indices[1] < mesh->knots[1].count)
            continue;
        own.indices[1] = 0;
        if (++own.indices[2] == mesh->knots[2].count)
            own = (struct address){.copy = own.copy + 1};
    }
    *next = own;
    evaluator->count = evaluator->run.lanes = count;
}

const struct layer *evaluator_run(struct evaluator *evaluator, const struct event *event)
{
    evaluator->event = event;
    evaluator->memory = evaluator->sheets[event->layers.items[0]->place].memory;
    evaluator->run.load = load;
    evaluator->run.decide = NULL;
    size_t total = evaluator->mesh->nodes * evaluator->memory.count;
    memset(evaluator->patterns, 0, total * sizeof *evaluator->patterns);
    struct address next = {0};
    for (size_t first = 0; first < total; first += TAPE_LANES) {
        size_t count = total - first < TAPE_LANES ? total - first : TAPE_LANES;
        list_addresses(evaluator, &next, count);
        evaluator->run.patterns = evaluator->patterns + first;
        tape_execute(event->tape, &evaluator->run);
        for (size_t k = 0; k < event->layers.count; k++) {
            const double *results = tape_result(event->tape, &evaluator->run, k);
            bool are_finite = true;
            for (size_t n = 0; n < count; n++)
                are_finite &= fabs(results[n]) < INFINITY;
            if (!are_finite)
                return event->layers.items[k];
            memcpy(values_of(evaluator, k) + first, results, count * sizeof *results);
        }
    }
    slivers_find(evaluator->slivers, evaluator, event);
    if (event->tape->decided)
        smooth_all(evaluator, total);
    slivers_add(evaluator->slivers);
    return NULL;
}

/* An event's leaves: its axes, its memory and later layers, at nodes and between them. */
#include <math.h>
#include <string.h>

#include "kernel/host.h"
#include "pde/evaluator.h"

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

void leaves_load(struct tape_run *run, const struct chain_term *term, const double *operand,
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
    leaves_load(run, term, operand, result, lanes);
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

struct address address_of(const struct mesh *mesh, size_t place)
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
    evaluator->run.load = leaves_load;
    evaluator->run.watcher = NULL;
    return &evaluator->run;
}

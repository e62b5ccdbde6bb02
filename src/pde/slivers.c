#include "pde/slivers.h"

#include <math.h>

#include "pde/roughness.h"

/* In cells. Below this, rounding decides what a formula gives. */
#define SMALLEST_BOX 0x1p-30
/* Off the plane through a node, as a multiple of how far its neighbours are. A curve or a kink
 * stays under the first, and a jump under the second. */
#define CLIFF 1.1
#define SLIVER 3.0
/* As a share of a node's value. Less may be rounding. */
#define NEGLIGIBLE 1e-9

/* A round halves about so many of a cell's rough boxes. */
enum { MOST_PARENTS = 16, MOST_OPEN = 2 * (MOST_PARENTS + 1), SAMPLES_PER_BOX = 7 };
enum { NEIGHBOURS = 3 * 3 * 3 };
_Static_assert(MOST_OPEN *SAMPLES_PER_BOX <= TAPE_LANES, "one run samples a round's boxes");

/* A node, and how far its neighbours are: along the axes, and then along the memory. */
struct cell {
    size_t place, directions;
    struct direction {
        size_t stride, before, after; /* the nodes that it has on each side */
    } along[MOST_AXES];
};

/* In cells, from a node. The weight is its volume over its chance of having been kept. */
struct box {
    double centre[MOST_AXES], half[MOST_AXES], weight;
    struct verdict verdict;
};

/* Of one layer in one cell. */
struct sliver {
    double *value;
    double slopes[MOST_AXES];
    double bend; /* how far the nodes around are from the plane that those give */
    double mass;
};

struct slivers {
    struct work *work;
    const struct ir_environment *environment;
    const struct mesh *mesh;
    const struct sheet *sheets;
    struct sieve *sieve;
    struct roughness *roughness;
    size_t drawn;

    struct evaluator *evaluator;
    const struct event *event;
    const struct sheet *sheet; /* the first, whose memory all have */
    LIST(size_t) rough;        /* the places of cells */
    LIST(struct sliver) found;

    struct box open[MOST_OPEN], closed[MOST_OPEN], parents[MOST_OPEN];
    size_t places[TAPE_LANES];
    struct block offsets;
};

struct slivers *slivers_new(const struct problem *problem, const struct mesh *mesh,
                            const struct sheet *sheets, struct sieve *sieve)
{
    struct slivers *slivers = NEW(problem->work, struct slivers);
    slivers->work = problem->work;
    slivers->environment = problem->unrolling->environment;
    slivers->mesh = mesh;
    slivers->sheets = sheets;
    slivers->sieve = sieve;
    slivers->roughness = roughness_new(problem->work, problem->registers);
    return slivers;
}

/* Returns false for a node on an edge of the axes. On an edge of the memory, its stride is 0. */
static bool find_cell(const struct slivers *slivers, size_t place, struct cell *cell)
{
    const struct mesh *mesh = slivers->mesh;
    const struct sheet *sheet = slivers->sheet;
    *cell = (struct cell){place, .directions = mesh->axes};
    for (size_t i = 0; i < mesh->axes; i++) {
        size_t count = mesh->knots[i].count, index = place % count;
        cell->along[i] = (struct direction){mesh->strides[i], index, count - 1 - index};
        place /= count;
        if (!index || index + 1 == count)
            return false;
    }
    if (!sheet->memory.points || sheet->is_discrete || mesh->axes == MOST_AXES)
        return true;
    size_t first = sheet->has_atom[0], last = sheet->memory.count - 1 - sheet->has_atom[1];
    if (place > first && place < last)
        cell->along[mesh->axes] = (struct direction){mesh->nodes, place - first, last - place};
    cell->directions++;
    return true;
}

static struct box whole_of(const struct cell *cell)
{
    struct box box = {.weight = 1};
    for (size_t i = 0; i < MOST_AXES; i++)
        box.half[i] = cell->along[i].stride ? 0.5 : 0;
    return box;
}

/* Gives a lane the point at those offsets, as the nearest inner node and what is left. */
static void set_point(struct slivers *slivers, size_t lane, const struct cell *cell,
                      const double *offsets)
{
    slivers->places[lane] = cell->place;
    for (size_t i = 0; i < MOST_AXES; i++) {
        struct direction along = cell->along[i];
        double offset = offsets[i], nodes = 0;
        if (fabs(offset) > 0.5) {
            offset = fmin(fmax(offset, -(double)along.before), (double)along.after);
            nodes = fmin(fmax(round(offset), 1 - (double)along.before), (double)along.after - 1);
            slivers->places[lane] += (size_t)((ptrdiff_t)nodes * (ptrdiff_t)along.stride);
        }
        slivers->offsets.of[i][lane] = offset - nodes;
    }
}

static size_t boxes_per_run(const struct cell *cell)
{
    return TAPE_LANES / (2 * cell->directions + 1);
}

/* Sets the lanes of one of `count` boxes, as `struct roughness` wants them. */
static void set_stencil(struct slivers *slivers, const struct cell *cell, struct box box,
                        size_t index, size_t count)
{
    set_point(slivers, index, cell, box.centre);
    for (size_t k = 0; k < 2 * cell->directions; k++) {
        struct box moved = box;
        moved.centre[k / 2] +=
            (k % 2 ? 1 : -1) * roughness_reach(cell->directions) * box.half[k / 2];
        set_point(slivers, index + (k + 1) * count, cell, moved.centre);
    }
}

static const struct verdict *judge(struct slivers *slivers, size_t directions, size_t count)
{
    roughness_start(slivers->roughness, directions, count);
    evaluator_sample(slivers->evaluator, slivers->places, &slivers->offsets,
                     count * (2 * directions + 1), &slivers->roughness->watcher);
    return slivers->roughness->verdicts;
}

static void list_rough_cells(struct slivers *slivers)
{
    size_t total = slivers->sheet->memory.count * slivers->mesh->nodes;
    struct cell cells[MOST_BOXES];
    slivers->rough.count = 0;
    for (size_t place = 0, count = 0; place < total; place++) {
        count += find_cell(slivers, place, &cells[count]);
        if (!count || (count < boxes_per_run(cells) && place + 1 < total))
            continue;
        for (size_t n = 0; n < count; n++)
            set_stencil(slivers, &cells[n], whole_of(&cells[n]), n, count);
        const struct verdict *verdicts = judge(slivers, cells->directions, count);
        for (size_t n = 0; n < count; n++)
            if (verdicts[n].splits)
                PUSH(slivers->work, slivers->rough, cells[n].place);
        count = 0;
    }
}

/* Kronecker's sequence, which fills a box evenly. Each is from 0 to 1. */
static void draw(struct slivers *slivers, double *shares)
{
    static const double strides[MOST_AXES] = {0.6180339887498949, M_SQRT2 - 1, 0.7320508075688772};
    slivers->drawn++;
    for (size_t i = 0; i < MOST_AXES; i++) {
        double turns = (double)slivers->drawn * strides[i];
        shares[i] = turns - (double)(int64_t)turns;
    }
}

static struct sliver sliver_at(const struct cell *cell, double *value)
{
    struct sliver sliver = {.value = value};
    for (size_t i = 0; i < MOST_AXES; i++)
        sliver.slopes[i] = (value[cell->along[i].stride] - *(value - cell->along[i].stride)) / 2;
    for (size_t k = 0; k < NEIGHBOURS; k++) {
        const double *other = value;
        double plane = *value;
        for (size_t i = 0, rest = k; i < MOST_AXES; i++, rest /= 3) {
            ptrdiff_t side = (ptrdiff_t)(rest % 3) - 1;
            other += side * (ptrdiff_t)cell->along[i].stride;
            plane += (double)side * sliver.slopes[i];
        }
        sliver.bend = fmax(sliver.bend, fabs(*other - plane));
    }
    sliver.bend += NEGLIGIBLE * (fabs(*value) + 1e-3);
    return sliver;
}

static void sample_closed(struct slivers *slivers, const struct cell *cell, struct sliver *layers,
                          size_t boxes)
{
    size_t count = boxes * SAMPLES_PER_BOX;
    double least = slivers->sieve->sifting == SIFT_ALL ? 0 : CLIFF;
    for (size_t n = 0; n < count; n++) {
        const struct box *box = &slivers->closed[n / SAMPLES_PER_BOX];
        double point[MOST_AXES];
        draw(slivers, point);
        for (size_t i = 0; i < MOST_AXES; i++)
            point[i] = box->centre[i] + (2 * point[i] - 1) * box->half[i];
        set_point(slivers, n, cell, point);
    }
    const struct tape_run *run =
        evaluator_sample(slivers->evaluator, slivers->places, &slivers->offsets, count, NULL);
    for (size_t k = 0; k < slivers->event->layers.count; k++) {
        struct sliver *own = &layers[k];
        for (size_t n = 0; n < count; n++) {
            double excess = tape_result(slivers->event->tape, run, k)[n] - *own->value;
            for (size_t i = 0; i < MOST_AXES; i++)
                excess -= slivers->offsets.of[i][n] * own->slopes[i];
            if (!isfinite(excess) || fabs(excess) <= least * own->bend)
                continue;
            own->mass += excess * slivers->closed[n / SAMPLES_PER_BOX].weight / SAMPLES_PER_BOX;
            slivers->sieve->findings.has_cliffs = true;
            if (fabs(excess) > SLIVER * own->bend)
                slivers->sieve->findings.sliver = slivers->roughness->cause;
        }
    }
}

/* The widest of the directions that its verdict names, or MOST_AXES. */
static size_t direction_to_halve(const struct box *box)
{
    size_t widest = MOST_AXES;
    for (size_t i = 0; i < MOST_AXES; i++)
        if (box->verdict.splits >> i & 1 &&
            box->half[i] > (widest < MOST_AXES ? box->half[widest] : SMALLEST_BOX))
            widest = i;
    return widest;
}

/* Sorts that many open boxes into closed ones and parents. Returns the number of the parents. */
static size_t sort_open(struct slivers *slivers, const struct cell *cell, size_t count)
{
    size_t closed = 0, parents = 0;
    for (size_t first = 0; first < count; first += boxes_per_run(cell)) {
        size_t own = count - first < boxes_per_run(cell) ? count - first : boxes_per_run(cell);
        for (size_t n = 0; n < own; n++)
            set_stencil(slivers, cell, slivers->open[first + n], n, own);
        const struct verdict *verdicts = judge(slivers, cell->directions, own);
        for (size_t n = 0; n < own; n++) {
            struct box box = slivers->open[first + n];
            box.verdict = verdicts[n];
            if (direction_to_halve(&box) < MOST_AXES)
                slivers->parents[parents++] = box;
            else
                slivers->closed[closed++] = box;
        }
    }
    return parents;
}

/* Opens the halves of that many parents, and returns their number. Along a ridge they would
 * multiply, so only some parents are drawn by their promise, and stand for the rest. */
static size_t halve_parents(struct slivers *slivers, size_t count)
{
    double promise = 0, turn[MOST_AXES];
    for (size_t n = 0; n < count; n++)
        promise += slivers->parents[n].verdict.promise;
    draw(slivers, turn);
    size_t open = 0;
    for (size_t n = 0; n < count; n++) {
        struct box box = slivers->parents[n];
        double chance =
            count > MOST_PARENTS ? fmin(1, MOST_PARENTS * box.verdict.promise / promise) : 1;
        *turn += chance;
        if (*turn < 1)
            continue;
        *turn -= 1;
        size_t direction = direction_to_halve(&box) % MOST_AXES;
        box.weight /= 2 * chance;
        box.half[direction] /= 2;
        for (int side = -1; side <= 1; side += 2) {
            slivers->open[open] = box;
            slivers->open[open++].centre[direction] += side * box.half[direction];
        }
    }
    return open;
}

static void weigh(struct slivers *slivers, size_t place)
{
    struct cell cell;
    find_cell(slivers, place, &cell);
    size_t first = slivers->found.count;
    for (size_t k = 0; k < slivers->event->layers.count; k++) {
        double *values = slivers->sheets[slivers->event->layers.items[k]->place].values;
        PUSH(slivers->work, slivers->found, sliver_at(&cell, values + place));
    }
    slivers->open[0] = whole_of(&cell);
    for (size_t open = 1; open;) {
        size_t parents = sort_open(slivers, &cell, open);
        if (parents < open)
            sample_closed(slivers, &cell, slivers->found.items + first, open - parents);
        open = halve_parents(slivers, parents);
    }
    size_t kept = first;
    for (size_t k = first; k < slivers->found.count; k++)
        if (slivers->found.items[k].mass != 0)
            slivers->found.items[kept++] = slivers->found.items[k];
    slivers->found.count = kept;
}

static bool goes_on(const struct sieve *sieve)
{
    return sieve->sifting != SIFT_TO_FIND || !sieve->findings.sliver;
}

void slivers_find(struct slivers *slivers, struct evaluator *evaluator, const struct event *event)
{
    size_t layer = event->layers.items[0]->place;
    unsigned *gentle = &slivers->sieve->gentle_levels[layer];
    slivers->found.count = 0;
    if (!goes_on(slivers->sieve) || (*gentle && *gentle <= slivers->sieve->level))
        return;
    slivers->evaluator = evaluator;
    slivers->event = event;
    slivers->sheet = &slivers->sheets[layer];
    slivers->roughness->has_doubts = false;
    list_rough_cells(slivers);
    slivers->sieve->findings.is_rough |= slivers->rough.count > 0;
    if (!slivers->roughness->has_doubts)
        *gentle = slivers->sieve->level;
    for (size_t i = 0; i < slivers->rough.count && goes_on(slivers->sieve); i++) {
        if (slivers->environment->should_stop(slivers->environment->data))
            work_stop(slivers->work, SPL_CANCELLED);
        weigh(slivers, slivers->rough.items[i]);
    }
}

void slivers_add(struct slivers *slivers)
{
    for (size_t k = 0; k < slivers->found.count && slivers->sieve->sifting != SIFT_TO_FIND; k++)
        *slivers->found.items[k].value += slivers->found.items[k].mass;
}

#include "pde/refine.h"

#include <math.h>

#include "base/diagnostic.h"
#include "pde/capacity.h"

/* In node-steps: the most that the last level may take, of one problem and of all in a Greek. */
#define MOST_WORK 2e9
#define MOST_BLEND_WORK 4e9
#define MOST_WIDENING_WORK 2e7
#define MOST_SLIVER_WORK 2e7
/* Under this the next level is taken anyway, which makes the estimate of the error safer. */
#define TRIFLING_WORK 5e3
/* A bump moves the kinks among the nodes, so a difference converges less evenly than a price. */
#define DIFFERENCE_CAUTION 2.0
/* As a share of a value. A larger sliver is refused, and a smaller one is only an error. */
#define LARGEST_SLIVER 0.01
/* The probes of a step are good to about this share. */
#define LEAST_ERROR 1e-9

enum { WIDENING_LEVEL = 1, OUTPUTS_OF_SOLUTION = 3 };

struct solutions *solutions_new(const struct blueprint *blueprint, const struct problem *problem,
                                const struct pilot *pilot)
{
    struct solutions *solutions = NEW(problem->work, struct solutions);
    solutions->problem = problem;
    solutions->memories = ranges_find(blueprint, problem, pilot);
    solutions->gentle_levels = NEW_ARRAY(problem->work, unsigned, problem->peeling.layers.count);
    solutions->outputs =
        NEW_ARRAY(problem->work, double,
                  (MOST_WIDENINGS + 2) * LEVELS * OUTPUTS_OF_SOLUTION * problem->output_count);
    return solutions;
}

double goal_for(struct goal goal, size_t output, double value)
{
    double floor = goal.floors[output];
    return goal.absolute > 0 ? goal.absolute
                             : goal.relative * (fabs(value) < floor / 10 ? floor : fabs(value));
}

/* A widening may be -1. */
static struct solution *known_at(struct solutions *solutions, size_t level, int widening)
{
    return &solutions->known[widening + 1][level];
}

static double *outputs_at(const struct solutions *solutions, size_t level, int widening)
{
    return solutions->outputs + ((size_t)(widening + 1) * LEVELS + level) * OUTPUTS_OF_SOLUTION *
                                    solutions->problem->output_count;
}

static bool fits_in_memory(struct march_size size)
{
    return size.bytes < 1e7 || size.bytes <= bytes_available();
}

static struct march march_of(const struct refiner *refiner, const struct solutions *solutions,
                             size_t level, int widening)
{
    return (struct march){solutions->problem, refiner->blueprint, solutions->memories,
                          .fineness = {level_scales[level], widening}};
}

static void require_memory(struct work *work, struct march march)
{
    struct march_size size = march_size(march);
    if (!fits_in_memory(size))
        fail(work, ERROR_LIMIT, *march.problem->unrolling->axes[0]->span,
             "price fewer outputs at a time, or use Monte Carlo",
             "a mesh of %s nodes with %s layers needs %.0f MB of memory, but only %.0f MB can be "
             "used",
             text_of_count(work, (uint64_t)size.nodes),
             text_of_count(work, (uint64_t)size.most_copies), size.bytes / 1e6,
             bytes_available() / 1e6);
}

void refine_prepare(struct refiner *refiner, const struct solutions *solutions)
{
    struct march march = march_of(refiner, solutions, FEWEST_LEVELS - 1, 0);
    for (struct march_size size = march_size(march);
         (size.work > MOST_WORK || !fits_in_memory(size)) && blueprint_coarsen(refiner->blueprint);)
        size = march_size(march);
    require_memory(solutions->problem->work, march);
}

static const double *solve(struct refiner *refiner, struct solutions *solutions, size_t level,
                           int widening)
{
    struct solver *solver = &refiner->solver;
    struct solution *own = known_at(solutions, level, widening);
    double *outputs = outputs_at(solutions, level, widening);
    if (!own->is_tried) {
        struct march march = march_of(refiner, solutions, level, widening);
        struct sieve sieve = {solutions->gentle_levels, .level = level_scales[level]};
        march.sieve = &sieve;
        double before = solver->work;
        require_memory(solver->job->work, march);
        solver_advance(solver, 0);
        own->has_values = march_run(solver, march, outputs, &own->choices, &solutions->fault);
        *own = (struct solution){true,          own->has_values, solver->work - before,
                                 solver->steps, own->choices,    .findings = sieve.findings};
    }
    return own->has_values ? outputs : NULL;
}

/* An explicit level's steps are known only from the level before. */
static double work_of(const struct refiner *refiner, struct solutions *solutions, size_t level,
                      int widening)
{
    double work = march_size(march_of(refiner, solutions, level, widening)).work;
    if (!refiner->solver.is_explicit || !level)
        return work;
    double growth = work / march_size(march_of(refiner, solutions, level - 1, widening)).work;
    return fmax(work, known_at(solutions, level - 1, widening)->work * growth *
                          level_scales[level] / level_scales[level - 1]);
}

double *refine_measure(struct refiner *refiner, struct blend blend, size_t level, int widening)
{
    struct solver *solver = &refiner->solver;
    double *sums = NEW_ARRAY(solver->job->work, double, refiner->outputs);
    solver->expected_work =
        solver->work + (double)blend.shares.count *
                           work_of(refiner, blend.shares.items->solutions, level, widening);
    for (size_t i = 0; i < blend.shares.count; i++) {
        const double *outputs = solve(refiner, blend.shares.items[i].solutions, level, widening);
        if (!outputs)
            return NULL;
        for (size_t k = 0; k < refiner->outputs; k++)
            sums[k] += blend.shares.items[i].weight * outputs[k];
    }
    return sums;
}

bool refine_chooses_alike(struct refiner *refiner, struct blend blend, struct solutions *other,
                          size_t level)
{
    struct choices all = {0};
    for (size_t i = 0; other->problem->outputs->decided && i <= blend.shares.count; i++) {
        struct solutions *own = i < blend.shares.count ? blend.shares.items[i].solutions : other;
        if (!solve(refiner, own, level, refiner->widening))
            return false;
        all.above |= known_at(own, level, refiner->widening)->choices.above;
        all.below |= known_at(own, level, refiner->widening)->choices.below;
    }
    return !(all.above & all.below);
}

/* What one more widening changes, as the largest multiple of a goal; NaN if there is no value. If
 * the wider mesh has none, a narrower one has to tell. */
static double measure_cut_off(struct refiner *refiner, struct blend blend, struct goal goal,
                              size_t level, int widening, double *changes)
{
    const double *own = refine_measure(refiner, blend, level, widening);
    const double *other = own ? refine_measure(refiner, blend, level, widening + 1) : NULL;
    if (own && !other)
        other = refine_measure(refiner, blend, level, widening - 1);
    double worst = other ? 0 : NAN;
    for (size_t k = 0; other && k < refiner->outputs; k++) {
        changes[k] = fabs(other[k] - own[k]);
        worst = fmax(worst, changes[k] / goal_for(goal, k, fmin(fabs(own[k]), fabs(other[k]))));
    }
    return worst;
}

/* Refinement cannot see that a domain is too short, so this widens it while that matters. If the
 * changes grow, the outer cells are too large to judge by, and it tries a finer level. It returns
 * the changes of one more widening. */
static const double *widen(struct refiner *refiner, struct blend blend, struct goal goal)
{
    const double *best = NULL;
    double least = INFINITY;
    int first = refiner->widening;
    for (size_t level = WIDENING_LEVEL; level < LEVELS && least > 1.0 / 3; level += 2) {
        if (best && work_of(refiner, blend.shares.items->solutions, level, first + 1) *
                            (double)blend.shares.count >
                        MOST_WIDENING_WORK)
            break;
        double before = INFINITY;
        for (int widening = first; widening < MOST_WIDENINGS && least > 1.0 / 3; widening++) {
            double *changes = NEW_ARRAY(refiner->solver.job->work, double, refiner->outputs);
            double worst = measure_cut_off(refiner, blend, goal, level, widening, changes);
            if (isnan(worst) && !best)
                return NULL;
            if (!(worst <= before))
                break;
            before = worst;
            if (!best || worst < least) {
                best = changes;
                least = worst;
                refiner->widening = widening;
            }
        }
    }
    return best;
}

/* Those of all the blend's problems, on the levels from `first` to `last`. */
static struct findings findings_of(const struct refiner *refiner, struct blend blend, size_t first,
                                   size_t last)
{
    struct findings all = {0};
    for (size_t level = first; level <= last; level++) {
        for (size_t i = 0; i < blend.shares.count; i++) {
            struct findings own =
                known_at(blend.shares.items[i].solutions, level, refiner->widening)->findings;
            all.sliver = own.sliver ? own.sliver : all.sliver;
            all.is_rough |= own.is_rough;
            all.has_cliffs |= own.has_cliffs;
            all.has_thin_bands |= own.has_thin_bands;
        }
    }
    return all;
}

/* The outputs with a level's cliffs and slivers in them, or NaN. A difference may lie wholly in a
 * rounded kink, as one by its width does, so there every rough cell counts. */
static const double *solve_sifted(struct refiner *refiner, struct solutions *solutions,
                                  size_t level, bool is_difference)
{
    bool *is_sifted = &known_at(solutions, level, refiner->widening)->is_sifted[is_difference];
    double *outputs =
        outputs_at(solutions, level, refiner->widening) + (1 + is_difference) * refiner->outputs;
    if (*is_sifted)
        return outputs;
    struct march march = march_of(refiner, solutions, level, refiner->widening);
    march.sieve = &(struct sieve){solutions->gentle_levels, level_scales[level],
                                  .sifting = is_difference ? SIFT_ALL : SIFT_CLIFFS};
    if (!march_run(&refiner->solver, march, outputs, &(struct choices){0},
                   &(struct march_fault){0}))
        fill(outputs, refiner->outputs, NAN);
    *is_sifted = true;
    return outputs;
}

/* What the cliffs and slivers of a level would add to each output. */
static const double *weigh_slivers(struct refiner *refiner, struct blend blend, size_t level,
                                   bool is_difference)
{
    double *sums = NEW_ARRAY(refiner->solver.job->work, double, refiner->outputs);
    for (size_t i = 0; i < blend.shares.count; i++) {
        struct share share = blend.shares.items[i];
        struct findings found = known_at(share.solutions, level, refiner->widening)->findings;
        if (!(is_difference ? found.is_rough : found.has_cliffs))
            continue;
        const double *without = solve(refiner, share.solutions, level, refiner->widening);
        const double *with = solve_sifted(refiner, share.solutions, level, is_difference);
        for (size_t k = 0; k < refiner->outputs; k++)
            sums[k] += without ? share.weight * (with[k] - without[k]) : NAN;
    }
    return sums;
}

/* The samples' noise may cancel what they weigh, so the two levels before have a say, at less. */
static const double *size_of_slivers(struct refiner *refiner, struct blend blend, size_t level,
                                     bool is_difference)
{
    double *sizes = NEW_ARRAY(refiner->solver.job->work, double, refiner->outputs);
    struct findings own = findings_of(refiner, blend, level, level);
    for (int back = 0; (is_difference ? own.is_rough : own.has_cliffs) && back <= 2; back++) {
        const double *sums = weigh_slivers(refiner, blend, level - (size_t)back, is_difference);
        for (size_t k = 0; k < refiner->outputs; k++)
            sizes[k] = fmax(sizes[k], isnan(sums[k]) ? INFINITY : fabs(sums[k]) / (1 + back));
    }
    return sizes;
}

/* Returns whether a finer level could help. */
static bool judge(struct refiner *refiner, struct blend blend, double *const *measured,
                  const double *cut_off, struct goal goal, struct refined *refined)
{
    size_t level = refined->level;
    struct findings recent = findings_of(refiner, blend, level + 1 - RECENT_LEVELS, level);
    const double *slivers = size_of_slivers(refiner, blend, level, goal.is_of_difference);
    struct findings own = findings_of(refiner, blend, level, level);
    struct sequence sequence = {.last = level,
                                .is_unresolved = recent.sliver || own.has_cliffs,
                                .has_thin_bands = own.has_thin_bands &&
                                                  blend.shares.items->solutions->problem->axes > 1};
    bool could_help = false;
    refined->worst = SPL_NONE;
    refined->sliver = NULL;
    refined->has_cliffs = recent.has_cliffs;
    for (size_t k = 0; k < refiner->outputs; k++) {
        for (size_t i = 0; i <= level; i++)
            sequence.values[i] = measured[i][k];
        double value = sequence_limit(&sequence), unseen = slivers[k];
        double error = sequence_error(&sequence) * (goal.is_of_difference ? DIFFERENCE_CAUTION : 1);
        if (fmax(unseen, error) > goal_for(goal, k, value) &&
            (unseen > LARGEST_SLIVER * fabs(value) || error > fabs(value) / 2))
            refined->sliver = recent.sliver;
        error += unseen;
        double rest = cut_off[k] + LEAST_ERROR * fmax(fabs(value), goal.floors[k]);
        refined->values[k] = value;
        refined->errors[k] = error + rest;
        if (refined->errors[k] <= goal_for(goal, k, value))
            continue;
        refined->worst = k;
        could_help |= error > rest / 2;
    }
    return could_help;
}

struct refined refine(struct refiner *refiner, struct blend blend, struct goal goal)
{
    struct work *work = refiner->solver.job->work;
    struct solutions *first = blend.shares.items->solutions;
    /* The first level is the cheapest on which to find that an event is gentle. */
    refine_measure(refiner, blend, 0, refiner->widening);
    const double *cut_off = widen(refiner, blend, goal);
    int widening = refiner->widening;
    struct refined refined = {NEW_ARRAY(work, double, refiner->outputs),
                              .errors = NEW_ARRAY(work, double, refiner->outputs)};
    double *measured[LEVELS];
    for (size_t level = 0; cut_off && level < LEVELS; level++) {
        if (level >= FEWEST_LEVELS) {
            double cost = work_of(refiner, first, level, widening);
            refined.lacks_memory =
                !fits_in_memory(march_size(march_of(refiner, first, level, widening)));
            if (refined.lacks_memory || cost > (refined.sliver ? MOST_SLIVER_WORK : MOST_WORK) ||
                cost * (double)blend.shares.count > MOST_BLEND_WORK)
                break;
        }
        measured[level] = refine_measure(refiner, blend, level, widening);
        if (!measured[level])
            return (struct refined){0};
        refined.level = level;
        refined.fineness = (struct fineness){level_scales[level], widening};
        refined.steps = known_at(first, level, widening)->steps;
        if (level + 1 >= FEWEST_LEVELS &&
            !judge(refiner, blend, measured, cut_off, goal, &refined) &&
            known_at(first, level, widening)->work >=
                (first->problem->peeling.layers.count ? TRIFLING_WORK : 0))
            break;
    }
    return cut_off ? refined : (struct refined){0};
}

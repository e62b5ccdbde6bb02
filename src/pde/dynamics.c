#include "pde/dynamics.h"

#include <math.h>
#include <string.h>

/* Shorter steps would lose the drift in rounding. */
#define PROBE_LENGTH 0x1p-20
/* So short that the widest samples do not take a state to a wall. */
#define BEND_LENGTH 0x1p-28
/* Without a limit, doubling the step changes a coefficient by 29% or more. */
#define SETTLED_SHARE 0.05

/* By so much at a time, a probe shrinks until it no longer meets a floor at 0. */
#define SHORTER 0x1p-10

enum { MOST_SUMMANDS = 16, MOST_SHORTENINGS = 6 };

/* next - before, without the cancellation where the step only adds. */
static struct chain_value move_of(struct chain *chain, const struct axis *axis,
                                  struct chain_value next, unsigned depth)
{
    const struct chain_term *sum = next.term;
    for (size_t i = 0; sum && depth && i < 2; i++) {
        if (sum->op != IR_ADD && (sum->op != IR_SUBTRACT || i))
            break;
        struct chain_value parts[] = {argument_of(sum, 0), argument_of(sum, 1)};
        if (parts[i].term == axis->before ||
            (kinds_of(parts[i]) & axis->bit && parts[!i].term != axis->before)) {
            parts[i] = move_of(chain, axis, parts[i], depth - 1);
            return APPLY(chain, sum->op, parts[0], parts[1]);
        }
    }
    return APPLY(chain, IR_SUBTRACT, next, term_value(axis->before));
}

static void load(struct tape_run *run, const struct chain_term *term, const double *operand,
                 double *result, size_t lanes)
{
    (void)operand;
    const struct dynamics *dynamics = (struct dynamics *)run;
    size_t index = term->facts->index;
    if (term->op == IR_READ)
        memcpy(result, dynamics->state->of[term->facts->axis->place], lanes * sizeof *result);
    else if (term->op == IR_STEP)
        fill(result, lanes, dynamics->times[index]);
    else if (dynamics->samples)
        memcpy(result, dynamics->samples + index * TAPE_LANES, lanes * sizeof *result);
    else
        fill(result, lanes, dynamics->draws[index]);
}

/* Whether time reaches the moves other than through a test that holds from break to break. */
static bool drifts_in_time(struct work *work, term_list terms, const struct chain_value *moves,
                           size_t count)
{
    bool *drifts = NEW_ARRAY(work, bool, terms.count), does = false;
    for (size_t i = 0; i < terms.count; i++) {
        const struct chain_term *term = terms.items[i];
        bool is_test = ir_compares(term->op) || term->op == IR_FLOOR || term->op == IR_SEARCH;
        drifts[i] = term->op == IR_STEP && term->kinds & KIND_TIME;
        for (size_t j = 0; j < term->operands.count; j++)
            drifts[i] |=
                drifts[term->operands.items[j]->place] && (!is_test || term->kinds & KIND_STATE);
    }
    for (size_t i = 0; i < count; i++)
        does |= moves[i].term && drifts[moves[i].term->place];
    return does;
}

struct dynamics *dynamics_new(const struct unrolling *unrolling, double end)
{
    struct work *work = unrolling->work;
    size_t axes = unrolling->axis_count;
    struct chain_value moves[MOST_AXES] = {0};
    uint64_t kinds = 0;
    for (size_t i = 0; i < axes; i++) {
        const struct axis *axis = unrolling->axes[i];
        moves[i] = move_of(unrolling->chain, axis, axis->next, MOST_SUMMANDS);
        kinds |= kinds_of(moves[i]);
    }
    struct dynamics *dynamics = NEW(work, struct dynamics);
    *dynamics = (struct dynamics){{.load = load},
                                  unrolling,
                                  axes,
                                  tape_new(unrolling->chain, moves, axes, KIND_STATE),
                                  .draws = NEW_ARRAY(work, double, unrolling->draw_count)};
    dynamics->run.registers = tape_registers(work, dynamics->moves->registers);
    for (size_t i = 0; i < axes; i++)
        dynamics->varies_with[i] = kinds & unrolling->axes[i]->bit;
    term_list terms = terms_under(unrolling->chain, moves, axes);
    dynamics->drifts_in_time = drifts_in_time(work, terms, moves, axes);
    switches_find(dynamics, terms, end);
    return dynamics;
}

void dynamics_move(struct dynamics *dynamics, const struct block *state, size_t lanes, double end,
                   double length, struct block *moves)
{
    dynamics->state = state;
    dynamics->run.lanes = lanes;
    dynamics->times[STEP_END] = end;
    dynamics->times[STEP_START] = end - length;
    dynamics->times[STEP_LENGTH] = length;
    tape_execute(dynamics->moves, &dynamics->run);
    for (size_t i = 0; i < dynamics->axes; i++)
        memcpy(moves->of[i], tape_result(dynamics->moves, &dynamics->run, i),
               lanes * sizeof(double));
}

/* Draws that no simple function could mistake for 0 or 1. */
static double odd_draw(size_t index)
{
    return index % 2 ? -0.6 - 0.1 * (double)(index % 7) : 1.7 + 0.1 * (double)(index % 5);
}

/* The mean and covariance of one step over its length, from each draw at 1 and -1. With `bends`,
 * also how far other draws take it from a straight line. */
static void measure(struct dynamics *dynamics, const struct block *state, size_t lanes, double time,
                    double length, struct coefficients *own, struct block *bends)
{
    size_t axes = dynamics->axes, draws = dynamics->unrolling->draw_count;
    double end = time + length / 2, rate = 1 / length;
    struct block *still = &dynamics->still, *up = &dynamics->up, *down = &dynamics->down;
    for (size_t k = 0; bends && k < draws; k++)
        dynamics->draws[k] = odd_draw(k);
    if (bends)
        dynamics_move(dynamics, state, lanes, end, length, bends);
    fill(dynamics->draws, draws, 0);
    dynamics_move(dynamics, state, lanes, end, length, still);
    for (size_t i = 0; i < axes; i++) {
        for (size_t n = 0; n < lanes; n++)
            own->drift.of[i][n] = still->of[i][n] * rate;
        for (size_t j = 0; j <= i; j++)
            fill(own->covariance[i].of[j], lanes, 0);
    }
    for (size_t k = 0; k < draws; k++) {
        dynamics->draws[k] = 1;
        dynamics_move(dynamics, state, lanes, end, length, up);
        dynamics->draws[k] = -1;
        dynamics_move(dynamics, state, lanes, end, length, down);
        dynamics->draws[k] = 0;
        for (size_t i = 0; i < axes; i++) {
            for (size_t n = 0; n < lanes; n++) {
                double x = state->of[i][n];
                dynamics->is_floored[n] |= (up->of[i][n] == -x) != (down->of[i][n] == -x) && x != 0;
                own->drift.of[i][n] +=
                    ((up->of[i][n] + down->of[i][n]) / 2 - still->of[i][n]) * rate;
                up->of[i][n] = (up->of[i][n] - down->of[i][n]) / 2;
            }
            for (size_t j = 0; j <= i; j++)
                for (size_t n = 0; n < lanes; n++)
                    own->covariance[i].of[j][n] += up->of[i][n] * up->of[j][n] * rate;
            for (size_t n = 0; bends && n < lanes; n++)
                bends->of[i][n] -= odd_draw(k) * up->of[i][n];
        }
    }
}

static void extrapolate(size_t axes, size_t lanes, struct coefficients *limit,
                        const struct coefficients *doubled)
{
    for (size_t i = 0; i < axes; i++) {
        for (size_t n = 0; n < lanes; n++)
            limit->drift.of[i][n] = 2 * limit->drift.of[i][n] - doubled->drift.of[i][n];
        for (size_t j = 0; j <= i; j++)
            for (size_t n = 0; n < lanes; n++)
                limit->covariance[i].of[j][n] =
                    2 * limit->covariance[i].of[j][n] - doubled->covariance[i].of[j][n];
    }
}

static void probe(struct dynamics *dynamics, const struct block *state, size_t lanes, double time,
                  double length, struct coefficients *limit)
{
    struct coefficients *doubled = &dynamics->doubled;
    memset(dynamics->is_floored, 0, sizeof dynamics->is_floored);
    measure(dynamics, state, lanes, time, length, limit, NULL);
    measure(dynamics, state, lanes, time, 2 * length, doubled, NULL);
    extrapolate(dynamics->axes, lanes, limit, doubled);
}

/* A floor that cuts a probe short would pass for a drift away from it. */
void dynamics_probe(struct dynamics *dynamics, const struct block *state, size_t lanes, double time,
                    double room, struct coefficients *limit)
{
    double length = fmin(PROBE_LENGTH, room / 2);
    probe(dynamics, state, lanes, time, length, limit);
    for (int k = 0; k < MOST_SHORTENINGS && memchr(dynamics->is_floored, true, lanes); k++) {
        bool was_floored[TAPE_LANES];
        struct coefficients shorter;
        memcpy(was_floored, dynamics->is_floored, sizeof was_floored);
        length *= SHORTER;
        probe(dynamics, state, lanes, time, length, &shorter);
        for (size_t n = 0; n < lanes; n++) {
            for (size_t i = 0; was_floored[n] && i < dynamics->axes; i++) {
                limit->drift.of[i][n] = shorter.drift.of[i][n];
                for (size_t j = 0; j <= i; j++)
                    limit->covariance[i].of[j][n] = shorter.covariance[i].of[j][n];
            }
        }
    }
}

/* One that shrinks in proportion to the step has the limit 0. NaN has none. */
static bool settles(double own, double doubled, double negligible)
{
    return fabs(doubled - own) <= SETTLED_SHARE * fabs(own) + negligible ||
           fabs(doubled) >= 1.9 * fabs(own);
}

void dynamics_test(struct dynamics *dynamics, const struct block *state, size_t lanes, double time,
                   double room, struct coefficients *limit, const struct axis **faults)
{
    double length = fmin(PROBE_LENGTH, room / 2);
    struct coefficients *doubled = &dynamics->doubled;
    struct block bends = {0}, doubled_bends = {0};
    dynamics->run.is_strict = true;
    measure(dynamics, state, lanes, time, length, limit, &bends);
    measure(dynamics, state, lanes, time, 2 * length, doubled, &doubled_bends);
    dynamics->run.is_strict = false;
    for (size_t n = 0; n < lanes; n++) {
        faults[n] = NULL;
        for (size_t i = dynamics->axes; i-- > 0;) {
            double x = fabs(state->of[i][n]), drift = limit->drift.of[i][n], bend = bends.of[i][n];
            double variance = limit->covariance[i].of[i][n], spread = sqrt(variance);
            bool is_normal = fabs(doubled_bends.of[i][n] - 2 * bend) <=
                             1e-3 * spread * sqrt(length) + SETTLED_SHARE * fabs(bend) + 1e-10 * x;
            if (!isfinite(drift + variance) || !is_normal ||
                !settles(drift, doubled->drift.of[i][n], 1e-3 * spread + 1e-5 * x) ||
                !settles(variance, doubled->covariance[i].of[i][n], 1e-9 * (x * x + drift * drift)))
                faults[n] = dynamics->unrolling->axes[i];
        }
    }
    extrapolate(dynamics->axes, lanes, limit, doubled);
}

/* The parts of a step that are odd and even in its samples. */
struct parity {
    struct block odd, even;
};

/* With two draws, or twice the same, at those sizes. `still` has the moves with none. */
static void split_step(struct dynamics *dynamics, const struct block *state, size_t lanes,
                       double time, const size_t *draws, const double *sizes, struct parity *parts)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        dynamics->draws[draws[0]] += sign * sizes[0];
        dynamics->draws[draws[1]] += sign * sizes[1];
        dynamics_move(dynamics, state, lanes, time, BEND_LENGTH,
                      sign > 0 ? &dynamics->up : &dynamics->down);
        dynamics->draws[draws[0]] = dynamics->draws[draws[1]] = 0;
    }
    for (size_t i = 0; i < dynamics->axes; i++) {
        for (size_t n = 0; n < lanes; n++) {
            double up = dynamics->up.of[i][n], down = dynamics->down.of[i][n];
            parts->odd.of[i][n] = (up - down) / 2;
            parts->even.of[i][n] = (up + down) / 2 - dynamics->still.of[i][n];
        }
    }
}

/* A linear part adds up, and a quadratic one obeys the parallelogram law. */
static void test_pair(struct dynamics *dynamics, const struct block *state, size_t lanes,
                      double time, const size_t *draws, const double *sizes,
                      const struct axis **faults)
{
    const double cases[][2] = {
        {sizes[0], 0}, {0, sizes[1]}, {sizes[0], sizes[1]}, {sizes[0], -sizes[1]}};
    struct parity parts[COUNT_OF(cases)];
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        split_step(dynamics, state, lanes, time, draws, cases[k], &parts[k]);
    for (size_t i = 0; i < dynamics->axes; i++) {
        for (size_t n = 0; n < lanes; n++) {
            double odd[COUNT_OF(cases)], even[COUNT_OF(cases)];
            for (size_t k = 0; k < COUNT_OF(cases); k++)
                odd[k] = parts[k].odd.of[i][n], even[k] = parts[k].even.of[i][n];
            double spread = fabs(odd[0]) + fabs(odd[1]);
            double rounding = 1e-14 * (fabs(state->of[i][n]) + fabs(dynamics->still.of[i][n]));
            double off_line = fabs(odd[2] - odd[0] - odd[1]) + fabs(odd[3] - odd[0] + odd[1]);
            double off_square = fabs(even[2] + even[3] - 2 * (even[0] + even[1]));
            if (off_line > 1e-4 * spread + 1e-3 * fabs(dynamics->still.of[i][n]) + rounding ||
                off_square > 1e-3 * (fabs(even[2]) + fabs(even[3])) +
                                 1e-5 * spread * sqrt(BEND_LENGTH) + rounding)
                faults[n] = dynamics->unrolling->axes[i];
        }
    }
}

void dynamics_find_bends(struct dynamics *dynamics, const struct block *state, size_t lanes,
                         double time, const struct axis **faults)
{
    static const double sizes[][2] = {{1, 0.7}, {1.7, 1.6}, {3.3, 2.7}};
    size_t draws = dynamics->unrolling->draw_count;
    for (size_t n = 0; n < lanes; n++)
        faults[n] = NULL;
    fill(dynamics->draws, draws, 0);
    dynamics_move(dynamics, state, lanes, time, BEND_LENGTH, &dynamics->still);
    for (size_t k = 0; k < draws; k++)
        for (size_t j = 0; j <= k; j++)
            for (size_t i = 0; i < COUNT_OF(sizes); i++)
                test_pair(dynamics, state, lanes, time, (size_t[]){j, k}, sizes[i], faults);
}

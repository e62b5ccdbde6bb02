/* The times at which a step does something new. The solver stops at each, since it would lose an
 * order of accuracy by stepping across it. */
#include <math.h>

#include "base/diagnostic.h"
#include "kernel/host.h"
#include "pde/dynamics.h"
#include "plan/grid.h"

/* A break this near to a date is on it, as when a step tests `abs (t - date) < 1e-6`. */
#define NEAR 1e-5
/* It reaches past any such window. */
#define JUMP_LENGTH 0x1p-15

enum { FEWEST_SAMPLES = 1024, MOST_BREAKS = 20000, PARTS = 32, JUMP_LANES = 33 };

struct search {
    struct tape_run run; /* first, so that its callback can find the rest */
    struct work *work;
    const struct tape *tests;
    const struct span *span;
    double times[PARTS + 1];
    LIST(double) breaks;
};

static void load_time(struct tape_run *run, const struct chain_term *term, const double *operand,
                      double *result, size_t lanes)
{
    (void)operand;
    for (size_t i = 0; i < lanes; i++)
        result[i] = term->facts->index == STEP_LENGTH ? 0 : ((struct search *)run)->times[i];
}

/* Cuts the stretch into parts, and does the same to each at whose ends the tests differ. */
static void search_between(struct search *search, double from, double to)
{
    if (to - from <= 1e-13 * fmax(to, 1)) {
        if (search->breaks.count == MOST_BREAKS)
            fail_limit(search->work, *search->span, NULL, "this step changes with time more than",
                       MOST_BREAKS, "times");
        PUSH(search->work, search->breaks, to);
        return;
    }
    double times[PARTS + 1];
    uint64_t patterns[PARTS + 1] = {0};
    for (int i = 0; i <= PARTS; i++)
        search->times[i] = times[i] = i == PARTS ? to : from + (to - from) * i / PARTS;
    search->run.patterns = patterns;
    tape_execute(search->tests, &search->run);
    search->run.patterns = NULL;
    for (int i = 0; i < PARTS; i++)
        if (patterns[i] != patterns[i + 1])
            search_between(search, times[i], times[i + 1]);
}

void jump_moves(struct dynamics *dynamics, struct jump jump, const struct block *state,
                size_t lanes, struct block *moves)
{
    struct block doubled;
    dynamics_move(dynamics, state, lanes, jump.time + jump.is_after * jump.length, jump.length,
                  moves);
    dynamics_move(dynamics, state, lanes, jump.time + jump.is_after * 2 * jump.length,
                  2 * jump.length, &doubled);
    for (size_t i = 0; i < dynamics->axes; i++)
        for (size_t n = 0; n < lanes; n++)
            moves->of[i][n] = 2 * moves->of[i][n] - doubled.of[i][n];
}

/* Whether a step there moves the state however short it is. The move may not be random. */
static bool is_jump(struct dynamics *dynamics, struct jump jump, const struct block *state)
{
    const struct unrolling *unrolling = dynamics->unrolling;
    struct block moves[2] = {0}, shaken[2] = {0};
    for (int k = 0; k < 2; k++) {
        struct jump own = {jump.time, k ? jump.length / 16 : jump.length, jump.is_after};
        jump_moves(dynamics, own, state, JUMP_LANES, &moves[k]);
        for (size_t j = 0; j < unrolling->draw_count; j++)
            dynamics->draws[j] = 1 / (1.0 + (double)j);
        jump_moves(dynamics, own, state, JUMP_LANES, &shaken[k]);
        fill(dynamics->draws, unrolling->draw_count, 0);
    }
    bool is_one = false;
    for (size_t i = 0; i < dynamics->axes; i++) {
        double moved = 0, noise[2] = {0}, size = 0;
        for (size_t n = 0; n < JUMP_LANES; n++) {
            size = fmax(size, fabs(state->of[i][n]));
            moved = fmax(moved, fabs(moves[0].of[i][n]));
            for (int k = 0; k < 2; k++)
                noise[k] = fmax(noise[k], fabs(shaken[k].of[i][n] - moves[k].of[i][n]));
        }
        if (!jump.is_after && noise[1] > 1e-9 * size && noise[1] > 0.35 * noise[0])
            refuse(unrolling->work, unrolling->axes[i]->span, NULL,
                   "this process makes a random jump at time %s",
                   text_of_real(unrolling->work, jump.time, DIGITS_BRIEF));
        is_one |= moved > 1e-7 * size;
    }
    return is_one;
}

/* The moves of a step that ends so many of its lengths past the time, and of one half as long. */
struct moves_near {
    struct block whole, half;
};

static void move_near(struct dynamics *dynamics, struct jump jump, const struct block *state,
                      double end, struct moves_near *moves)
{
    dynamics_move(dynamics, state, JUMP_LANES, jump.time + end * jump.length, jump.length,
                  &moves->whole);
    dynamics_move(dynamics, state, JUMP_LANES, jump.time + end * jump.length / 2, jump.length / 2,
                  &moves->half);
}

/* Whether a lane moves by a set amount, which `usual` does not: a clamp moves a state that is out
 * of bounds at any time. */
static bool leaps(const struct moves_near *own, const struct moves_near *usual,
                  const struct block *state, size_t axis, size_t lane)
{
    double move = own->whole.of[axis][lane], size = fabs(move);
    return size > 1e-7 * fabs(state->of[axis][lane]) &&
           fabs(own->half.of[axis][lane] - move) < 0.1 * size &&
           fabs(usual->whole.of[axis][lane] - move) > size / 2;
}

/* A step that ends before the time may not move the state by a set amount. */
static void check_foresight(struct dynamics *dynamics, struct jump jump, const struct block *state)
{
    struct moves_near usual, whole_step, part_step;
    move_near(dynamics, jump, state, -3, &usual);
    move_near(dynamics, jump, state, -1, &whole_step);
    move_near(dynamics, jump, state, -0.75, &part_step);
    for (size_t i = 0; i < dynamics->axes; i++)
        for (size_t n = 0; n < JUMP_LANES; n++)
            if (leaps(&whole_step, &usual, state, i, n) || leaps(&part_step, &usual, state, i, n))
                refuse(dynamics->unrolling->work, dynamics->unrolling->axes[i]->span,
                       "`t` is the end of the step, so test `t == date`",
                       "this process jumps in the step before time %s",
                       text_of_real(dynamics->unrolling->work, jump.time, DIGITS_BRIEF));
}

/* A jump that a step across the time makes has to be made once by the steps on either side. */
static void check_once(struct dynamics *dynamics, struct jump jump, const struct block *state)
{
    struct moves_near across, before, after, usual;
    move_near(dynamics, jump, state, 0.3, &across);
    move_near(dynamics, jump, state, 0, &before);
    move_near(dynamics, jump, state, 1, &after);
    move_near(dynamics, jump, state, 3, &usual);
    for (size_t i = 0; i < dynamics->axes; i++) {
        for (size_t n = 0; n < JUMP_LANES; n++) {
            double move = across.whole.of[i][n];
            if (leaps(&across, &usual, state, i, n) &&
                fabs(before.whole.of[i][n] + after.whole.of[i][n] - move) > fabs(move) / 2)
                refuse(dynamics->unrolling->work, dynamics->unrolling->axes[i]->span,
                       "test `t == date`, or `mod t period == 0`",
                       "how often this process jumps at time %s depends on the step",
                       text_of_real(dynamics->unrolling->work, jump.time, DIGITS_BRIEF));
        }
    }
}

static void add_jumps(struct dynamics *dynamics, double time, double gap, double end)
{
    struct block state = {0};
    for (size_t i = 0; i < dynamics->axes; i++) {
        double start = dynamics->unrolling->axes[i]->start;
        for (size_t n = 0; n < JUMP_LANES; n++) {
            double shift = (double)((n * (2 * i + 5)) % JUMP_LANES) / 16 - 1;
            state.of[i][n] = start == 0 ? shift : start * pow(4, shift);
        }
    }
    if (time > 0) {
        const struct jump probe = {time, .length = fmin(JUMP_LENGTH, gap / 8)};
        check_foresight(dynamics, probe, &state);
        check_once(dynamics, probe, &state);
    }
    for (int is_after = time == 0; is_after <= (time < end); is_after++) {
        struct jump jump = {time, fmin(JUMP_LENGTH, gap / 4), is_after};
        if (is_jump(dynamics, jump, &state))
            PUSH(dynamics->unrolling->work, dynamics->jumps, jump);
    }
}

/* The dates up to `end` and the breaks between them, in order. */
static void merge_with_dates(struct dynamics *dynamics, const struct search *search, double end)
{
    struct work *work = search->work;
    const double *dates = dynamics->unrolling->environment->grids[IR_GRID_DATES];
    const double *grid = dynamics->unrolling->environment->grids[IR_GRID_FULL];
    LIST(struct moment {
        double time;
        bool is_break;
    }) all = {0};
    size_t next = 0;
    for (int i = 0; i < table_length(dates) && (!i || dates[i - 1] < end); i++) {
        bool is_break = false;
        for (; next < search->breaks.count && search->breaks.items[next] <= dates[i] + NEAR;
             next++) {
            double time = search->breaks.items[next];
            double point = grid_point_within(grid, time - 1e-8, time + 1e-8);
            time = isnan(point) ? time : point;
            is_break |= time >= dates[i] - NEAR;
            if (!is_break && all.count && time > LAST(all).time + 2 * NEAR)
                PUSH(work, all, {time, true});
        }
        PUSH(work, all, {dates[i], is_break});
    }
    for (size_t i = 0; i < all.count && all.items[i].time <= end; i++) {
        double time = all.items[i].time;
        double gap = fmin(i ? time - all.items[i - 1].time : INFINITY,
                          i + 1 < all.count ? all.items[i + 1].time - time : INFINITY);
        size_t before = dynamics->jumps.count;
        add_jumps(dynamics, time, gap, end);
        if (all.items[i].is_break || dynamics->jumps.count > before)
            PUSH(work, dynamics->breaks, time);
    }
}

void switches_find(struct dynamics *dynamics, term_list terms, double end)
{
    const struct unrolling *unrolling = dynamics->unrolling;
    struct work *work = unrolling->work;
    LIST(struct chain_value) tests = {0};
    for (size_t i = 0; i < terms.count; i++)
        if (op_decides(terms.items[i]->op) &&
            (terms.items[i]->kinds & (KIND_TIME | KIND_STATE)) == KIND_TIME)
            PUSH(work, tests, term_value(terms.items[i]));
    if (!tests.count || !(end > 0))
        return;
    struct search search = {{.lanes = PARTS + 1, .load = load_time},
                            work,
                            tape_new(unrolling->chain, tests.items, tests.count, KIND_TIME),
                            .span = unrolling->axes[0]->span};
    search.run.registers = tape_registers(work, search.tests->registers);
    /* A test that comes and goes within a day is for a date, and that is on the grid. */
    size_t stretches = (size_t)(fmin(FEWEST_SAMPLES + 2 * 365 * end, 1e6) / PARTS) | 1;
    for (size_t i = 0; i < stretches; i++)
        search_between(&search, end * (double)i / (double)stretches,
                       end * (double)(i + 1) / (double)stretches);
    merge_with_dates(dynamics, &search, end);
}

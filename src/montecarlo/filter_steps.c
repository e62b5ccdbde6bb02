#include "montecarlo/filter_steps.h"

#include "montecarlo/simulate.h"

enum {
    DOUBLINGS = 2,
    MOST_DOUBLINGS_OF_MORE = 4,
};

static struct islands *run_with(const struct run *run, const struct argument *arguments,
                                const struct tuning *tuning)
{
    struct islands *islands = islands_new(
        run, arguments, simulate_new_tally(run->work, &run->request, 0), tuning->filter.doublings);
    islands_simulate(run, arguments, tuning, islands, run->request.paths);
    return islands;
}

/* Of the finer run, if the bias is of the first order. Returns whether one stands out. */
static bool measure(const struct run *run, const struct islands *coarse, const struct islands *fine,
                    struct bias *biases)
{
    size_t count = request_columns(&run->request) + 1, outputs = run->request.outputs;
    double clear = steps_clear_bias(count), share = 1.0 / ((1 << DOUBLINGS) - 1);
    bool stands_out = false;
    for (size_t i = 0; i < count + 1; i++) {
        /* The outputs, the filter's two, and then the Greeks. */
        size_t column = i < outputs + FILTER_OUTPUTS ? i : i - FILTER_OUTPUTS;
        bool is_filters = i >= outputs && i < outputs + FILTER_OUTPUTS;
        struct bias a =
            is_filters ? islands_output(coarse, i - outputs) : islands_mean(coarse, column);
        struct bias b = is_filters ? islands_output(fine, i - outputs) : islands_mean(fine, column);
        struct bias bias = {share * (a.value - b.value), share * hypot(a.error, b.error)};
        if (i < outputs + FILTER_OUTPUTS)
            biases[i] = bias;
        stands_out |= i != outputs + 1 && bias.error > 0 && fabs(bias.value) > clear * bias.error;
    }
    return stands_out;
}

struct islands *filter_steps_choose(const struct run *run, const struct argument *arguments,
                                    struct tuning *tuning)
{
    struct filter_steps *steps = &tuning->filter;
    struct run *quiet = NEW(run->work, struct run);
    *quiet = *run;
    quiet->watch = NEW(run->work, struct watch);
    *quiet->watch = watch_without_progress(run->watch);
    struct islands *fine = run_with(quiet, arguments, tuning);
    while (fine->count == ISLANDS) {
        const struct islands *coarse = fine;
        steps->doublings += DOUBLINGS;
        steps->biases = NULL;
        fine = run_with(quiet, arguments, tuning);
        if (fine->count < ISLANDS)
            break;
        steps->biases = NEW_ARRAY(run->work, struct bias, run->request.outputs + FILTER_OUTPUTS);
        size_t taken = binding_steps(fine->filtering->whole);
        bool can_cut = taken > binding_steps(coarse->filtering->whole);
        if (!measure(run, coarse, fine, steps->biases) &&
            (taken >= STEPS_OF_A_SETTLED_BIAS || !can_cut))
            break;
        steps->is_capped = !can_cut || (steps->doublings >= MOST_DOUBLINGS_OF_MORE &&
                                        taken << DOUBLINGS > MOST_OWN_STEPS);
        if (steps->is_capped)
            break;
    }
    return fine;
}

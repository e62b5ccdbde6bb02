#include "montecarlo/tuning.h"

#include "base/diagnostic.h"
#include "montecarlo/blending.h"
#include "montecarlo/fit_error.h"
#include "montecarlo/train.h"

static struct stepping stepping_of(const struct run *run, const struct tuning *tuning)
{
    return (struct stepping){options_dt(&run->job->options), .own = tuning->steps.own};
}

static const struct binding *train_and_bind(const struct run *run, const union ir_cell *parameters,
                                            struct tuning *tuning)
{
    tuning->fits = train_own_fits(run, parameters, stepping_of(run, tuning), &tuning->fit.widening);
    return run_bind(run, run->plan, tuning->fits, stepping_of(run, tuning));
}

const struct binding *tuning_choose(const struct run *run, const struct argument *arguments,
                                    struct tuning *tuning)
{
    const union ir_cell *parameters = run_parameters(run, arguments);
    *tuning = (struct tuning){0};
    const struct binding *base = train_and_bind(run, parameters, tuning);
    binding_check_times(run->work, base);
    if (run->model->takes_own_steps)
        steps_choose(run, base, &tuning->steps);
    if (tuning->steps.own.to_date || tuning->steps.own.in_gap)
        base = train_and_bind(run, parameters, tuning);
    if (run->has_bias &&
        (run->plan->longest_grid == IR_GRID_FULL || run->model->lowered.fits.count))
        tuning->steps.second_effects = steps_second_effects(run, base);
    if (run->greeks)
        tuning->greeks = schemes_choose(run, base);
    tuning->fit.errors = fit_error_measure(run, base, tuning);
    return base;
}

const struct binding *tuning_bind(const struct run *run, const struct argument *arguments,
                                  const struct tuning *tuning)
{
    const struct lowered *lowered = &run->model->lowered;
    union ir_cell *parameters = (union ir_cell *)train_fits(
        run, run->plan, run_parameters(run, arguments), stepping_of(run, tuning), FIT_NOTHING);
    for (size_t i = 0; tuning->fits && i < lowered->fits.count; i++) {
        size_t index = lowered->fits.items[i].records->parameter;
        parameters[index] = tuning->fits[index];
    }
    return run_bind(run, run->plan, parameters, stepping_of(run, tuning));
}

static size_t count_greeks(const struct run *run)
{
    return run->greeks ? run->greeks->list.count : 0;
}

/* On the blocks where it is not stretched, the estimator is the Greek as it is. */
static void add_stretched(struct experiment *experiment, const struct greek *greek,
                          struct greek_scheme scheme, size_t estimator)
{
    struct greek_scheme stretched = scheme_stretched(scheme);
    stretched.method = stretched.stretch > 0 ? stretched.method : METHOD_NONE;
    experiment_add_greek(experiment, greek, stretched, estimator, 1);
    uint64_t blocks = run_stretched_blocks(experiment->run, scheme);
    if (!blocks)
        return;
    experiment_source_at(experiment, *stencil_of(greek, stretched).points, true)->end_block =
        blocks;
    experiment_add_term(
        experiment, experiment_source_at(experiment, *stencil_of(greek, scheme).points, true),
        (struct term){estimator, greek->source, .weight = 1, .first_block = blocks});
}

struct experiment *tuning_experiment(const struct run *run, const struct binding *base,
                                     const struct tuning *tuning)
{
    bool has_adjoints = false;
    for (size_t i = 0; i < count_greeks(run); i++)
        has_adjoints |= tuning->greeks.schemes[i].method == METHOD_ADJOINT;
    struct experiment *experiment = experiment_new(run, base, has_adjoints);
    experiment->fit = tuning->fit;
    experiment->scales = tuning->greeks.scales;
    for (size_t i = 0; i < count_greeks(run); i++) {
        const struct greek *greek = &run->greeks->list.items[i];
        if (!experiment_add_greek(experiment, greek, tuning->greeks.schemes[i], 1 + i, 1))
            fail(run->work, ERROR_ARGUMENT, NO_SPAN, "give it a smaller bump",
                 "the bumps for the Greek `%s` would move one fixed time past another",
                 greek->name);
    }
    for (size_t i = 0; run->stretches_greeks && i < count_greeks(run); i++)
        add_stretched(experiment, &run->greeks->list.items[i], tuning->greeks.schemes[i],
                      1 + count_greeks(run) + i);
    for (size_t i = 0; run_has_blends(run) && i < count_greeks(run); i++)
        blending_add(experiment, &run->greeks->list.items[i], tuning->greeks.schemes[i],
                     1 + 2 * count_greeks(run) + i);
    if (run->has_bias)
        experiment_add_step_effect(experiment, IR_HALVES_ALL);
    return experiment;
}

struct bias tuning_own_bias(const struct run *run, const struct tuning *tuning, size_t output)
{
    const struct model *filter = run->model->filter;
    const struct bias none = {0}, unknown = {NAN, NAN};
    struct bias own = !run->model->takes_own_steps || output >= run->request.outputs ? none
                      : tuning->steps.own_biases ? tuning->steps.own_biases[output]
                                                 : unknown;
    struct bias its = !filter || !filter->takes_own_steps ? none
                      : tuning->filter.biases             ? tuning->filter.biases[output]
                                                          : unknown;
    return (struct bias){own.value + its.value, hypot(own.error, its.error)};
}

static void pack_biases(struct packer *packer, const struct bias *biases, size_t count)
{
    pack_word(packer, biases != NULL);
    for (size_t i = 0; biases && i < count; i++) {
        pack_real(packer, biases[i].value);
        pack_real(packer, biases[i].error);
    }
}

static struct bias *unpack_biases(struct work *work, struct unpacker *from, size_t count)
{
    struct bias *biases = unpack_word(from) ? NEW_ARRAY(work, struct bias, count) : NULL;
    for (size_t i = 0; biases && i < count; i++) {
        biases[i].value = unpack_real(from);
        biases[i].error = unpack_real(from);
    }
    return biases;
}

void tuning_pack(const struct run *run, const struct tuning *tuning, struct packer *packer)
{
    pack_word(packer, tuning->steps.own.to_date);
    pack_word(packer, tuning->steps.own.in_gap);
    pack_word(packer, tuning->steps.is_capped);
    pack_biases(packer, tuning->steps.own_biases, run->request.outputs);
    pack_biases(packer, tuning->steps.second_effects, run->request.outputs);
    pack_word(packer, tuning->filter.doublings);
    pack_word(packer, tuning->filter.is_capped);
    pack_biases(packer, tuning->filter.biases, run->request.outputs + FILTER_OUTPUTS);
    pack_real(packer, tuning->fit.widening);
    pack_word(packer, tuning->fit.errors != NULL);
    for (size_t i = 0; tuning->fit.errors && i < request_figures(&run->request); i++)
        pack_real(packer, tuning->fit.errors[i]);
    for (size_t greek = 0; greek < count_greeks(run); greek++) {
        const struct greek_scheme *scheme = &tuning->greeks.schemes[greek];
        pack_word(packer, scheme->method);
        pack_word(packer, scheme->warning);
        pack_real(packer, scheme->smoothing.width);
        pack_real(packer, scheme->stretch);
        for (size_t i = 0; i < HIGHEST_ORDER; i++) {
            pack_real(packer, scheme->bumps[i]);
            pack_real(packer, scheme->sides[i]);
        }
    }
}

struct tuning tuning_unpack(const struct run *run, struct unpacker *from)
{
    struct step_choice steps = {0};
    steps.own.to_date = (unsigned)unpack_word(from);
    steps.own.in_gap = (unsigned)unpack_word(from);
    steps.is_capped = unpack_word(from);
    steps.own_biases = unpack_biases(run->work, from, run->request.outputs);
    steps.second_effects = unpack_biases(run->work, from, run->request.outputs);
    struct filter_steps filter = {.doublings = (unsigned)unpack_word(from)};
    filter.is_capped = unpack_word(from);
    filter.biases = unpack_biases(run->work, from, run->request.outputs + FILTER_OUTPUTS);
    size_t figures = request_figures(&run->request);
    double widening = unpack_real(from);
    double *fit_errors = unpack_word(from) ? NEW_ARRAY(run->work, double, figures) : NULL;
    for (size_t i = 0; fit_errors && i < figures; i++)
        fit_errors[i] = unpack_real(from);
    struct greek_scheme *schemes = NEW_ARRAY(run->work, struct greek_scheme, count_greeks(run));
    for (struct greek_scheme *scheme = schemes; scheme < schemes + count_greeks(run); scheme++) {
        scheme->method = (enum greek_method)(unpack_word(from) % METHOD_COUNT);
        scheme->warning = (enum greek_warning)(unpack_word(from) % GREEK_WARNING_COUNT);
        scheme->smoothing = (struct smoothing){unpack_real(from), .stretch = 1};
        scheme->stretch = unpack_real(from);
        for (size_t i = 0; i < HIGHEST_ORDER; i++) {
            scheme->bumps[i] = unpack_real(from);
            double side = unpack_real(from);
            scheme->sides[i] = (side > 0) - (side < 0);
        }
    }
    return (struct tuning){NULL, steps, {schemes, NULL}, {fit_errors, widening}, filter};
}

void tuning_require_same(const struct run *run, const struct tuning *a, const struct tuning *b)
{
    if (a->steps.own.to_date != b->steps.own.to_date ||
        a->steps.own.in_gap != b->steps.own.in_gap || a->filter.doublings != b->filter.doublings)
        fail(run->work, ERROR_ARGUMENT, NO_SPAN, "set dt, or use devices of one kind",
             "the parts chose different steps");
    for (size_t greek = 0; greek < count_greeks(run); greek++) {
        struct greek_scheme first = a->greeks.schemes[greek], second = b->greeks.schemes[greek];
        for (size_t i = 0; i < HIGHEST_ORDER; i++)
            if (first.method != second.method || first.bumps[i] != second.bumps[i] ||
                first.sides[i] != second.sides[i] || first.stretch != second.stretch ||
                first.smoothing.width != second.smoothing.width)
                fail(run->work, ERROR_ARGUMENT, NO_SPAN, "set its bump, or use devices of one kind",
                     "the parts chose different bumps for the Greek `%s`",
                     run->greeks->list.items[greek].name);
    }
}

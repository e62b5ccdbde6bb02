/* Jobs: finding an entry, compiling it, and describing it. */
#include <stdlib.h>

#include "api/handles.h"
#include "opencl/emit.h"

enum {
    DEFAULT_PATHS = 1000000,
    DEFAULT_SEED = 1,
    DEFAULT_STEPS_A_YEAR = 365,
    MOST_NAMES_LISTED = 12
};

static _Noreturn void fail_no_entry(struct work *work, const struct module *module,
                                    const char *name)
{
    struct spelling spelling = {.written = name};
    struct text names = {.work = work};
    for (size_t i = 0; i < module->definitions.count; i++) {
        const char *defined = module->definitions.items[i]->name;
        spelling_consider(&spelling, defined);
        if (i <= MOST_NAMES_LISTED)
            text_add(&names, "%s%s", i ? ", " : "name an entry; it defines ",
                     i < MOST_NAMES_LISTED ? defined : "...");
    }
    fail(work, ERROR_ARGUMENT, NO_SPAN, spelling_hint(work, &spelling, names.bytes),
         "%s does not define `%s`", module->name, name);
}

static const struct definition *find_entry(struct work *work, const struct program *program,
                                           const char *name)
{
    if (!name && program->expression)
        return program->expression;
    /* An imported file's `main` is not this program's. */
    const struct definition *definition =
        name ? program_find(work, program, program->main, name, NO_SPAN)
             : map_find_name(&program->main->by_name, "main");
    if (!definition || definition->module->is_bundled)
        fail_no_entry(work, program->main, name ? name : "main");
    return definition;
}

static void make_job(spl_context *context, const spl_program *program, const char *name,
                     spl_job **out)
{
    struct work *work = &context->work;
    require_pointers(work, program && out);
    const struct entry *entry =
        entry_new(work, program->program, find_entry(work, program->program, name));
    spl_job *job = NEW(work, spl_job);
    *job = (spl_job){
        .context = context,
        .program = (spl_program *)program, /* only its count of references changes */
        .entry = entry,
        .arguments = NEW_ARRAY(work, struct argument, entry->parameters.count),
        .memory = NEW_ARRAY(work, struct argument_memory, entry->parameters.count),
        .greek_request.options = NEW_ARRAY(work, struct greek_option, entry->parameters.count),
        .paths = DEFAULT_PATHS,
        .seed = DEFAULT_SEED,
        .dt = 1.0 / DEFAULT_STEPS_A_YEAR,
    };
    for (size_t i = 0; i < entry->parameters.count; i++) {
        const struct parameter *parameter = &entry->parameters.items[i];
        job->arguments[i].shape =
            (struct shape){parameter->element == ELEMENT_BOOL ? ELEMENT_BOOL : ELEMENT_REAL,
                           .depth = parameter->usual_depth};
    }

    job->arena = work_take_arena(work);
    context->references++;
    atomic_fetch_add(&job->program->references, 1);
    *out = job;
}

spl_status spl_job_new(spl_context *context, const spl_program *program, const char *entry,
                       spl_job **job)
{
    RETURN_STATUS_OF(context, make_job(context, program, entry, job));
}

void spl_job_free(spl_job *job)
{
    if (!job)
        return;
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        free(job->memory[i].table);
    spl_context_free(job->context);
    spl_program_free(job->program);
    arena_free(job->plan_arena);
    free(job->ways);
    free(job->step_choice.bytes);
    free(job->coefficients);
    arena_free(job->wish_arena);
    arena_free(job->greek_arena);
    arena_free(job->listing_arena);
    arena_free(job->arena);
}

const char *spl_job_entry(const spl_job *job)
{
    return job ? job->entry->definition->name : NULL;
}

struct planning {
    spl_job *job;
    const struct argument *arguments;
    struct lower_options options;
};

static void make_plan(struct work *work, void *data)
{
    const struct planning *planning = data;
    spl_job *job = planning->job;
    job->plan = plan_new(work, job->entry, planning->arguments, planning->options, job->sampling);
    job->greeks = NULL;
    arena_free(job->plan_arena);
    job->plan_arena = work_take_arena(work);
}

const struct plan *job_plan(spl_job *job, const struct argument *arguments, size_t sample_times)
{
    struct work *work = &job->context->work;
    const struct plan *last = job->plan;
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        if (!arguments[i].is_set && arguments[i].shape.depth)
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "missing argument: `%s`, whose length is needed", spl_job_parameter_name(job, i));
    if (last && last->options.sample_times == sample_times &&
        last->options.numbers_are_inputs == job->numbers_are_inputs &&
        last->options.has_default_dt == !job->has_dt && last->options.degree == job->degree &&
        last->drawing.sampling.rng == job->sampling.rng &&
        last->drawing.sampling.is_antithetic == job->sampling.is_antithetic &&
        plan_fits(work, last, arguments))
        return last;
    work_briefly(work, make_plan,
                 &(struct planning){job,
                                    arguments,
                                    {sample_times, .numbers_are_inputs = job->numbers_are_inputs,
                                     .has_default_dt = !job->has_dt, .degree = job->degree}});
    return job->plan;
}

static void count_outputs(spl_job *job, size_t *count)
{
    require_pointers(&job->context->work, count);
    *count = job_plan(job, job->arguments, 0)->lowered.outputs.count;
}

spl_status spl_job_list_outputs(spl_job *job, size_t *count)
{
    RETURN_STATUS_OF(context_of(job), count_outputs(job, count));
}

const char *spl_job_output_name(const spl_job *job, size_t index)
{
    bool exists = job && job->plan && index < job->plan->lowered.outputs.count;
    return exists ? job->plan->lowered.outputs.items[index].name : NULL;
}

spl_type spl_job_output_type(const spl_job *job, size_t index)
{
    return spl_job_output_name(job, index) ? type_of_output(job->plan->lowered.outputs.items[index])
                                           : SPL_TYPE_NONE;
}

enum precision precision_on(const spl_job *job, const struct device *device)
{
    bool is_double = device->has_f64 && job->precision != PRECISION_F32;
    return is_double || device->kind == DEVICE_REFERENCE ? PRECISION_F64 : PRECISION_F32;
}

enum precision job_precision(const spl_job *job, const struct device *device)
{
    struct work *work = &job->context->work;
    enum precision precision = precision_on(job, device);
    if (precision == PRECISION_F64 && job->precision == PRECISION_F32 && job->plan->is_random)
        remark(work, NOTE_PRECISION, NO_SPAN, NULL,
               "the reference interpreter always works in f64");
    if (precision == PRECISION_F32 && job->precision == PRECISION_F64)
        fail(work, ERROR_DEVICE, NO_SPAN, "choose another device, or the precision f32",
             "%s has no double precision", device->name);
    if (precision == PRECISION_F32 && !job->precision)
        remark(work, NOTE_PRECISION, NO_SPAN, "another device may have it",
               "%s has no double precision, so paths are computed in f32", device->name);
    return precision;
}

struct kernel_source job_kernel(spl_job *job, const struct plan *plan, enum kernel_kind kind,
                                enum precision precision)
{
    struct emit_request request = {
        .kind = kind,
        .path = plan->path,
        .varying = plan->varying,
        .entry_name = spl_job_entry(job),
        .outputs = plan->lowered.outputs.items,
        .output_count = plan->lowered.outputs.count,
        .precision = precision,
        .is_for_training = plan->is_for_training,
        .lanes = job->lanes ? job->lanes : device_lanes(context_device(job->context)),
    };
    return emit_kernel(&job->context->work, request);
}

/* With its lanes set, a listing needs no device. */
static enum precision precision_to_emit(spl_job *job)
{
    if (job->precision)
        return job->precision;
    return job->lanes ? PRECISION_F64 : job_precision(job, context_device(job->context));
}

static void emit(spl_job *job, spl_listing listing, const char **text)
{
    struct work *work = &job->context->work;
    require_pointers(work, text);
    const struct plan *plan = job_plan(job, job->arguments, 0);
    const struct greeks *greeks = job_greeks(job);
    plan = greeks && greeks->derived ? greeks->derived : plan;
    if (listing == SPL_LISTING_OPENCL)
        *text = job_kernel(job, plan, KERNEL_ESTIMATE, precision_to_emit(job)).text;
    else if (listing == SPL_LISTING_IR)
        *text = text_format(work, "%s\n%s", ir_print(work, plan->setup, "once a run"),
                            ir_print(work, plan->path, "for each path"));
    else
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there is no listing of kind %d", (int)listing);
    arena_free(job->listing_arena);
    job->listing_arena = work_take_arena(work);
}

spl_status spl_job_emit(spl_job *job, spl_listing listing, const char **text)
{
    RETURN_STATUS_OF(context_of(job), emit(job, listing, text));
}

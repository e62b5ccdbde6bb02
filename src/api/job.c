/* Jobs: finding an entry, compiling it, and describing it. */
#include <stdlib.h>

#include "api/handles.h"
#include "engine/simulators.h"
#include "opencl/trim.h"

enum { MOST_NAMES_LISTED = 12 };

static _Noreturn void fail_no_entry(struct work *work, const struct module *module,
                                    const char *name)
{
    struct spelling spelling = {.written = name};
    struct text names = {.work = work};
    definition_list definitions = module_definitions(work, module);
    for (size_t i = 0; i < definitions.count; i++) {
        const char *defined = definitions.items[i]->name;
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
             : module_find(program->main, "main");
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
        .own = {work, &context->engine, entry,
                NEW_ARRAY(work, struct argument, entry->parameters.count),
                .options = options_default()},
        .tables = NEW_ARRAY(work, double *, entry->parameters.count),
    };
    for (size_t i = 0; i < entry->parameters.count; i++) {
        const struct parameter *parameter = &entry->parameters.items[i];
        job->own.arguments[i].shape =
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
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        free(job->tables[i]);
    job_release(&job->own);
    spl_context_free(job->context);
    spl_program_free(job->program);
    arena_free(job->option_arena);
    arena_free(job->listing_arena);
    arena_free(job->arena);
}

const char *spl_job_entry(const spl_job *job)
{
    return job ? job->own.entry->definition->name : NULL;
}

spl_status spl_job_list_outputs(spl_job *job, size_t *count)
{
    RETURN_STATUS_OF(context_of(job),
                     (require_pointers(job->own.work, count),
                      *count = model_outputs(job_model(&job->own, job->own.arguments, 0))));
}

const char *spl_job_output_name(const spl_job *job, size_t index)
{
    bool exists = job && job->own.model && index < model_outputs(job->own.model);
    return exists ? model_output_name(job->own.model, index) : NULL;
}

spl_type spl_job_output_type(const spl_job *job, size_t index)
{
    if (!spl_job_output_name(job, index))
        return SPL_TYPE_NONE;
    return job->own.model->lowered.outputs.items[index].type == IR_BOOL ? SPL_TYPE_BOOL
                                                                        : SPL_TYPE_REAL;
}

bool spl_job_output_is_random(const spl_job *job, size_t index)
{
    return spl_job_output_name(job, index) && job->own.model->is_random;
}

static void count_greeks(struct job *job, size_t *count)
{
    require_pointers(job->work, count);
    job_model(job, job->arguments, 0);
    const struct greeks *greeks = job_greeks(job);
    *count = greeks ? greeks->list.count : 0;
}

spl_status spl_job_list_greeks(spl_job *job, size_t *count)
{
    RETURN_STATUS_OF(context_of(job), count_greeks(&job->own, count));
}

const char *spl_job_greek_name(const spl_job *job, size_t greek)
{
    bool exists = job && job->own.greeks && greek < job->own.greeks->list.count;
    return exists ? job->own.greeks->list.items[greek].name : NULL;
}

/* With its lanes set, a listing needs no device. */
static enum precision precision_to_emit(struct job *job)
{
    if (job->options.precision)
        return options_precision(&job->options);
    return job->options.lanes ? PRECISION_F64
                              : job_check_precision(job, engine_device(job->work, job->engine));
}

static const char *listing_of(struct job *job, spl_listing listing, const char *pass)
{
    struct work *work = job->work;
    const struct model *model = job_model(job, job->arguments, 0);
    if (pass)
        return ir_print_graph(
            work, passes_run_until(work, plan_lowered(work, model, job_variant(job)), pass),
            text_format(work, "after %s", pass));
    const struct plan *plan = job_plan(job, job_variant(job));
    const struct greeks *greeks = job_greeks(job);
    plan = greeks && greeks->derived ? greeks->derived : plan;
    if (listing == SPL_LISTING_OPENCL)
        return trim_kernel(work, job_kernel(job, plan, precision_to_emit(job)).text);
    if (listing != SPL_LISTING_IR)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there is no listing of kind %d", (int)listing);
    return text_format(work, "%s\n%s", ir_print(work, plan->setup, "once a run"),
                       ir_print(work, plan->path, "for each path"));
}

static void emit(spl_job *job, spl_listing listing, const char *pass, const char **text)
{
    require_pointers(job->own.work, text);
    *text = work_keep_string(job->own.work, listing_of(&job->own, listing, pass));
    arena_free(job->listing_arena);
    job->listing_arena = work_take_kept(job->own.work);
}

spl_status spl_job_emit(spl_job *job, spl_listing listing, const char **text)
{
    RETURN_STATUS_OF(context_of(job), emit(job, listing, NULL, text));
}

spl_status spl_job_emit_pass(spl_job *job, const char *pass, const char **text)
{
    RETURN_STATUS_OF(context_of(job), emit(job, SPL_LISTING_IR, pass, text));
}

/* The input is a source file. It is checked, lowered, emitted and run as far as it goes. */
#include "harness.h"

enum { MOST_ENTRIES = 3 };

static spl_context *context;

void target_prepare(void)
{
    context = new_context();
    write_text("rates.spl", "rate = 5%\ndecay t = exp (-rate * t)\n");
    write_text("cycle.spl", "import \"main.spl\"\n");
}

static bool succeeds(spl_status status)
{
    const char *error = spl_context_error(context);
    require(status != SPL_INTERNAL_ERROR && status != SPL_BAD_CALL && status != SPL_NO_MEMORY,
            "a fault is the program's", error);
    require(status == SPL_OK || status == SPL_CANCELLED || *error, "a failure has a message", "");
    return status == SPL_OK;
}

static void set_arguments(spl_job *job)
{
    static const double numbers[] = {1, 0.5, 0.5, 2, 3};
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const char *name = spl_job_parameter_name(job, i);
        spl_type type = spl_job_parameter_type(job, i);
        succeeds(type == SPL_TYPE_VECTOR   ? spl_job_set_vector(job, name, numbers, 5)
                 : type == SPL_TYPE_MATRIX ? spl_job_set_matrix(job, name, numbers, 2, 2)
                                           : spl_job_set_real(job, name, 1));
    }
}

static void try_greeks(spl_job *job, const spl_result *alone, const char *names)
{
    const char *text = NULL;
    spl_result *result = NULL;
    spl_job_set_greeks(job, names);
    if (succeeds(spl_job_emit(job, SPL_LISTING_OPENCL, &text)) &&
        succeeds(run_briefly(job, &result)))
        for (size_t i = 0; i < spl_result_output_count(alone); i++)
            require(spl_result_mean(result, i) == spl_result_mean(alone, i),
                    "Greeks leave the price as it is", "");
    spl_result_free(result);
}

/* The bits of `choice` pick the options. */
static void try_entry(const spl_program *program, const char *entry, size_t choice)
{
    static const char *const generators[] = {"mwc64x", "mwc64x", "mrg32k3a", "sobol"};
    spl_job *job = NULL;
    if (!succeeds(spl_job_new(context, program, entry, &job)))
        return;
    set_arguments(job);
    spl_job_set_dt(job, 0.5);
    spl_job_set_lanes(job, choice & 1 ? 1 : 16);
    spl_job_set_rng(job, generators[choice >> 1 & 3]);
    spl_job_set_antithetic(job, choice & 8);
    spl_job_set_numbers_as_inputs(job, choice & 16);

    const char *text = NULL;
    spl_result *result = NULL;
    if (succeeds(spl_job_emit(job, SPL_LISTING_IR, &text)) &&
        succeeds(spl_job_emit(job, SPL_LISTING_OPENCL, &text)) &&
        succeeds(run_briefly(job, &result)) && spl_job_parameter_count(job))
        try_greeks(job, result, choice % 3 ? "all" : "all:all");
    spl_result_free(result);
    spl_job_free(job);
}

/* What the prompt's `:save` writes has to load again. */
static void try_saving(const spl_program *program)
{
    const char *source = NULL;
    spl_program *saved = NULL;
    if (!succeeds(spl_program_source(context, program, "saved.spl", &source)))
        return;
    write_text("saved.spl", source);
    spl_status status = spl_program_from_file(context, "saved.spl", &saved);
    require(status == SPL_OK, "a saved program loads", spl_context_error(context));
    spl_program_free(saved);
}

void target_try(char *bytes, size_t size)
{
    spl_text_kind kind = SPL_TEXT_BLANK;
    succeeds(spl_classify_text(context, bytes, &kind));
    write_file("main.spl", bytes, size);
    write_text("saved.spl", "(");

    spl_program *program = NULL;
    if (!succeeds(kind == SPL_TEXT_EXPRESSION
                      ? spl_program_from_expression(context, "input", bytes, &program)
                      : spl_program_from_file(context, "main.spl", &program)))
        return;
    try_entry(program, NULL, size);
    if (kind != SPL_TEXT_EXPRESSION)
        try_saving(program);

    spl_names *names = NULL;
    if (size % 4 == 0 && succeeds(spl_program_list_names(context, program, &names)))
        for (size_t i = 0; i < MOST_ENTRIES && spl_names_origin(names, i) == SPL_ORIGIN_PROGRAM;
             i++)
            try_entry(program, spl_names_name(names, i), size / 4 + i);
    spl_names_free(names);
    spl_program_free(program);
}

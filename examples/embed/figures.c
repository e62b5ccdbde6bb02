/* Sets a job's options by name, and prints a result without knowing which statistics it has. */
#include <splrt.h>
#include <stdio.h>

static const char source[] = "call s = do\n"
                             "  stock <- heston s 0 0.04 1.5 0.04 0.5 (-0.7)\n"
                             "  return $ max 0 (stock (1 / 12) - 100)\n";

static spl_status choose_options(spl_job *job)
{
    spl_status status = spl_job_set_option(job, "paths", "2e4");
    return status ? status : spl_job_set_option(job, "quantiles", "99%");
}

static spl_status print_options(spl_job *job)
{
    const char *name, *text;
    for (size_t i = 0; (name = spl_option_text(i, SPL_OPTION_NAME)); i++) {
        spl_status status = spl_job_option(job, name, &text);
        if (status != SPL_OK)
            return status;
        printf("%s: %s\n", name, text ? text : spl_option_text(i, SPL_OPTION_DEFAULT));
    }
    return SPL_OK;
}

static void print_figures(const spl_result *result)
{
    const spl_figure *figure;
    for (size_t i = 0; (figure = spl_result_figure(result, i)); i++) {
        const char *statistic = spl_figure_text(figure, SPL_FIGURE_STATISTIC);
        const char *key = spl_figure_text(figure, SPL_FIGURE_KEY);
        if (key && spl_figure_output(figure) == 0 && spl_figure_role(figure) >= SPL_ROLE_NUMBER)
            printf("%s/%s = %.5f\n", statistic, key, spl_result_number(result, figure));
    }
}

int main(void)
{
    spl_context *context = NULL;
    spl_program *program = NULL;
    spl_job *job = NULL;
    spl_result *result = NULL;

    /* This run is so short that the interpreter ends it before a kernel could be built. */
    bool failed = spl_context_new(&context) || spl_context_set_device(context, "reference") ||
                  spl_program_from_string(context, "call.spl", source, &program) ||
                  spl_job_new(context, program, "call", &job) || spl_job_set_real(job, "s", 100) ||
                  choose_options(job) || print_options(job) || spl_job_run(job, &result);
    if (failed)
        fputs(spl_context_error(context), stderr);
    else
        print_figures(result);

    spl_result_free(result);
    spl_job_free(job);
    spl_program_free(program);
    spl_context_free(context);
    return failed;
}

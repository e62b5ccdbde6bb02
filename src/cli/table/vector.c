#include "vector.h"

/* A job that gives back its argument turns an expression into numbers. */
static spl_status evaluate(spl_context *context, const char *name, const char *text,
                           spl_result **result)
{
    spl_program *program = NULL;
    spl_job *job = NULL;
    char *echo = g_strdup_printf("\\%s -> append [] %s", name, name);
    char *bracketed = g_strdup_printf("[%s]", text);
    spl_status status = spl_program_from_expression(context, name, echo, &program);
    if (status == SPL_OK)
        status = spl_job_new(context, program, NULL, &job);
    if (status == SPL_OK && spl_job_set_expression(job, name, bracketed) != SPL_OK)
        status = SPL_BAD_ARGUMENT;
    if (job && (status != SPL_OK || spl_job_parameter_type(job, 0) != SPL_TYPE_VECTOR))
        status = spl_job_set_expression(job, name, text);
    if (status == SPL_OK)
        status = spl_job_run(job, result);
    spl_job_free(job);
    spl_program_free(program);
    g_free(bracketed);
    g_free(echo);
    return status;
}

enum exit_status vector_read(spl_context *context, const char *name, const char *text,
                             struct table_options *options, struct numbers *vector)
{
    if (*text == '@')
        return numbers_from_table(
            (struct table_request){text + 1, name, SPL_TYPE_VECTOR, .options = options}, vector);
    spl_result *result = NULL;
    enum exit_status status = relay(context, evaluate(context, name, text, &result));
    if (status != EXIT_DONE)
        return status == EXIT_PROGRAM ? EXIT_USAGE : status;
    size_t count = spl_result_output_count(result);
    *vector = (struct numbers){g_new(double, count), 1, .width = count};
    for (size_t i = 0; i < count; i++)
        vector->values[i] = spl_result_mean(result, i);
    spl_result_free(result);
    return EXIT_DONE;
}

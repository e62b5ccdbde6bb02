/* Prices a floating-strike Asian call. */
#include <splrt.h>
#include <stdio.h>

static const char source[] = "asian s r v t = do\n"
                             "  stock <- underlying s r v\n"
                             "  return $ exp (-r * t) * max 0 (stock t - average stock t)\n";

int main(void)
{
    spl_context *context = NULL;
    spl_program *program = NULL;
    spl_job *job = NULL;
    spl_result *result = NULL;

    /* SPL_OK is 0, so the chain stops at the first failure. */
    bool failed = spl_context_new(&context) ||
                  spl_program_from_string(context, "asian.spl", source, &program) ||
                  spl_job_new(context, program, "asian", &job) || spl_job_set_real(job, "s", 0.8) ||
                  spl_job_set_real(job, "r", 0.05) || spl_job_set_real(job, "v", 0.4) ||
                  spl_job_set_real(job, "t", 1) || spl_job_set_paths(job, 100000) ||
                  spl_job_run(job, &result);
    if (failed)
        fputs(spl_context_error(context), stderr);
    else
        printf("%.5f ± %.5f\n", spl_result_mean(result, 0), spl_result_widened_stderr(result, 0));

    spl_result_free(result);
    spl_job_free(job);
    spl_program_free(program);
    spl_context_free(context);
    return failed;
}

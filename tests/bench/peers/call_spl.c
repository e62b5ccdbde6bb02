/* The seconds that one call of a formula takes from C, with five arguments set each time. */
#include <splrt.h>
#include <stdio.h>

#include "peer.h"

enum { CALLS = 10000 };

int main(int argc, char **argv)
{
    static const double arguments[] = {100, 100, 0.05, 0.2, 1};
    spl_context *context = NULL;
    spl_program *program = NULL;
    spl_job *job = NULL;
    bool is_sound = argc == 2 && spl_context_new(&context) == SPL_OK &&
                    spl_program_from_file(context, argv[1], &program) == SPL_OK &&
                    spl_job_new(context, program, "call", &job) == SPL_OK;
    double start = 0, mean = 0;
    for (int call = 0; is_sound && call <= CALLS; call++) {
        start = call == 1 ? peer_seconds() : start;
        spl_result *result = NULL;
        for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++)
            is_sound &=
                spl_job_set_real(job, spl_job_parameter_name(job, i), arguments[i]) == SPL_OK;
        is_sound &= spl_job_run(job, &result) == SPL_OK;
        mean = spl_result_mean(result, 0);
        spl_result_free(result);
    }
    printf("{\"seconds\": %g, \"found\": [%.17g]}\n", (peer_seconds() - start) / CALLS, mean);
    fputs(spl_context_error(context), stderr);
    spl_job_free(job);
    spl_program_free(program);
    spl_context_free(context);
    return !is_sound;
}

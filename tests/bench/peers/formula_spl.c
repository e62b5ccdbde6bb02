/* The Black-Scholes batch through libsplrt, from columns in memory to prices in memory. The first
 * argument is the program. */
#include <splrt.h>
#include <stdio.h>

#include "formula.h"

static bool price(void *job, size_t rows, const double *columns, double *prices)
{
    spl_status status = SPL_OK;
    for (size_t column = 0; status == SPL_OK && column < COLUMNS; column++)
        status = spl_job_borrow_column(job, spl_job_parameter_name(job, column),
                                       columns + column * rows, rows);
    size_t failures = 0;
    if (status == SPL_OK)
        status = spl_job_fill_means(job, 0, prices, rows, &failures);
    return status == SPL_OK && !failures;
}

int main(int argc, char **argv)
{
    spl_context *context = NULL;
    spl_program *program = NULL;
    spl_job *job = NULL;
    int status = 1;
    if (spl_context_new(&context) == SPL_OK &&
        spl_program_from_file(context, argv[1], &program) == SPL_OK &&
        spl_job_new(context, program, "call", &job) == SPL_OK)
        status = formula_main(argc - 2, argv + 2, price, job);
    fputs(spl_context_error(context), stderr);
    spl_job_free(job);
    spl_program_free(program);
    spl_context_free(context);
    return status;
}

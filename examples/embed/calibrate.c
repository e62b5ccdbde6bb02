/* Finds the volatility at which a model matches a quoted price, by repricing one job many times.
 *
 * Every run has the same seed, so the price is a smooth function of the volatility and bisection
 * converges. Arguments are data to the kernel, so it is built once. */
#include <inttypes.h>
#include <splrt.h>
#include <stdio.h>

/* A one-year call on a stock at 100, struck at 105, with a rate of 3%. */
static const char source[] = "call v = do\n"
                             "  stock <- underlying 100 3% v\n"
                             "  return $ exp (-3%) * max 0 (stock 1 - 105)\n";
static const double quote = 9.12;

static spl_status reprice(spl_job *job, double volatility, double *price)
{
    spl_result *result = NULL;
    spl_status status = spl_job_set_real(job, "v", volatility);
    if (status == SPL_OK)
        status = spl_job_run(job, &result);
    if (status == SPL_OK)
        *price = spl_result_mean(result, 0);
    spl_result_free(result);
    return status;
}

/* The quote must lie between the prices at `low` and `high`. */
static spl_status calibrate(spl_job *job, double low, double high)
{
    while (high - low > 1e-5) {
        double volatility = (low + high) / 2, price = 0;
        spl_status status = reprice(job, volatility, &price);
        if (status != SPL_OK)
            return status;
        printf("volatility %.5f gives %.4f\n", volatility, price);
        if (price < quote)
            low = volatility;
        else
            high = volatility;
    }
    return SPL_OK;
}

int main(void)
{
    spl_context *context = NULL;
    spl_program *program = NULL;
    spl_job *job = NULL;

    bool failed = spl_context_new(&context) ||
                  spl_program_from_string(context, "call.spl", source, &program) ||
                  spl_job_new(context, program, "call", &job) || spl_job_set_paths(job, 200000) ||
                  calibrate(job, 0.01, 1);
    if (failed)
        fputs(spl_context_error(context), stderr);
    else
        printf("kernels built: %" PRIu64 "\n", spl_context_build_count(context));

    spl_job_free(job);
    spl_program_free(program);
    spl_context_free(context);
    return failed;
}

#include "host.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SKIPPED = 77 };

const char call_source[] = "main k = do\n"
                           "  stock <- underlying 100.5 0.03 25%\n"
                           "  return $ exp (-0.03) * max 0 (stock 1 - k)\n";

static bool uses_device;

static bool default_is_reference(void)
{
    spl_context *context = NULL;
    size_t count = 0, chosen = 0;
    return spl_context_new(&context) == SPL_OK &&
           spl_context_list_devices(context, &count, &chosen) == SPL_OK && chosen == count - 1;
}

void choose_test_device(int argc, char **argv)
{
    uses_device = argc > 1 && strcmp(argv[1], "default") == 0;
    if (!uses_device)
        return;
    pid_t child = fork();
    if (child == 0)
        _exit(default_is_reference());
    int status = 0;
    if (waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status)) {
        puts("there is no OpenCL device");
        exit(SKIPPED);
    }
}

bool is_on_device(void)
{
    return uses_device;
}

const char *test_device(void)
{
    return uses_device ? NULL : "reference";
}

spl_status host_open(struct host *host, const char *source)
{
    *host = (struct host){0};
    spl_status status = spl_context_new(&host->context);
    if (status == SPL_OK)
        status = spl_context_set_device(host->context, test_device());
    if (status == SPL_OK)
        status = spl_program_from_string(host->context, "model.spl", source, &host->program);
    if (status == SPL_OK)
        status = spl_job_new(host->context, host->program, NULL, &host->job);
    return status == SPL_OK ? spl_job_set_paths(host->job, HOST_PATHS) : status;
}

spl_status host_price(struct host *host, double strike)
{
    spl_result_free(host->result);
    host->result = NULL;
    spl_status status = spl_job_set_real(host->job, "k", strike);
    return status == SPL_OK ? spl_job_run(host->job, &host->result) : status;
}

void host_close(struct host *host)
{
    spl_samples_free(host->samples);
    spl_batch_free(host->batch);
    spl_names_free(host->names);
    spl_result_free(host->result);
    spl_job_free(host->job);
    spl_program_free(host->program);
    spl_context_free(host->context);
    *host = (struct host){0};
}

bool is_estimate_of(const spl_result *result, double value)
{
    double error = spl_result_stderr(result, 0);
    return fabs(spl_result_mean(result, 0) - value) <= 4.5 * error && error < 0.05 * fabs(value);
}

static double normal_cdf(double x)
{
    return erfc(-x / sqrt(2)) / 2;
}

/* Black and Scholes's formula. */
double call_price(double strike)
{
    double spot = 100.5, volatility = 0.25, discounted = strike * exp(-0.03);
    double d1 = log(spot / discounted) / volatility + volatility / 2;
    return spot * normal_cdf(d1) - discounted * normal_cdf(d1 - volatility);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text ? text : "NULL", part);
}

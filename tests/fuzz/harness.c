#include "harness.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* Of CPU time, which unlike libFuzzer's own timeout does not depend on the machine's load. */
enum { HANG_SECONDS = 60 };

static char folder[PATH_MAX];
/* The fuzzer and the driver open files too, but not while a target runs. */
static bool is_confined;

void require(bool holds, const char *claim, const char *evidence)
{
    if (holds)
        return;
    fprintf(stderr, "it is not true that %s\n%s\n", claim, evidence);
    abort();
}

static bool is_barred(const char *path)
{
    if (!is_confined || (!strchr(path, '/') && strcmp(path, "..") != 0))
        return false;
    errno = EACCES;
    return true;
}

/* The linker sends these calls here. Meson asks for large files, so fopen is fopen64. */
FILE *__real_fopen64(const char *path, const char *mode);
FILE *__wrap_fopen64(const char *path, const char *mode);
int __real_access(const char *path, int mode);
int __wrap_access(const char *path, int mode);
char *__real_realpath(const char *path, char *real);
char *__wrap_realpath(const char *path, char *real);

FILE *__wrap_fopen64(const char *path, const char *mode)
{
    return is_barred(path) ? NULL : __real_fopen64(path, mode);
}

int __wrap_access(const char *path, int mode)
{
    return is_barred(path) ? -1 : __real_access(path, mode);
}

char *__wrap_realpath(const char *path, char *real)
{
    return is_barred(path) ? NULL : __real_realpath(path, real);
}

void write_file(const char *name, const char *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
            "a file can be written", name);
}

void write_text(const char *name, const char *text)
{
    write_file(name, text, strlen(text));
}

spl_context *new_context(void)
{
    spl_context *context = NULL;
    require(spl_context_new(&context) == SPL_OK &&
                spl_context_set_device(context, "reference") == SPL_OK,
            "a context can be made", "");
    return context;
}

static bool has_patience(void *askings, uint64_t done, uint64_t paths)
{
    (void)done, (void)paths;
    return ++*(int *)askings < 4;
}

spl_status run_briefly(spl_job *job, spl_result **result)
{
    int askings = 0;
    spl_job_set_paths(job, 2);
    spl_job_set_training_paths(job, 64);
    spl_job_set_progress(job, has_patience, &askings);
    spl_status status = spl_job_run(job, result);
    for (size_t i = 0; i < spl_result_output_count(*result); i++)
        require(isfinite(spl_result_mean(*result, i)), "a mean is finite",
                spl_result_output_name(*result, i));
    return status;
}

static void remove_folder(void)
{
    DIR *files = opendir(folder);
    if (!files)
        return;
    for (const struct dirent *file; (file = readdir(files));)
        unlinkat(dirfd(files), file->d_name, 0);
    closedir(files);
    rmdir(folder);
}

static void on_hang(int signal_number)
{
    static const char message[] = "this input takes too long\n";
    (void)signal_number;
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    abort();
}

static void prepare(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/spl-fuzz-XXXXXX",
             parent && *parent == '/' ? parent : "/tmp");
    require(mkdtemp(folder) && chdir(folder) == 0, "a folder can be made", folder);
    atexit(remove_folder);
    /* With no drivers to be found, `--device gpu` loads none. */
    setenv("OCL_ICD_VENDORS", folder, 1);
    setenv("TMPDIR", folder, 1);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_hang}, NULL);
    /* `@-` reads the one, and results go to the other. */
    write_text("input", "1\n2\n");
    require(freopen("input", "r", stdin) && freopen("/dev/null", "w", stdout),
            "the streams can be replaced", "");

    is_confined = true;
    require(!fopen("./input", "r"), "a path with a slash is barred", "");
    target_prepare();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int home = open(".", O_RDONLY);
    if (!*folder)
        prepare();
    char *copy = calloc(size + 1, 1);
    require(copy && chdir(folder) == 0, "an input can be set up", folder);
    if (size)
        memcpy(copy, bytes, size);

    is_confined = true;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = HANG_SECONDS}, NULL);
    target_try(copy, size);
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    is_confined = false;

    free(copy);
    require(fchdir(home) == 0, "the first folder is still there", "");
    close(home);
    return 0;
}

#include "ending.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char unfinished[PATH_MAX + 8];
static const char *_Atomic rescued;
static atomic_bool is_announced, is_driver_running;

static void say(const char *text)
{
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static void remove_unfinished(void)
{
    if (*unfinished)
        unlink(unfinished);
}

void ending_now(enum exit_status status, const char *message)
{
    remove_unfinished();
    say(message);
    _exit((int)status);
}

static _Noreturn void report_driver(void)
{
    const char *definitions = rescued;
    say("error: the OpenCL driver gave up and ended splc\n"
        "hint: its kernel cache may be full or unwritable: for PoCL, set POCL_CACHE_DIR to another "
        "folder; `--device reference` needs no driver\n");
    say(definitions && *definitions ? "note: these were the definitions:\n" : "");
    ending_now(EXIT_DEVICE, definitions ? definitions : "");
}

static void on_any_exit(void)
{
    if (!is_announced)
        report_driver();
    remove_unfinished();
}

static void on_fatal_signal(int signal_number)
{
    if (signal_number == SIGABRT && is_driver_running)
        report_driver();
    /* GLib aborts at once if it has no memory even for its message. */
    if (signal_number == SIGABRT && errno == ENOMEM)
        ending_now(EXIT_PROGRAM, "error: out of memory\n");
    remove_unfinished();
    raise(signal_number);
}

static void catch_fatal(int signal_number)
{
    struct sigaction action = {.sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND}, before;
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(signal_number, &action, NULL);
}

/* A closed stream's number would go to the next file opened, and messages into that file. Each is
 * opened the wrong way round, so that using it still fails. */
static void hold_standard_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Of what splc asks of GLib, only allocation can fail fatally. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    (void)domain, (void)level, (void)message, (void)data;
    exit(ending_announce(relay(NULL, SPL_NO_MEMORY)));
}

void ending_prepare(void)
{
    hold_standard_streams();
    /* A closed pipe or a size limit is then an error that can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    atexit(on_any_exit);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    catch_fatal(SIGABRT);
}

int ending_announce(enum exit_status status)
{
    is_announced = true;
    return (int)status;
}

void ending_removes(const char *path)
{
    snprintf(unfinished, sizeof unfinished, "%s", path ? path : "");
    if (path) {
        catch_fatal(SIGTERM);
        catch_fatal(SIGHUP);
    }
}

void ending_blames_driver(bool is_running)
{
    is_driver_running = is_running;
    /* PoCL puts its own handler in front, which does not pass an abort on. */
    if (is_running)
        catch_fatal(SIGABRT);
}

void ending_rescues(const char *definitions)
{
    rescued = definitions;
}

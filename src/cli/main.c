/* splc: the commands. It reaches the compiler through the public header alone. */
#include <glib.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"
#include "common/ending.h"
#include "common/interrupt.h"
#include "common/output.h"
#include "common/progress.h"
#include "embedded_help.h"
#include "entries.h"
#include "plot/plot.h"
#include "plot/sweep.h"
#include "ranks/paths.h"
#include "ranks/ranks.h"
#include "repl/repl.h"
#include "report/report.h"
#include "report/samples.h"
#include "table/book.h"
#include "table/vector.h"
#include "validate/validate.h"

/* As many as a run has. */
enum { SAMPLED_PATHS = 1000000 };

struct invocation {
    spl_context *context;
    struct command_line line;
    char **words; /* after the command's name */
    size_t word_count;
    spl_program *program;
    spl_job *job;
    bool *is_given; /* for each parameter */
    double started_at, run_seconds;
};

static enum exit_status write_text(const char *path, const char *prefix, const char *text,
                                   const char *suffix)
{
    struct output output;
    enum exit_status status = output_open(&output, path);
    if (status != EXIT_DONE)
        return status;
    fprintf(output.stream, "%s%s%s", prefix, text, suffix);
    return output_close(&output);
}

/* The library's options take the place of a mark in the text. */
static enum exit_status write_help(void)
{
    enum { INDENT = 19, WIDTH = 90 };
    g_autoptr(GString) options = g_string_new(NULL);
    g_autoptr(GString) help = g_string_new(embedded_help);
    for (size_t i = 0; spl_option_text(i, SPL_OPTION_NAME); i++) {
        const char *text = spl_option_text(i, SPL_OPTION_HELP);
        const char *fallback = spl_option_text(i, SPL_OPTION_DEFAULT);
        g_autofree char *usage = g_strdup_printf("  --%s %s", spl_option_text(i, SPL_OPTION_NAME),
                                                 spl_option_text(i, SPL_OPTION_FORM));
        bool is_long = strlen(usage) + 2 > INDENT;
        bool is_wide = INDENT + strlen(text) + strlen(fallback) + strlen(" ()") > WIDTH;
        g_string_append_printf(options, "%s%s%*s%s%s%*s(%s)\n", usage, is_long ? "\n" : "",
                               is_long ? INDENT : INDENT - (int)strlen(usage), "", text,
                               is_wide ? "\n" : "", is_wide ? INDENT : 1, "", fallback);
    }
    g_string_replace(help, "@OPTIONS@\n", options->str, 1);
    enum exit_status status = write_text(NULL, "", help->str, "");
    return status;
}

static enum exit_status load_file(struct invocation *call)
{
    return relay(call->context,
                 spl_program_from_file(call->context, call->words[0], &call->program));
}

/* From the words after FILE or EXPR. */
static enum exit_status make_job(struct invocation *call, bool may_name_entry)
{
    bool names_entry = may_name_entry && call->word_count > 1 && is_entry_name(call->words[1]);
    size_t used = names_entry ? 2 : 1;
    enum exit_status status =
        relay(call->context, spl_job_new(call->context, call->program,
                                         names_entry ? call->words[1] : NULL, &call->job));
    if (status == EXIT_DONE)
        status = relay(call->context, settings_apply(&call->line.settings, call->job));
    if (status != EXIT_DONE)
        return status;
    call->is_given = g_new0(bool, spl_job_parameter_count(call->job));
    status = set_arguments(call->context, call->job, &call->line, call->words + used,
                           call->word_count - used, call->is_given);
    return status == EXIT_DONE && !call->line.tables.batch_path ? mappings_check(&call->line.tables)
                                                                : status;
}

static enum exit_status load_job(struct invocation *call)
{
    enum exit_status status = load_file(call);
    return status == EXIT_DONE ? make_job(call, true) : status;
}

static enum exit_status write_report(const struct invocation *call, const spl_result *result,
                                     const char *path)
{
    struct report report = {call->job, result, seconds_now() - call->started_at - call->run_seconds,
                            call->run_seconds};
    struct output output;
    enum exit_status status = output_open(&output, path);
    if (status != EXIT_DONE)
        return status;
    report_write(output.stream, call->line.settings.format, report);
    return output_close(&output);
}

static enum exit_status estimate(struct invocation *call, spl_result **result)
{
    if (call->line.wants_mpi)
        return run_over_ranks(call->context, call->job, result, &call->run_seconds);
    enum exit_status status = relay(call->context, run_with_progress(call->job, result));
    call->run_seconds = spl_result_run_seconds(*result);
    return status;
}

static struct book_request book_of(struct invocation *call)
{
    return (struct book_request){call->context, &call->line.tables,
                                 call->line.has_format ? call->line.settings.format : FORMAT_CSV,
                                 call->line.output_path, .only = {call->job, call->is_given}};
}

static enum exit_status price(struct invocation *call)
{
    const char *path = call->line.output_path;
    enum exit_status status = require_same_job(call->job, call->line.tables.batch_path);
    if (status != EXIT_DONE)
        return status;
    if (call->line.tables.batch_path)
        return book_price(book_of(call));
    spl_result *result = NULL;
    status = estimate(call, &result);
    if (status == EXIT_DONE && result)
        status = write_report(call, result, path);
    else if (status == EXIT_INTERRUPTED && (path || !result))
        fprintf(stderr, path ? "interrupted, so %s was not written\n" : "interrupted\n", path);
    /* An estimate that is partial, or that the file could not take, is still worth showing. */
    if (result && (status == EXIT_INTERRUPTED || (status != EXIT_DONE && path)))
        write_report(call, result, NULL);
    spl_result_free(result);
    return status;
}

static enum exit_status run(struct invocation *call)
{
    bool is_mixed = call->line.tables.cells.entry_column;
    enum exit_status status = is_mixed ? load_file(call) : load_job(call);
    if (status != EXIT_DONE)
        return status;
    return is_mixed ? price_mixed_book(book_of(call), call->program, &call->line, call->words + 1,
                                       call->word_count - 1)
                    : price(call);
}

static enum exit_status eval(struct invocation *call)
{
    enum exit_status status =
        relay(call->context, spl_program_from_expression(call->context, "<expression>",
                                                         call->words[0], &call->program));
    if (status != EXIT_DONE)
        return status;
    status = make_job(call, false);
    return status == EXIT_DONE ? price(call) : status;
}

static enum exit_status emit(struct invocation *call)
{
    const char *text = NULL;
    enum exit_status status = load_job(call);
    if (status == EXIT_DONE)
        status = relay(call->context, call->line.wants_ir
                                          ? spl_job_emit_pass(call->job, call->line.ir_pass, &text)
                                          : spl_job_emit(call->job, SPL_LISTING_OPENCL, &text));
    return status == EXIT_DONE ? write_text(call->line.output_path, "", text, "") : status;
}

static enum exit_status plot_against(struct invocation *call)
{
    struct sweep sweep;
    enum exit_status status =
        sweep_read(call->context, call->line.against, &call->line.tables, &sweep);
    for (size_t i = 0; status == EXIT_DONE && i < spl_job_parameter_count(call->job); i++)
        if (call->is_given[i] && strcmp(spl_job_parameter_name(call->job, i), sweep.name) == 0)
            status = complain(EXIT_USAGE, "leave the argument out, and give the others by name",
                              "`%s` is given both as an argument and to `--against`", sweep.name);
    if (status == EXIT_DONE)
        status =
            plot_sweep(call->job, sweep.name, &sweep, &call->line.settings, call->line.output_path);
    sweep_free(&sweep);
    return status;
}

static enum exit_status plot(struct invocation *call)
{
    const struct settings *settings = &call->line.settings;
    enum exit_status status = load_job(call);
    /* A picture of paths has too few to be worth a build. */
    if (status == EXIT_DONE && !call->line.against && !call->line.device)
        status = relay(call->context, spl_context_set_device(call->context, "reference"));
    if (status != EXIT_DONE)
        return status;
    return call->line.against
               ? plot_against(call)
               : plot_job(call->job, settings, plot_paths(settings), call->line.output_path);
}

static enum exit_status sample(struct invocation *call)
{
    struct command_line *line = &call->line;
    if (line->has_format && line->settings.format != FORMAT_CSV)
        return complain(EXIT_USAGE, NULL, "`splc sample` writes only CSV");
    struct numbers times = {0};
    enum exit_status status = load_job(call);
    if (status == EXIT_DONE && line->times)
        status = vector_read(call->context, "times", line->times, &line->tables, &times);
    if (status != EXIT_DONE)
        return status;
    uint64_t paths = plot_paths(&line->settings);
    status = samples_write(
        (struct sample_request){call->context, call->job, times.values, times.rows * times.width,
                                paths ? paths : SAMPLED_PATHS, line->output_path});
    if (status == EXIT_INTERRUPTED)
        fprintf(stderr,
                line->output_path ? "interrupted, so %s was not written\n" : "interrupted\n",
                line->output_path);
    g_free(times.values);
    return status;
}

static enum exit_status devices(struct invocation *call)
{
    size_t count = 0, chosen = 0;
    struct output output;
    enum exit_status status =
        relay(call->context, spl_context_list_devices(call->context, &count, &chosen));
    if (status == EXIT_DONE)
        status = output_open(&output, call->line.output_path);
    if (status != EXIT_DONE)
        return status;
    for (size_t i = 0; i < count; i++) {
        const char *flaw = spl_device_flaw(call->context, i);
        fprintf(output.stream, "%zu  %-9s  %s", i, spl_device_kind(call->context, i),
                i + 1 < count ? spl_device_name(call->context, i) : "the interpreter");
        if (flaw)
            fprintf(output.stream, " (unusable: %s)\n", flaw);
        else
            fprintf(output.stream, "%s%s%s\n",
                    spl_device_is_integrated(call->context, i) ? " (integrated)" : "",
                    spl_device_has_f64(call->context, i) ? "" : " (no f64)",
                    i == chosen ? " (default)" : "");
    }
    return output_close(&output);
}

static enum exit_status validate_device(struct invocation *call)
{
    return validate((struct validation_request){call->context, &call->line.settings,
                                                call->line.device, call->line.output_path,
                                                call->words, call->word_count});
}

static enum exit_status repl(struct invocation *call)
{
    if (call->line.output_path)
        return complain(EXIT_USAGE, "`:save FILE` writes the definitions",
                        "the prompt takes no `-o`");
    return repl_run(call->context, &call->line.settings, &call->line.tables,
                    call->word_count ? call->words[0] : NULL);
}

static const struct command {
    const char *name, *usage;
    size_t fewest_words, most_words;
    enum exit_status (*run)(struct invocation *call);
} commands[] = {
    {"run", "splc run FILE [ENTRY] [ARG...]", 1, SIZE_MAX, run},
    {"eval", "splc eval 'EXPR' [ARG...]", 1, SIZE_MAX, eval},
    {"check", "splc check FILE", 1, 1, load_file},
    {"emit", "splc emit FILE [ENTRY] [ARG...] [--ir[=PASS]]", 1, SIZE_MAX, emit},
    {"plot", "splc plot FILE [ENTRY] [ARG...] [--until T] [-o FILE.svg]", 1, SIZE_MAX, plot},
    {"sample", "splc sample FILE [ENTRY] [ARG...] [--times TIMES]", 1, SIZE_MAX, sample},
    {"repl", "splc repl [FILE]", 0, 1, repl},
    {"devices", "splc devices", 0, 0, devices},
    {"validate", "splc validate [GROUP...]", 0, SIZE_MAX, validate_device},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static enum exit_status refuse_command(const char *name)
{
    const char *names[COMMAND_COUNT + 1] = {0};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        names[i] = commands[i].name;
    const char *meant = spl_closest_name(name, names);
    char hint[PATH_MAX] = "`splc --help` lists the commands";
    if (meant || access(name, R_OK) == 0)
        snprintf(hint, sizeof hint, "did you mean `splc %s%s`?", meant ? "" : "run ",
                 meant ? meant : name);
    return complain(EXIT_USAGE, hint, "there is no command `%s`", name);
}

/* Refuses those that the command has no use for. */
static enum exit_status check_options(const struct command_line *line,
                                      const struct command *command)
{
    if (line->settings.until > 0 && command->run != plot && command->run != repl)
        return complain(EXIT_USAGE, "a program's own times say how far its paths go",
                        "`--until` is for `splc plot`");
    const struct settings *settings = &line->settings;
    if ((command->run == plot || command->run == sample) &&
        (settings_given(settings, "tolerance") || settings_given(settings, "quantiles") ||
         settings_given(settings, "bias")))
        return complain(
            EXIT_USAGE, NULL,
            "`--tolerance`, `--quantiles` and `--bias` are for `splc run` and `splc eval`");
    if (command->run == plot && !line->against && settings_given(settings, "greeks"))
        return complain(EXIT_USAGE, "`--against s=80..120` draws them, and `splc run` gives them",
                        "a picture of paths has no Greeks");
    if ((command->run == sample || (command->run == plot && !line->against)) &&
        settings_want_mesh(settings))
        return complain(EXIT_USAGE, "`splc run` and `splc plot --against` can use them",
                        "finite differences have no paths to plot or to sample");
    if (command->run == sample && settings_given(settings, "greeks"))
        return complain(EXIT_USAGE, "`splc run` gives them", "single paths have no Greeks");
    if (line->against && (command->run != plot || settings->until > 0))
        return complain(EXIT_USAGE, NULL, "`--against` is for `splc plot`, without `--until`");
    if (line->times && command->run != sample)
        return complain(EXIT_USAGE, NULL, "`--times` is for `splc sample`");
    if (line->tables.cells.entry_column && (command->run != run || !line->tables.batch_path))
        return complain(EXIT_USAGE, NULL, "`--entry-column` is for `splc run` with `--batch`");
    if (command->run != repl && !settings_given(settings, "greeks") &&
        (settings_given(settings, "greek-method") || settings_given(settings, "bump")))
        return complain(EXIT_USAGE, NULL, "`--greek-method` and `--bump` need `--greeks`");
    if ((line->tables.batch_path || line->wants_mpi) && command->run != run && command->run != eval)
        return complain(EXIT_USAGE, NULL, "`%s` is for `splc run` and `splc eval`",
                        line->wants_mpi ? "--mpi" : "--batch");
    return EXIT_DONE;
}

static enum exit_status dispatch(struct invocation *call)
{
    const struct command_line *line = &call->line;
    const char *name = line->word_count ? line->words[0] : "repl";
    if (line->wants_version)
        return write_text(NULL, "splc ", spl_version(), "\n");
    if (line->wants_help || strcmp(name, "help") == 0)
        return write_help();

    const struct command *command = commands;
    while (command < commands + COMMAND_COUNT && strcmp(command->name, name) != 0)
        command++;
    if (command == commands + COMMAND_COUNT)
        return refuse_command(name);
    call->words = line->words + 1;
    call->word_count = line->word_count ? line->word_count - 1 : 0;
    if (call->word_count < command->fewest_words || call->word_count > command->most_words ||
        (line->wants_ir && command->run != emit))
        return complain(EXIT_USAGE, NULL, "the usage is `%s`", command->usage);
    enum exit_status status = check_options(line, command);
    if (status != EXIT_DONE)
        return status;
    if (ranks_own())
        call->line.output_path = NULL;
    status = output_check(line->output_path, call->word_count ? call->words[0] : NULL);
    if (status == EXIT_DONE)
        status = spread_over_devices(call->context, line->device);
    if (status == EXIT_DONE && call->word_count)
        status = check_words_whole(command->run == eval, call->words + 1, call->word_count - 1);
    return status == EXIT_DONE ? command->run(call) : status;
}

/* A new process hands freed pages back at once, and each mesh or row then faults them in again.
 * These are the thresholds that glibc reaches by itself in a long run. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

int main(int argc, char **argv)
{
    /* Its context is never freed: PoCL takes a tenth of a second to close once it has built. */
    static struct invocation call;
    call.started_at = seconds_now();
    keep_freed_memory();
    ending_prepare();
    size_t count = argc > 0 ? (size_t)argc - 1 : 0;
    enum exit_status status =
        command_line_wants_mpi(argv + 1, count) ? ranks_join(argv) : EXIT_DONE;
    interrupt_catch();
    if (status == EXIT_DONE)
        status = relay(NULL, spl_context_new(&call.context));
    if (status == EXIT_DONE)
        status = command_line_read(&call.line, call.context, argv + 1, count);
    if (status == EXIT_DONE)
        status = dispatch(&call);
    ending_announce(status);
    ranks_leave(status);
    /* Cleaning up would wait for a launch that may still be running. */
    if (status == EXIT_INTERRUPTED)
        _exit(EXIT_INTERRUPTED);
    command_line_free(&call.line);
    g_free(call.is_given);
    spl_job_free(call.job);
    spl_program_free(call.program);
    return (int)status;
}

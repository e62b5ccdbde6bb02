#include "commands.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "files.h"
#include "literals.h"
#include "names.h"
#include "picture.h"
#include "set.h"

static enum exit_status describe(struct session *session, const char *expression,
                                 spl_names **description)
{
    spl_program *program = NULL;
    enum exit_status status = session_describe(session, expression, &program, description);
    spl_program_free(program);
    return status;
}

static enum exit_status command_type(struct session *session, const char *argument)
{
    spl_names *description = NULL;
    enum exit_status status = describe(session, argument, &description);
    if (status == EXIT_DONE)
        print_type(stdout, argument, description, 0);
    spl_names_free(description);
    return status;
}

static enum exit_status command_doc(struct session *session, const char *argument)
{
    spl_names *description = NULL;
    enum exit_status status = describe(session, argument, &description);
    if (status == EXIT_DONE && !*spl_names_name(description, 0))
        status =
            complain(EXIT_USAGE, "`:type` takes any expression", "`%s` is not a name", argument);
    if (status == EXIT_DONE)
        print_documentation(description, 0);
    spl_names_free(description);
    return status;
}

static enum exit_status command_browse(struct session *session, const char *argument)
{
    if (*argument && strcmp(argument, "prelude") != 0)
        return complain(EXIT_USAGE, NULL, "the usage is `:browse [prelude]`");
    spl_names *names = NULL;
    spl_status status = spl_program_list_names(session->context, session->program, &names);
    if (*argument || !print_names(names, false))
        print_names(names, true);
    spl_names_free(names);
    return relay(session->context, status);
}

static enum exit_status command_emit(struct session *session, const char *argument)
{
    /* After the expression, the option is also a comment and can stay. */
    const char *option = strstr(argument, "--ir"), *rest = option ? option + strlen("--ir") : "";
    bool wants_ir = option && strchr(SPACES "=", *rest);
    size_t length = wants_ir ? strcspn(rest, SPACES) : 0;
    const char *expression = wants_ir && option == argument ? skip_spaces(rest + length) : argument;
    if (!*expression)
        return complain(EXIT_USAGE, NULL, "the usage is `:emit [--ir] EXPR`");
    spl_program *program = NULL;
    spl_job *job = NULL;
    const char *text = "";
    enum exit_status status = session_compile(session, expression, &program);
    if (status == EXIT_DONE)
        status = session_job_with_greeks(session, program, expression, &job);
    g_autofree char *pass = length ? g_strndup(rest + 1, length - 1) : NULL;
    if (status == EXIT_DONE)
        status = relay(session->context, wants_ir ? spl_job_emit_pass(job, pass, &text)
                                                  : spl_job_emit(job, SPL_LISTING_OPENCL, &text));
    fputs(text, stdout);
    spl_job_free(job);
    spl_program_free(program);
    return status;
}

static enum exit_status command_builds(struct session *session, const char *argument)
{
    (void)argument;
    uint64_t count = spl_context_build_count(session->context);
    printf("%" PRIu64 " kernel%s built\n", count, count == 1 ? "" : "s");
    return EXIT_DONE;
}

static enum exit_status command_reset(struct session *session, const char *argument)
{
    (void)argument;
    return session_reset(session);
}

static enum exit_status command_help(struct session *session, const char *argument)
{
    if (*argument && *argument != ':')
        return command_doc(session, argument);
    puts("Type an expression to price it, or a definition to keep it:\n"
         "  call k = do stock <- underlying 100 0 20%; return (max 0 (stock 1 - k))\n"
         "  call 105\n");
    for (const struct repl_command *command = repl_commands; command->name; command++)
        printf("  %s %-*s %s\n", command->name, 20 - (int)strlen(command->name), command->usage,
               command->summary);
    puts("\n`it` is the last result, and @FILE.csv the numbers of a table.\n"
         "`:plot k=80..120 call k` draws a price against `k`.\n"
         "A command may be cut short, as in :t. An unfinished item goes on in the next\n"
         "line, and an empty line gives it up. Tab completes; Ctrl-C stops a run.");
    return EXIT_DONE;
}

static enum exit_status command_quit(struct session *session, const char *argument)
{
    (void)argument;
    session->is_over = true;
    return EXIT_DONE;
}

const struct repl_command repl_commands[] = {
    {":type", "EXPR", TAKES_NAMES, command_type, "show its type"},
    {":doc", "NAME", TAKES_NAMES, command_doc, "show its type and its comment"},
    {":browse", "[prelude]", TAKES_NAMES, command_browse, "list your names, or the prelude's"},
    {":plot", "[-o FILE] EXPR", TAKES_NAMES, command_plot,
     "draw its paths, its histogram, or its price"},
    {":greeks", "NAME ARG...", TAKES_NAMES, session_all_greeks,
     "price a call, with its first derivatives"},
    {":set", "[NAME [VALUE]]", TAKES_SETTING, command_set, "show or change paths, dt, seed, ..."},
    {":load", "FILE", TAKES_FILE, command_load, "add a file's definitions"},
    {":reload", "", TAKES_NOTHING, command_reload, "read the loaded files again"},
    {":save", "FILE", TAKES_FILE, command_save, "write all the definitions as one file"},
    {":save!", "FILE", TAKES_FILE, command_overwrite, "the same, whatever the file holds"},
    {":reset", "", TAKES_NOTHING, command_reset, "forget the definitions and the files"},
    {":emit", "[--ir] EXPR", TAKES_NAMES, command_emit, "print its OpenCL source, or its fused IR"},
    {":builds", "", TAKES_NOTHING, command_builds, "count the kernels built so far"},
    {":help", "[NAME]", TAKES_NAMES, command_help, "show this list, or do as :doc"},
    {":quit", "", TAKES_NOTHING, command_quit, "leave; so does Ctrl-D"},
    {0},
};

const struct repl_command *command_named(const char *word, size_t length)
{
    if (length == 1 || (length == 2 && word[1] == '?'))
        return command_named(":help", strlen(":help"));
    for (const struct repl_command *command = repl_commands; command->name; command++)
        if (strncmp(command->name, word, length) == 0)
            return command;
    return NULL;
}

static enum exit_status refuse_command(const char *word)
{
    const char *names[sizeof repl_commands / sizeof *repl_commands];
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        names[i] = repl_commands[i].name;
    const char *meant = spl_closest_name(word, names);
    char hint[64] = "`:help` lists the commands";
    if (meant)
        snprintf(hint, sizeof hint, "did you mean `%s`?", meant);
    return complain(EXIT_USAGE, hint, "there is no command `%s`", word);
}

static enum exit_status run(struct session *session, const char *word, const char *argument)
{
    const struct repl_command *command = command_named(word, strlen(word));
    if (!command)
        return refuse_command(word);
    const char *usage = command->usage;
    bool needs_argument = *usage && usage[strlen(usage) - 1] != ']';
    if (*argument ? !*usage : needs_argument)
        return complain(EXIT_USAGE, NULL, "the usage is `%s%s%s`", command->name, *usage ? " " : "",
                        usage);
    if (command->takes != TAKES_NAMES || command->run == command_plot)
        return command->run(session, argument);
    GString *expanded = g_string_new(NULL);
    enum exit_status status = expand_tables(argument, session->tables, expanded);
    if (status == EXIT_DONE)
        status = command->run(session, expanded->str);
    g_string_free(expanded, TRUE);
    return status;
}

enum exit_status command_run(struct session *session, const char *line)
{
    g_autofree char *word = g_strndup(line, strcspn(line, SPACES));
    g_autofree char *argument = g_strstrip(g_strdup(line + strlen(word)));
    return run(session, word, argument);
}

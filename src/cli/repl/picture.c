#include "picture.h"

#include <string.h>

#include "../common/output.h"
#include "../plot/plot.h"
#include "../plot/sweep.h"
#include "call.h"
#include "files.h"
#include "literals.h"

/* `-o FILE` may stand before or after the expression. No expression holds ` -o `, as a minus sign
 * that is spaced only on its left is an error. Returns the expression. */
static char *split_request(const char *argument, char **path)
{
    const char *option = g_str_has_prefix(argument, "-o ") ? argument : strstr(argument, " -o ");
    if (!option)
        return g_strdup(argument);
    const char *name = skip_spaces(strchr(option, 'o') + 1);
    const char *quote = *name == '"' ? strchr(name + 1, '"') : NULL;
    const char *rest = quote ? quote + 1 : name + strcspn(name, SPACES);
    g_autofree char *word = g_strndup(name, (size_t)(rest - name));
    *path = path_from_argument(word);
    return g_strdup_printf("%.*s%s", (int)(option - argument), argument,
                           option > argument ? rest : skip_spaces(rest));
}

/* A function of one number, with no randomness. */
static bool is_curve(const spl_job *job, const char *type)
{
    return spl_job_parameter_count(job) == 1 && spl_job_parameter_type(job, 0) == SPL_TYPE_REAL &&
           !strstr(type, "Dist") && !strstr(type, "Process");
}

/* An entry's parameter is never taken for time, so a curve goes into a record. */
static enum exit_status compile_curve(struct session *session, const char *expression,
                                      spl_program **program)
{
    g_autofree char *record = g_strdup_printf("{value = %s\n}", expression);
    return session_compile(session, record, program);
}

static enum exit_status make_job(struct session *session, const char *expression, spl_job **job)
{
    spl_program *program = NULL, *curve = NULL;
    spl_job *first = NULL;
    spl_names *description = NULL;
    enum exit_status status = session_describe(session, expression, &program, &description);
    if (status == EXIT_DONE)
        status = session_job(session, program, &first);
    if (first && is_curve(first, spl_names_type(description, 0))) {
        spl_job_free(first);
        status = compile_curve(session, expression, &curve);
        if (status == EXIT_DONE)
            status = session_job(session, curve, job);
    } else {
        *job = first;
    }
    spl_names_free(description);
    spl_program_free(program);
    spl_program_free(curve);
    return status;
}

/* A call keeps its function's parameters, and so can have Greeks by any of them. */
static enum exit_status draw_against(struct session *session, const struct sweep *sweep,
                                     const char *expression, const struct settings *settings,
                                     const char *path)
{
    spl_program *program = NULL;
    char *function = g_strdup_printf("\\%s -> %s", sweep->name, expression);
    enum exit_status status = session_compile(session, function, &program);
    g_free(function);
    const char *parameter = sweep->name;
    spl_job *job =
        status == EXIT_DONE ? job_for_call(session, expression, sweep->name, &parameter) : NULL;
    if (status == EXIT_DONE && !job) {
        parameter = sweep->name;
        status = relay(session->context, spl_job_new(session->context, program, NULL, &job));
    }
    if (status == EXIT_DONE)
        status = session_configure(session, job);
    if (status == EXIT_DONE)
        status = plot_sweep(job, parameter, sweep, settings, path);
    spl_job_free(job);
    spl_program_free(program);
    return status;
}

/* No expression starts as `s=80..120` does. */
static size_t length_of_sweep(const char *text)
{
    size_t name = 0;
    while (is_name_byte(text[name]))
        name++;
    size_t length = name;
    for (int depth = 0; text[length] && (depth || !strchr(SPACES, text[length])); length++)
        depth += (strchr("([", text[length]) != NULL) - (strchr(")]", text[length]) != NULL);
    return name && text[name] == '=' && text[name + 1] != '=' ? length : 0;
}

static enum exit_status draw(struct session *session, const char *request, const char *path)
{
    /* The format is that of prices, and so are very many paths. */
    struct settings settings = *session->settings;
    settings.format = FORMAT_TEXT;
    uint64_t paths = plot_paths(&settings) > PATHS_FOR_HISTOGRAMS ? 0 : plot_paths(&settings);

    size_t length = length_of_sweep(request);
    char *against = g_strndup(request, length);
    GString *expression = g_string_new(NULL);
    struct sweep sweep = {0};
    spl_job *job = NULL;
    enum exit_status status = output_check(path, NULL);
    if (status == EXIT_DONE)
        status = expand_tables(skip_spaces(request + length), session->tables, expression);
    if (status == EXIT_DONE)
        status = length ? sweep_read(session->context, against, session->tables, &sweep)
                        : make_job(session, expression->str, &job);
    if (status == EXIT_DONE)
        status = length ? draw_against(session, &sweep, expression->str, &settings, path)
                        : plot_job(job, &settings, paths, path);
    if (status == EXIT_DONE && path && session->is_interactive)
        printf("saved %s\n", path);
    spl_job_free(job);
    sweep_free(&sweep);
    g_string_free(expression, TRUE);
    g_free(against);
    return status;
}

enum exit_status command_plot(struct session *session, const char *argument)
{
    g_autofree char *path = NULL;
    g_autofree char *expression = split_request(argument, &path);
    if (!*expression || (path && !*path))
        return complain(EXIT_USAGE, NULL, "the usage is `:plot [-o FILE] EXPR`");
    return draw(session, expression, path);
}

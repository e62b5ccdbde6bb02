#include "picture.h"

#include <string.h>

#include "../common/output.h"
#include "../plot/plot.h"
#include "files.h"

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
    enum exit_status status = session_compile(session, expression, &program);
    if (status == EXIT_DONE)
        status = session_job(session, program, &first);
    spl_names *description = NULL;
    if (status == EXIT_DONE)
        status = relay(session->context,
                       spl_program_describe_expression(session->context, program, &description));
    if (description && is_curve(first, spl_names_type(description, 0))) {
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

static enum exit_status draw(struct session *session, const char *expression, const char *path)
{
    /* The format is that of prices, and so are very many paths. */
    struct settings settings = *session->settings;
    settings.format = FORMAT_TEXT;
    uint64_t paths = plot_paths(&settings) > PATHS_FOR_HISTOGRAMS ? 0 : plot_paths(&settings);

    spl_job *job = NULL;
    enum exit_status status = output_check(path, NULL);
    if (status == EXIT_DONE)
        status = make_job(session, expression, &job);
    if (status == EXIT_DONE)
        status = plot_job(job, &settings, paths, path);
    if (status == EXIT_DONE && path && session->is_interactive)
        printf("saved %s\n", path);
    spl_job_free(job);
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

#include "picture.h"

#include <string.h>

#include "../common/output.h"
#include "../plot/plot.h"
#include "files.h"

/* `-o FILE` may stand before or after the expression. No expression holds ` -o `, as a minus sign
 * that is spaced only on its left is an error. */
static void split_request(const char *argument, struct buffer *expression, struct buffer *path)
{
    size_t length = strlen(argument);
    const char *option = starts_with(argument, "-o ") ? argument : strstr(argument, " -o ");
    buffer_add_bytes(expression, argument, option ? (size_t)(option - argument) : length);
    if (!option)
        return;
    const char *name = skip_spaces(strchr(option, 'o') + 1);
    const char *quote = *name == '"' ? strchr(name + 1, '"') : NULL;
    struct buffer word = {0};
    buffer_add_bytes(&word, name, quote ? (size_t)(quote - name) + 1 : strcspn(name, SPACES));
    *path = path_from_argument(word.bytes);
    buffer_add(expression,
               expression->length ? name + word.length : skip_spaces(name + word.length));
    buffer_free(&word);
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
    struct buffer record = {0};
    buffer_add(&record, "{value = ");
    buffer_add(&record, expression);
    buffer_add(&record, "\n}");
    enum exit_status status = session_compile(session, record.bytes, program);
    buffer_free(&record);
    return status;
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
    struct buffer expression = {0}, path = {0};
    split_request(argument, &expression, &path);
    enum exit_status status =
        expression.length && (path.length || !path.bytes)
            ? draw(session, expression.bytes, path.bytes)
            : complain(EXIT_USAGE, NULL, "the usage is `:plot [-o FILE] EXPR`");
    buffer_free(&expression);
    buffer_free(&path);
    return status;
}

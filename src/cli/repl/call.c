#include "call.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "../common/memory.h"
#include "literals.h"

static const char *skip_blanks(const char *text)
{
    text += strspn(text, SPACES "\r\n");
    while (g_str_has_prefix(text, "--")) {
        text += strcspn(text, "\r\n");
        text += strspn(text, SPACES "\r\n");
    }
    return text;
}

/* `text` starts with an opening bracket. */
static const char *skip_brackets(const char *text)
{
    for (size_t depth = 0; *(text = skip_blanks(text)); text++) {
        depth += strchr("([{", *text) != NULL;
        if (strchr(")]}", *text) && !--depth)
            return text + 1;
    }
    return text;
}

/* A sign is part of a number only in its exponent, or in a date. */
static const char *skip_word(const char *text)
{
    static const char date[] = "0000-00-00";
    size_t length = 0;
    while (date[length] &&
           (date[length] == '-' ? text[length] == '-' : isdigit(text[length] & 0xFF)))
        length++;
    if (!date[length])
        return text + length;
    bool is_number = isdigit(*text & 0xFF) || *text == '.';
    while (is_name_byte(*text) || (is_number && (*text == '.' || *text == '%')))
        text += is_number && strchr("eE", *text) && (text[1] == '-' || text[1] == '+') ? 2 : 1;
    return text;
}

/* A name, a number or something in brackets, with its fields and indices. It is empty at an
 * operator. */
static const char *skip_operand(const char *text)
{
    const char *end = *text && strchr("([{", *text) ? skip_brackets(text) : skip_word(text);
    while (end > text && (*end == '[' || (*end == '.' && is_name_byte(end[1]))))
        end = *end == '[' ? skip_brackets(end) : skip_word(end + 1);
    return end;
}

static bool split_operands(const char *text, struct strings *operands)
{
    for (const char *end; *(text = skip_blanks(text)); text = end) {
        if ((end = skip_operand(text)) == text)
            return false;
        strings_add(operands, text, (size_t)(end - text));
    }
    return operands->count > 1;
}

/* The last output's name gives the shape: `value`, `value[2]` or `value[1][2]`. */
static spl_status set_argument(spl_job *job, const char *parameter, const spl_result *result)
{
    size_t count = spl_result_output_count(result);
    const char *last = count ? spl_result_output_name(result, count - 1) : "value[]";
    if (spl_result_is_random(result) || !g_str_has_prefix(last, "value") || strchr(last, '.'))
        return SPL_BAD_ARGUMENT;
    const char *index = strchr(last, '[');
    if (!index && spl_result_output_type(result, 0) == SPL_TYPE_BOOL)
        return spl_job_set_bool(job, parameter, spl_result_mean(result, 0) != 0);
    if (!index)
        return spl_job_set_real(job, parameter, spl_result_mean(result, 0));
    double *values = g_new(double, MAX(count, 1));
    for (size_t i = 0; i < count; i++)
        values[i] = spl_result_mean(result, i);
    size_t rows = strtoul(index + 1, NULL, 10) + 1;
    spl_status status = strchr(index + 1, '[')
                            ? spl_job_set_matrix(job, parameter, values, rows, count / rows)
                            : spl_job_set_vector(job, parameter, values, count);
    g_free(values);
    return status;
}

/* An operand may use the session's names, so it is run. But `inf` is no result. */
static spl_status pass_operand(struct session *session, spl_job *call, const char *parameter,
                               const char *operand)
{
    spl_program *program = NULL;
    spl_job *job = NULL;
    spl_result *result = NULL;
    spl_status status = session_try(session, operand, &program);
    if (status == SPL_OK)
        status = spl_job_new(session->context, program, NULL, &job);
    if (status == SPL_OK)
        status = spl_job_set_paths(job, 1);
    if (status == SPL_OK)
        status = spl_job_run(job, &result);
    if (status == SPL_OK)
        status = set_argument(call, parameter, result);
    else if (status == SPL_NO_VALUE && strcmp(operand, "inf") == 0)
        status = spl_job_set_expression(call, parameter, operand);
    spl_result_free(result);
    spl_job_free(job);
    spl_program_free(program);
    return status;
}

spl_job *job_for_call(struct session *session, const char *expression, const char *variable,
                      const char **varied)
{
    struct strings operands = {0};
    spl_job *job = NULL;
    const char *own = NULL;
    bool is_call =
        split_operands(expression, &operands) &&
        spl_job_new(session->context, session->program, strings_at(&operands, 0), &job) == SPL_OK &&
        spl_job_parameter_count(job) == operands.count - 1;
    for (size_t i = 1; is_call && i < operands.count; i++) {
        const char *operand = strings_at(&operands, i),
                   *parameter = spl_job_parameter_name(job, i - 1);
        if (variable && !own && strcmp(operand, variable) == 0)
            *varied = own = parameter;
        else
            is_call = !(variable && mentions_name(operand, variable)) &&
                      pass_operand(session, job, parameter, operand) == SPL_OK;
    }
    strings_free(&operands);
    if (is_call && (own || !variable))
        return job;
    spl_job_free(job);
    return NULL;
}

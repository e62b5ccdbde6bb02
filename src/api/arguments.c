/* A job's parameters and their arguments. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "base/bounds.h"
#include "plan/constant.h"

size_t spl_job_parameter_count(const spl_job *job)
{
    return job ? job->entry->parameters.count : 0;
}

const char *spl_job_parameter_name(const spl_job *job, size_t index)
{
    return index < spl_job_parameter_count(job) ? job->entry->parameters.items[index].name : NULL;
}

static spl_type type_of_shape(struct shape shape)
{
    if (shape.depth)
        return shape.depth == 1 ? SPL_TYPE_VECTOR : SPL_TYPE_MATRIX;
    return shape.element == ELEMENT_BOOL ? SPL_TYPE_BOOL : SPL_TYPE_REAL;
}

spl_type spl_job_parameter_type(const spl_job *job, size_t index)
{
    return index < spl_job_parameter_count(job) ? type_of_shape(job->arguments[index].shape)
                                                : SPL_TYPE_NONE;
}

static const char *parameters_hint(const spl_job *job)
{
    struct text text = {.work = &job->context->work};
    text_add(&text, "`%s` takes%s", spl_job_entry(job),
             spl_job_parameter_count(job) ? "" : " no arguments");
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        text_add(&text, "%s %s", i ? "," : "", spl_job_parameter_name(job, i));
    return text.bytes;
}

size_t job_find_parameter(const spl_job *job, const char *name)
{
    struct work *work = &job->context->work;
    require_pointers(work, name);
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        if (strcmp(spl_job_parameter_name(job, i), name) == 0)
            return i;
    fail(work, ERROR_ARGUMENT, NO_SPAN, parameters_hint(job), "there is no parameter `%s`", name);
}

void job_require_arguments(const spl_job *job, bool may_have_columns)
{
    struct work *work = &job->context->work;
    struct text names = {.work = work};
    size_t missing = 0;
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const char *name = spl_job_parameter_name(job, i);
        if (job->memory[i].is_column && !may_have_columns)
            fail(work, ERROR_ARGUMENT, NO_SPAN, "run it as a batch",
                 "`%s` has a column of arguments", name);
        if (!job->arguments[i].is_set && !job->memory[i].is_column)
            text_add(&names, "%s`%s`", missing++ ? ", " : "", name);
    }
    if (missing)
        fail(work, ERROR_ARGUMENT, NO_SPAN, parameters_hint(job), "missing argument%s: %s",
             text_plural(missing), names.bytes);
}

static const char *noun(struct shape shape)
{
    static const char *const nouns[] = {[SPL_TYPE_REAL] = "a number",
                                        [SPL_TYPE_BOOL] = "a Bool",
                                        [SPL_TYPE_VECTOR] = "a vector",
                                        [SPL_TYPE_MATRIX] = "a matrix"};
    return nouns[type_of_shape(shape)];
}

static void require_shape(const spl_job *job, size_t index, struct shape given)
{
    const struct parameter *parameter = &job->entry->parameters.items[index];
    struct shape wanted = {parameter->element, .depth = parameter->usual_depth};
    if (given.depth < parameter->least_depth || given.depth > parameter->most_depth ||
        (given.element == ELEMENT_BOOL && wanted.element == ELEMENT_REAL))
        fail(&job->context->work, ERROR_ARGUMENT, NO_SPAN,
             wanted.depth > given.depth
                 ? "write a vector as [1, 2], and a matrix as [[1, 2], [3, 4]]"
                 : NULL,
             "`%s` is %s, not %s", parameter->name, noun(wanted), noun(given));
}

struct argument job_scalar_argument(const spl_job *job, size_t index, enum element element,
                                    double number)
{
    struct work *work = &job->context->work;
    const struct parameter *parameter = &job->entry->parameters.items[index];
    require_shape(job, index, (struct shape){.element = element});
    if (isnan(number))
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "`%s` must have a value, but is NaN",
             parameter->name);
    if (parameter->element == ELEMENT_BOOL && number != 0 && number != 1)
        fail(work, ERROR_ARGUMENT, NO_SPAN, "give True or False", "`%s` is a Bool, not a number",
             parameter->name);
    element = parameter->element ? parameter->element : element;
    return (struct argument){
        true, {.element = element}, {element == ELEMENT_BOOL ? fabs(number) : number}};
}

static void replace(spl_job *job, size_t index, struct argument argument,
                    struct argument_memory memory)
{
    free(job->memory[index].table);
    job->memory[index] = memory;
    job->arguments[index] = argument;
}

static void set_scalar(spl_job *job, const char *name, enum element element, double number)
{
    size_t index = job_find_parameter(job, name);
    replace(job, index, job_scalar_argument(job, index, element, number),
            (struct argument_memory){0});
}

spl_status spl_job_set_real(spl_job *job, const char *parameter, double value)
{
    RETURN_STATUS_OF(context_of(job), set_scalar(job, parameter, ELEMENT_REAL, value));
}

spl_status spl_job_set_bool(spl_job *job, const char *parameter, bool value)
{
    RETURN_STATUS_OF(context_of(job), set_scalar(job, parameter, ELEMENT_BOOL, value));
}

static double *copy_table(struct work *work, const double *values, size_t count)
{
    require_pointers(work, values || !count);
    double *table = count < SIZE_MAX / sizeof *table ? malloc((count + 1) * sizeof *table) : NULL;
    if (!table)
        work_stop(work, SPL_NO_MEMORY);
    table[0] = (double)count;
    if (count)
        memcpy(table + 1, values, count * sizeof *table);
    return table;
}

static void set_table(spl_job *job, const char *name, const double *values, struct shape shape)
{
    struct work *work = &job->context->work;
    size_t index = job_find_parameter(job, name);
    /* `[]` is also a matrix with no rows. */
    if (!shape.lengths[0] && job->entry->parameters.items[index].usual_depth == 2)
        shape.depth = 2;
    require_shape(job, index, shape);
    if (shape.lengths[0] > LIMIT_VECTOR_LENGTH || shape.lengths[1] > LIMIT_VECTOR_LENGTH)
        fail_limit(work, NO_SPAN, NULL, text_format(work, "`%s` is longer than", name),
                   LIMIT_VECTOR_LENGTH, "elements");
    size_t count = shape_size(shape);
    if (count > LIMIT_TABLE_NUMBERS)
        fail_limit(work, NO_SPAN, NULL, text_format(work, "`%s` holds more than", name),
                   LIMIT_TABLE_NUMBERS, "numbers");
    for (size_t i = 0; values && i < count; i++)
        if (isnan(values[i]))
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "`%s` must have values, but its number %zu is NaN", name, i + 1);
    double *table = copy_table(work, values, count);
    replace(job, index, (struct argument){true, shape, {.table = table + 1}},
            (struct argument_memory){.table = table});
}

spl_status spl_job_set_vector(spl_job *job, const char *parameter, const double *values,
                              size_t length)
{
    RETURN_STATUS_OF(context_of(job),
                     set_table(job, parameter, values, (struct shape){ELEMENT_REAL, 1, {length}}));
}

spl_status spl_job_set_matrix(spl_job *job, const char *parameter, const double *values,
                              size_t rows, size_t columns)
{
    RETURN_STATUS_OF(context_of(job), set_table(job, parameter, values,
                                                (struct shape){ELEMENT_REAL, 2, {rows, columns}}));
}

static void set_column(spl_job *job, const char *name, const double *values, size_t rows,
                       bool is_borrowed)
{
    struct work *work = &job->context->work;
    size_t index = job_find_parameter(job, name);
    struct argument argument = job_scalar_argument(job, index, ELEMENT_REAL, 0);
    argument.is_set = false;
    require_pointers(work, values || !rows);
    double *table = is_borrowed ? NULL : copy_table(work, values, rows);
    replace(job, index, argument,
            (struct argument_memory){table, true, table ? table + 1 : values, rows});
}

spl_status spl_job_set_column(spl_job *job, const char *parameter, const double *values,
                              size_t rows)
{
    RETURN_STATUS_OF(context_of(job), set_column(job, parameter, values, rows, false));
}

spl_status spl_job_borrow_column(spl_job *job, const char *parameter, const double *values,
                                 size_t rows)
{
    RETURN_STATUS_OF(context_of(job), set_column(job, parameter, values, rows, true));
}

static struct argument evaluate_argument(struct work *work, const char *name,
                                         const char *expression)
{
    require_pointers(work, name && expression);
    work->diagnostics->blames_argument = true;
    return evaluate_constant(work, name, expression);
}

static void set_expression(spl_job *job, const char *name, const char *expression)
{
    job_find_parameter(job, name);
    struct argument argument = evaluate_argument(&job->context->work, name, expression);
    if (argument.shape.depth)
        set_table(job, name, argument.value.table, argument.shape);
    else
        set_scalar(job, name, argument.shape.element, argument.value.number);
}

spl_status spl_job_set_expression(spl_job *job, const char *parameter, const char *expression)
{
    RETURN_STATUS_OF(context_of(job), set_expression(job, parameter, expression));
}

static void evaluate_real(struct work *work, const char *name, const char *expression,
                          double *value)
{
    require_pointers(work, value);
    struct argument argument = evaluate_argument(work, name, expression);
    if (type_of_shape(argument.shape) != SPL_TYPE_REAL)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "%s must be a number, not %s", name,
             noun(argument.shape));
    *value = argument.value.number;
}

spl_status spl_evaluate_real(spl_context *context, const char *name, const char *expression,
                             double *value)
{
    RETURN_STATUS_OF(context, evaluate_real(&context->work, name, expression, value));
}

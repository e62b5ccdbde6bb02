/* A job's parameters and their arguments. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "base/bounds.h"
#include "plan/constant.h"

size_t spl_job_parameter_count(const spl_job *job)
{
    return job ? job->own.entry->parameters.count : 0;
}

const char *spl_job_parameter_name(const spl_job *job, size_t index)
{
    return index < spl_job_parameter_count(job) ? job->own.entry->parameters.items[index].name
                                                : NULL;
}

static spl_type type_of_shape(struct shape shape)
{
    if (shape.depth)
        return shape.depth == 1 ? SPL_TYPE_VECTOR : SPL_TYPE_MATRIX;
    return shape.element == ELEMENT_BOOL ? SPL_TYPE_BOOL : SPL_TYPE_REAL;
}

spl_type spl_job_parameter_type(const spl_job *job, size_t index)
{
    return index < spl_job_parameter_count(job) ? type_of_shape(job->own.arguments[index].shape)
                                                : SPL_TYPE_NONE;
}

spl_date_use spl_job_parameter_date_use(const spl_job *job, size_t index)
{
    if (index >= spl_job_parameter_count(job))
        return SPL_DATE_UNUSED;
    const enum date_use *uses = job->own.entry->date_uses;
    for (size_t i = 0; uses[index] && i < spl_job_parameter_count(job); i++) {
        const struct argument *argument = &job->own.arguments[i];
        if (!uses[i] || !argument->is_set || argument->is_column || !shape_size(argument->shape))
            continue;
        if (dates_is_day_number(argument->shape.depth ? argument->value.table[0]
                                                      : argument->value.number))
            return SPL_DATE_ABSOLUTE;
    }
    return (spl_date_use)uses[index];
}

static size_t find_parameter(const spl_job *job, const char *name)
{
    require_pointers(job->own.work, name);
    return job_find_parameter(&job->own, name);
}

static void replace(spl_job *job, size_t index, struct argument argument, double *table)
{
    free(job->tables[index]);
    job->tables[index] = table;
    job->own.arguments[index] = argument;
}

static void set_scalar(spl_job *job, const char *name, enum element element, double number)
{
    size_t index = find_parameter(job, name);
    replace(job, index, job_scalar_argument(&job->own, index, element, number), NULL);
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
    size_t index = find_parameter(job, name);
    /* `[]` is also a matrix with no rows. */
    if (!shape.lengths[0] && job->own.entry->parameters.items[index].usual_depth == 2)
        shape.depth = 2;
    job_require_shape(&job->own, index, shape);
    if (shape.lengths[0] > LIMIT_VECTOR_LENGTH || shape.lengths[1] > LIMIT_VECTOR_LENGTH)
        fail_limit(work, NO_SPAN, NULL, text_format(work, "`%s` is longer than", name),
                   LIMIT_VECTOR_LENGTH, "elements");
    size_t count = shape_size(shape);
    if (count > LIMIT_TABLE_NUMBERS)
        fail_limit(work, NO_SPAN, NULL, text_format(work, "`%s` holds more than", name),
                   LIMIT_TABLE_NUMBERS, "numbers");
    job_require_numbers(&job->own, index, values, values ? count : 0);
    double *table = copy_table(work, values, count);
    replace(job, index, (struct argument){true, shape, .value.table = table + 1}, table);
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
    size_t index = find_parameter(job, name);
    struct shape shape = job_scalar_argument(&job->own, index, ELEMENT_REAL, 0).shape;
    require_pointers(work, values || !rows);
    double *table = is_borrowed ? NULL : copy_table(work, values, rows);
    replace(job, index,
            (struct argument){false, shape, .is_column = true, table ? table + 1 : values,
                              .rows = rows},
            table);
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

static void set_vector_column(spl_job *job, const char *name, const double *values,
                              const size_t *lengths, size_t rows)
{
    struct work *work = &job->context->work;
    size_t index = find_parameter(job, name), count = 0;
    struct shape shape = {ELEMENT_REAL, .depth = 1};
    job_require_shape(&job->own, index, shape);
    require_pointers(work, lengths || !rows);
    for (size_t row = 0; row < rows; count += lengths[row++])
        if (lengths[row] > LIMIT_VECTOR_LENGTH)
            fail_limit(work, NO_SPAN, NULL, text_format(work, "`%s` is longer than", name),
                       LIMIT_VECTOR_LENGTH, "elements");
    require_pointers(work, values || !count);

    /* One block holds each row's table, with its length in front, and then the pointers to them. */
    double *block = calloc(count + 2 * rows + 1, sizeof *block), *next = block;
    if (!block)
        work_stop(work, SPL_NO_MEMORY);
    const double **vectors = (const double **)(block + count + rows);
    for (size_t row = 0; row < rows; row++) {
        *next++ = (double)lengths[row];
        vectors[row] = next;
        for (size_t i = 0; values && i < lengths[row]; i++)
            *next++ = *values++;
    }
    replace(job, index,
            (struct argument){false, shape, .is_column = true, .vectors = vectors, .rows = rows},
            block);
}

spl_status spl_job_set_vector_column(spl_job *job, const char *parameter, const double *values,
                                     const size_t *lengths, size_t rows)
{
    RETURN_STATUS_OF(context_of(job), set_vector_column(job, parameter, values, lengths, rows));
}

static void set_expression(spl_job *job, const char *name, const char *expression)
{
    find_parameter(job, name);
    require_pointers(job->own.work, expression);
    struct argument argument = constant_argument(job->own.work, name, expression);
    if (argument.shape.depth)
        set_table(job, name, argument.value.table, argument.shape);
    else
        set_scalar(job, name, argument.shape.element, argument.value.number);
}

spl_status spl_job_set_expression(spl_job *job, const char *parameter, const char *expression)
{
    RETURN_STATUS_OF(context_of(job), set_expression(job, parameter, expression));
}

spl_status spl_evaluate_real(spl_context *context, const char *name, const char *expression,
                             double *value)
{
    RETURN_STATUS_OF(context, (require_pointers(&context->work, name && expression && value),
                               *value = constant_real(&context->work, name, expression)));
}

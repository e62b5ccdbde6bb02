/* Results, batches and samples as Python's values. */
#include "native.h"

#define SAMPLES "splrt.samples"

static void free_result(PyObject *capsule)
{
    spl_result_free(PyCapsule_GetPointer(capsule, RESULT));
}

PyObject *result_object(spl_result *result)
{
    PyObject *capsule = PyCapsule_New(result, RESULT, free_result);
    if (!capsule)
        spl_result_free(result);
    return capsule;
}

static PyObject *value_of(const spl_result *result, const spl_figure *figure)
{
    switch (spl_figure_role(figure)) {
    case SPL_ROLE_WORD:
        return text_of(spl_result_word(result, figure));
    case SPL_ROLE_COUNT:
        return PyLong_FromUnsignedLongLong(spl_result_whole(result, figure));
    case SPL_ROLE_FLAG:
    case SPL_ROLE_MARK:
        return PyBool_FromLong(spl_result_whole(result, figure) != 0);
    default:
        return PyFloat_FromDouble(spl_result_number(result, figure));
    }
}

static PyObject *figures(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const spl_result *result = PyCapsule_GetPointer(capsule, RESULT);
    PyObject *list = result ? PyList_New(0) : NULL;
    for (size_t i = 0; list && spl_result_figure(result, i); i++) {
        const spl_figure *each = spl_result_figure(result, i);
        if (spl_figure_text(each, SPL_FIGURE_KEY))
            append(&list,
                   Py_BuildValue("nsnszN", (Py_ssize_t)spl_figure_output(each),
                                 spl_figure_text(each, SPL_FIGURE_STATISTIC),
                                 (Py_ssize_t)spl_figure_item(each),
                                 spl_figure_text(each, SPL_FIGURE_KEY),
                                 spl_figure_text(each, SPL_FIGURE_COLUMN), value_of(result, each)));
    }
    return list;
}

static PyObject *to_bytes(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const spl_result *result = PyCapsule_GetPointer(capsule, RESULT);
    if (!result)
        return NULL;
    size_t size = spl_result_to_bytes(result, NULL, 0);
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    if (bytes)
        spl_result_to_bytes(result, PyBytes_AsString(bytes), size);
    return bytes;
}

static PyObject *from_bytes(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *bytes = NULL;
    Py_ssize_t size = 0;
    spl_context *context = NULL;
    spl_result *result = NULL;
    if (!PyArg_ParseTuple(arguments, "y#", &bytes, &size))
        return NULL;
    if (spl_context_new(&context) != SPL_OK)
        return PyErr_NoMemory();
    bool is_read = report(context, spl_result_from_bytes(context, bytes, size, &result));
    spl_context_free(context);
    return is_read ? result_object(result) : NULL;
}

/* One figure of the rows from `first` up to `end`: a list of words, or the bytes of doubles. */
static PyObject *cells_of(const spl_batch *batch, const spl_figure *figure, size_t first,
                          size_t end)
{
    if (spl_figure_role(figure) < SPL_ROLE_NUMBER) {
        PyObject *list = PyList_New(0);
        for (size_t row = first; list && row < end; row++)
            append(&list, value_of(spl_batch_result(batch, row), figure));
        return list;
    }
    PyObject *bytes =
        PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)((end - first) * sizeof(double)));
    double *numbers = bytes ? (double *)PyByteArray_AsString(bytes) : NULL;
    for (size_t row = first; numbers && row < end; row++)
        numbers[row - first] = spl_result_number(spl_batch_result(batch, row), figure);
    return bytes;
}

static PyObject *columns_of(const spl_batch *batch, size_t first, size_t end)
{
    const spl_result *result = spl_batch_result(batch, first);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && spl_result_figure(result, i); i++) {
        const spl_figure *figure = spl_result_figure(result, i);
        const char *column = spl_figure_text(figure, SPL_FIGURE_COLUMN);
        if (column)
            append(&list, Py_BuildValue("sN", column, cells_of(batch, figure, first, end)));
    }
    return list;
}

/* Neighbouring rows mostly share their figures, and so are read together. */
PyObject *batch_object(spl_batch *batch)
{
    PyObject *stretches = PyDict_New(), *errors = PyDict_New();
    size_t rows = spl_batch_rows(batch);
    for (size_t first = 0, end = 1; stretches && errors && first < rows; first = end++) {
        const spl_figure *shared = spl_result_figure(spl_batch_result(batch, first), 0);
        while (shared && end < rows && spl_result_figure(spl_batch_result(batch, end), 0) == shared)
            end++;
        if (shared)
            insert(&stretches, first, columns_of(batch, first, end));
        else
            insert(&errors, first, text_of(spl_diagnostic_message(spl_batch_error(batch, first))));
    }
    spl_batch_free(batch);
    return Py_BuildValue("NN", stretches, errors);
}

static void free_samples(PyObject *capsule)
{
    spl_samples_free(PyCapsule_GetPointer(capsule, SAMPLES));
}

PyObject *samples_object(spl_samples *samples)
{
    PyObject *capsule = PyCapsule_New(samples, SAMPLES, free_samples);
    if (!capsule) {
        spl_samples_free(samples);
        return NULL;
    }
    PyObject *outputs = PyList_New(0);
    for (size_t i = 0; outputs && i < spl_samples_output_count(samples); i++)
        append(&outputs, Py_BuildValue("sd", spl_samples_output_name(samples, i),
                                       spl_samples_output_time(samples, i)));
    return Py_BuildValue("NNnN", capsule,
                         PyLong_FromVoidPtr((void *)spl_samples_values(samples, 0)),
                         (Py_ssize_t)spl_samples_paths(samples), outputs);
}

PyMethodDef result_functions[] = {
    {"figures", figures, METH_O, NULL},
    {"to_bytes", to_bytes, METH_O, NULL},
    {"from_bytes", from_bytes, METH_VARARGS, NULL},
    {0},
};

/* A job has a context of its own, so that any thread may run it or free it. */
#include "native.h"

#define JOB "splrt.job"

struct job {
    spl_context *context;
    spl_job *job;
    /* These two are for the length of a run. */
    PyObject *progress;
    PyThreadState *thread;
};

static void free_job(PyObject *capsule)
{
    struct job *job = PyCapsule_GetPointer(capsule, JOB);
    if (!job)
        return;
    spl_job_free(job->job);
    spl_context_free(job->context);
    PyMem_Free(job);
}

static int to_job(PyObject *capsule, void *job)
{
    return (*(struct job **)job = PyCapsule_GetPointer(capsule, JOB)) != NULL;
}

/* Python runs its signal handlers only if asked. What they raise stays set until the run ends. */
static bool watch(void *data, uint64_t done, uint64_t paths)
{
    struct job *job = data;
    if (!job->thread)
        return true;
    PyEval_RestoreThread(job->thread);
    if (!PyErr_Occurred() && PyErr_CheckSignals() == 0 && job->progress != Py_None)
        Py_XDECREF(PyObject_CallFunction(job->progress, "KK", (unsigned long long)done,
                                         (unsigned long long)paths));
    bool goes_on = !PyErr_Occurred();
    job->thread = PyEval_SaveThread();
    return goes_on;
}

static PyObject *new_job(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *handle = NULL;
    const char *entry = NULL, *device = NULL;
    if (!PyArg_ParseTuple(arguments, "Ozz", &handle, &entry, &device))
        return NULL;
    const spl_program *program = PyCapsule_GetPointer(handle, PROGRAM);
    if (!program)
        return NULL;
    struct job *job = PyMem_Calloc(1, sizeof *job);
    PyObject *capsule = job ? PyCapsule_New(job, JOB, free_job) : NULL;
    if (!capsule) {
        PyMem_Free(job);
        return PyErr_NoMemory();
    }
    spl_status status = spl_context_new(&job->context);
    if (!report(job->context, status) ||
        (device && !report(job->context, spl_context_set_device(job->context, device))) ||
        !report(job->context, spl_job_new(job->context, program, entry, &job->job)) ||
        !report(job->context, spl_job_set_progress(job->job, watch, job)))
        Py_CLEAR(capsule);
    return capsule;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    struct job *job = NULL;
    if (!to_job(capsule, &job))
        return NULL;
    PyObject *parameters = PyList_New(0);
    for (size_t i = 0; parameters && i < spl_job_parameter_count(job->job); i++) {
        spl_type type = spl_job_parameter_type(job->job, i);
        append(&parameters, Py_BuildValue("Ns", text_of(spl_job_parameter_name(job->job, i)),
                                          type == SPL_TYPE_BOOL     ? "bool"
                                          : type == SPL_TYPE_VECTOR ? "vector"
                                                                    : "number"));
    }
    return Py_BuildValue("NN", text_of(spl_job_entry(job->job)), parameters);
}

static PyObject *date_uses(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    struct job *job = NULL;
    if (!to_job(capsule, &job))
        return NULL;
    PyObject *uses = PyList_New(0);
    for (size_t i = 0; uses && i < spl_job_parameter_count(job->job); i++)
        append(&uses, PyLong_FromLong(spl_job_parameter_date_use(job->job, i)));
    return uses;
}

/* Listing fails if a column decides a length, and then there are none. */
static PyObject *listed(spl_job *job, spl_status (*list)(spl_job *, size_t *),
                        const char *(*name)(const spl_job *, size_t))
{
    size_t count = 0;
    bool are_known = list(job, &count) == SPL_OK;
    PyObject *names = PyList_New(0);
    for (size_t i = 0; names && are_known && i < count; i++)
        append(&names, text_of(name(job, i)));
    return names;
}

static PyObject *quantities(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    struct job *job = NULL;
    if (!to_job(capsule, &job))
        return NULL;
    PyObject *outputs = listed(job->job, spl_job_list_outputs, spl_job_output_name);
    if (!outputs)
        return NULL;
    bool is_random = spl_job_output_is_random(job->job, 0);
    return Py_BuildValue("NNN", outputs, listed(job->job, spl_job_list_greeks, spl_job_greek_name),
                         PyBool_FromLong(is_random));
}

static PyObject *fingerprint(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    struct job *job = NULL;
    return to_job(capsule, &job) ? PyLong_FromUnsignedLongLong(spl_job_fingerprint(job->job))
                                 : NULL;
}

static PyObject *none_unless_failed(const struct job *job, spl_status status)
{
    return report(job->context, status) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *set_option(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct job *job = NULL;
    const char *name = NULL, *text = NULL;
    if (!PyArg_ParseTuple(arguments, "O&sz", to_job, &job, &name, &text))
        return NULL;
    return none_unless_failed(job, spl_job_set_option(job->job, name, text));
}

static PyObject *set_argument(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct job *job = NULL;
    const char *name = NULL;
    PyObject *value = NULL;
    if (!PyArg_ParseTuple(arguments, "O&sO", to_job, &job, &name, &value))
        return NULL;
    if (PyFloat_Check(value))
        return none_unless_failed(job, spl_job_set_real(job->job, name, PyFloat_AsDouble(value)));
    if (PyBool_Check(value))
        return none_unless_failed(job, spl_job_set_bool(job->job, name, value == Py_True));
    const char *text = NULL;
    if (PyUnicode_Check(value))
        return PyArg_Parse(value, "s", &text)
                   ? none_unless_failed(job, spl_job_set_expression(job->job, name, text))
                   : NULL;
    Py_buffer view;
    if (PyObject_GetBuffer(value, &view, PyBUF_C_CONTIGUOUS) < 0)
        return NULL;
    spl_status status =
        view.ndim == 2 ? spl_job_set_matrix(job->job, name, view.buf, view.shape[0], view.shape[1])
                       : spl_job_set_vector(job->job, name, view.buf, view.len / sizeof(double));
    PyBuffer_Release(&view);
    return none_unless_failed(job, status);
}

static PyObject *set_column(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct job *job = NULL;
    const char *name = NULL;
    Py_buffer values, lengths = {0};
    if (!PyArg_ParseTuple(arguments, "O&sy*|y*", to_job, &job, &name, &values, &lengths))
        return NULL;
    spl_status status =
        lengths.obj
            ? spl_job_set_vector_column(job->job, name, values.buf, lengths.buf,
                                        lengths.len / sizeof(size_t))
            : spl_job_borrow_column(job->job, name, values.buf, values.len / sizeof(double));
    PyBuffer_Release(&values);
    PyBuffer_Release(&lengths);
    return none_unless_failed(job, status);
}

static bool take_back_the_gil(struct job *job, spl_status status)
{
    PyEval_RestoreThread(job->thread);
    job->thread = NULL;
    return report(job->context, status);
}

static PyObject *run(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct job *job = NULL;
    PyObject *progress = NULL;
    spl_result *result = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O", to_job, &job, &progress))
        return NULL;
    job->progress = progress;
    job->thread = PyEval_SaveThread();
    if (take_back_the_gil(job, spl_job_run(job->job, &result)))
        return result_object(result);
    spl_result_free(result);
    return NULL;
}

static PyObject *run_batch(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct job *job = NULL;
    PyObject *progress = NULL;
    spl_batch *batch = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O", to_job, &job, &progress))
        return NULL;
    job->progress = progress;
    job->thread = PyEval_SaveThread();
    if (take_back_the_gil(job, spl_job_run_batch(job->job, &batch)))
        return batch_object(batch);
    spl_batch_free(batch);
    return NULL;
}

static PyObject *sample(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct job *job = NULL;
    PyObject *progress = NULL;
    Py_buffer times;
    Py_ssize_t paths = 0;
    spl_samples *samples = NULL;
    if (!PyArg_ParseTuple(arguments, "O&Oy*n", to_job, &job, &progress, &times, &paths))
        return NULL;
    job->progress = progress;
    job->thread = PyEval_SaveThread();
    bool is_done =
        take_back_the_gil(job, spl_job_sample(job->job, times.buf, times.len / sizeof(double),
                                              paths > 0 ? paths : 0, &samples));
    PyBuffer_Release(&times);
    if (is_done)
        return samples_object(samples);
    spl_samples_free(samples);
    return NULL;
}

PyMethodDef job_functions[] = {
    {"new_job", new_job, METH_VARARGS, NULL},
    {"describe", describe, METH_O, NULL},
    {"date_uses", date_uses, METH_O, NULL},
    {"quantities", quantities, METH_O, NULL},
    {"fingerprint", fingerprint, METH_O, NULL},
    {"set_option", set_option, METH_VARARGS, NULL},
    {"set_argument", set_argument, METH_VARARGS, NULL},
    {"set_column", set_column, METH_VARARGS, NULL},
    {"run", run, METH_VARARGS, NULL},
    {"run_batch", run_batch, METH_VARARGS, NULL},
    {"sample", sample, METH_VARARGS, NULL},
    {0},
};

/* The module, its diagnostics, and all that needs no job. */
#include "native.h"

PyObject *text_of(const char *text)
{
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                : Py_NewRef(Py_None);
}

void append(PyObject **list, PyObject *item)
{
    if (*list && (!item || PyList_Append(*list, item) < 0))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

void insert(PyObject **dict, size_t key, PyObject *item)
{
    PyObject *number = PyLong_FromSize_t(key);
    if (*dict && (!item || !number || PyDict_SetItem(*dict, number, item) < 0))
        Py_CLEAR(*dict);
    Py_XDECREF(number);
    Py_XDECREF(item);
}

static PyObject *diagnostics_of(const spl_context *context)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < spl_context_diagnostic_count(context); i++) {
        const spl_diagnostic *each = spl_context_diagnostic(context, i);
        append(&list, Py_BuildValue("isN", spl_diagnostic_severity(each), spl_diagnostic_code(each),
                                    text_of(spl_diagnostic_text(each))));
    }
    return list;
}

bool report(const spl_context *context, spl_status status)
{
    if (PyErr_Occurred())
        return false;
    if (status == SPL_OK && !spl_context_diagnostic_count(context))
        return true;
    PyObject *errors = PyImport_ImportModule("splrt.errors");
    PyObject *done = errors ? PyObject_CallMethod(errors, "report", "isN", status,
                                                  spl_status_text(status), diagnostics_of(context))
                            : NULL;
    Py_XDECREF(errors);
    Py_XDECREF(done);
    return done != NULL;
}

static void free_program(PyObject *capsule)
{
    spl_program_free(PyCapsule_GetPointer(capsule, PROGRAM));
}

static PyObject *compile(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *name = NULL, *source = NULL;
    int is_expression = 0;
    if (!PyArg_ParseTuple(arguments, "yzp", &name, &source, &is_expression))
        return NULL;
    spl_context *context = NULL;
    spl_program *program = NULL;
    if (spl_context_new(&context) != SPL_OK)
        return PyErr_NoMemory();
    PyThreadState *thread = PyEval_SaveThread();
    spl_status status = !source ? spl_program_from_file(context, name, &program)
                        : is_expression
                            ? spl_program_from_expression(context, name, source, &program)
                            : spl_program_from_string(context, name, source, &program);
    PyEval_RestoreThread(thread);
    PyObject *capsule =
        report(context, status) ? PyCapsule_New(program, PROGRAM, free_program) : NULL;
    if (!capsule)
        spl_program_free(program);
    spl_context_free(context);
    return capsule;
}

static PyObject *definitions(PyObject *Py_UNUSED(module), PyObject *capsule)
{
    const spl_program *program = PyCapsule_GetPointer(capsule, PROGRAM);
    spl_context *context = NULL;
    spl_names *names = NULL;
    if (!program)
        return NULL;
    if (spl_context_new(&context) != SPL_OK)
        return PyErr_NoMemory();
    PyObject *list =
        report(context, spl_program_list_names(context, program, &names)) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && i < spl_names_count(names); i++)
        if (spl_names_origin(names, i) <= SPL_ORIGIN_IMPORT)
            append(&list, Py_BuildValue("NN", text_of(spl_names_name(names, i)),
                                        text_of(spl_names_type(names, i))));
    spl_names_free(names);
    spl_context_free(context);
    return list;
}

static PyObject *devices(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    spl_context *context = NULL;
    size_t count = 0, chosen = 0;
    if (spl_context_new(&context) != SPL_OK)
        return PyErr_NoMemory();
    PyThreadState *thread = PyEval_SaveThread();
    spl_status status = spl_context_list_devices(context, &count, &chosen);
    PyEval_RestoreThread(thread);
    PyObject *list = report(context, status) ? PyList_New(0) : NULL;
    for (size_t i = 0; list && i < count; i++)
        append(&list, Py_BuildValue("NsN", text_of(spl_device_name(context, i)),
                                    spl_device_kind(context, i), PyBool_FromLong(i == chosen)));
    spl_context_free(context);
    return list;
}

static PyObject *options(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(nothing))
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && spl_option_text(i, SPL_OPTION_NAME); i++)
        append(&list, Py_BuildValue("sss", spl_option_text(i, SPL_OPTION_NAME),
                                    spl_option_text(i, SPL_OPTION_HELP),
                                    spl_option_text(i, SPL_OPTION_DEFAULT)));
    return list;
}

static PyMethodDef functions[] = {
    {"compile", compile, METH_VARARGS, NULL},
    {"definitions", definitions, METH_O, NULL},
    {"devices", devices, METH_NOARGS, NULL},
    {"options", options, METH_NOARGS, NULL},
    {0},
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "splrt._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, job_functions) < 0 ||
                   PyModule_AddFunctions(module, result_functions) < 0 ||
                   PyModule_AddFunctions(module, table_functions) < 0 ||
                   PyModule_AddStringConstant(module, "version", spl_version()) < 0))
        Py_CLEAR(module);
    return module;
}

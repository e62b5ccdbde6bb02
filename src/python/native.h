/* The module splrt._native. It only moves values between Python and C; splrt/_native.pyi
 * describes its functions. */
#ifndef SPL_PYTHON_NATIVE_H
#define SPL_PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <splrt.h>

#define PROGRAM "splrt.program"
#define RESULT "splrt.result"

extern PyMethodDef job_functions[], result_functions[], table_functions[];

/* Raises the error of the context's last call and issues its warnings. False if either raised. */
bool report(const spl_context *context, spl_status status);

/* Users' files may hold bytes that are not UTF-8. NULL gives None. */
PyObject *text_of(const char *text);

/* These two take over `item`, which may be NULL. On failure they clear the container. */
void append(PyObject **list, PyObject *item);
void insert(PyObject **dict, size_t key, PyObject *item);

/* These take over their handles. */
PyObject *result_object(spl_result *result);
PyObject *batch_object(spl_batch *batch);
PyObject *samples_object(spl_samples *samples);

#endif

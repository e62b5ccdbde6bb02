#!/usr/bin/env python3
"""Prices a call and a put at three strikes, through ctypes and the installed libsplrt."""

import sys
from contextlib import ExitStack
from ctypes import CDLL, POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any

SOURCE = """
options k = do
  stock <- underlying 100 3% 25%
  let discount = exp (-3%)
  return {call = discount * max 0 (stock 1 - k), put = discount * max 0 (k - stock 1)}
"""

# ctypes takes every result for an int, which would cut a pointer in half, so declare each function.
SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "spl_context_new": (c_int, [POINTER(c_void_p)]),
    "spl_context_error": (c_char_p, [c_void_p]),
    "spl_context_free": (None, [c_void_p]),
    "spl_program_from_string": (c_int, [c_void_p, c_char_p, c_char_p, POINTER(c_void_p)]),
    "spl_program_free": (None, [c_void_p]),
    "spl_job_new": (c_int, [c_void_p, c_void_p, c_char_p, POINTER(c_void_p)]),
    "spl_job_set_real": (c_int, [c_void_p, c_char_p, c_double]),
    "spl_job_run": (c_int, [c_void_p, POINTER(c_void_p)]),
    "spl_job_free": (None, [c_void_p]),
    "spl_result_output_count": (c_size_t, [c_void_p]),
    "spl_result_output_name": (c_char_p, [c_void_p, c_size_t]),
    "spl_result_mean": (c_double, [c_void_p, c_size_t]),
    "spl_result_widened_stderr": (c_double, [c_void_p, c_size_t]),
    "spl_result_free": (None, [c_void_p]),
}

spl = CDLL("libsplrt.so.0")
for name, (result_type, parameter_types) in SIGNATURES.items():
    getattr(spl, name).restype = result_type
    getattr(spl, name).argtypes = parameter_types


class SplError(Exception):
    pass


def check(context: c_void_p, status: int) -> None:
    if status != 0:
        raise SplError(spl.spl_context_error(context).decode().rstrip())


def price(context: c_void_p, job: c_void_p, **arguments: float) -> dict[str, tuple[float, float]]:
    """Each output's mean and standard error."""
    for parameter, value in arguments.items():
        check(context, spl.spl_job_set_real(job, parameter.encode(), value))
    result = c_void_p()
    try:
        check(context, spl.spl_job_run(job, byref(result)))
        return {
            spl.spl_result_output_name(result, index).decode(): (
                spl.spl_result_mean(result, index),
                spl.spl_result_widened_stderr(result, index),
            )
            for index in range(spl.spl_result_output_count(result))
        }
    finally:
        spl.spl_result_free(result)


def main() -> None:
    context, program, job = c_void_p(), c_void_p(), c_void_p()
    with ExitStack() as handles:
        handles.callback(spl.spl_context_free, context)
        handles.callback(spl.spl_program_free, program)
        handles.callback(spl.spl_job_free, job)
        check(context, spl.spl_context_new(byref(context)))
        check(
            context,
            spl.spl_program_from_string(context, b"options.spl", SOURCE.encode(), byref(program)),
        )
        check(context, spl.spl_job_new(context, program, b"options", byref(job)))
        for strike in 90, 100, 110:
            for output, (mean, error) in price(context, job, k=strike).items():
                print(f"{output} at {strike}: {mean:.4f} ± {error:.4f}")


if __name__ == "__main__":
    try:
        main()
    except SplError as error:
        sys.exit(str(error))

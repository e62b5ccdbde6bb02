#!/usr/bin/env python3
"""What the libraries give to a host, take from it, and keep for themselves."""

import os
import re
import unittest

from hosting import output_of
from splc import ROOT

SHARED, STATIC = os.environ["SHARED_LIBRARY"], os.environ["STATIC_LIBRARY"]

PRINTS = r"v?[fd]?printf|f?puts|f?putc|putchar|fwrite|write|perror|syslog|v?warnx?|stderr"
EXITS = r"_?exit|_Exit|quick_exit|abort|assert_fail|v?errx?|raise|kill|(cxa_)?atexit"
CHANGES_THE_PROCESS = (
    r"(sysv_)?signal|sigaction|sigprocmask|pthread_sigmask|pthread_atfork|alarm|setlocale|"
    r"setenv|putenv|unsetenv|chdir|umask|fork|system|popen"
)
HAS_HIDDEN_STATE = r"s?rand|strtok|strerror|localeconv|localtime|gmtime|lgamma"
ALLOCATES = (
    r"[mc]alloc|realloc(array)?|aligned_alloc|posix_memalign|mmap(64)?|strn?dup|v?asprintf|"
    r"getline|getdelim|f(d|mem)?open(64)?|open_memstream|opendir|newlocale|iconv_open"
)
# Sanitizers and coverage add data of their own.
INSTRUMENTATION = re.compile(r"__(odr_asan|asan|ubsan|gcov|unnamed)|\.L")
# Flex defines an error handler that is never called, and bison statics that are never written.
when_optimised = unittest.skipIf(
    os.environ["OPTIMISATION"] in ("plain", "0", "g"), "this build keeps dead code"
)


def symbols(*options):
    lines = output_of("nm", "--portability", "--without-symbol-versions", *options).splitlines()
    return {line.split()[0] for line in lines if line and not line.endswith(":")}


def imports_matching(pattern):
    whole = re.compile(f"(__)?({pattern})(_chk|_unlocked)?")
    return {name for name in symbols("--undefined-only", STATIC) if whole.fullmatch(name)}


class Symbols(unittest.TestCase):
    def setUp(self):
        header = (ROOT / "runtime/include/splrt.h").read_text()
        self.declared = set(re.findall(r"^SPL_API [^(;]*?(\w+)\(", header, re.MULTILINE))

    def test_public_names_have_the_prefix(self):
        self.assertIn("spl_job_run", self.declared)
        self.assertEqual([name for name in self.declared if not name.startswith("spl_")], [])

    def test_the_shared_library_exports_the_header(self):
        exported = symbols("--dynamic", "--defined-only", SHARED)
        self.assertEqual(exported, self.declared | {"SPLRT_0"})

    def test_the_static_library_exports_the_header(self):
        self.assertEqual(symbols("--extern-only", "--defined-only", STATIC), self.declared)

    def test_the_shared_library_has_a_soname_and_few_needs(self):
        headers = output_of("objdump", "--private-headers", SHARED)
        self.assertRegex(headers, r"SONAME +libsplrt\.so\.0\n")
        needed = set(re.findall(r"NEEDED +lib(\w+)", headers))
        self.assertEqual(needed - {"c", "m", "pthread", "asan", "ubsan", "tsan"}, {"OpenCL"})

    @when_optimised
    def test_nothing_prints_exits_or_changes_the_process(self):
        for pattern in PRINTS, EXITS, CHANGES_THE_PROCESS, HAS_HIDDEN_STATE:
            self.assertEqual(imports_matching(pattern), set())

    @when_optimised
    def test_the_only_writable_globals_guard_the_driver(self):
        table = output_of("objdump", "--syms", STATIC)
        objects = re.findall(r"^\w+ .{7} (\S+)\t0*[1-9a-f]\w* +(?:\.hidden )?(\S+)$", table, re.M)
        writable = [
            name
            for section, name in objects
            if re.match(r"\.t?(data|bss)(?!\.rel\.ro)|\*COM\*", section)
            and not INSTRUMENTATION.match(name)
        ]
        self.assertEqual(sorted(writable), ["lock", "owner"])

    def test_failures_are_injected_into_all_that_can_fail(self):
        fallible = imports_matching(ALLOCATES + r"|cl[A-Z]\w+")
        self.assertLessEqual({"calloc", "clBuildProgram"}, fallible)
        self.assertEqual(fallible - set(os.environ["WRAPPED"].split()), set())


if __name__ == "__main__":
    unittest.main()

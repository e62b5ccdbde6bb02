/* What the fuzz targets share. Each is linked with libFuzzer, or with replay.c. */
#ifndef SPL_TESTS_FUZZ_HARNESS_H
#define SPL_TESTS_FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "splrt.h"

/* A target defines these two. They run in an empty folder, and can open no file outside it.
 * `bytes` has a NUL after its end, and may be changed. */
void target_prepare(void);
void target_try(char *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Aborts, which makes the input a finding, unless `holds`. */
void require(bool holds, const char *claim, const char *evidence);

void write_file(const char *name, const char *bytes, size_t size);
void write_text(const char *name, const char *text);

/* One that uses the interpreter. */
spl_context *new_context(void);

/* Runs two paths, and cancels them if they take long. */
spl_status run_briefly(spl_job *job, spl_result **result);

#endif

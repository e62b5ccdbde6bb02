/* Results as bytes, which any machine and every later release can read. */
#ifndef SPL_ENGINE_SAVED_H
#define SPL_ENGINE_SAVED_H

#include "bytes.h"
#include "engine/figures.h"

void saved_pack(struct packer *packer, const spl_result *result);

/* A table of one row. */
struct figures *saved_unpack(struct work *work, const void *bytes, size_t size);

/* States the figures of a result that release 0.1.0 saved. */
void saved_unpack_version_1(struct figures *table, struct unpacker *from);

/* Starts to read a public call's bytes, which are to hold `what`. */
struct unpacker saved_open(struct work *work, const void *bytes, size_t size,
                           struct message_kind kind, const char *what);
/* Fails unless all of them made sense, and have been read. */
void saved_close(struct work *work, const struct unpacker *from, const char *what);

#endif

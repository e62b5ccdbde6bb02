/* The priced rows of a chunk, on their way to the leader. Rows are dealt to the ranks in turn. */
#ifndef SPL_CLI_RANKS_ROWS_H
#define SPL_CLI_RANKS_ROWS_H

#include <glib.h>

#include "ranks.h"

/* A row has a result, or an error with its hint. */
struct row_outcome {
    const spl_result *result;
    const char *error, *hint;
};

/* A follower's parcel. It starts with the warnings and notes that are about no row. */
GString *outbox_new(const spl_context *context);
/* The outcome of that row, and its warnings and notes. */
void outbox_add(GString *outbox, struct row_outcome outcome, const spl_batch *batch, size_t row);
/* Sends it, and frees it. */
void outbox_send(GString *outbox);

struct inbox;

/* Waits for each follower's outbox, and prints its news. */
struct inbox *inbox_receive(struct codes_seen *seen);
/* That rank's next row, which lasts until the next call. */
enum exit_status inbox_next(struct inbox *inbox, spl_context *context, size_t rank,
                            struct row_outcome *outcome);
/* After inbox_next, call it until it returns false, for that row's warnings and notes. */
bool inbox_next_remark(struct inbox *inbox, size_t rank, struct message *remark);
void inbox_free(struct inbox *inbox);

/* Adds to a hash of what a rank has read. Start from 0. A lone rank does not bother. */
uint64_t digest_of(uint64_t digest, const void *bytes, size_t size);

/* Fails in a rank whose digest is not the leader's. Every rank calls it. */
enum exit_status require_same_rows(const char *path, uint64_t digest);

#endif

/* One run, with its paths shared among the ranks. */
#ifndef SPL_CLI_RANKS_PATHS_H
#define SPL_CLI_RANKS_PATHS_H

#include "../common/messages.h"

/* Gives each rank on a machine its own device, among those like the one that `wish` picks. `wish`
 * is what --device said, or NULL. */
enum exit_status spread_over_devices(spl_context *context, const char *wish);

/* Fails in a rank whose job is not the leader's. Every rank calls it. */
enum exit_status require_same_job(const spl_job *job, bool is_batch);

/* Only the leader gets a result. `*seconds` is the time from when its kernel was ready. */
enum exit_status run_over_ranks(spl_context *context, spl_job *job, spl_result **result,
                                double *seconds);

#endif

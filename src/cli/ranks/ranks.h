/* The processes that share a run under --mpi. Rank 0 leads: it gathers the results and prints.
 *
 * splc itself is not linked to MPI, which would slow every start. It is built with alone.c, and
 * hands over to splc-mpi, which is the same program built with mpi.c. */
#ifndef SPL_CLI_RANKS_RANKS_H
#define SPL_CLI_RANKS_RANKS_H

#include "../common/messages.h"

/* Takes the command line as it was given. */
enum exit_status ranks_join(char **argv);

/* Without ranks_join, there is one. */
size_t ranks_count(void);
size_t ranks_own(void);
/* Its number among the ranks on this machine. */
size_t ranks_local(void);

struct parcel {
    unsigned char *bytes;
    size_t size;
};

/* To the leader, from any other rank. */
void ranks_send(struct parcel parcel);
/* The caller frees the bytes. */
struct parcel ranks_receive(size_t rank);

/* Every rank calls this, and gets the leader's value. */
uint64_t ranks_agree(uint64_t value);

/* Says that no rank will wait for this one any more. */
void ranks_finish(void);

/* A failure before ranks_finish ends all the ranks, with this one's messages and status. */
void ranks_leave(enum exit_status status);

#endif

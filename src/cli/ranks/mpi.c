/* The ranks of splc-mpi. A failed MPI call ends them all, by MPI's default. */
#include <glib.h>
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

#include "ranks.h"

enum {
    LONGEST_NAP_NANOSECONDS = 1000000,
    PIECE_BYTES = 1 << 30, /* MPI counts in an int */
    /* When all ranks fail alike, the leader gets this long to say so alone. */
    LEADER_FIRST_SECONDS = 3,
};

static struct {
    int count, own, local;
    bool has_joined, has_finished;
    /* A follower's messages are shown only if it fails. */
    FILE *held;
    char *messages;
    size_t message_size;
} ranks = {.count = 1};

enum exit_status ranks_join(char **argv)
{
    (void)argv;
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    ranks.has_joined = true;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks.own);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &ranks.local);
    MPI_Comm_free(&machine);
    if (ranks.own)
        ranks.held = open_memstream(&ranks.messages, &ranks.message_size);
    messages_divert(ranks.held);
    return EXIT_DONE;
}

size_t ranks_count(void)
{
    return (size_t)ranks.count;
}

size_t ranks_own(void)
{
    return (size_t)ranks.own;
}

size_t ranks_local(void)
{
    return (size_t)ranks.local;
}

/* MPI's own wait spins, which would take a core from the ranks that are still at work. */
static void doze_until_done(MPI_Request request)
{
    for (long nap = 1000;; nap += nap < LONGEST_NAP_NANOSECONDS ? nap / 16 : 0) {
        int is_done = 0;
        MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            return;
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
    }
}

/* The leader receives from `rank`, and any other sends to it. */
static void pass(void *bytes, size_t size, size_t rank)
{
    for (size_t at = 0; at < size; at += PIECE_BYTES) {
        int piece = size - at < PIECE_BYTES ? (int)(size - at) : PIECE_BYTES;
        MPI_Request request;
        if (ranks.own)
            MPI_Isend((char *)bytes + at, piece, MPI_BYTE, (int)rank, 0, MPI_COMM_WORLD, &request);
        else
            MPI_Irecv((char *)bytes + at, piece, MPI_BYTE, (int)rank, 0, MPI_COMM_WORLD, &request);
        doze_until_done(request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

void ranks_send(struct parcel parcel)
{
    pass(&parcel.size, sizeof parcel.size, 0);
    pass(parcel.bytes, parcel.size, 0);
}

struct parcel ranks_receive(size_t rank)
{
    struct parcel parcel = {0};
    pass(&parcel.size, sizeof parcel.size, rank);
    parcel.bytes = g_malloc(MAX(parcel.size, 1));
    pass(parcel.bytes, parcel.size, rank);
    return parcel;
}

uint64_t ranks_agree(uint64_t value)
{
    if (ranks.count == 1)
        return value;
    MPI_Request request;
    MPI_Ibcast(&value, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request);
    doze_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return value;
}

void ranks_finish(void)
{
    ranks.has_finished = true;
}

void ranks_leave(enum exit_status status)
{
    if (!ranks.has_joined)
        return;
    messages_divert(NULL);
    if (ranks.held)
        fclose(ranks.held);
    if (status != EXIT_DONE && ranks.own) {
        nanosleep(&(struct timespec){.tv_sec = LEADER_FIRST_SECONDS}, NULL);
        fprintf(stderr, "rank %d of %d failed:\n%s", ranks.own, ranks.count,
                ranks.messages ? ranks.messages : "");
    }
    free(ranks.messages);
    fflush(stdout);
    if (status != EXIT_DONE && ranks.count > 1 && !ranks.has_finished)
        MPI_Abort(MPI_COMM_WORLD, (int)status);
    MPI_Finalize();
}

#include "paths.h"

#include <glib.h>
#include <string.h>

#include "../common/progress.h"
#include "ranks.h"

static bool is_like(const spl_context *context, size_t device, size_t chosen, bool by_name)
{
    const char *(*describe)(const spl_context *, size_t) =
        by_name ? spl_device_name : spl_device_kind;
    return strcmp(describe(context, device), describe(context, chosen)) == 0 &&
           !spl_device_flaw(context, device) &&
           spl_device_is_integrated(context, device) == spl_device_is_integrated(context, chosen) &&
           spl_device_has_f64(context, device) == spl_device_has_f64(context, chosen);
}

enum exit_status spread_over_devices(spl_context *context, const char *wish)
{
    wish = wish ? wish : getenv("SPL_DEVICE");
    bool by_name = wish && *wish && strcmp(wish, "gpu") != 0 && strcmp(wish, "cpu") != 0 &&
                   strcmp(wish, "best") != 0;
    if (!ranks_local() ||
        (by_name && (!wish[strspn(wish, "0123456789")] || strcmp(wish, "reference") == 0)))
        return EXIT_DONE;
    size_t count = 0, chosen = 0;
    enum exit_status status = relay(context, spl_context_list_devices(context, &count, &chosen));
    if (status != EXIT_DONE)
        return status;
    size_t device = chosen;
    for (size_t turns = ranks_local(); turns; turns -= is_like(context, device, chosen, by_name))
        device = (device + 1) % count;
    char index[24];
    snprintf(index, sizeof index, "%zu", device);
    return device == chosen ? EXIT_DONE : relay(context, spl_context_set_device(context, index));
}

enum exit_status require_same_job(const spl_job *job, bool is_batch)
{
    uint64_t own = ranks_count() > 1 ? spl_job_fingerprint(job) + is_batch : 0;
    return ranks_agree(own) == own
               ? EXIT_DONE
               : complain(EXIT_USAGE,
                          "the release, the program, the arguments and the options must agree",
                          "this rank has another job than rank 0");
}

struct sharing {
    spl_context *context;
    spl_job *job;
    struct codes_seen seen;
    spl_part **parts; /* one for each rank, and last the leader's whole so far */
};

static enum exit_status tell(struct sharing *sharing, spl_status status)
{
    return relay_news(sharing->context, status, &sharing->seen);
}

/* Where a rank's share of the paths from `first` to `end` starts. */
static uint64_t share_start(uint64_t first, uint64_t end, size_t rank)
{
    uint64_t pieces = (end - first - 1) / SPL_PART_PATHS + 1, count = ranks_count();
    uint64_t before = pieces / count * rank + (rank < pieces % count ? rank : pieces % count);
    return before < pieces ? first + before * SPL_PART_PATHS : end;
}

static void send_part(const spl_part *part)
{
    struct parcel parcel = {.size = spl_part_to_bytes(part, NULL, 0)};
    parcel.bytes = g_malloc(parcel.size);
    spl_part_to_bytes(part, parcel.bytes, parcel.size);
    ranks_send(parcel);
    g_free(parcel.bytes);
}

static enum exit_status gather_parts(struct sharing *sharing)
{
    size_t count = ranks_count();
    enum exit_status status = EXIT_DONE;
    for (size_t rank = 1; rank < count && status == EXIT_DONE; rank++) {
        struct parcel parcel = ranks_receive(rank);
        status = tell(sharing, spl_part_from_bytes(sharing->context, parcel.bytes, parcel.size,
                                                   &sharing->parts[rank]));
        g_free(parcel.bytes);
    }
    spl_part *before = sharing->parts[count];
    if (status == EXIT_DONE)
        status =
            tell(sharing, spl_job_merge_parts(sharing->job, (const spl_part *const *)sharing->parts,
                                              count + 1, &sharing->parts[count]));
    if (status == EXIT_DONE)
        spl_part_free(before);
    return status;
}

static enum exit_status run_stage(struct sharing *sharing, uint64_t first, uint64_t end)
{
    size_t own = ranks_own();
    enum exit_status status =
        tell(sharing, spl_job_run_part(sharing->job, share_start(first, end, own),
                                       share_start(first, end, own + 1), &sharing->parts[own]));
    if (status == EXIT_DONE && own)
        send_part(sharing->parts[own]);
    else if (status == EXIT_DONE)
        status = gather_parts(sharing);
    for (size_t rank = 0; rank < ranks_count(); rank++) {
        spl_part_free(sharing->parts[rank]);
        sharing->parts[rank] = NULL;
    }
    return status;
}

enum exit_status run_over_ranks(spl_context *context, spl_job *job, spl_result **result,
                                double *seconds)
{
    struct sharing sharing = {context, job, .parts = g_new0(spl_part *, ranks_count() + 1)};
    spl_part **whole = &sharing.parts[ranks_count()];
    /* The empty part also has every rank build its kernel. */
    enum exit_status status = tell(&sharing, spl_job_run_part(job, 0, 0, whole));
    double ready_at = seconds_now();
    for (uint64_t first = 0, end = 0; status == EXIT_DONE; first = end) {
        end = ranks_agree(spl_part_goal(*whole));
        if (end == first) {
            ranks_finish();
            break;
        }
        status = run_stage(&sharing, first, end);
    }
    if (status == EXIT_DONE && !ranks_own())
        status = tell(&sharing, spl_job_finish(job, *whole, result));
    *seconds = seconds_now() - ready_at;
    spl_part_free(*whole);
    g_free((void *)sharing.parts);
    return status;
}

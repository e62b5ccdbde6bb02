#include "montecarlo/simulate.h"

#include "device/reducer.h"
#include "engine/launches.h"
#include "montecarlo/combination.h"

enum {
    PATHS_TO_COUNT_FAILURES = 1 << 20,
    /* A CPU's results cost nothing to read. Sharing their reduction among its cores pays for
     * loading the routines from about here on. */
    PATHS_OF_A_LONG_RUN = 1 << 24,
};

/* The host adds up fewer bytes sooner than it could ask a device to: in all, and of one row. */
#define FEW_BYTES 0x1p20
#define FEW_BYTES_OF_A_ROW 0x1p15
/* A CPU gives its tally only between launches, and Ctrl-C must not wait so long for that. */
#define SECONDS_OF_A_SLOW_LAUNCH 1.0

static void release_tally(void *tally)
{
    tally_free(tally);
}

struct tally *simulate_new_tally(struct work *work, const struct statistics_request *request,
                                 uint64_t first)
{
    struct tally *tally = NEW(work, struct tally);
    work_defer(work, &work->arena, release_tally, tally);
    if (!tally_start(tally, request, first))
        work_stop(work, SPL_NO_MEMORY);
    return tally;
}

struct estimate simulate_new_estimate(struct work *work, const struct statistics_request *request)
{
    return (struct estimate){
        .outputs = NEW_ARRAY(work, struct moments, request_columns(request)),
        .errors = NEW_ARRAY(work, struct errors, request_columns(request)),
        .quantiles = NEW_ARRAY(work, struct quantile, request->outputs * request->level_count)};
}

/* What extends a tally. */
struct feed {
    struct launches launches;
    struct tally *tally;
    struct reducer *reducer; /* NULL if the host adds the blocks */
};

static struct feed open_feed(struct experiment *const *experiments, size_t rows,
                             struct tally *tally, const struct streams *streams,
                             struct watch *watch)
{
    const struct statistics_request *request = tally->request;
    const struct run *run = experiments[0]->run;
    struct work *work = run->work;
    size_t columns = request_columns(request);
    bool needs_values = request_needs_values(request);
    double bytes = (double)blocks_for(request->paths) * sizeof(double) *
                   (double)(summary_size(columns) + needs_values * columns * BLOCK_PATHS);
    /* A short row's sketch is no smaller than its values. */
    bool is_long = bytes > (request->level_count ? FEW_BYTES : FEW_BYTES_OF_A_ROW) &&
                   bytes * (double)rows > FEW_BYTES;
    bool suits_cpu = bytes > FEW_BYTES && run_likely_paths(run, 0) >= PATHS_OF_A_LONG_RUN;
    enum staying staying = needs_values && !is_long ? STAYS_NEVER
                           : suits_cpu              ? STAYS_IF_LARGE
                                                    : STAYS_IF_REMOTE;
    struct simulator *simulator =
        combination_new(experiments, (struct simulation){NULL, rows, streams, request->paths,
                                                         needs_values, watch, .staying = staying});
    struct feed feed = {{work, simulator, watch, .end = rows * blocks_for(request->paths)},
                        .tally = tally};
    if (is_long && simulator->site && reducer_fits(simulator->site, tally)) {
        feed.reducer = NEW(work, struct reducer);
        work_defer(work, &work->arena, reducer_release, feed.reducer);
        reducer_start(feed.reducer, simulator->site, tally);
    }
    return feed;
}

static void fetch_all(const struct feed *feed)
{
    if (!feed->reducer)
        return;
    reducer_fetch_all(feed->reducer);
    engine_require_site(feed->launches.work, feed->reducer->site);
}

/* These two add blocks from `block` of the launch that has ended, up to `most`, and return their
 * count. The first may decline. */
static uint64_t add_on_device(const struct feed *feed, uint64_t block, uint64_t most)
{
    const struct launches *launches = &feed->launches;
    uint64_t place = block - launches->ended.first, count = launches->ended.blocks - place;
    count = count < most ? count : most;
    if (!feed->reducer || launches->is_copied ||
        (feed->reducer->site->session->device->kind == DEVICE_CPU &&
         launches->ended.seconds > SECONDS_OF_A_SLOW_LAUNCH) ||
        !reducer_add(feed->reducer, launches->simulator->results, place, count))
        return 0;
    if (count == most)
        reducer_fetch(feed->reducer);
    engine_require_site(launches->work, feed->reducer->site);
    return count;
}

static uint64_t add_on_host(struct feed *feed, uint64_t block, struct estimate *estimate)
{
    struct launched launched;
    fetch_all(feed);
    launches_block(&feed->launches, block, 1, &launched);
    if (!estimate->failures)
        estimate->first_failure =
            feed->tally->end * BLOCK_PATHS + (uint64_t)launched.summaries[SUMMARY_FIRST_FAILURE];
    estimate->failures += (uint64_t)launched.summaries[SUMMARY_FAILURES];
    if (!tally_add(feed->tally, launched))
        work_stop(feed->launches.work, SPL_NO_MEMORY);
    return 1;
}

/* Returns false if it was cancelled. */
static bool advance(struct feed *feed, size_t row, struct estimate *estimate)
{
    const struct tally *tally = feed->tally;
    const struct statistics_request *request = tally->request;
    struct launches *launches = &feed->launches;
    uint64_t row_start = row * blocks_for(request->paths), next = tally->end;
    bool goes_on = true;
    while (row_start + next < launches->end && !(next == tally->end && tally_is_complete(tally)) &&
           !(estimate->failures && estimate->paths >= PATHS_TO_COUNT_FAILURES)) {
        /* What lies past the next checkpoint may not be needed. */
        uint64_t block = row_start + next, most = next_checkpoint(request, next) - next;
        goes_on = launches_reach(launches, block, request->tolerance > 0 ? most : UINT64_MAX);
        if (!goes_on)
            break;
        uint64_t added = estimate->failures ? 0 : add_on_device(feed, block, most);
        added = added ? added : add_on_host(feed, block, estimate);
        uint64_t paths = paths_before(request, next + added) - paths_before(request, next);
        estimate->paths += paths;
        launches->watch->paths_done += paths;
        next += added;
    }
    fetch_all(feed);
    return goes_on;
}

static const struct estimate *estimate_rows(struct experiment *const *experiments, size_t rows,
                                            const struct statistics_request *request,
                                            const struct streams *streams, struct watch *watch)
{
    struct work *work = experiments[0]->run->work;
    struct estimate *estimates = NEW_ARRAY(work, struct estimate, rows);
    for (size_t row = 0; row < rows; row++)
        estimates[row] = simulate_new_estimate(work, request);
    work_open_scope(work);
    struct tally *tally = simulate_new_tally(work, request, 0);
    struct feed feed = open_feed(experiments, rows, tally, streams, watch);
    bool goes_on = true;
    for (size_t row = 0; row < rows && goes_on; row++) {
        tally->fit = experiments[row]->fit;
        goes_on = advance(&feed, row, &estimates[row]);
        estimate_from_tally(&estimates[row], tally);
        tally_clear(tally);
    }
    work_close_scope(work);
    return estimates;
}

const struct estimate *simulate_rows(struct experiment *const *experiments, size_t rows)
{
    const struct run *run = experiments[0]->run;
    return estimate_rows(experiments, rows, &run->request, &run->streams, run->watch);
}

struct estimate simulate_range(struct experiment *experiment, struct tally *tally, uint64_t end)
{
    const struct run *run = experiment->run;
    struct feed feed = open_feed(&experiment, 1, tally, &run->streams, run->watch);
    struct estimate estimate = {0};
    feed.launches.end = end;
    tally->fit = experiment->fit;
    if (!advance(&feed, 0, &estimate))
        work_stop(run->work, SPL_CANCELLED);
    return estimate;
}

const struct estimate *simulate_trials(struct experiment *const *experiments, size_t rows,
                                       uint64_t salt, const struct statistics_request *request)
{
    const struct run *run = experiments[0]->run;
    struct streams streams = run_streams(run, run->streams.sampling, salt);
    struct watch watch = watch_without_progress(run->watch);
    const struct estimate *estimates = estimate_rows(experiments, rows, request, &streams, &watch);
    if (run->watch->is_cancelled)
        work_stop(run->work, SPL_CANCELLED);
    return estimates;
}

struct estimate simulate_trial(struct experiment *experiment, uint64_t salt, uint64_t paths)
{
    const struct statistics_request *own = &experiment->run->request;
    return *simulate_trials(
        &experiment, 1, salt,
        &(struct statistics_request){own->sampling, paths,
                                     .outputs = experiment->estimators * own->outputs});
}

double simulate_widening(struct work *work, const struct digest *digests, size_t count)
{
    static const enum output_range range = RANGE_ANY;
    const struct statistics_request request = {.paths = count, .outputs = 1, .ranges = &range};
    work_open_scope(work);
    struct tally *tally = simulate_new_tally(work, &request, 0);
    double *summary = NEW_ARRAY(work, double, summary_size(1));
    for (uint64_t block = 0; block < blocks_for(count); block++) {
        *digests_of(summary) = digests[block];
        if (!tally_add(tally, (struct launched){summary, NULL}))
            work_stop(work, SPL_NO_MEMORY);
    }
    struct estimate estimate = simulate_new_estimate(work, &request);
    estimate_from_tally(&estimate, tally);
    struct errors errors = *estimate.errors;
    work_close_scope(work);
    return errors.standard_error > 0
               ? widened_error(errors, interval_factor(request.sampling, count)) /
                     errors.standard_error
               : NAN;
}

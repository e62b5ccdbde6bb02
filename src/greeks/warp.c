#include "greeks/warp.h"

#include "kernel/host.h"
#include "plan/fragment.h"
#include "plan/grid.h"

/* Where the fixed times that made up one date have gone. Only if they part is a point added. */
struct date {
    double earliest, latest;
    bool is_anchor; /* the points between two anchors keep their shares of the way */
};

struct warp {
    const double *dates, *full;   /* before the move */
    const double *before, *after; /* the fixed times, and then those of scans */
    size_t fixed, scanned;
    struct date *moved;
};

static bool follow_dates(struct work *work, struct warp *warp)
{
    int count = table_length(warp->dates);
    struct date *moved = warp->moved = NEW_ARRAY(work, struct date, (size_t)count);
    for (int i = 1; i < count; i++)
        moved[i] = (struct date){INFINITY, -INFINITY, .is_anchor = i == count - 1};
    for (size_t i = 0; i < warp->fixed + warp->scanned; i++) {
        int date = locate_time(warp->dates, warp->before[i]);
        if (date >= 0)
            moved[date] = (struct date){fmin(moved[date].earliest, warp->after[i]),
                                        fmax(moved[date].latest, warp->after[i]),
                                        moved[date].is_anchor || i >= warp->fixed ||
                                            warp->after[i] != warp->before[i]};
    }
    for (int i = 1; i < count; i++)
        if (!(moved[i - 1].latest < moved[i].earliest))
            return false;
    return true;
}

/* The points that are no dates, as a table; with `held`, only those of dt. NULL if one that stays
 * is passed. */
static const double *move_points(struct work *work, const struct warp *warp, bool stretches,
                                 const double *held)
{
    const double *dates = warp->dates, *full = warp->full;
    double *points = ir_table_new(work, (size_t)table_length(full));
    int count = 0, date = 1, left = 0, right = 0;
    for (int k = 1; k < table_length(full); k++) {
        while (right < date || !warp->moved[right].is_anchor)
            right++;
        if (full[k] == dates[date]) {
            left = date == right ? date : left;
            date++;
            continue;
        }
        if (held && held[k] != full[k])
            continue;
        double from = warp->moved[left].latest, to = warp->moved[right].earliest;
        double share = (full[k] - dates[left]) / (dates[right] - dates[left]);
        bool stays = !stretches || (from == dates[left] && to == dates[right]);
        points[count] = stays ? full[k] : from + share * (to - from);
        if (!(from < points[count] && points[count] < to))
            return NULL;
        count++;
    }
    points[-1] = count;
    return points;
}

static const double *merge(struct work *work, const double *a, const double *b)
{
    int lengths[] = {table_length(a), table_length(b)};
    double *both = ir_table_new(work, (size_t)lengths[0] + (size_t)lengths[1]);
    for (int i = 0, j = 0; i < lengths[0] || j < lengths[1];) {
        bool takes_first = j == lengths[1] || (i < lengths[0] && a[i] <= b[j]);
        both[i + j] = takes_first ? a[i] : b[j];
        *(takes_first ? &i : &j) += 1;
    }
    return both;
}

/* When a date parts, one side of the move mostly spares the scans. If they are read at both of its
 * parts, neither does, and it has to do. */
static bool keeps_scans(const struct warp *warp, const double *grid)
{
    bool any_gains = false;
    for (size_t i = warp->fixed; i < warp->fixed + warp->scanned; i++) {
        int date = locate_time(warp->dates, warp->before[i]);
        bool gains = locate_time(grid, warp->after[i]) != locate_time(warp->full, warp->before[i]);
        if (date >= 0 && !gains && warp->moved[date].earliest < warp->moved[date].latest)
            return true;
        any_gains |= gains;
    }
    return !any_gains;
}

bool warp_grids(struct work *work, const struct binding *unmoved, bool dependence_on_time,
                struct ir_environment *moved)
{
    const struct model *model = unmoved->plan->model;
    struct warp warp = {
        .dates = unmoved->environment.grids[IR_GRID_DATES],
        .full = unmoved->environment.grids[IR_GRID_FULL],
        .before = binding_times(work, model, &unmoved->environment),
        .after = binding_times(work, model, moved),
        .fixed = fragment_numbers(model->lowered.fixed_times),
        .scanned = fragment_numbers(model->lowered.scan_times),
    };
    if (!follow_dates(work, &warp) ||
        (model->gathering.reads.count &&
         !gathering_suits(work, &model->gathering, warp.after, warp.fixed)))
        return false;
    /* Stretching would carry a switch along. But a scan counts points, and needs them even. */
    bool stretches = !dependence_on_time || model->lowered.reads_scan;
    const double *points = move_points(work, &warp, stretches, NULL);
    if (!points)
        return false;
    moved->grids[IR_GRID_DATES] = grid_of_dates(work, warp.after, warp.fixed);
    moved->grids[IR_GRID_FULL] = moved->grids[IR_GRID_COARSE] =
        merge(work, moved->grids[IR_GRID_DATES], points);
    const double *held = unmoved->environment.grids[IR_GRID_HELD];
    if (held)
        moved->grids[IR_GRID_HELD] = grid_held(
            work, moved->grids[IR_GRID_FULL],
            merge(work, moved->grids[IR_GRID_DATES], move_points(work, &warp, stretches, held)));
    return keeps_scans(&warp, moved->grids[IR_GRID_FULL]);
}

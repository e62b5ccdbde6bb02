#include "filter/keeper.h"

#include "filter/density.h"
#include "filter/strata.h"

struct kept_island {
    struct traits *traits;
    struct strata *strata;
    uint32_t *ancestors;
    bool is_drawn; /* at this date */
};

struct keeper {
    const struct filtering *filtering;
    struct site *site;
    const struct filter_task *task;
    struct island *islands;
    struct kept_island each[ISLANDS];
    double *values, *value; /* of an island, and of one particle */
    struct census census;
    struct scales *scales;
};

static size_t columns_of_step(const struct filter_task *task)
{
    return task->state + task->width + 1;
}

struct keeper *keeper_new(const struct filtering *filtering, struct site *site,
                          const struct filter_task *task, struct island *islands)
{
    struct work *work = filtering->job->work;
    size_t particles = filtering->particles;
    struct keeper *keeper = NEW(work, struct keeper);
    *keeper = (struct keeper){filtering,
                              site,
                              task,
                              islands,
                              .values = NEW_ARRAY(work, double, particles *columns_of_step(task)),
                              ir_table_new(work, task->width),
                              census_new(work, particles)};
    keeper->scales = scales_new(work, &keeper->census, particles);
    for (size_t i = 0; i < task->islands; i++)
        keeper->each[i] = (struct kept_island){traits_new(work, &filtering->job->model->particles),
                                               strata_new(work, &keeper->census, particles),
                                               .ancestors = NEW_ARRAY(work, uint32_t, particles)};
    return keeper;
}

/* So many of an island's first particles. */
static struct swarm read_swarm(const struct keeper *keeper, struct routine_arrays arrays,
                               size_t island, size_t columns, size_t particles)
{
    size_t size = columns * sizeof *keeper->values;
    site_read(keeper->site, arrays.each[0], island * keeper->filtering->particles * size,
              particles * size, keeper->values);
    return (struct swarm){keeper->values, particles, columns};
}

void keeper_start(struct keeper *keeper, struct routine_arrays start)
{
    for (size_t i = 0; i < keeper->task->islands; i++)
        traits_start(keeper->each[i].traits,
                     read_swarm(keeper, start, i, keeper->task->state, BLOCK_PATHS),
                     &keeper->census);
}

static void write_ancestors(const struct keeper *keeper, struct routine_arrays arrays,
                            size_t island)
{
    const struct filter_task *task = keeper->task;
    size_t size = keeper->filtering->particles * sizeof(uint32_t);
    site_write(keeper->site, arrays.each[1],
               filter_room_size(task->islands * task->blocks) - (task->islands - island) * size,
               size, keeper->each[island].ancestors);
}

static bool is_ruled_out(void *data, struct swarm swarm, size_t which)
{
    const struct keeper *keeper = data;
    const struct filter_task *task = keeper->task;
    const struct census *census = &keeper->census;
    size_t member = census->classes[which].member;
    for (size_t i = 0; i < task->width; i++)
        keeper->value[i] = *swarm_at(swarm, task->state + i, member);
    for (size_t slot = member; slot < swarm.particles; slot++)
        for (size_t i = 0; census->of_slot[slot] == which && i < task->width; i++)
            if (*swarm_at(swarm, task->state + i, slot) != keeper->value[i])
                keeper->value[i] = NAN;
    return ruling_excludes(keeper->filtering, task->date, keeper->value);
}

static void weigh_island(struct keeper *keeper, struct routine_arrays arrays, size_t place)
{
    const struct filter_task *task = keeper->task;
    struct kept_island *own = &keeper->each[place];
    struct island *island = &keeper->islands[place];
    struct census *census = &keeper->census;
    const struct swarm swarm =
        read_swarm(keeper, arrays, place, columns_of_step(task), keeper->filtering->particles);
    bool is_last = task->date + 1 == task->dates;
    census_take(census, own->traits, swarm);
    if (is_last)
        island->has_lost_a_value = traits_lost_a_value(own->traits, swarm, census);
    if (census->count == 1 && strata_are_even(own->strata))
        return;
    /* The routines have seen the same flaw or lack of weight, and the run will fail for it. */
    if (!strata_clear_flaws(own->strata, swarm, task->state))
        return;
    const struct weighed weighed =
        strata_weigh(own->strata, census, swarm, keeper->scales, is_ruled_out, keeper);
    if (!isfinite(weighed.log_mean))
        return;
    island->record.log_means[task->date] = weighed.log_mean;
    island->record.ess[task->date] = weighed.ess;
    double u = uniform_for(task, place, 0);
    if (is_last || keeper->filtering->kept) {
        scales_draw(keeper->scales, census, u, own->ancestors);
        write_ancestors(keeper, arrays, place);
    }
    strata_draw(own->strata, census, keeper->scales, u, own->ancestors);
    own->is_drawn = !is_last;
}

void keeper_weigh(struct keeper *keeper, struct routine_arrays arrays)
{
    for (size_t i = 0; i < keeper->task->islands; i++) {
        struct kept_island *own = &keeper->each[i];
        own->is_drawn = false;
        if (traits_are_left(own->traits) || !strata_are_even(own->strata))
            weigh_island(keeper, arrays, i);
        keeper->islands[i].record.doubts[keeper->task->date] = strata_doubt(own->strata);
    }
}

void keeper_resample(const struct keeper *keeper, struct routine_arrays arrays)
{
    struct filter_task task = *keeper->task;
    bool has_any = false;
    for (size_t i = 0; i < task.islands; i++) {
        if (keeper->each[i].is_drawn)
            write_ancestors(keeper, arrays, i);
        has_any |= keeper->each[i].is_drawn;
    }
    task.routine = FILTER_COPY;
    site_run_teams(keeper->site, &task, has_any ? task.islands * task.blocks : 0, arrays);
}

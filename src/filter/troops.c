#include "filter/troops.h"

#include "filter/density.h"
#include "filter/routines.h"
#include "filter/strata.h"

enum {
    WAKERS = 2,       /* that a troop gives to a sleeper at one date */
    RAISED = 8,       /* times the usual weight of a particle */
    MOST_FAVOUR = 16, /* in slots, of a zone that the data raise over one that they do not */
};

/* Log counts. Below FAR a troop has the least favour, and below FARTHEST it is pushed no farther.
 */
#define FAR (-45.0)
#define FARTHEST (-1000.0)
#define LEAST_FAVOUR 0.25

struct march {
    struct troops troops;
    const struct filtering *filtering;
    struct work *work;
    const size_t *scouts; /* by date */
    size_t turn;          /* 0 at the start */
    struct swarm states, sights;
    struct census census;
    struct traits *traits;
    sleeper_list sleepers;
    struct pushes *pushes;
    const struct streams *streams;
    /* By slot. A lift is the log of the mass that one of the islands' particles would have. */
    struct move *moves;
    double *log_weights, *lifts, *missed;
};

static bool is_seen(const struct troop *troop)
{
    return troop->log_count > log(SEEN);
}

static double raised_lift(const struct march *march)
{
    return log(RAISED / march->troops.particles);
}

/* The last scouts of a troop get the values that have woken since `before`, as a troop of their
 * own. */
static void add_wakers(struct march *march, const struct sleeper *sleeper, double before,
                       struct troop *host)
{
    double chance = sleeper->woken - before;
    struct troop wakers = {host->log_mass + log(chance), host->log_count + log(chance),
                           host->missed, .first = host->end - WAKERS, host->end};
    host->end = wakers.first;
    for (size_t i = 0; i < WAKERS; i++)
        *swarm_at(march->states, sleeper->column, wakers.first + i) =
            sleeper_value(sleeper, before + chance * ((double)i + 0.5) / WAKERS);
    march->troops.each[march->troops.count++] = wakers;
}

static void wake(struct march *march, struct sleeper *sleeper, struct step step)
{
    const struct troops *troops = &march->troops;
    const struct troop *heaviest = troops->each;
    for (size_t i = 0; i < troops->count; i++)
        heaviest = troops->each[i].log_mass > heaviest->log_mass ? &troops->each[i] : heaviest;
    struct sleeper earlier = *sleeper;
    if (heaviest->end > heaviest->first)
        sleeper_advance(march->work, sleeper, step, troops->moved.columns, march->states,
                        heaviest->first);
    if (isnan(sleeper->front) || sleeper->woken == earlier.woken)
        return;
    for (size_t i = 0, count = troops->count; i < count; i++) {
        struct troop *host = &troops->each[i];
        if (host->is_bulk && host->end - host->first > WAKERS &&
            !sleepers_woken((sleeper_list){&earlier, 1}, march->states, host->first))
            add_wakers(march, sleeper, earlier.woken, host);
    }
}

static void move(struct march *march, const struct binding *binding)
{
    const struct step step = {march->pushes, binding, march->streams, march->turn * MOST_SCOUTS};
    march->troops.moved.particles = march->states.particles;
    for (size_t i = 0; i < march->sleepers.count; i++)
        wake(march, &march->sleepers.items[i], step);
    for (size_t i = 0; i < march->troops.count; i++) {
        const struct troop *troop = &march->troops.each[i];
        for (size_t slot = troop->first; slot < troop->end; slot++)
            march->moves[slot] = (struct move){
                troop->log_count > FARTHEST ? slot - troop->first : 0, .is_usual = is_seen(troop)};
    }
    pushes_run(step, march->states, march->troops.moved, march->moves);
}

/* A scout that has left the model has none. */
static double log_density_of(const struct march *march, size_t slot)
{
    const struct swarm swarm = march->troops.moved;
    for (size_t column = march->states.columns; column < swarm.columns; column++)
        if (isnan(*swarm_at(swarm, column, slot)))
            return -INFINITY;
    double density = march->turn ? *swarm_at(swarm, swarm.columns - 1, slot) : 0;
    return density < INFINITY ? density : -INFINITY;
}

/* Pushes only share out a troop's mass, or most dates would lose some that a rare one gave back. */
static void weigh_scouts(const struct march *march, double log_mean)
{
    for (size_t i = 0; i < march->troops.count; i++) {
        const struct troop *troop = &march->troops.each[i];
        double sum = 0;
        for (size_t slot = troop->first; slot < troop->end; slot++)
            sum += march->moves[slot].log_weight ? exp(march->moves[slot].log_weight) : 1;
        double each = troop->log_mass - log(fmax(sum, 0.5));
        for (size_t slot = troop->first; slot < troop->end; slot++) {
            double density = log_density_of(march, slot) - log_mean;
            double log_weight = each + march->moves[slot].log_weight + density;
            march->log_weights[slot] = log_weight > RULED_OUT ? log_weight : -INFINITY;
            march->lifts[slot] = troop->log_mass - troop->log_count + density;
            march->missed[slot] = troop->missed;
        }
    }
}

/* Its lift is a geometric mean, so that a scout with next to no weight cannot decide it. */
static struct troop form_troop(const struct march *march, struct zone zone)
{
    const slot_list members = zone.members;
    double greatest = -INFINITY, sum = 0, lift = 0, missed = 0, *shares = march->troops.shares;
    for (size_t i = 0; i < members.count; i++)
        greatest = real_max(greatest, march->log_weights[members.items[i]]);
    for (size_t i = 0; i < members.count; i++) {
        size_t slot = members.items[i];
        sum += shares[slot] = expf((float)(march->log_weights[slot] - greatest));
    }
    for (size_t i = 0; i < members.count; i++) {
        size_t slot = members.items[i];
        shares[slot] /= sum;
        lift += shares[slot] * march->lifts[slot];
        missed += shares[slot] * march->missed[slot];
    }
    double log_mass = greatest + log(sum), log_count = log_mass - lift;
    /* The chance that no island has a particle there, if the count is twice what it should be. */
    if (lift > raised_lift(march))
        missed = fmax(missed, exp(-exp(log_count) / 2));
    return (struct troop){log_mass, log_count, missed, .is_bulk = zone.size == 0};
}

/* The islands know the mass of what they see far better than the scouts do: it is 1. */
static void rescale(const struct troops *troops)
{
    double seen = -INFINITY, all = -INFINITY;
    for (size_t i = 0; i < troops->count; i++)
        if (is_seen(&troops->each[i]))
            add_log(&seen, troops->each[i].log_mass);
    for (size_t i = 0; i < troops->count; i++) {
        troops->each[i].log_mass -= is_seen(&troops->each[i]) ? seen : 0;
        add_log(&all, troops->each[i].log_mass);
    }
    for (size_t i = 0; i < troops->count; i++)
        troops->each[i].log_mass -= fmax(all, 0);
}

/* What the data have just raised must not become the bulk, or it would pass for what is seen. */
static struct zones find_zones(const struct march *march)
{
    const struct swarm moved = march->troops.moved;
    double *capped = NEW_ARRAY(march->work, double, moved.particles), most = raised_lift(march);
    for (size_t slot = 0; slot < moved.particles; slot++)
        capped[slot] = march->log_weights[slot] - real_max(0, march->lifts[slot] - most);
    const struct view view = {&march->filtering->job->model->particles, moved, march->sights,
                              capped};
    return zones_find(march->work, view, &march->census, march->sleepers);
}

static void regroup(struct march *march, double log_mean)
{
    struct troops *troops = &march->troops;
    weigh_scouts(march, log_mean);
    if (traits_are_left(march->traits) || march->census.count != 1)
        census_take(&march->census, march->traits, troops->moved);
    troops->zones = find_zones(march);
    troops->count = troops->zones.count;
    for (size_t i = 0; i < troops->count; i++)
        troops->each[i] = form_troop(march, troops->zones.each[i]);
    rescale(troops);
}

void troops_step(struct troops *troops, size_t date, double log_mean)
{
    struct march *march = (struct march *)troops;
    march->turn = 1 + date;
    move(march, filtering_bind_date(march->filtering, date));
    regroup(march, log_mean);
}

/* The logarithms of the particles that the islands' resampling would deal to each zone. */
static const double *find_dealt(const struct march *march)
{
    const struct troops *troops = &march->troops;
    const struct zone *zones = troops->zones.each;
    size_t classes = march->census.count, seen = 0;
    double *masses = NEW_ARRAY(march->work, double, classes);
    double *counts = NEW_ARRAY(march->work, double, classes);
    double *dealt = NEW_ARRAY(march->work, double, troops->count);
    for (size_t i = 0; i < classes; i++)
        masses[i] = -INFINITY;
    for (size_t i = 0; i < troops->count; i++) {
        add_log(&masses[zones[i].which_class], troops->each[i].log_mass);
        counts[zones[i].which_class] += exp(troops->each[i].log_count);
    }
    for (size_t i = 0; i < classes; i++)
        seen += counts[i] > SEEN;
    double least = log(strata_least_share(seen ? seen : 1, march->filtering->particles));
    for (size_t i = 0; i < troops->count; i++)
        dealt[i] = log(troops->particles) + troops->each[i].log_mass +
                   fmax(0, least - masses[zones[i].which_class]);
    return dealt;
}

static void recount(const struct march *march)
{
    const double *dealt = find_dealt(march);
    for (size_t i = 0; i < march->troops.count; i++) {
        struct troop *troop = &march->troops.each[i];
        troop->log_count = is_seen(troop) ? dealt[i] : fmin(troop->log_count, dealt[i]);
    }
}

static double favour_of(const struct troops *troops, const struct troop *troop)
{
    double raised = troops->particles * exp(troop->log_mass - troop->log_count);
    return fmin(fmax(raised, troop->log_count > FAR ? 1 : LEAST_FAVOUR), MOST_FAVOUR);
}

/* Half go by the count, and half by favour. A troop that is due less than a slot may get one, and
 * then weighs the more. */
static void deal_slots(const struct troops *troops, size_t scouts, double u)
{
    double counts = 0, favours = 0, reached = u, half = (double)scouts / 2;
    for (size_t i = 0; i < troops->count; i++) {
        counts += 1 + exp(troops->each[i].log_count);
        favours += favour_of(troops, &troops->each[i]);
    }
    for (size_t i = 0; i < troops->count; i++) {
        struct troop *troop = &troops->each[i];
        double slots =
            half * ((1 + exp(troop->log_count)) / counts + favour_of(troops, troop) / favours);
        troop->first = (size_t)reached;
        reached += slots;
        troop->end = (size_t)reached;
        troop->log_mass -= log(fmin(slots, 1));
        troop->log_count -= log(fmin(slots, 1));
    }
}

void troops_resample(struct troops *troops)
{
    struct march *march = (struct march *)troops;
    const struct filter_task task = {.date = march->turn,
                                     .seed = march->filtering->job->options.seed};
    double u = uniform_for(&task, ISLANDS + 1, 0);
    recount(march);
    if (march->turn < march->filtering->filter->date_count)
        march->states.particles = march->scouts[march->turn];
    deal_slots(troops, march->states.particles, u);
    for (size_t which = 0; which < troops->count; which++) {
        const struct troop *troop = &troops->each[which];
        const slot_list members = troops->zones.each[which].members;
        double reached = (double)troop->first + u, slots = (double)(troop->end - troop->first);
        for (size_t i = 0, next = troop->first; i < members.count; i++) {
            reached += troops->shares[members.items[i]] * slots;
            for (; next < troop->end && (double)next + 1 <= reached; next++)
                for (size_t column = 0; column < march->states.columns; column++)
                    *swarm_at(march->states, column, next) =
                        *swarm_at(troops->moved, column, members.items[i]);
        }
    }
}

/* It is as a date with no observation. */
static void start(struct march *march)
{
    const struct binding *binding = filtering_bind_start(march->filtering);
    struct troops *troops = &march->troops;
    troops->moved = swarm_new(march->work, march->states.particles, march->states.columns);
    troops->count = 1;
    *troops->each =
        (struct troop){.log_count = log(troops->particles), .end = march->states.particles};
    march->pushes = pushes_new(march->work, binding, (ir_node_list){0}, march->sights);
    move(march, binding);
    traits_start(march->traits, troops->moved, &march->census);
    regroup(march, 0);
    troops_resample(troops);
    march->sleepers = sleepers_find(march->work, troops->moved, march->log_weights);
}

struct troops *troops_new(const struct filtering *filtering, const size_t *counts, size_t islands)
{
    size_t scouts = FEWEST_SCOUTS;
    for (size_t date = 0; date < filtering->filter->date_count; date++)
        scouts = counts[date] > scouts ? counts[date] : scouts;
    struct work *work = filtering->job->work;
    const struct particles *particles = &filtering->job->model->particles;
    struct march *march = NEW(work, struct march);
    *march = (struct march){
        {.each = NEW_ARRAY(work, struct troop, 2 * scouts),
         (double)(islands * filtering->particles),
         .shares = NEW_ARRAY(work, double, scouts)},
        filtering,
        work,
        counts,
        .states = swarm_new(work, scouts, particles->state),
        .census = census_new(work, scouts > filtering->particles ? scouts : filtering->particles),
        traits_new(work, particles),
        .streams = filtering_streams(filtering, 1 + filtering->filter->date_count),
        NEW_ARRAY(work, struct move, scouts),
        NEW_ARRAY(work, double, scouts),
        NEW_ARRAY(work, double, scouts),
        NEW_ARRAY(work, double, scouts)};
    start(march);
    march->troops.moved = swarm_new(work, scouts, particles->state + filtering->filter->width + 1);
    const ir_node_list watched = density_sights(filtering);
    march->sights = swarm_new(work, scouts, watched.count);
    march->pushes = pushes_new(work, filtering->whole, watched, march->sights);
    return &march->troops;
}

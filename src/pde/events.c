/* Computes an event's layers at the nodes. */
#include <math.h>
#include <string.h>

#include "pde/evaluator.h"
#include "pde/slivers.h"

struct evaluator *evaluator_new(struct work *work, const struct problem *problem,
                                const struct mesh *mesh, const struct sheet *sheets, size_t numbers,
                                struct sieve *sieve)
{
    size_t layers = 0;
    for (size_t i = 0; i < problem->stops.count; i++)
        for (size_t j = 0; j < problem->stops.items[i].events.count; j++)
            if (problem->stops.items[i].events.items[j].layers.count > layers)
                layers = problem->stops.items[i].events.items[j].layers.count;
    struct evaluator *evaluator = NEW(work, struct evaluator);
    evaluator->run.registers = tape_registers(work, problem->registers);
    evaluator->mesh = mesh;
    evaluator->sheets = sheets;
    evaluator->findings = &sieve->findings;
    evaluator->patterns = NEW_ARRAY(work, uint64_t, numbers);
    evaluator->run.load = leaves_load;
    evaluator->smoother = smoother_new(work, evaluator, layers, numbers);
    evaluator->slivers = slivers_new(problem, mesh, sheets, sieve);
    return evaluator;
}

static void list_addresses(struct evaluator *evaluator, struct address *next, size_t count)
{
    const struct mesh *mesh = evaluator->mesh;
    struct address own = *next;
    for (size_t n = 0; n < count; n++) {
        evaluator->addresses[n] = own;
        own.node++;
        if (++own.indices[0] < mesh->knots[0].count)
            continue;
        own.indices[0] = 0;
        if (++own.indices[1] < mesh->knots[1].count)
            continue;
        own.indices[1] = 0;
        if (++own.indices[2] == mesh->knots[2].count)
            own = (struct address){.copy = own.copy + 1};
    }
    *next = own;
    evaluator->count = evaluator->run.lanes = count;
}

const struct layer *evaluator_run(struct evaluator *evaluator, const struct event *event)
{
    evaluator->event = event;
    evaluator->memory = evaluator->sheets[event->layers.items[0]->place].memory;
    size_t total = evaluator->mesh->nodes * evaluator->memory.count;
    memset(evaluator->patterns, 0, total * sizeof *evaluator->patterns);
    struct address next = {0};
    for (size_t first = 0; first < total; first += TAPE_LANES) {
        size_t count = total - first < TAPE_LANES ? total - first : TAPE_LANES;
        list_addresses(evaluator, &next, count);
        evaluator->run.patterns = evaluator->patterns + first;
        tape_execute(event->tape, &evaluator->run);
        for (size_t k = 0; k < event->layers.count; k++) {
            const double *results = tape_result(event->tape, &evaluator->run, k);
            bool are_finite = true;
            for (size_t n = 0; n < count; n++)
                are_finite &= fabs(results[n]) < INFINITY;
            if (!are_finite)
                return event->layers.items[k];
            memcpy(values_of(evaluator, k) + first, results, count * sizeof *results);
        }
    }
    slivers_find(evaluator->slivers, evaluator, event);
    if (event->tape->decided)
        smoother_run(evaluator->smoother, total);
    slivers_add(evaluator->slivers);
    return NULL;
}

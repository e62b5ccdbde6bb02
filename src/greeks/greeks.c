#include "greeks/greeks.h"

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "greeks/derived.h"

static const char *name_of(const struct plan *plan, size_t parameter)
{
    return plan->entry->parameters.items[parameter].name;
}

const char *name_of_direction(struct work *work, const struct plan *plan,
                              struct direction direction)
{
    const char *name = name_of(plan, direction.parameter);
    struct shape shape = plan->shapes[direction.parameter];
    if (shape.depth == 2)
        return text_format(work, "%s[%zu][%zu]", name, direction.element / shape.lengths[1],
                           direction.element % shape.lengths[1]);
    return shape.depth ? text_format(work, "%s[%zu]", name, direction.element) : name;
}

const char *name_of_derivative(struct work *work, const struct plan *plan,
                               struct derivative derivative)
{
    const char *first = name_of_direction(work, plan, derivative.by[0]);
    return derivative.order == 1
               ? first
               : text_format(work, "%s:%s", first, name_of_direction(work, plan, derivative.by[1]));
}

/* NULL if it has Greeks. */
static const char *why_none(const struct greeks *greeks, size_t parameter)
{
    if (greeks->plan->shapes[parameter].element == ELEMENT_BOOL)
        return "is a Bool";
    return greeks->dependences[parameter].sets_length ? "sets a length" : NULL;
}

struct query {
    struct greeks *greeks;
    size_t parameter;
};

static void look_into(struct work *work, void *data)
{
    const struct query *query = data;
    query->greeks->dependences[query->parameter] =
        find_dependence(work, &query->greeks->plan->lowered, query->parameter);
}

static void add_elements(struct work *work, const struct plan *plan, struct selection selection,
                         direction_list *directions)
{
    struct shape shape = plan->shapes[selection.parameter];
    const char *name = name_of(plan, selection.parameter);
    if (selection.depth > shape.depth)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "`%s` is a %s, so its Greek takes %s index", name,
             shape.depth ? "vector" : "number", shape.depth ? "one" : "no");
    size_t first = 0, count = shape_size(shape);
    for (unsigned level = 0; level < selection.depth; level++) {
        if (selection.indices[level] >= shape.lengths[level])
            fail(work, ERROR_ARGUMENT, NO_SPAN, "indices start at 0",
                 "`%s` has no Greek at the index %zu, as its length there is %zu", name,
                 selection.indices[level], shape.lengths[level]);
        count /= shape.lengths[level];
        first += selection.indices[level] * count;
    }
    for (size_t i = 0; i < count; i++)
        PUSH(work, *directions, {selection.parameter, first + i});
}

static direction_list directions_of(struct work *work, struct greeks *greeks,
                                    struct selection selection)
{
    direction_list directions = {0};
    bool is_all = selection.parameter == ALL_PARAMETERS;
    for (size_t i = 0; i < greeks->plan->entry->parameters.count; i++) {
        if (!is_all && i != selection.parameter)
            continue;
        if (!greeks->is_asked[i])
            work_briefly(work, look_into, &(struct query){greeks, i});
        greeks->is_asked[i] = true;
        const char *reason = why_none(greeks, i);
        if (reason && !is_all)
            fail(work, ERROR_ARGUMENT, NO_SPAN, "compare two runs with different values of it",
                 "`%s` %s, so it has no Greek", name_of(greeks->plan, i), reason);
        greeks->is_skipped[i] = reason;
        struct selection own = selection;
        own.parameter = i;
        if (!reason)
            add_elements(work, greeks->plan, own, &directions);
    }
    return directions;
}

static void add_greek(struct work *work, struct greeks *greeks, struct map *names,
                      struct greek greek)
{
    const struct plan *plan = greeks->plan;
    greek.name = name_of_derivative(work, plan, greek.wanted);
    void **place = map_place_of_name(work, names, greek.name);
    if (*place)
        return;
    *place = greeks;
    if ((greeks->list.count + 1) * plan->lowered.outputs.count > LIMIT_OUTPUTS)
        fail_limit(work, NO_SPAN, "name single elements, such as `curve[3]`",
                   "all the outputs together have more than", LIMIT_OUTPUTS, "Greeks");
    PUSH(work, greeks->list, greek);
}

static void grant(struct work *work, struct greeks *greeks, struct map *names, struct wish wish)
{
    direction_list first = directions_of(work, greeks, wish.by[0]);
    direction_list second = wish.order == 2 ? directions_of(work, greeks, wish.by[1])
                                            : (direction_list){&(struct direction){0}, 1};
    bool is_named = first.count * second.count == 1 && wish.by[0].parameter != ALL_PARAMETERS;
    for (size_t i = 0; i < first.count; i++)
        for (size_t j = 0; j < second.count; j++)
            add_greek(work, greeks, names,
                      (struct greek){.wanted = {wish.order, {first.items[i], second.items[j]}},
                                     .is_named = is_named});
}

static void look_for_switches(struct work *work, void *data)
{
    struct greeks *greeks = data;
    greeks->switches_in_time = switches_in_time(work, &greeks->plan->lowered);
}

const struct greeks *greeks_new(struct work *work, const struct plan *plan,
                                struct greek_request request)
{
    size_t parameters = plan->entry->parameters.count;
    struct greeks *greeks = NEW(work, struct greeks);
    *greeks = (struct greeks){plan, request.options, NEW_ARRAY(work, struct dependence, parameters),
                              .is_asked = NEW_ARRAY(work, bool, parameters),
                              .is_skipped = NEW_ARRAY(work, bool, parameters)};
    struct map names = {0};
    for (size_t i = 0; i < request.count; i++)
        grant(work, greeks, &names, request.wishes[i]);
    work_briefly(work, look_for_switches, greeks);
    derive_greeks(work, greeks);
    return greeks;
}

void remark_on_parameters(struct work *work, const struct greeks *greeks)
{
    const struct plan *plan = greeks->plan;
    if (!plan->entry->parameters.count)
        remark(work, NOTE_NO_GREEK, NO_SPAN, "give it parameters, and their values as arguments",
               "the entry has no parameters, so it has no Greeks");
    for (size_t i = 0; i < plan->entry->parameters.count; i++) {
        const struct span *obstacle = greeks->dependences[i].obstacle;
        if (greeks->is_skipped[i])
            remark(work, NOTE_NO_GREEK, NO_SPAN, NULL, "`%s` %s, so it has no Greek",
                   name_of(plan, i), why_none(greeks, i));
        else if (obstacle && greeks->options[i].method == METHOD_ADJOINT)
            remark(work, WARNING_GREEK, *obstacle, "the default method allows for that",
                   "the adjoint by `%s` is probably wrong: it misses how `%s` moves %s here",
                   name_of(plan, i), name_of(plan, i),
                   greeks->dependences[i].sets_time   ? "a time"
                   : greeks->dependences[i].moves_fit ? "a fit"
                                                      : "a jump");
    }
}

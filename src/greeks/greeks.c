#include "greeks/greeks.h"

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "greeks/derived.h"

const char *greek_method_name(enum greek_method method)
{
    static const char *const names[] = {
        [METHOD_NONE] = "none",
        [METHOD_ADJOINT] = "adjoint",
        [METHOD_BUMP] = "bump",
        [METHOD_ONE_SIDED_BUMP] = "one-sided-bump",
        [METHOD_ADJOINT_BUMP] = "adjoint-bump",
        [METHOD_SMOOTHED_ADJOINT] = "smoothed-adjoint",
    };
    return names[method];
}

static const char *name_of(const struct model *model, size_t parameter)
{
    return model->entry->parameters.items[parameter].name;
}

const char *greek_direction_name(struct work *work, const struct model *model,
                                 struct direction direction)
{
    const char *name = name_of(model, direction.parameter);
    struct shape shape = model->shapes[direction.parameter];
    if (shape.depth == 2)
        return text_format(work, "%s[%zu][%zu]", name, direction.element / shape.lengths[1],
                           direction.element % shape.lengths[1]);
    return shape.depth ? text_format(work, "%s[%zu]", name, direction.element) : name;
}

const char *greek_name(struct work *work, const struct model *model, struct derivative derivative)
{
    const char *first = greek_direction_name(work, model, derivative.by[0]);
    return derivative.order == 1 ? first
                                 : text_format(work, "%s:%s", first,
                                               greek_direction_name(work, model, derivative.by[1]));
}

const char *greeks_why_none(const struct greeks *greeks, size_t parameter)
{
    if (greeks->model->shapes[parameter].element == ELEMENT_BOOL)
        return "is a Bool";
    if (greeks->model->filter && greeks->model->lowered.filter->reaches[parameter])
        return "reaches the filter, whose resampling jumps";
    return greeks->dependences[parameter].sets_length ? "sets a length" : NULL;
}

static void add_elements(struct work *work, const struct model *model, struct selection selection,
                         direction_list *directions)
{
    struct shape shape = model->shapes[selection.parameter];
    const char *name = name_of(model, selection.parameter);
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
    for (size_t i = 0; i < greeks->model->entry->parameters.count; i++) {
        if (!is_all && i != selection.parameter)
            continue;
        if (!greeks->is_asked[i]) {
            work_open_scope(work);
            greeks->dependences[i] = dependence_find(work, &greeks->model->lowered, i);
            work_close_scope(work);
        }
        greeks->is_asked[i] = true;
        const char *reason = greeks_why_none(greeks, i);
        if (reason && !is_all)
            fail(work, ERROR_ARGUMENT, NO_SPAN, "compare two runs with different values of it",
                 "`%s` %s, so it has no Greek", name_of(greeks->model, i), reason);
        greeks->is_skipped[i] = reason;
        struct selection own = selection;
        own.parameter = i;
        if (!reason)
            add_elements(work, greeks->model, own, &directions);
    }
    return directions;
}

static void add_greek(struct work *work, struct greeks *greeks, struct map *names,
                      struct greek greek)
{
    const struct model *model = greeks->model;
    greek.name = greek_name(work, model, greek.wanted);
    void **place = map_place_of_name(work, names, greek.name);
    if (*place)
        return;
    *place = greeks;
    if ((greeks->list.count + 1) * model->lowered.outputs.count > LIMIT_OUTPUTS)
        fail_limit(work, NO_SPAN, "name single elements, such as `curve[3]`",
                   "all the outputs together have more than", LIMIT_OUTPUTS, "Greeks");
    PUSH(work, greeks->list, greek);
}

static void add_spec(struct work *work, struct greeks *greeks, struct map *names,
                     struct greek_spec spec)
{
    direction_list first = directions_of(work, greeks, spec.by[0]);
    direction_list second = spec.order == 2 ? directions_of(work, greeks, spec.by[1])
                                            : (direction_list){&(struct direction){0}, 1};
    bool is_named = first.count * second.count == 1 && spec.by[0].parameter != ALL_PARAMETERS;
    for (size_t i = 0; i < first.count; i++)
        for (size_t j = 0; j < second.count; j++)
            add_greek(work, greeks, names,
                      (struct greek){.wanted = {spec.order, {first.items[i], second.items[j]}},
                                     .is_named = is_named});
}

struct greeks *greeks_list(struct work *work, const struct model *model,
                           struct greek_request request)
{
    size_t parameters = model->entry->parameters.count;
    struct greeks *greeks = NEW(work, struct greeks);
    *greeks =
        (struct greeks){model, request.options, NEW_ARRAY(work, struct dependence, parameters),
                        .is_asked = NEW_ARRAY(work, bool, parameters),
                        .is_skipped = NEW_ARRAY(work, bool, parameters)};
    struct map names = {0};
    for (size_t i = 0; i < request.count; i++)
        add_spec(work, greeks, &names, request.specs[i]);
    work_open_scope(work);
    greeks->dependence_on_time = dependence_on_time(work, &model->lowered);
    work_close_scope(work);
    return greeks;
}

const struct greeks *greeks_new(struct work *work, const struct model *model,
                                struct sampling sampling, struct greek_request request)
{
    struct greeks *greeks = greeks_list(work, model, request);
    greeks->sampling = sampling;
    greeks_derive(work, greeks, (struct variant){.sampling = sampling});
    return greeks;
}

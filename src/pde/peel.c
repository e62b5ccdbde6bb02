#include "pde/peel.h"

#include <math.h>

#include "base/diagnostic.h"
#include "pde/expand.h"

/* scale * product * layer */
struct part {
    struct product *product;
    double scale;
    struct layer *layer; /* NULL for 1 */
};

/* An output, or the target of a forecast, whose expectation is the sum of its parts. */
struct claim {
    LIST(struct part) parts;
    double date; /* the latest on which a part depends */
    double end;  /* it is peeled down to this date */
};

struct peeler {
    struct expander expander; /* first, so that its callback can find the rest */
    const struct unrolling *unrolling;
    LIST(struct claim *) claims;
    LIST(struct layer *) layers;
    struct map born; /* by date and value, so that equal layers are one */
};

static uint64_t axes_needed(const struct unrolling *unrolling, uint64_t kinds)
{
    uint64_t needed = 0;
    for (size_t i = 0; i < unrolling->axis_count; i++)
        needed |= axes_in(kinds) & unrolling->axes[i]->bit ? unrolling->axes[i]->needs : 0;
    return needed;
}

static struct layer *layer_of(struct peeler *peeler, struct summand summand)
{
    struct chain *chain = peeler->unrolling->chain;
    const double key[] = {peeler->expander.today, (double)summand.coefficient.term->id};
    void **place = map_place(chain->work, &peeler->born, key, sizeof key);
    if (*place)
        return *place;
    if (summand.memory && peeler->unrolling->axis_count == MOST_AXES)
        unroll_refuse_state(chain->work, summand.memory->span, MOST_AXES + 1);
    struct layer *layer = *place = NEW(chain->work, struct layer);
    uint64_t needs = axes_needed(peeler->unrolling, kinds_of(summand.coefficient));
    *layer = (struct layer){
        peeler->expander.today, summand.coefficient, summand.memory,
        leaf_new(chain, IR_STORE, peeler->layers.count, -1, KIND_LAYER | needs << AXIS_BITS),
        .last_read = INFINITY};
    facts_of(chain, layer->leaf)->layer = layer;
    PUSH(chain->work, peeler->layers, layer);
    return layer;
}

/* A layer that is only scaled goes on as it is. */
static struct part part_of(struct peeler *peeler, struct summand summand)
{
    struct part part = {summand.product, .scale = summand.coefficient.number};
    struct chain_term *term = summand.coefficient.term;
    if (!term)
        return part;
    for (part.scale = 1; term->op == IR_MULTIPLY && term->operands.count == 1;
         term = term->operands.items[0])
        part.scale *= argument_of(term, argument_of(term, 0).term != NULL).number;
    struct layer *layer = term->op == IR_STORE ? term->facts->layer : NULL;
    bool goes_on = layer && layer->memory == summand.memory &&
                   (!layer->memory || argument_of(term, 0).term->op == IR_COLUMN);
    summand.coefficient = term_value(term);
    part.layer = goes_on ? layer : layer_of(peeler, summand);
    return part;
}

static void set_parts(struct peeler *peeler, struct claim *claim, struct polynomial polynomial)
{
    claim->parts.items = NEW_ARRAY(peeler->unrolling->work, struct part, polynomial.count);
    claim->parts.count = polynomial.count;
    claim->date = -1;
    for (size_t i = 0; i < polynomial.count; i++) {
        struct summand own = polynomial.items[i];
        claim->parts.items[i] = part_of(peeler, own);
        claim->date =
            fmax(claim->date, fmax(own.product->date, own.memory ? own.memory->date : -1));
    }
}

static struct polynomial expand_claim(struct expander *expander, const struct claim *claim)
{
    struct algebra *algebra = expander->algebra;
    struct polynomial *all = NEW_ARRAY(algebra->work, struct polynomial, claim->parts.count);
    for (size_t i = 0; i < claim->parts.count; i++) {
        struct part part = claim->parts.items[i];
        all[i] = expand_product(expander, part.product);
        if (part.layer)
            all[i] = polynomial_times(algebra, all[i],
                                      expand_layer(expander, part.layer->leaf, part.layer->memory));
        all[i] = polynomial_plus(algebra, (struct polynomial){0}, all[i], part.scale);
    }
    struct polynomial sum = {0};
    for (size_t i = 0; i < claim->parts.count; i++)
        for (size_t j = 0; j < all[i].count; j++)
            polynomial_include(algebra, &sum, all[i].items[j]);
    return sum;
}

/* Returns a term that the number depends on and the state does not tell, or NULL. */
static const struct chain_term *
missing_from(const struct peeler *peeler, const struct knowledge *knowledge, struct summand summand)
{
    const struct unrolling *unrolling = peeler->unrolling;
    for (const struct product *at = summand.product; !product_is_one(at); at = at->rest)
        if (!knowledge_has(knowledge, at->first.term))
            return at->first.term;
    if (summand.memory && !knowledge_has(knowledge, summand.memory))
        return summand.memory;
    double today = peeler->expander.today;
    for (size_t i = 0; today > 0 && i < unrolling->axis_count; i++) {
        const struct axis *axis = unrolling->axes[i];
        if (axis->bit & axes_in(kinds_of(summand.coefficient)) &&
            !knowledge_has(knowledge,
                           leaf_new(unrolling->chain, IR_READ, axis->bit, today, axis->bit)))
            return axis->before;
    }
    return NULL;
}

/* The expectation given all that is known is the one wanted only if it is a function of the state.
 * That may show in the claim's parts, or only once they are expanded. */
static void require_full_state(struct peeler *peeler, const struct chain_term *forecast,
                               struct polynomial expanded)
{
    struct chain *chain = peeler->unrolling->chain;
    struct knowledge knowledge = {chain->work, .mark = ++chain->marks};
    for (size_t i = 1; i < forecast->arguments.count; i++)
        knowledge_learn(&knowledge, argument_of(forecast, i));
    const struct claim *claim = forecast->facts->claim;
    const struct chain_term *before = NULL, *after = NULL;
    for (size_t i = 0; !before && i < claim->parts.count; i++) {
        struct part part = claim->parts.items[i];
        before = missing_from(peeler, &knowledge,
                              (struct summand){part.product,
                                               term_value(part.layer ? part.layer->leaf : NULL),
                                               part.layer ? part.layer->memory : NULL});
    }
    for (size_t i = 0; !after && i < expanded.count; i++)
        after = missing_from(peeler, &knowledge, expanded.items[i]);
    if (!before || !after)
        return;
    const struct axis *axis = before->op == IR_READ ? before->facts->axis : NULL;
    refuse(chain->work, forecast->span, "add it to the state, or price this by Monte Carlo",
           "the state of this forecast omits %s, which its target depends on",
           axis ? text_format(chain->work, "a variable of the process in line %u",
                              span_position(*axis->span).line)
                : text_format(chain->work, "a number from line %u",
                              span_position(*before->span).line));
}

static struct polynomial forecast(struct expander *expander, struct chain_term *term)
{
    struct polynomial expanded = expand_claim(expander, term->facts->claim);
    if (term->arguments.count > 1)
        require_full_state((struct peeler *)expander, term, expanded);
    return expanded;
}

static struct claim *add_claim(struct peeler *peeler, struct chain_value value, double end)
{
    struct claim *claim = NEW(peeler->unrolling->work, struct claim);
    claim->end = end;
    set_parts(peeler, claim, polynomial_older(peeler->expander.algebra, value));
    PUSH(peeler->unrolling->work, peeler->claims, claim);
    return claim;
}

static void note_reads(struct chain *chain, const struct chain_value *values, size_t count,
                       double date)
{
    term_list terms = terms_under(chain, values, count);
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i]->op == IR_STORE)
            terms.items[i]->facts->layer->last_read =
                fmin(terms.items[i]->facts->layer->last_read, date);
}

static struct peeling needed_layers(const struct peeler *peeler, struct chain_value *outputs)
{
    struct chain *chain = peeler->unrolling->chain;
    struct peeling peeling = {.outputs = outputs};
    note_reads(chain, outputs, peeler->unrolling->outputs.count, 0);
    for (size_t i = peeler->layers.count; i-- > 0;)
        if (isfinite(peeler->layers.items[i]->last_read))
            note_reads(chain, &peeler->layers.items[i]->value, 1, peeler->layers.items[i]->date);
    for (size_t i = 0; i < peeler->layers.count; i++) {
        peeler->layers.items[i]->place = peeling.layers.count;
        if (isfinite(peeler->layers.items[i]->last_read))
            PUSH(chain->work, peeling.layers, peeler->layers.items[i]);
    }
    return peeling;
}

struct peeling peel(const struct unrolling *unrolling)
{
    struct chain *chain = unrolling->chain;
    const struct ir_environment *environment = unrolling->environment;
    struct peeler peeler = {{algebra_new(chain), .forecast = forecast}, .unrolling = unrolling};
    size_t count = unrolling->outputs.count;
    for (size_t i = 0; i < count; i++)
        add_claim(&peeler, unrolling->outputs.items[i], 0);
    term_list terms = terms_under(chain, unrolling->outputs.items, count);
    for (size_t i = 0; i < terms.count; i++)
        if (terms.items[i]->op == IR_EXPECTED)
            facts_of(chain, terms.items[i])->claim =
                add_claim(&peeler, argument_of(terms.items[i], 0), terms.items[i]->date);

    for (;;) {
        double today = 0;
        for (size_t i = 0; i < peeler.claims.count; i++)
            if (peeler.claims.items[i]->date > peeler.claims.items[i]->end)
                today = fmax(today, peeler.claims.items[i]->date);
        peeler.expander.today = today;
        if (today == 0)
            break;
        if (environment->should_stop(environment->data))
            work_stop(chain->work, SPL_CANCELLED);
        for (size_t i = 0; i < peeler.claims.count; i++) {
            struct claim *claim = peeler.claims.items[i];
            if (claim->date == today && today > claim->end)
                set_parts(&peeler, claim, expand_claim(&peeler.expander, claim));
        }
    }
    struct chain_value *outputs = NEW_ARRAY(chain->work, struct chain_value, count);
    for (size_t i = 0; i < count; i++)
        outputs[i] = polynomial_plain(peeler.expander.algebra,
                                      expand_claim(&peeler.expander, peeler.claims.items[i]))
                         .coefficient;
    return needed_layers(&peeler, outputs);
}

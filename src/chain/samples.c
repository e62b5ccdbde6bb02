/* When a sample that is drawn outside any process becomes known. It has no time of its own: it may
 * be a strike, or the shock of a later date, or a default time. So a term that is made from one is
 * known from the first date whose numbers let it be worked out on every path. A sum of two does
 * not tell either. Nor is the size of a jump that may not have come yet known, though the jump so
 * far is.
 *
 * A threshold, which is compared with something new at a later date, is never known. Only the
 * results of its comparisons are. */
#include <math.h>

#include "chain/terms.h"

/* A search that ends early only leaves a sample unknown. */
enum { MOST_GATES = 64, MOST_VISITS = 400 };

static void note_side(const struct chain_term *side, double date, size_t mark)
{
    struct chain_term *root = side->root;
    root->is_threshold |= root->compared == mark && root->compared_at != date && root->date == 0;
    root->compared = mark;
    root->compared_at = date;
}

/* A test may also be written as `hazard t - limit > 0`, or as `min defaultTime t`. */
static void note_test(const struct chain_term *term, double date, size_t mark)
{
    bool is_test =
        ir_compares(term->op) || ((term->op == IR_MIN || term->op == IR_MAX) && term->date == 0);
    for (size_t i = 0; is_test && i < term->operands.count; i++) {
        const struct chain_term *side = term->operands.items[i];
        note_side(side, date, mark);
        for (size_t j = 0; side->op == IR_SUBTRACT && j < side->operands.count; j++)
            note_side(side->operands.items[j], date, mark);
    }
}

static bool tests_threshold(const struct chain_term *term)
{
    bool does = false;
    for (size_t i = 0; ir_compares(term->op) && i < term->operands.count; i++) {
        const struct chain_term *side = term->operands.items[i];
        does |= side->root->is_threshold;
        for (size_t j = 0; side->op == IR_SUBTRACT && j < side->operands.count; j++)
            does |= side->operands.items[j]->root->is_threshold;
    }
    return does;
}

/* Whether the term uses that one of its random operands on only some paths. */
static bool may_skip(const struct chain_term *term, size_t place)
{
    struct chain_term *const *operands = term->operands.items;
    bool are_two = term->operands.count == 2;
    switch (term->op) {
    case IR_CHOOSE:
    case IR_PICK:
        return place > 0;
    case IR_LOOKUP:
    case IR_READ:
        return are_two && place == 0;
    case IR_POWER:
        return are_two && place == 0 && operands[1]->is_switch;
    case IR_MULTIPLY:
        return are_two && operands[1 - place]->is_switch;
    case IR_AND:
    case IR_OR:
        return are_two;
    default:
        return false;
    }
}

/* A search of the terms with samples, from one sight after another. */
struct search {
    struct work *work;
    size_t mark;
    term_list terms;
};

static void reach(struct search *search, struct chain_term *term, double date)
{
    if (!term || !term->has_sample || term->shown == search->mark)
        return;
    term->shown = search->mark;
    term->shown_at = date;
    PUSH(search->work, search->terms, term);
}

/* Sets when each term is first used on any path. */
static term_list find_terms(struct work *work, const struct chain_sight *sights, size_t count,
                            size_t mark)
{
    struct search search = {work, .mark = mark};
    for (const struct chain_sight *sight = sights; sight < sights + count; sight++) {
        size_t done = search.terms.count;
        for (size_t i = 0; i < sight->count; i++)
            reach(&search, sight->values[i].term, sight->date);
        for (; done < search.terms.count; done++) {
            const struct chain_term *term = search.terms.items[done];
            note_test(term, sight->date, mark);
            for (size_t i = 0; i < term->operands.count; i++)
                reach(&search, term->operands.items[i], sight->date);
        }
    }
    terms_sort(search.terms);
    return search.terms;
}

/* The terms that are shown by one sight, and may yet tell an operand. */
struct showing {
    struct work *work;
    double date;
    term_list terms;
};

static void show(struct showing *showing, struct chain_term *term)
{
    if (!term || !term->has_sample || term->shown_at <= showing->date)
        return;
    term->shown_at = showing->date;
    PUSH(showing->work, showing->terms, term);
}

/* Whether it is shown, or follows from what is. */
static bool follows(struct chain_term *term, double date, size_t *visits)
{
    if (!term->has_sample || term->shown_at <= date)
        return true;
    bool does = term->operands.count && ++*visits < MOST_VISITS;
    for (size_t i = term->operands.count; does && i-- > 0;)
        does = follows(term->operands.items[i], date, visits);
    if (does)
        term->shown_at = date;
    return does;
}

static bool loses_nothing(const struct chain_term *term)
{
    bool scales = term->op == IR_MULTIPLY || term->op == IR_DIVIDE || term->op == IR_POWER;
    for (size_t i = 0; scales && i < term->operands.count; i++)
        scales = !term->operands.items[i]->is_switch;
    return term->is_invertible || term->op == IR_NORMAL_CDF || scales;
}

/* Whether all that is unknown of a term comes from one number, by arithmetic that loses nothing. A
 * volatility is such a number, though it enters a stock twice. */
static bool has_one_source(struct chain_term *term, double date, struct chain_term **source,
                           size_t *visits)
{
    if (follows(term, date, &(size_t){0}))
        return true;
    if (!loses_nothing(term)) {
        *source = *source ? *source : term;
        return *source == term;
    }
    bool has = ++*visits < MOST_VISITS;
    for (size_t i = 0; has && i < term->operands.count; i++)
        has = has_one_source(term->operands.items[i], date, source, visits);
    return has;
}

/* What a shown term tells, if anything. A choice tells its condition, unless it mixes two
 * unknown values. */
static struct chain_term *told_by(const struct chain_term *term, double date)
{
    size_t unknowns = 0, first = 0;
    for (size_t i = term->operands.count; i-- > 0;)
        if (!follows(term->operands.items[i], date, &(size_t){0})) {
            unknowns++;
            first = i;
        }
    if (!unknowns)
        return NULL;
    if (term->op == IR_CHOOSE || term->op == IR_PICK)
        return first == 0 && unknowns < IR_MOST_OPERANDS ? *term->operands.items : NULL;
    if (unknowns == 1 && (term->is_invertible || term->op == IR_MULTIPLY))
        return may_skip(term, first) ? NULL : term->operands.items[first];
    struct chain_term *source = NULL;
    bool tells = loses_nothing(term);
    for (size_t i = 0; tells && i < term->operands.count; i++)
        tells = has_one_source(term->operands.items[i], date, &source, &(size_t){0});
    return tells ? source : NULL;
}

static void work_out(struct showing *showing)
{
    for (bool has_news = true; has_news;) {
        has_news = false;
        for (size_t i = 0; i < showing->terms.count; i++) {
            struct chain_term *told = told_by(showing->terms.items[i], showing->date);
            show(showing, told);
            has_news |= told != NULL;
        }
    }
}

/* A holder decides only where the payoff is not 0, and there its gates skip nothing. */
static void show_payoff(struct showing *showing, struct chain_term *payoff)
{
    struct work *work = showing->work;
    term_list nonzero = {0};
    PUSH(work, nonzero, payoff);
    for (size_t i = 0; i < nonzero.count && i < MOST_GATES; i++) {
        const struct chain_term *term = nonzero.items[i];
        for (size_t j = 0; term->is_gate && j < term->operands.count; j++) {
            show(showing, term->operands.items[j]);
            PUSH(work, nonzero, term->operands.items[j]);
        }
    }
}

static void hide_untold(struct work *work, term_list terms, const struct chain_sight *sights,
                        size_t count)
{
    for (size_t i = 0; i < terms.count; i++)
        if (!tests_threshold(terms.items[i]))
            terms.items[i]->shown_at = INFINITY;
    for (const struct chain_sight *sight = sights; sight < sights + count; sight++) {
        struct showing showing = {work, .date = sight->date};
        for (size_t i = 0; i < sight->count; i++)
            show(&showing, sight->values[i].term);
        if (sight->ends_with_payoff && is_random(sight->values[sight->count - 1]))
            show_payoff(&showing, sight->values[sight->count - 1].term);
        work_out(&showing);
    }
}

/* What is made from a threshold, other than by comparing it, would give it away. */
static void hide_thresholds(term_list terms, size_t hidden)
{
    for (size_t i = terms.count; i-- > 0;)
        for (size_t j = 0; terms.items[i]->is_threshold && j < terms.items[i]->operands.count; j++)
            terms.items[i]->operands.items[j]->is_threshold = true;
    for (size_t i = 0; i < terms.count; i++) {
        struct chain_term *term = terms.items[i];
        bool is_hidden = term->is_threshold;
        for (size_t j = 0; !ir_compares(term->op) && j < term->operands.count; j++)
            is_hidden |= term->operands.items[j]->visit == hidden && !may_skip(term, j);
        if (is_hidden) {
            term->visit = hidden;
            term->shown_at = INFINITY;
        }
    }
}

void samples_show(struct chain *chain, const struct chain_sight *sights, size_t count, size_t mark)
{
    term_list terms = find_terms(chain->work, sights, count, mark);
    hide_untold(chain->work, terms, sights, count);
    hide_thresholds(terms, ++chain->marks);
}

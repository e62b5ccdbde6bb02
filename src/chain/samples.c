/* When a sample that is drawn outside any process becomes known. It has no time of its own: it may
 * be a strike, or the shock of a later date, or a default time. So a term that is made from one is
 * known from the first date whose numbers use it.
 *
 * A threshold, which is compared with something new at a later date, is never known. Only the
 * results of its comparisons are. */
#include <math.h>

#include "chain/terms.h"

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

static void reach(struct chain *chain, term_list *terms, struct chain_term *term, double date,
                  size_t mark)
{
    if (!term || !term->has_sample || term->shown == mark)
        return;
    term->shown = mark;
    term->shown_at = date;
    PUSH(chain->work, *terms, term);
}

static void hide_thresholds(term_list terms)
{
    terms_sort(terms);
    for (size_t i = terms.count; i-- > 0;)
        for (size_t j = 0; terms.items[i]->is_threshold && j < terms.items[i]->operands.count; j++)
            terms.items[i]->operands.items[j]->is_threshold = true;
    for (size_t i = 0; i < terms.count; i++) {
        struct chain_term *term = terms.items[i];
        for (size_t j = 0; !ir_compares(term->op) && j < term->operands.count; j++)
            if (term->operands.items[j]->has_sample)
                term->shown_at = fmax(term->shown_at, term->operands.items[j]->shown_at);
        if (term->is_threshold)
            term->shown_at = INFINITY;
    }
}

void samples_show(struct chain *chain, const struct chain_sight *sights, size_t count, size_t mark)
{
    term_list terms = {0};
    for (const struct chain_sight *sight = sights; sight < sights + count; sight++) {
        size_t done = terms.count;
        for (size_t i = 0; i < sight->count; i++)
            reach(chain, &terms, sight->values[i].term, sight->date, mark);
        for (; done < terms.count; done++) {
            const struct chain_term *term = terms.items[done];
            note_test(term, sight->date, mark);
            for (size_t i = 0; i < term->operands.count; i++)
                reach(chain, &terms, term->operands.items[i], sight->date, mark);
        }
    }
    hide_thresholds(terms);
}

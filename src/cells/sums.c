/* Whether the numbers of a row are sums or means of those above it. */
#include <math.h>

#include "scan.h"

/* Rounding errors mostly cancel in a long sum. */
static double slack(struct numeral total, double terms, double unit)
{
    return (total.unit + unit * (terms < 4 ? terms : 2 * sqrt(terms))) / 2;
}

static bool is_exact(double value, double wanted)
{
    return fabs(value - wanted) < 1e-9 * fabs(value);
}

/* Small whole numbers would add up to anything, if they were taken as rounded. */
bool adds_up(struct numeral total, double sum, double terms, double unit)
{
    double allowed = slack(total, terms, unit);
    return total.value == sum || is_exact(total.value, sum) ||
           (fabs(total.value - sum) <= allowed && fabs(total.value) > 2 * TELLING * allowed);
}

static void match_sum(struct match *match, const struct figures *figures, struct numeral number,
                      struct running terms)
{
    if (match->sums || !terms.count || number.value == 0 ||
        !adds_up(number, terms.sum, terms.count, figures->unit))
        return;
    double target = is_exact(number.value, terms.sum)
                        ? figures->step
                        : 2 * slack(number, terms.count, figures->unit);
    match->sums = 1;
    match->terms = terms.count;
    match->odds = fmax(fabs(number.value) / target, 1);
}

static bool is_mean(struct numeral number, struct running terms, double unit)
{
    double mean = terms.sum / terms.count, allowed = (number.unit + unit) / 2;
    return terms.count > 1 && fabs(number.value - mean) <= fmin(allowed, fabs(mean) / TELLING);
}

static struct match match_number(const struct scan *scan, const struct row *row,
                                 const struct figures *figures, struct numeral number)
{
    struct match match = {.odds = 1};
    double value = number.value;
    struct running all = figures->all, before = figures->at[BEFORE_HELD];
    if (row->is_top)
        all = (struct running){all.sum - value, all.count - 1};
    match_sum(&match, figures, number, all);
    for (enum point point = row->summary ? 0 : AFTER_SUSPECT; !row->is_top && point < TOP; point++)
        if (figures->at[point].count)
            match_sum(&match, figures, number,
                      (struct running){all.sum - figures->at[point].sum,
                                       all.count - figures->at[point].count});
    if (!match.sums && scan->held_count && !row->is_top) {
        match_sum(&match, figures, number, before);
        match.skips_held = match.sums;
    }
    bool is_extreme = value == figures->least || value == figures->most;
    bool is_in_range = is_extreme ? !row->is_top || figures->least == figures->most
                                  : figures->least < value && value < figures->most;
    match.misses = !match.sums && !is_in_range && (value != 0 || all.sum != 0);
    match.means = row->summary == SUMMARY_EXTREME
                      ? is_extreme
                      : is_mean(number, all, figures->unit) ||
                            (scan->held_count && is_mean(number, before, figures->unit));
    match.varies = match.means && figures->least < figures->most;
    match.is_less_round = number.unit < figures->unit ||
                          (match.varies && fabs(remainder(value, figures->step)) > number.unit / 2);
    /* Each level of subtotals that passed for data adds the total once more. */
    for (int times = 2; row->summary && value != 0 && times <= LEVELS && times < all.count; times++)
        match.is_counted_again |= adds_up(number, all.sum / times, all.count, figures->unit);
    return match;
}

struct match match_row(const struct scan *scan, const struct row *row)
{
    struct match all = {.odds = 1};
    for (size_t i = 0; i < row->width; i++) {
        const struct tally *column = &scan->columns[i];
        const struct numeral *numbers = row->cells[i].numbers;
        if (row->cells[i].kind != CELL_NUMBER || !column->cells[CELL_NUMBER])
            continue;
        struct match one = match_number(scan, row, &column->figures[0], numbers[0]);
        if (!one.sums && (numbers[0].value != numbers[1].value ||
                          column->figures[0].all.sum != column->figures[1].all.sum)) {
            struct match other = match_number(scan, row, &column->figures[1], numbers[1]);
            one = other.sums || other.means || other.misses < one.misses ? other : one;
        }
        all.numbers++;
        all.sums += one.sums;
        all.means += one.means;
        all.misses += one.misses;
        all.terms = fmax(all.terms, one.terms);
        all.odds *= one.odds;
        all.skips_held |= one.skips_held;
        all.varies |= one.varies;
        all.is_less_round |= one.is_less_round;
        all.is_counted_again |= one.is_counted_again;
    }
    return all;
}

/* Figures, rounded for people. */
#include <math.h>

#include "report.h"

enum { FEWEST_DIGITS = 4, ERROR_DIGITS = 2, DIFFERENCE_DIGITS = 6, MOST_DIGITS = 15 };

static int magnitude(double value)
{
    return value == 0 ? 0 : (int)floor(log10(fabs(value)));
}

/* Rounded at the digit for 10^place. */
static struct digits rounded(double value, int place)
{
    struct digits digits;
    int significant = magnitude(value) - place + 1;
    if (significant > MOST_DIGITS)
        place += significant - MOST_DIGITS;
    if (value == 0)
        snprintf(digits.text, sizeof digits.text, "0");
    else if (magnitude(value) < -6 || magnitude(value) >= MOST_DIGITS)
        snprintf(digits.text, sizeof digits.text, "%.*e",
                 magnitude(value) > place ? magnitude(value) - place : 0, value);
    else
        snprintf(digits.text, sizeof digits.text, "%.*f", place < 0 ? -place : 0, value);
    return digits;
}

static struct digits significant(double value, int count)
{
    return rounded(value, magnitude(value) - count + 1);
}

static struct digits unrounded(double value)
{
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%.*g", MOST_DIGITS, value + 0.0);
    return digits;
}

struct digits rounded_beside(double value, double estimate, double error)
{
    if (!isfinite(value) || error == 0)
        return isnan(value) ? (struct digits){"?"} : unrounded(value);
    int place = magnitude(estimate) - FEWEST_DIGITS + 1;
    if (isfinite(error) && (fabs(estimate) <= error || magnitude(error) - ERROR_DIGITS + 1 < place))
        place = magnitude(error) - ERROR_DIGITS + 1;
    return rounded(value, place);
}

/* An estimate, and what the figures after it say of its precision. */
struct estimate {
    const spl_figure *figure;
    double value;
    double error;      /* an error with no bound would leave the digits to chance, so not that */
    double last_error; /* the one to rely on */
    bool is_difference;
};

static bool is_estimate(const spl_figure *figure)
{
    return spl_figure_role(figure) == SPL_ROLE_ESTIMATE || spl_figure_role(figure) == SPL_ROLE_BIAS;
}

static struct estimate estimate_at(const spl_result *result, size_t index)
{
    while (index && !is_estimate(spl_result_figure(result, index)))
        index--;
    const spl_figure *first = spl_result_figure(result, index), *figure = NULL;
    struct estimate estimate = {first, spl_result_number(result, first), NAN, .last_error = NAN};
    bool has_error = false;
    double width = 0;
    while (figures_go_together(first, figure = spl_result_figure(result, ++index)) &&
           !is_estimate(figure)) {
        spl_role role = spl_figure_role(figure);
        double number = spl_result_number(result, figure);
        if (role == SPL_ROLE_ERROR) {
            estimate.error = isfinite(number) || !has_error ? number : estimate.error;
            estimate.last_error = number;
            has_error = true;
        }
        width += role == SPL_ROLE_HIGH ? number : role == SPL_ROLE_LOW ? -number : 0;
        estimate.is_difference |= role == SPL_ROLE_BUMP && !isnan(number);
    }
    /* A 95% interval is about four standard errors wide. */
    estimate.error = has_error ? estimate.error : width / 4;
    return estimate;
}

static struct digits rounded_estimate(const spl_result *result, double number,
                                      struct estimate estimate)
{
    if (!spl_result_is_random(result) && spl_figure_item(estimate.figure) == SPL_NONE &&
        spl_result_output_type(result, spl_figure_output(estimate.figure)) == SPL_TYPE_BOOL)
        return number != 0 ? (struct digits){"True"} : (struct digits){"False"};
    /* Even without noise, a difference is not exact. */
    if (estimate.is_difference && estimate.error == 0 && isfinite(number))
        return significant(number, DIFFERENCE_DIGITS);
    return rounded_beside(number, estimate.value, estimate.error);
}

struct digits rounded_figure(const spl_result *result, size_t index)
{
    static const struct digits unknown = {"?"};
    double number = spl_result_number(result, spl_result_figure(result, index));
    struct estimate estimate = estimate_at(result, index);
    struct digits digits = {""};
    switch (spl_figure_role(spl_result_figure(result, index))) {
    case SPL_ROLE_ESTIMATE:
    case SPL_ROLE_LOW:
    case SPL_ROLE_HIGH:
        return rounded_estimate(result, number, estimate);
    case SPL_ROLE_BIAS:
        if (isnan(number))
            return unknown;
        return estimate.error > 0 ? rounded(number, magnitude(estimate.error) - ERROR_DIGITS + 1)
                                  : significant(number, FEWEST_DIGITS);
    case SPL_ROLE_STDDEV:
        return number == 0 && estimate.last_error != 0 ? unknown
                                                       : significant(number, FEWEST_DIGITS);
    case SPL_ROLE_ERROR:
        return isfinite(number) ? significant(number, ERROR_DIGITS) : unknown;
    case SPL_ROLE_LEVEL:
        snprintf(digits.text, sizeof digits.text, "%.12g%%", 100 * number);
        return digits;
    case SPL_ROLE_GAP:
        snprintf(digits.text, sizeof digits.text, "%+.1f", number);
        return isfinite(number) ? digits : unknown;
    case SPL_ROLE_BUMP:
        if (!isnan(number))
            snprintf(digits.text, sizeof digits.text, "%.4g", number);
        return digits;
    default:
        return unrounded(number);
    }
}

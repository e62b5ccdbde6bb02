#include "number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* No double needs more digits than this to be rounded correctly. */
enum { MOST_DIGITS = 800, EXACT_DIGITS = 15, EXACT_POWER = 22, LARGEST_EXPONENT = 100000 };

struct decimal {
    const char *at;
    char digits[MOST_DIGITS + 16];
    int count, exponent;
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Takes one of the words, of a list that ends with NULL. */
static bool take(struct decimal *number, const char *const *words)
{
    for (; *words; words++) {
        if (**words == *number->at && strncmp(number->at, *words, strlen(*words)) == 0) {
            number->at += strlen(*words);
            return true;
        }
    }
    return false;
}

static const char *const minus_signs[] = {"-", "−", "–", NULL};
static const char *const spaces[] = {" ", "\u00a0", "\u2009", "\u202f", NULL};
static const char *const apostrophes[] = {"'", "’", "_", NULL};
static const char *const currencies[] = {"$", "€", "£", "¥", NULL};

static bool take_char(struct decimal *number, char c)
{
    bool is_there = *number->at == c;
    number->at += is_there;
    return is_there;
}

static int take_digits(struct decimal *number)
{
    int count = 0;
    for (; is_digit(*number->at) && number->count < MOST_DIGITS; count++)
        number->digits[number->count++] = *number->at++;
    return count;
}

/* Groups have three digits, or in the Indian way two before the last: 12,34,567. */
static bool take_whole_part(struct decimal *number, char mark)
{
    int first = take_digits(number), last = 3;
    for (char separator = '\0'; first;) {
        const char *before = number->at;
        if (!(take_char(number, mark == '.' ? ',' : '.') || take(number, spaces) ||
              take(number, apostrophes)) ||
            !is_digit(*number->at)) {
            number->at = before;
            break;
        }
        if (first > 3 || number->digits[0] == '0' || (separator && separator != *before))
            return false;
        separator = *before;
        last = take_digits(number);
        if (last != 3 && (last != 2 || separator != ',' || first > 2))
            return false;
    }
    return last == 3;
}

static bool take_exponent(struct decimal *number)
{
    if (!take_char(number, 'e') && !take_char(number, 'E'))
        return true;
    bool is_negative = !take_char(number, '+') && take(number, minus_signs);
    const char *first = number->at;
    int size = 0;
    for (; is_digit(*number->at); number->at++)
        size = size < LARGEST_EXPONENT ? 10 * size + (*number->at - '0') : size;
    number->exponent += is_negative ? -size : size;
    return number->at > first;
}

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Few digits and a small power of ten are both exact, so one operation rounds them correctly
 * (Clinger, 1990). With strtod alone, a Black-Scholes book takes 23% more instructions. */
static double value_of(struct decimal *number)
{
    int power = abs(number->exponent);
    if (number->count > EXACT_DIGITS || power > EXACT_POWER || FLT_EVAL_METHOD != 0) {
        snprintf(number->digits + number->count, sizeof number->digits - (size_t)number->count,
                 "e%d", number->exponent);
        double value = strtod(number->digits, NULL);
        return isinf(value) ? NAN : value;
    }
    int64_t whole = 0;
    for (int i = 0; i < number->count; i++)
        whole = 10 * whole + (number->digits[i] - '0');
    return number->exponent < 0 ? (double)whole / powers[power] : (double)whole * powers[power];
}

static struct numeral numeral_of(struct decimal *number, bool is_negative)
{
    double power =
        powers[abs(number->exponent) < EXACT_POWER ? abs(number->exponent) : EXACT_POWER];
    return (struct numeral){(is_negative ? -1 : 1) * value_of(number),
                            number->exponent < 0 ? 1 / power : power};
}

static bool take_currency(struct decimal *number)
{
    bool is_there = take(number, currencies);
    while (is_there && take(number, spaces))
        continue;
    return is_there;
}

static bool take_magnitude(struct decimal *number, char mark, bool has_currency)
{
    if (!take_whole_part(number, mark))
        return false;
    if (take_char(number, mark))
        number->exponent = -take_digits(number);
    if (!number->count || !take_exponent(number))
        return false;
    take(number, spaces);
    if (!has_currency && !take_currency(number) && take_char(number, '%'))
        number->exponent -= 2;
    return true;
}

/* Most cells are just digits and a mark. */
static bool take_plain(struct decimal *number, char mark)
{
    take_digits(number);
    if (take_char(number, mark))
        number->exponent = -take_digits(number);
    return number->count && !*number->at;
}

static void start(struct decimal *number, const char *text)
{
    number->at = text;
    number->count = number->exponent = 0;
}

/* The accounting format writes zero as a dash beside the currency. */
static bool is_dash_for_zero(const char *text)
{
    struct decimal number;
    start(&number, text);
    bool has_currency = take_currency(&number);
    if (!take(&number, minus_signs))
        return false;
    while (take(&number, spaces))
        continue;
    return (has_currency || take_currency(&number)) && !*number.at;
}

static bool read_numeral(const char *text, char mark, struct numeral *value)
{
    struct decimal number;
    start(&number, text);
    if (take_plain(&number, mark)) {
        if (value)
            *value = numeral_of(&number, false);
        return true;
    }
    if (!number.count && is_dash_for_zero(text))
        return read_numeral("0", mark, value);
    start(&number, text);
    bool has_currency = take_currency(&number), is_bracketed = take_char(&number, '(');
    bool is_negative = is_bracketed || take(&number, minus_signs);
    bool is_signed = is_negative || take_char(&number, '+');
    has_currency = has_currency || take_currency(&number);
    bool is_infinite =
        !is_digit(*number.at) && !is_bracketed &&
        (strcasecmp(number.at, "inf") == 0 || strcasecmp(number.at, "infinity") == 0);
    if (!is_infinite) {
        if (!take_magnitude(&number, mark, has_currency))
            return false;
        /* Ledgers put the sign last. */
        is_negative |= !is_signed && take(&number, minus_signs);
        if ((is_bracketed && !take_char(&number, ')')) || *number.at)
            return false;
    }
    if (value)
        *value = is_infinite ? (struct numeral){is_negative ? -INFINITY : INFINITY, 1}
                             : numeral_of(&number, is_negative);
    return true;
}

bool number_read(const char *text, char mark, double *value)
{
    struct numeral number;
    bool is_number = read_numeral(text, mark, value ? &number : NULL);
    if (is_number && value)
        *value = number.value;
    return is_number;
}

enum number_marks number_survey(const char *text, struct numeral numbers[MARKS])
{
    if (*text >= 'A' && *text <= 'z' && *text != 'i' && *text != 'I')
        return NOT_A_NUMBER;
    /* A point that three digits do not follow groups no thousands. */
    struct decimal number;
    start(&number, text + (*text == '-'));
    bool is_plain = take_plain(&number, '.');
    bool is_percentage = number.count && number.at[0] == '%' && !number.at[1];
    if ((is_plain || is_percentage) && number.exponent != -3 && number.at[-1] != '.') {
        enum number_marks marks = number.exponent ? NUMBER_WITH_POINT : NUMBER_UNMARKED;
        number.exponent -= 2 * is_percentage;
        if (numbers)
            numbers[0] = numbers[1] = numeral_of(&number, *text == '-');
        return marks;
    }
    bool is_marked = strpbrk(text, ".,"), with_point = read_numeral(text, '.', numbers);
    bool with_comma = is_marked && read_numeral(text, ',', numbers ? numbers + 1 : NULL);
    if (with_point == with_comma)
        return with_point ? NUMBER_DOUBTFUL : NOT_A_NUMBER;
    if (numbers)
        numbers[with_point] = numbers[with_comma];
    return with_comma ? NUMBER_WITH_COMMA : is_marked ? NUMBER_WITH_POINT : NUMBER_UNMARKED;
}

enum number_marks number_marks(const char *text)
{
    return number_survey(text, NULL);
}

/* The shortest digits that read back as the same double. A book may print millions of them, so
 * those of ordinary size are found in integers: with snprintf, a Black-Scholes book takes 64% more
 * instructions. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "digits.h"

static struct digits by_trial(double value)
{
    struct digits digits;
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (strtod(digits.text, NULL) == value)
            break;
    }
    return digits;
}

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 wide;

/* For a value from 1e-14 to 1e15, scaled by 10^k to 17 or 18 digits. In quarters of its last place
 * it has 55 bits and 5^k at most 72, so it and the midpoints to its neighbours are exact. The
 * answer is the number between those midpoints that ends in most zeros. */
static uint64_t shortest(double value, int *exponent)
{
    int binary = 0;
    uint64_t quarters = (uint64_t)(frexp(value, &binary) * 0x1p55);
    int k = 16 - (int)floor((binary - 1) * 0.30102999566398120), shift = 55 - binary - k;
    wide fives = 1;
    for (int i = 0; i < k; i++)
        fives *= 5;
    uint64_t below = quarters - (quarters == UINT64_C(1) << 54 ? 1 : 2);
    uint64_t low = (uint64_t)(below * fives >> shift) + 1;
    uint64_t high = (uint64_t)(((quarters + 2) * fives - 1) >> shift);
    uint64_t unit = 1;
    for (*exponent = -k; (low + 9) / 10 <= high / 10; ++*exponent) {
        low = (low + 9) / 10;
        high /= 10;
        unit *= 10;
    }
    uint64_t nearest = ((uint64_t)(quarters * fives >> (shift - 1)) + unit) / (2 * unit);
    return nearest < low ? low : nearest > high ? high : nearest;
}

/* Laid out as %g would. */
static void lay_out(char *to, uint64_t number, int exponent)
{
    char reversed[20];
    int count = 0;
    for (; number; number /= 10)
        reversed[count++] = (char)('0' + number % 10);
    int magnitude = count - 1 + exponent;
    bool is_scientific = magnitude < -4;
    int last = is_scientific ? 1 - count : exponent, first = last + count - 1;
    for (int place = first > 0 ? first : 0; place >= last || place >= 0; place--) {
        if (place == -1)
            *to++ = '.';
        *to++ = place <= first && place >= last ? reversed[place - last] : '0';
    }
    *to = '\0';
    if (is_scientific)
        snprintf(to, sizeof "e-99", "e-%02u", (unsigned)-magnitude % 100);
}

#endif

struct digits exact_digits(double value)
{
#ifdef __SIZEOF_INT128__
    if (fabs(value) >= 1e-14 && fabs(value) < 1e15) {
        struct digits digits = {"-"};
        int exponent = 0;
        uint64_t number = shortest(fabs(value), &exponent);
        lay_out(digits.text + (value < 0), number, exponent);
        return digits;
    }
#endif
    return by_trial(value);
}

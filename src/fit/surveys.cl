/* What is found out about a run of numbers. The host joins the findings of the runs in order. */

/* Observations are taken a chunk at a time, which stays in the cache and makes vector code. */
#define CHUNK 256
#define SURVEY_RUN 2048
#define EXTREMES 16

/* Unlike fmin and fmax, these are single instructions. */
INLINE double lesser(double a, double b)
{
    return a < b ? a : b;
}

INLINE double greater(double a, double b)
{
    return a > b ? a : b;
}

struct range {
    double lowest, highest;
};

/* Of the numbers that lie within some bounds. The sums are of their distances from the lower one. */
struct survey {
    struct range range;
    double count, sum, squares;
};

INLINE struct survey surveys_join(struct survey a, struct survey b)
{
    struct survey both = {{lesser(a.range.lowest, b.range.lowest), greater(a.range.highest, b.range.highest)},
                          a.count + b.count, a.sum + b.sum, a.squares + b.squares};
    return both;
}

/* Distances are multiplied by `scale`. */
INLINE struct survey survey_numbers(GLOBAL const double *numbers, size_t count, struct range bounds, double scale)
{
    struct survey all = {{INFINITE, -INFINITE}, 0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        const double number = numbers[i], distance = (number - bounds.lowest) * scale;
        const struct survey own = {{number, number}, 1, distance, distance * distance};
        if (number >= bounds.lowest && number <= bounds.highest)
            all = surveys_join(all, own);
    }
    return all;
}

/* The same, sooner, for the range alone of numbers that are not NaN. */
INLINE struct survey survey_range(GLOBAL const double *numbers, size_t count)
{
    double lowest[STRANDS], highest[STRANDS];
    for (size_t i = 0; i < STRANDS; i++)
        lowest[i] = highest[i] = numbers[0];
    size_t first = 0;
    for (; first + STRANDS <= count; first += STRANDS) {
        for (size_t i = 0; i < STRANDS; i++) {
            lowest[i] = lesser(lowest[i], numbers[first + i]);
            highest[i] = greater(highest[i], numbers[first + i]);
        }
    }
    struct survey all = {{INFINITE, -INFINITE}, (double)count, 0, 0};
    for (size_t i = 0; i < STRANDS; i++) {
        const double last = numbers[first + i < count ? first + i : 0];
        all.range.lowest = lesser(all.range.lowest, lesser(lowest[i], last));
        all.range.highest = greater(all.range.highest, greater(highest[i], last));
    }
    return all;
}

struct extremes {
    double largest[EXTREMES]; /* falling */
    double target;            /* where the largest is first met */
};

INLINE void extremes_start(GLOBAL struct extremes *extremes)
{
    for (size_t i = 0; i < EXTREMES; i++)
        extremes->largest[i] = -INFINITE;
    extremes->target = NO_VALUE;
}

INLINE void extremes_offer(GLOBAL struct extremes *extremes, double number, double target)
{
    size_t place = EXTREMES - 1;
    if (number <= extremes->largest[place])
        return;
    for (; place > 0 && extremes->largest[place - 1] < number; place--)
        extremes->largest[place] = extremes->largest[place - 1];
    extremes->largest[place] = number;
    extremes->target = place ? extremes->target : target;
}

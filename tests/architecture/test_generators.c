/* MRG32k3a and Sobol points on the host. The known answers are L'Ecuyer's, and those of Joe and
 * Kuo's direction numbers. */
#include "support.h"

#include "kernel/host.h"
#include "streams.h"

static struct path path_of(struct work *work, enum rng rng, uint64_t seed, uint64_t index)
{
    struct streams streams = {{rng, false},
                              .tables = NEW_ARRAY(work, uint64_t, streams_table_size(rng))};
    struct path path;
    streams_seed(&streams, seed);
    streams_paths(&streams, index, 1, &path);
    return path;
}

WORK_TEST(mrg32k3a_gives_the_known_answers)
{
    static const struct {
        uint64_t seed, substream, path, length, numbers[3];
    } known[] = {
        {0, 0, 0, 1, {545508589, 1368065410, 1327943761}},
        {0, 0, 1, 3, {3546985096, 951893194, 2290915636}},
        {0, 0, 64, 1024, {3891146304, 1910608806, 1801188793}},
        {0, 1, 0, 1, {341016048, 2063042364, 3686465802}},
        {1, 0, 0, 1, {3262379099, 4201811714, 2942635747}},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        struct path path = path_of(work, RNG_MRG32K3A, known[i].seed, known[i].path);
        struct mrg32k3a generator;
        mrg_start(&generator, &path, known[i].substream, known[i].length);
        for (int j = 0; j < 3; j++)
            assert_int_equal(mrg_next(&generator), known[i].numbers[j]);
    }
}

WORK_TEST(sobol_points_are_the_known_ones)
{
    static const uint64_t dimensions[] = {0, 1, 2, 3, 4, 1110};
    static const uint32_t known[][7] = {
        {1000, 943718400, 415236096, 2227175424, 2906652672, 1203765248, 1589641216},
        {1000000, 113709056, 1339682816, 3556216832, 2870095872, 2700070912, 1739411456},
        {4000000000, 4029081, 1592571143, 3353822765, 712656571, 3960376661, 2711690213},
    };
    const uint64_t *tables = path_of(work, RNG_SOBOL, 1, 0).tables;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        for (size_t j = 0; j < COUNT_OF(dimensions); j++)
            assert_int_equal(reverse_bits(sobol_coordinate(tables, dimensions[j], known[i][0])),
                             known[i][1 + j]);
}

/* In the first two dimensions, 256 points put one in each cell of a 16 by 16 grid. */
WORK_TEST(scrambling_keeps_the_points_evenly_spread)
{
    struct path path = path_of(work, RNG_SOBOL, 7, 0);
    uint32_t firsts[SOBOL_REPLICATES];
    for (uint64_t replicate = 0; replicate < SOBOL_REPLICATES; replicate++) {
        int cells[16][16] = {0};
        for (uint64_t point = 0; point < 256; point++) {
            path.unit = point * SOBOL_REPLICATES + replicate;
            assert_int_equal(cells[sobol_word(&path, 0) >> 28][sobol_word(&path, 1) >> 28]++, 0);
        }
        firsts[replicate] = sobol_word(&path, 0);
        for (uint64_t other = 0; other < replicate; other++)
            assert_int_not_equal(firsts[other], firsts[replicate]);
    }
}

enum { MOST_STEPS = 70, COLUMNS = 3 };

/* Whatever the grid, the bridge is a rotation: it keeps the sum of the squares of each column's
 * normals, and the first of them alone decides where the Brownian motion ends. */
static void check_bridge(struct work *work, const struct path *path, int steps)
{
    const struct columns columns = {COLUMNS, 2, 5};
    double times[MOST_STEPS + 1], given[MOST_STEPS * COLUMNS], ends[COLUMNS] = {0},
                                                               squares[COLUMNS] = {0};
    double *stack = NEW_ARRAY(work, double, (size_t)BRIDGE_DEPTH *(1 + NORMALS_AT_ONCE) * COLUMNS);
    struct bridge bridge = {0};
    for (int k = 0; k <= steps; k++)
        times[k] = k * k + 0.9 * (k % 3);
    for (int k = 0; k < steps; k += NORMALS_AT_ONCE)
        draw_ranks(&bridge, path, columns, given + (size_t)k * COLUMNS, k,
                   steps - k < NORMALS_AT_ONCE ? steps - k : NORMALS_AT_ONCE);
    for (int k = 0; k < steps; k++) {
        sobol_draw_normals(&bridge, path, columns, stack, k, steps, times,
                           1 + count_bits(steps - 1));
        for (int i = 0; i < COLUMNS; i++) {
            double z = stack[bridge.depth * COLUMNS + i], drawn = given[k * COLUMNS + i];
            ends[i] += sqrt(times[k + 1] - times[k]) * z;
            squares[i] += z * z - drawn * drawn;
        }
    }
    for (int i = 0; i < COLUMNS; i++) {
        assert_true(fabs(squares[i]) < 1e-12);
        assert_true(fabs(ends[i] - sqrt(times[steps]) * given[i]) < 1e-12);
    }
}

WORK_TEST(the_bridge_is_a_rotation_on_any_grid)
{
    struct path path = path_of(work, RNG_SOBOL, 1, 12345);
    for (int steps = 1; steps <= MOST_STEPS; steps++)
        check_bridge(work, &path, steps);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(mrg32k3a_gives_the_known_answers),
        WITH_WORK(sobol_points_are_the_known_ones),
        WITH_WORK(scrambling_keeps_the_points_evenly_spread),
        WITH_WORK(the_bridge_is_a_rotation_on_any_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

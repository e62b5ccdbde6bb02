#include "tables.h"

#include <stdlib.h>

#include "embedded_directions.h"
#include "lanes.h"

#include "mwc64x.cl"
#include "path.cl"

#include "mrg32k3a.cl"
#include "sobol.cl"

enum { MRG_STREAM_POWER = 127, MRG_FIRST_WORD = 12345 };

static void square_matrices(uint64_t *matrices)
{
    const uint64_t always = 1;
    struct mrg32k3a columns[3];
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < MRG_STATE_WORDS; row++)
            columns[column].words[row] = matrices[3 * row + column];
        mrg_jump(&columns[column], matrices, &always);
    }
    for (int i = 0; i < MRG_JUMP_WORDS; i++)
        matrices[i] = columns[i % 3].words[i / 3];
}

void fill_mrg32k3a_table(uint64_t *table, uint64_t seed)
{
    uint64_t jump[MRG_JUMP_WORDS] = {0, 1, 0, 0, 0, 1, MRG_M1 - 810728,  1403580, 0,
                                     0, 1, 0, 0, 0, 1, MRG_M2 - 1370589, 0,       527612};
    for (size_t power = 0; power < MRG_STREAM_POWER; power++, square_matrices(jump))
        if (power < MRG_JUMPS)
            memcpy(table + MRG_STATE_WORDS + power * MRG_JUMP_WORDS, jump, sizeof jump);

    struct mrg32k3a state;
    for (int i = 0; i < MRG_STATE_WORDS; i++)
        state.words[i] = MRG_FIRST_WORD;
    for (; seed; seed >>= 1, square_matrices(jump))
        mrg_jump(&state, jump, &(uint64_t){seed & 1});
    memcpy(table, state.words, sizeof state.words);
}

static uint64_t next_number(const char **text)
{
    char *end = NULL;
    uint64_t number = strtoull(*text, &end, 10);
    *text = end;
    return number;
}

/* From a line of Joe and Kuo's file: the dimension, a polynomial's degree and inner coefficients,
 * and the first odd numbers. */
static void read_dimension(const char **text, uint64_t odd[SOBOL_BITS])
{
    next_number(text);
    uint64_t degree = next_number(text), coefficients = next_number(text);
    for (uint64_t k = 0; k < SOBOL_BITS; k++) {
        odd[k] = k < degree ? next_number(text) : odd[k - degree] ^ odd[k - degree] << degree;
        for (uint64_t j = 1; k >= degree && j < degree; j++)
            odd[k] ^= (coefficients >> (degree - 1 - j) & 1) * (odd[k - j] << j);
    }
}

void fill_sobol_table(uint64_t *table)
{
    const char *text = strchr(embedded_directions, '\n');
    uint64_t odd[SOBOL_BITS];
    for (int k = 0; k < SOBOL_BITS; k++)
        odd[k] = 1;
    for (int dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++) {
        if (dimension)
            read_dimension(&text, odd);
        for (int k = 0; k < SOBOL_BITS; k++)
            *table++ = reverse_bits((uint32_t)(odd[k] << (SOBOL_BITS - 1 - k)));
    }
}

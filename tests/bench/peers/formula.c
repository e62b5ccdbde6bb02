#include "formula.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "peer.h"

enum { COLUMNS_FILE, PRICES_FILE, PASSES, WORDS };

static bool transfer(const char *path, double *values, size_t count, bool is_writing)
{
    FILE *file = fopen(path, is_writing ? "wb" : "rb");
    bool is_done = file && count == (is_writing ? fwrite(values, sizeof *values, count, file)
                                                : fread(values, sizeof *values, count, file));
    if ((file && fclose(file) != 0) || !is_done) {
        perror(path);
        return false;
    }
    return true;
}

int formula_main(int count, char **words, batch_pricer *price, void *data)
{
    struct stat about;
    long passes = count == WORDS ? strtol(words[PASSES], NULL, 10) : 0;
    if (passes < 1 || stat(words[COLUMNS_FILE], &about) != 0) {
        fputs("the last arguments are COLUMNS_FILE PRICES_FILE PASSES\n", stderr);
        return 2;
    }
    size_t rows = (size_t)about.st_size / (COLUMNS * sizeof(double));
    double *columns = calloc(rows, COLUMNS * sizeof *columns),
           *prices = calloc(rows, sizeof *prices);
    bool is_right = columns && prices &&
                    transfer(words[COLUMNS_FILE], columns, COLUMNS * rows, false) &&
                    price(data, rows, columns, prices);

    double start = peer_seconds();
    for (long pass = 0; is_right && pass < passes; pass++)
        is_right = price(data, rows, columns, prices);
    printf("{\"seconds\": %.9f}\n", (peer_seconds() - start) / (double)passes);

    is_right = is_right && transfer(words[PRICES_FILE], prices, rows, true);
    free(columns);
    free(prices);
    return is_right ? 0 : 1;
}

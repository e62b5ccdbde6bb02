/* Prints the bytes a second at which all cores stream a = b + s * c, in arrays that together take
 * the given number of bytes. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define SECONDS 0.5

int main(int count, char **words)
{
    long length = count == 2 ? strtol(words[1], NULL, 10) / 3 / (long)sizeof(double) : 0;
    double *a = length > 0 ? calloc(3 * (size_t)length, sizeof *a) : NULL;
    if (!a)
        return 1;
    double *b = a + length, *c = b + length, best = 0;
    for (long i = 0; i < length; i++)
        b[i] = c[i] = 1;
    for (double start = omp_get_wtime(), now = start; now - start < SECONDS;) {
        double before = now;
#pragma omp parallel for simd schedule(static)
        for (long i = 0; i < length; i++)
            a[i] = b[i] + 3 * c[i];
        now = omp_get_wtime();
        double rate = 3 * (double)length * sizeof *a / (now - before);
        best = rate > best ? rate : best;
    }
    printf("%.0f\n", a[length - 1] == 4 ? best : 0);
    free(a);
    return 0;
}

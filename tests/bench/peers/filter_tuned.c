/* The particle filter with vectorised normals and exponentials, and resampling without branches. */
#define BLOCK 256
#include "filter.h"
#include "normals.h"

/* Each particle marks its first slot, and the marks are carried forward. */
static void resample_by_marks(struct island island, double total, double uniform, int *marks)
{
    double scale = island.count / total, reached = 0;
    for (int slot = 0; slot <= island.count; slot++)
        marks[slot] = 0;
    for (int i = 0; i < island.count; i++) {
        int first = (int)(reached * scale + uniform);
        marks[first < island.count ? first : island.count] = i;
        reached += island.weights[i];
    }
    for (int slot = 0, ancestor = 0; slot < island.count; slot++) {
        ancestor = marks[slot] > ancestor ? marks[slot] : ancestor;
        island.next[slot] = island.states[ancestor];
    }
}

static double filter(const struct job *job, struct island island, int number)
{
    const double mean = job->terms[MEAN], persistence = job->terms[PERSISTENCE],
                 noise = job->terms[NOISE];
    double *restrict states = island.states, *restrict weights = island.weights;
    int *marks = malloc(((size_t)island.count + 1) * sizeof *marks);
    struct stream stream;
    seed(&stream, (uint64_t)number);
    double likelihood = 0;
    for (int first = 0; first < island.count; first += BLOCK) {
        const double *z = next_normals(&stream);
        for (int i = 0; i < BLOCK; i++)
            island.next[first + i] = mean + noise / sqrt(1 - persistence * persistence) * z[i];
    }
    for (int date = 0; marks && date < job->steps; date++) {
        double y = job->terms[RETURNS + date], greatest = -1e300, total = 0;
        for (int first = 0; first < island.count; first += BLOCK) {
            const double *z = next_normals(&stream), *old = island.next + first;
            for (int i = 0; i < BLOCK; i++) {
                double h = states[first + i] = mean + persistence * (old[i] - mean) + noise * z[i];
                weights[first + i] = -(log(TWO_PI) + h + y * y * exp(-h)) / 2;
                greatest = fmax(greatest, weights[first + i]);
            }
        }
        for (int i = 0; i < island.count; i++)
            total += weights[i] = exp(weights[i] - greatest);
        likelihood += greatest + log(total / island.count);
        resample_by_marks(island, total, 1 - uniform(&stream, 0), marks);
    }
    free(marks);
    return likelihood;
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, filter_islands, RETURNS, 1);
}

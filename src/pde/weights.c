/* The equation's operator, as the weights of each node's neighbours: central differences on three
 * nodes of an axis, and four corners for a pair. An edge keeps only a drift that points inward. */
#include <math.h>

#include "pde/mesh.h"

/* For one index of an axis: a neighbour's weight is by_variance * variance + by_drift * drift. */
struct difference {
    double by_variance[2], by_drift[2];
    double across; /* the weight of a first difference between the neighbours, or 0 at an edge */
};

struct weigher {
    const struct mesh *mesh;
    struct dynamics *dynamics;
    struct difference *differences[MOST_AXES];
    /* The step is probed on the axes that it varies with, and at one index of the others. */
    struct mesh probed;
    double *drifts[MOST_AXES], *covariances[MOST_AXES][MOST_AXES];
    struct coefficients limit;
};

/* (exp (growth h) - 1 - growth h) / growth^2, which takes the place of h^2 / 2. */
static double bend(double growth, double h)
{
    double z = fmin(growth * h, 500);
    if (fabs(z) > 0.01)
        return (expm1(z) - z) / (growth * growth);
    return h * h * (1.0 / 2 + z * (1.0 / 6 + z * (1.0 / 24 + z * (1.0 / 120 + z / 720))));
}

/* It is exact for 1, x and exp (growth x). */
static struct difference difference_at(struct knots knots, size_t index, double growth)
{
    const double *x = knots.points + index;
    struct difference own = {0};
    if (index == 0 || index + 1 == knots.count) {
        int side = index == 0;
        double h = (side ? x[1] : x[-1]) - x[0];
        own.by_drift[side] = 1 / (h + growth * bend(growth, h));
        own.by_variance[side] = own.by_drift[side] * growth / 2;
        return own;
    }
    double below = x[0] - x[-1], above = x[1] - x[0];
    double low = bend(growth, -below), high = bend(growth, above);
    double scale = 1 / (below * high + above * low);
    return (struct difference){{above * scale / 2, below * scale / 2},
                               {-high * scale, low * scale},
                               1 / (below + above + growth * (high - low))};
}

struct weigher *weigher_new(struct work *work, const struct mesh *mesh, const double *growths,
                            struct dynamics *dynamics)
{
    struct weigher *weigher = NEW(work, struct weigher);
    weigher->mesh = mesh;
    weigher->dynamics = dynamics;
    struct mesh *probed = &weigher->probed;
    *probed = *mesh;
    probed->nodes = 1;
    for (size_t i = 0; i < MOST_AXES; i++) {
        bool varies = i < mesh->axes && dynamics->varies_with[i];
        probed->knots[i].count = varies ? mesh->knots[i].count : 1;
        probed->strides[i] = varies ? probed->nodes : 0;
        probed->nodes *= probed->knots[i].count;
    }
    for (size_t i = 0; i < mesh->axes; i++) {
        weigher->differences[i] = NEW_ARRAY(work, struct difference, mesh->knots[i].count);
        for (size_t k = 0; k < mesh->knots[i].count; k++)
            weigher->differences[i][k] = difference_at(mesh->knots[i], k, growths[i]);
        weigher->drifts[i] = NEW_ARRAY(work, double, probed->nodes);
        for (size_t j = 0; j <= i; j++)
            weigher->covariances[i][j] = NEW_ARRAY(work, double, probed->nodes);
    }
    return weigher;
}

static bool probe(struct weigher *weigher, double time, double room)
{
    const struct mesh *probed = &weigher->probed;
    const struct coefficients *limit = &weigher->limit;
    size_t indices[MOST_AXES] = {0};
    bool are_finite = true;
    for (size_t first = 0; first < probed->nodes; first += TAPE_LANES) {
        size_t lanes = probed->nodes - first < TAPE_LANES ? probed->nodes - first : TAPE_LANES;
        struct block state;
        for (size_t n = 0; n < lanes; n++, mesh_advance(probed, indices))
            for (size_t i = 0; i < probed->axes; i++)
                state.of[i][n] = probed->knots[i].points[indices[i]];
        dynamics_probe(weigher->dynamics, &state, lanes, time, room, &weigher->limit);
        for (size_t i = 0; i < probed->axes; i++) {
            for (size_t n = 0; n < lanes; n++) {
                double variance = limit->covariance[i].of[i][n];
                are_finite &= isfinite(limit->drift.of[i][n] + variance) != 0;
                weigher->drifts[i][first + n] = limit->drift.of[i][n];
                weigher->covariances[i][i][first + n] = variance > 0 ? variance : 0;
                for (size_t j = 0; j < i; j++)
                    weigher->covariances[i][j][first + n] = limit->covariance[i].of[j][n];
            }
        }
    }
    return are_finite;
}

/* Of the nodes along axis 0 that have those other indices. */
static void fill_row(const struct weigher *weigher, const size_t *indices, double *weights)
{
    const struct mesh *mesh = weigher->mesh, *probed = &weigher->probed;
    size_t count = mesh->knots[0].count, nodes = mesh->nodes, pitch = probed->strides[0];
    size_t source = indices[1] * probed->strides[1] + indices[2] * probed->strides[2];
    double *mixed = weights + 2 * mesh->axes * nodes;
    for (size_t i = 0; i < mesh->axes; i++) {
        const struct difference *own = weigher->differences[i] + indices[i];
        const double *drifts = weigher->drifts[i] + source;
        const double *variances = weigher->covariances[i][i] + source;
        for (size_t side = 0; side < 2; side++) {
            double *row = weights + (2 * i + side) * nodes;
            for (size_t n = 0; n < count; n++) {
                const struct difference *at = own + (i ? 0 : n);
                double weight = at->by_variance[side] * variances[n * pitch] +
                                at->by_drift[side] * drifts[n * pitch];
                row[n] = at->across == 0 && weight < 0 ? 0 : weight;
            }
        }
        for (size_t j = 0; j < i; j++, mixed += nodes)
            for (size_t n = 0; n < count; n++)
                mixed[n] = weigher->covariances[i][j][source + n * pitch] * own->across *
                           weigher->differences[j][j ? indices[j] : n].across;
    }
}

bool weigher_fill(struct weigher *weigher, double time, double room, double *weights)
{
    const struct mesh *mesh = weigher->mesh;
    if (!probe(weigher, time, room))
        return false;
    for (size_t k = 0; k < mesh->knots[2].count; k++)
        for (size_t j = 0; j < mesh->knots[1].count; j++)
            fill_row(weigher, (size_t[]){0, j, k},
                     weights + j * mesh->strides[1] + k * mesh->strides[2]);
    return true;
}

/* By Gershgorin's circles. */
double weights_radius(const struct mesh *mesh, const double *weights)
{
    double radius = 0;
    for (size_t node = 0; node < mesh->nodes; node++) {
        double diagonal = 0, others = 0;
        for (size_t k = 0; k < weight_arrays(mesh->axes); k++) {
            double weight = weights[k * mesh->nodes + node];
            diagonal += k < 2 * mesh->axes ? weight : 0;
            others += (k < 2 * mesh->axes ? 1 : 4) * fabs(weight);
        }
        radius = fmax(radius, fabs(diagonal) + others);
    }
    return radius;
}

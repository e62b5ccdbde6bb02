#include "pde/mesh.h"

enum { JUMP_ORDER = 4 };

struct mesh mesh_new(struct work *work, const struct blueprint *blueprint, struct fineness fineness)
{
    struct mesh mesh = {blueprint->problem->axes, .nodes = 1, .is_swept = blueprint->is_swept};
    for (size_t i = 0; i < MOST_AXES; i++) {
        mesh.knots[i] = i < mesh.axes ? layout_knots(work, &blueprint->layouts[i], fineness)
                                      : (struct knots){NULL, 1};
        mesh.strides[i] = mesh.nodes;
        mesh.nodes *= mesh.knots[i].count;
    }
    return mesh;
}

void mesh_interpolate(const struct mesh *mesh, const double *point, size_t order,
                      const double *values, size_t copies, double *results)
{
    double weights[MOST_AXES][MOST_WEIGHTS] = {{1}, {1}, {1}};
    size_t orders[MOST_AXES] = {1, 1, 1};
    for (size_t i = 0; i < mesh->axes; i++) {
        orders[i] = order;
        values += mesh->strides[i] * knots_weigh(mesh->knots[i], point[i], order, weights[i]);
    }
    for (size_t copy = 0; copy < copies; copy++, values += mesh->nodes) {
        double sum = 0;
        for (size_t k = 0; k < orders[2]; k++)
            for (size_t j = 0; j < orders[1]; j++)
                for (size_t i = 0; i < orders[0]; i++)
                    sum += weights[0][i] * weights[1][j] * weights[2][k] *
                           values[i + j * mesh->strides[1] + k * mesh->strides[2]];
        results[copy * mesh->nodes] = sum;
    }
}

void mesh_jump(const struct mesh *mesh, struct dynamics *dynamics, struct jump jump,
               const double *from, size_t copies, double *to)
{
    size_t indices[MOST_AXES] = {0};
    for (size_t first = 0; first < mesh->nodes; first += TAPE_LANES) {
        size_t lanes = mesh->nodes - first < TAPE_LANES ? mesh->nodes - first : TAPE_LANES;
        struct block state, moves;
        for (size_t n = 0; n < lanes; n++, mesh_advance(mesh, indices))
            for (size_t i = 0; i < mesh->axes; i++)
                state.of[i][n] = mesh->knots[i].points[indices[i]];
        jump_moves(dynamics, jump, &state, lanes, &moves);
        for (size_t n = 0; n < lanes; n++) {
            double point[MOST_AXES] = {0};
            for (size_t i = 0; i < mesh->axes; i++)
                point[i] = state.of[i][n] + moves.of[i][n];
            mesh_interpolate(mesh, point, JUMP_ORDER, from, copies, to + first + n);
        }
    }
}

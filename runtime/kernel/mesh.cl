/* One time step of finite differences, by Hundsdorfer and Verwer's scheme:
 *
 *     M d = step A u,    M e = step A (u + d / 2) - d,    u += d + e,
 *
 * where M is the product over the axes of 1 - implicit A_i. Without M it is Heun's explicit rule.
 * A step is a few passes, and the items of a pass are independent. The host runs this source too.
 *
 * An array has the nodes of each copy in turn, with axis 0 running fastest. `weights` has for each
 * axis those of the neighbours below and above, and then for each pair of axes that of the four
 * corners. At an edge the missing neighbour has the weight 0, but is still read. */

enum { MESH_FACTOR, MESH_STENCIL, MESH_SOLVE, MESH_ADD };

/* Lines of axis 0 cannot be loaded as vectors, so this many are interleaved to hide latency. */
enum { MESH_INTERLEAVED = 4 };

struct mesh_pass {
    double step, implicit;
    int kind, axis, is_second; /* the last tells which of the two stages it is */
    int axes, counts[3], nodes, copies;
    int has_few_lines; /* under MESH_INTERLEAVED in all, which are then rounded another way */
    int lanes;         /* the nodes or lines of one item */
};

struct mesh_arrays {
    GLOBAL double *values, *change, *middle;
    GLOBAL const double *weights;
    GLOBAL double *pivots; /* for each axis, their reciprocals */
};

INLINE int mesh_least(int a, int b)
{
    return a < b ? a : b;
}

INLINE int mesh_parts(int count, int size)
{
    return (count + size - 1) / size;
}

INLINE int mesh_stride(const struct mesh_pass *pass)
{
    return pass->axis == 0 ? 1 : pass->counts[0] * (pass->axis == 1 ? 1 : pass->counts[1]);
}

INLINE int mesh_length(const struct mesh_pass *pass)
{
    return pass->axis == 0 ? pass->counts[0] : pass->axis == 1 ? pass->counts[1] : pass->counts[2];
}

INLINE int mesh_items(const struct mesh_pass *pass)
{
    const int stride = mesh_stride(pass), lines = pass->nodes / mesh_length(pass);
    if (pass->kind == MESH_FACTOR)
        return lines;
    if (pass->kind != MESH_SOLVE)
        return pass->copies * mesh_parts(pass->nodes, pass->lanes);
    if (pass->axis == 0)
        return mesh_parts(lines * pass->copies, mesh_least(pass->lanes, MESH_INTERLEAVED));
    return lines / stride * pass->copies * mesh_parts(stride, pass->lanes);
}

INLINE void mesh_factor(const struct mesh_pass *pass, struct mesh_arrays arrays, int line)
{
    const int stride = mesh_stride(pass), length = mesh_length(pass), nodes = pass->nodes;
    GLOBAL const double *below = arrays.weights + 2 * pass->axis * nodes, *above = below + nodes;
    double carried = 0;
    for (int i = 0, at = line / stride * stride * length + line % stride; i < length;
         i++, at += stride) {
        double low = pass->implicit * below[at], high = pass->implicit * above[at];
        double pivot = 1 / (1 + low + high - low * carried);
        arrays.pivots[pass->axis * nodes + at] = pivot;
        carried = high * pivot;
    }
}

INLINE double mesh_along(GLOBAL const double *u, GLOBAL const double *weights, int nodes, int stride)
{
    return weights[0] * (u[-stride] - u[0]) + weights[nodes] * (u[stride] - u[0]);
}

INLINE double mesh_corners(GLOBAL const double *u, int a, int b)
{
    return (u[a + b] - u[b - a]) - (u[a - b] - u[-a - b]);
}

INLINE void mesh_apply(const struct mesh_pass *pass, GLOBAL double *restrict change,
                       GLOBAL const double *restrict u, GLOBAL const double *restrict weights,
                       int count, const int axes)
{
    const int nodes = pass->nodes, row = pass->counts[0], plane = row * pass->counts[1];
    const double step = pass->step, kept = pass->is_second;
    for (int i = 0; i < count; i++) {
        GLOBAL const double *own = weights + i, *mixed = own + 2 * axes * nodes;
        double sum = mesh_along(u + i, own, nodes, 1);
        if (axes > 1)
            sum += mesh_along(u + i, own + 2 * nodes, nodes, row) +
                   mixed[0] * mesh_corners(u + i, 1, row);
        if (axes > 2)
            sum += mesh_along(u + i, own + 4 * nodes, nodes, plane) +
                   (mixed[nodes] * mesh_corners(u + i, 1, plane) +
                    mixed[2 * nodes] * mesh_corners(u + i, row, plane));
        change[i] = step * sum - kept * change[i];
    }
}

INLINE void mesh_add_to(GLOBAL double *restrict values, GLOBAL double *restrict middle,
                        GLOBAL const double *restrict change, int count, int is_second)
{
    for (int i = 0; is_second && i < count; i++)
        values[i] += change[i];
    for (int i = 0; !is_second && i < count; i++) {
        middle[i] = values[i] + 0.5 * change[i];
        values[i] += change[i];
    }
}

/* The last axis ends the stage, while its lines are still in the cache. */
INLINE void mesh_end_stage(const struct mesh_pass *pass, struct mesh_arrays arrays, int at,
                           int count)
{
    if (pass->kind == MESH_ADD || pass->axis == pass->axes - 1)
        mesh_add_to(arrays.values + at, arrays.middle + at, arrays.change + at, count,
                    pass->is_second);
}

INLINE void mesh_over_nodes(const struct mesh_pass *pass, struct mesh_arrays arrays, int item)
{
    const int parts = mesh_parts(pass->nodes, pass->lanes), node = item % parts * pass->lanes;
    const int at = item / parts * pass->nodes + node;
    const int count = mesh_least(pass->lanes, pass->nodes - node);
    GLOBAL const double *u = (pass->is_second ? arrays.middle : arrays.values) + at;
    if (pass->kind == MESH_ADD)
        mesh_end_stage(pass, arrays, at, count);
    else if (pass->axes == 1)
        mesh_apply(pass, arrays.change + at, u, arrays.weights + node, count, 1);
    else if (pass->axes == 2)
        mesh_apply(pass, arrays.change + at, u, arrays.weights + node, count, 2);
    else
        mesh_apply(pass, arrays.change + at, u, arrays.weights + node, count, 3);
}

/* A line of axis 0, while Thomas's algorithm goes along it. */
struct mesh_row {
    GLOBAL double *change;
    GLOBAL const double *weights, *pivots;
    double last;
};

INLINE struct mesh_row mesh_row_of(const struct mesh_pass *pass, struct mesh_arrays arrays, int line)
{
    const int at = line * pass->counts[0], node = at % pass->nodes;
    const struct mesh_row row = {arrays.change + at, arrays.weights + node, arrays.pivots + node, 0};
    return row;
}

INLINE void mesh_forward(struct mesh_row *row, long i, double implicit)
{
    const double pivot = row->pivots[i];
    row->change[i] = row->last = row->change[i] * pivot + implicit * row->weights[i] * pivot * row->last;
}

INLINE void mesh_backward(struct mesh_row *row, long i, long nodes, double implicit)
{
    row->change[i] = row->last =
        row->change[i] + implicit * row->weights[nodes + i] * row->pivots[i] * row->last;
}

/* Four terms of x = term + factor * (the x before), of which only the last waits for the others.
 * They lie `way` apart. Returns the last. */
INLINE double mesh_leap(GLOBAL double *x, long way, const double terms[4], const double factors[4],
                        double last)
{
    const double second = terms[1] + factors[1] * terms[0], both = factors[1] * factors[0];
    const double fourth = terms[3] + factors[3] * terms[2], others = factors[3] * factors[2];
    const double middle = second + both * last;
    x[0] = terms[0] + factors[0] * last;
    x[way] = middle;
    x[2 * way] = terms[2] + factors[2] * middle;
    return x[3 * way] = (fourth + others * second) + (others * both) * last;
}

/* A line that has no others to hide its latency behind. */
INLINE void mesh_solve_lone_row(const struct mesh_pass *pass, struct mesh_arrays arrays, int line)
{
    const long length = pass->counts[0], nodes = pass->nodes;
    const double implicit = pass->implicit;
    struct mesh_row row = mesh_row_of(pass, arrays, line);
    long i = 0;
    for (; i + 4 <= length; i += 4) {
        GLOBAL const double *x = row.change + i, *w = row.weights + i, *p = row.pivots + i;
        const double terms[4] = {x[0] * p[0], x[1] * p[1], x[2] * p[2], x[3] * p[3]};
        const double factors[4] = {implicit * w[0] * p[0], implicit * w[1] * p[1],
                                   implicit * w[2] * p[2], implicit * w[3] * p[3]};
        row.last = mesh_leap(row.change + i, 1, terms, factors, row.last);
    }
    for (; i < length; i++)
        mesh_forward(&row, i, implicit);
    for (i = length - 2; i >= 3; i -= 4) {
        GLOBAL const double *x = row.change + i, *w = row.weights + nodes + i, *p = row.pivots + i;
        const double terms[4] = {x[0], x[-1], x[-2], x[-3]};
        const double factors[4] = {implicit * w[0] * p[0], implicit * w[-1] * p[-1],
                                   implicit * w[-2] * p[-2], implicit * w[-3] * p[-3]};
        row.last = mesh_leap(row.change + i, -1, terms, factors, row.last);
    }
    for (; i >= 0; i--)
        mesh_backward(&row, i, nodes, implicit);
    mesh_end_stage(pass, arrays, line * (int)length, (int)length);
}

/* One line, or MESH_INTERLEAVED of them. */
INLINE void mesh_solve_rows(const struct mesh_pass *pass, struct mesh_arrays arrays, int first,
                            const int count)
{
    const long length = pass->counts[0], nodes = pass->nodes;
    const double implicit = pass->implicit;
    const int next = count > 1;
    struct mesh_row a = mesh_row_of(pass, arrays, first), b = mesh_row_of(pass, arrays, first + next),
                    c = mesh_row_of(pass, arrays, first + 2 * next),
                    d = mesh_row_of(pass, arrays, first + 3 * next);
    for (long i = 0; i < length; i++) {
        mesh_forward(&a, i, implicit);
        if (count > 1) {
            mesh_forward(&b, i, implicit);
            mesh_forward(&c, i, implicit);
            mesh_forward(&d, i, implicit);
        }
    }
    for (long i = length - 2; i >= 0; i--) {
        mesh_backward(&a, i, nodes, implicit);
        if (count > 1) {
            mesh_backward(&b, i, nodes, implicit);
            mesh_backward(&c, i, nodes, implicit);
            mesh_backward(&d, i, nodes, implicit);
        }
    }
    mesh_end_stage(pass, arrays, first * (int)length, count * (int)length);
}

INLINE void mesh_eliminate(GLOBAL double *restrict own, GLOBAL const double *restrict before,
                           GLOBAL const double *restrict weights,
                           GLOBAL const double *restrict pivots, double implicit, int count)
{
    for (int k = 0; k < count; k++)
        own[k] = (own[k] + implicit * weights[k] * before[k]) * pivots[k];
}

INLINE void mesh_substitute(GLOBAL double *restrict own, GLOBAL const double *restrict after,
                            GLOBAL const double *restrict weights,
                            GLOBAL const double *restrict pivots, double implicit, int count)
{
    for (int k = 0; k < count; k++)
        own[k] += implicit * weights[k] * pivots[k] * after[k];
}

/* The same on another axis, whose neighbouring lines lie side by side: a line in each lane. */
INLINE void mesh_solve_lanes(const struct mesh_pass *pass, struct mesh_arrays arrays, int item)
{
    const int stride = mesh_stride(pass), length = mesh_length(pass), nodes = pass->nodes;
    const int parts = mesh_parts(stride, pass->lanes), lane = item % parts * pass->lanes;
    const int at = item / parts * stride * length + lane;
    const int count = mesh_least(pass->lanes, stride - lane), last = (length - 1) * stride;
    GLOBAL double *change = arrays.change + at;
    GLOBAL const double *below = arrays.weights + 2 * pass->axis * nodes + at % nodes;
    GLOBAL const double *pivots = arrays.pivots + pass->axis * nodes + at % nodes;
    for (int k = 0; k < count; k++)
        change[k] *= pivots[k];
    for (int i = stride; i <= last; i += stride)
        mesh_eliminate(change + i, change + i - stride, below + i, pivots + i, pass->implicit, count);
    mesh_end_stage(pass, arrays, at + last, count);
    for (int i = last - stride; i >= 0; i -= stride) {
        mesh_substitute(change + i, change + i + stride, below + nodes + i, pivots + i,
                        pass->implicit, count);
        mesh_end_stage(pass, arrays, at + i, count);
    }
}

INLINE void mesh_work(const struct mesh_pass *pass, struct mesh_arrays arrays, int item)
{
    if (pass->kind == MESH_FACTOR) {
        mesh_factor(pass, arrays, item);
    } else if (pass->kind != MESH_SOLVE) {
        mesh_over_nodes(pass, arrays, item);
    } else if (pass->axis > 0) {
        mesh_solve_lanes(pass, arrays, item);
    } else {
        const int most = mesh_least(pass->lanes, MESH_INTERLEAVED), first = item * most;
        const int count = mesh_least(most, pass->nodes / pass->counts[0] * pass->copies - first);
        if (count == MESH_INTERLEAVED)
            mesh_solve_rows(pass, arrays, first, MESH_INTERLEAVED);
        for (int k = 0; count < MESH_INTERLEAVED && k < count; k++) {
            if (pass->has_few_lines)
                mesh_solve_lone_row(pass, arrays, first + k);
            else
                mesh_solve_rows(pass, arrays, first + k, 1);
        }
    }
}

#ifdef __OPENCL_VERSION__
/* The values and the middle have a margin on either side, which an edge reads. */
__kernel void mesh(struct mesh_pass pass, int margin, GLOBAL double *values, GLOBAL double *change,
                   GLOBAL double *middle, GLOBAL const double *weights, GLOBAL double *pivots)
{
    const struct mesh_arrays arrays = {values + margin, change, middle + margin, weights, pivots};
    const int items = mesh_items(&pass);
    for (int item = (int)get_global_id(0); item < items; item += (int)get_global_size(0))
        mesh_work(&pass, arrays, item);
}
#endif

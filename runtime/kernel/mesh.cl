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

/* The arrays of Thomas's algorithm, which goes forwards by y[i] = r[i] + lower[i] y[i - 1], and
 * back by x[i] = scale[i] y[i] + upper[i] x[i + 1]. */
enum { MESH_LOWER, MESH_SCALE, MESH_UPPER, MESH_FACTORS };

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
    GLOBAL double *factors; /* MESH_FACTORS arrays for each axis */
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
    GLOBAL double *factors = arrays.factors + MESH_FACTORS * pass->axis * nodes;
    double scale = 0, upper = 0;
    for (int i = 0, at = line / stride * stride * length + line % stride; i < length;
         i++, at += stride) {
        const double low = pass->implicit * below[at], high = pass->implicit * above[at];
        factors[MESH_LOWER * nodes + at] = low * scale;
        factors[MESH_SCALE * nodes + at] = scale = 1 / fma(-low, upper, 1 + low + high);
        factors[MESH_UPPER * nodes + at] = upper = high * scale;
    }
}

INLINE double mesh_along(GLOBAL const double *u, GLOBAL const double *weights, int nodes,
                         int stride, double sum)
{
    return fma(weights[0], u[-stride] - u[0], fma(weights[nodes], u[stride] - u[0], sum));
}

INLINE double mesh_corners(GLOBAL const double *u, int a, int b)
{
    return (u[a + b] - u[b - a]) - (u[a - b] - u[-a - b]);
}

INLINE void mesh_apply(const struct mesh_pass *pass, GLOBAL double *restrict change,
                       GLOBAL const double *restrict u, GLOBAL const double *restrict weights,
                       int count, const int axes, const int is_second)
{
    const int nodes = pass->nodes, row = pass->counts[0], plane = row * pass->counts[1];
    const double step = pass->step;
    for (int i = 0; i < count; i++) {
        GLOBAL const double *own = weights + i, *mixed = own + 2 * axes * nodes;
        double sum = 0;
        if (axes > 1)
            sum = mesh_along(u + i, own + 2 * nodes, nodes, row,
                             mixed[0] * mesh_corners(u + i, 1, row));
        if (axes > 2)
            sum += mesh_along(u + i, own + 4 * nodes, nodes, plane,
                              fma(mixed[nodes], mesh_corners(u + i, 1, plane),
                                  mixed[2 * nodes] * mesh_corners(u + i, row, plane)));
        sum = mesh_along(u + i, own, nodes, 1, sum);
        change[i] = is_second ? fma(step, sum, -change[i]) : step * sum;
    }
}

INLINE void mesh_add_to(GLOBAL double *restrict values, GLOBAL double *restrict middle,
                        GLOBAL const double *restrict change, int count, int is_second)
{
    for (int i = 0; is_second && i < count; i++)
        values[i] += change[i];
    for (int i = 0; !is_second && i < count; i++) {
        middle[i] = fma(0.5, change[i], values[i]);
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

INLINE void mesh_stencil(const struct mesh_pass *pass, struct mesh_arrays arrays, int at, int node,
                         int count, const int axes)
{
    GLOBAL const double *weights = arrays.weights + node;
    if (pass->is_second)
        mesh_apply(pass, arrays.change + at, arrays.middle + at, weights, count, axes, 1);
    else
        mesh_apply(pass, arrays.change + at, arrays.values + at, weights, count, axes, 0);
}

INLINE void mesh_over_nodes(const struct mesh_pass *pass, struct mesh_arrays arrays, int item)
{
    const int parts = mesh_parts(pass->nodes, pass->lanes), node = item % parts * pass->lanes;
    const int at = item / parts * pass->nodes + node;
    const int count = mesh_least(pass->lanes, pass->nodes - node);
    if (pass->kind == MESH_ADD)
        mesh_end_stage(pass, arrays, at, count);
    else if (pass->axes == 1)
        mesh_stencil(pass, arrays, at, node, count, 1);
    else if (pass->axes == 2)
        mesh_stencil(pass, arrays, at, node, count, 2);
    else
        mesh_stencil(pass, arrays, at, node, count, 3);
}

/* A line of axis 0, while Thomas's algorithm goes along it. */
struct mesh_row {
    GLOBAL double *change;
    GLOBAL const double *factors;
    double last;
};

INLINE struct mesh_row mesh_row_of(const struct mesh_pass *pass, struct mesh_arrays arrays,
                                   int line)
{
    const int at = line * pass->counts[0];
    const struct mesh_row row = {arrays.change + at, arrays.factors + at % pass->nodes, 0};
    return row;
}

INLINE void mesh_forward(struct mesh_row *row, long i)
{
    row->change[i] = row->last = fma(row->factors[i], row->last, row->change[i]);
}

INLINE void mesh_backward(struct mesh_row *row, long i, long nodes)
{
    row->change[i] = row->last = fma(row->factors[MESH_UPPER * nodes + i], row->last,
                                     row->factors[MESH_SCALE * nodes + i] * row->change[i]);
}

/* Four terms of x = term + factor * (the x before), of which only the last waits for the one before
 * them. They lie `way` apart. Returns the last. */
INLINE double mesh_leap(GLOBAL double *x, const double terms[4], GLOBAL const double *factors,
                        long way, double last)
{
    const double a = factors[0], b = factors[way], c = factors[2 * way], d = factors[3 * way];
    const double second = fma(b, terms[0], terms[1]), fourth = fma(d, terms[2], terms[3]);
    const double middle = fma(a * b, last, second);
    x[0] = fma(a, last, terms[0]);
    x[way] = middle;
    x[2 * way] = fma(c, middle, terms[2]);
    return x[3 * way] = fma((a * b) * (c * d), last, fma(c * d, second, fourth));
}

/* A line that has no others to hide its latency behind. */
INLINE void mesh_solve_lone_row(const struct mesh_pass *pass, struct mesh_arrays arrays, int line)
{
    const long length = pass->counts[0], nodes = pass->nodes;
    /* It is 1. A compiler that knew so would pack the four into a vector, which is slower. */
    const long way = mesh_stride(pass);
    struct mesh_row row = mesh_row_of(pass, arrays, line);
    long i = 0;
    for (; i + 4 <= length; i += 4) {
        GLOBAL double *x = row.change + i;
        const double terms[4] = {x[0], x[1], x[2], x[3]};
        row.last = mesh_leap(x, terms, row.factors + i, way, row.last);
    }
    for (; i < length; i++)
        mesh_forward(&row, i);
    for (i = length - 1; i >= 3; i -= 4) {
        GLOBAL double *x = row.change + i;
        GLOBAL const double *s = row.factors + MESH_SCALE * nodes + i;
        const double terms[4] = {s[0] * x[0], s[-1] * x[-1], s[-2] * x[-2], s[-3] * x[-3]};
        row.last = mesh_leap(x, terms, row.factors + MESH_UPPER * nodes + i, -way, row.last);
    }
    for (; i >= 0; i--)
        mesh_backward(&row, i, nodes);
    mesh_end_stage(pass, arrays, line * (int)length, (int)length);
}

/* One line, or MESH_INTERLEAVED of them. */
INLINE void mesh_solve_rows(const struct mesh_pass *pass, struct mesh_arrays arrays, int first,
                            const int count)
{
    const long length = pass->counts[0], nodes = pass->nodes;
    const int next = count > 1;
    struct mesh_row a = mesh_row_of(pass, arrays, first);
    struct mesh_row b = mesh_row_of(pass, arrays, first + next);
    struct mesh_row c = mesh_row_of(pass, arrays, first + 2 * next);
    struct mesh_row d = mesh_row_of(pass, arrays, first + 3 * next);
    for (long i = 0; i < length; i++) {
        mesh_forward(&a, i);
        if (count > 1) {
            mesh_forward(&b, i);
            mesh_forward(&c, i);
            mesh_forward(&d, i);
        }
    }
    for (long i = length - 1; i >= 0; i--) {
        mesh_backward(&a, i, nodes);
        if (count > 1) {
            mesh_backward(&b, i, nodes);
            mesh_backward(&c, i, nodes);
            mesh_backward(&d, i, nodes);
        }
    }
    mesh_end_stage(pass, arrays, first * (int)length, count * (int)length);
}

INLINE void mesh_eliminate(GLOBAL double *restrict own, GLOBAL const double *restrict before,
                           GLOBAL const double *restrict lower, int count)
{
    for (int k = 0; k < count; k++)
        own[k] = fma(lower[k], before[k], own[k]);
}

INLINE void mesh_substitute(GLOBAL double *restrict own, GLOBAL const double *restrict after,
                            GLOBAL const double *restrict factors, int nodes, int count)
{
    for (int k = 0; k < count; k++)
        own[k] = fma(factors[MESH_UPPER * nodes + k], after[k],
                     factors[MESH_SCALE * nodes + k] * own[k]);
}

/* The same on another axis, whose neighbouring lines lie side by side: a line in each lane. */
INLINE void mesh_solve_lanes(const struct mesh_pass *pass, struct mesh_arrays arrays, int item)
{
    const int stride = mesh_stride(pass), length = mesh_length(pass), nodes = pass->nodes;
    const int parts = mesh_parts(stride, pass->lanes), lane = item % parts * pass->lanes;
    const int at = item / parts * stride * length + lane;
    const int count = mesh_least(pass->lanes, stride - lane), last = (length - 1) * stride;
    GLOBAL double *change = arrays.change + at;
    GLOBAL const double *factors = arrays.factors + MESH_FACTORS * pass->axis * nodes + at % nodes;
    for (int i = stride; i <= last; i += stride)
        mesh_eliminate(change + i, change + i - stride, factors + i, count);
    for (int k = last; k < last + count; k++)
        change[k] *= factors[MESH_SCALE * nodes + k];
    for (int i = last - stride; i >= 0; i -= stride)
        mesh_substitute(change + i, change + i + stride, factors + i, nodes, count);
    if (count == stride)
        mesh_end_stage(pass, arrays, at, last + count);
    for (int i = 0; count < stride && i <= last; i += stride)
        mesh_end_stage(pass, arrays, at + i, count);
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
                   GLOBAL double *middle, GLOBAL const double *weights, GLOBAL double *factors)
{
    const struct mesh_arrays arrays = {values + margin, change, middle + margin, weights, factors};
    const int items = mesh_items(&pass);
    for (int item = (int)get_global_id(0); item < items; item += (int)get_global_size(0))
        mesh_work(&pass, arrays, item);
}
#endif

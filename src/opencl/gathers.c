/* Lookups and searches whose points differ from lane to lane. */
#include "opencl/emitter.h"

/* Between these, a row is worth keeping in planes: see kernel/planes.cl. */
enum { LONGEST_PERMUTED_ROW = 32, LONGEST_KEPT_ROW = 128 };
enum { LANES_OF_PLANES = 32 };

static const char *const spaces[] = {
    [SPACE_INPUT] = "input", [SPACE_PRIVATE] = "private", [SPACE_SCRATCH] = "scratch"};

/* A bound on a point that a search or a checked index gives, or else 0. */
static size_t extent_of(const struct ir_node *point)
{
    if (point->op == IR_LATER && ir_is_constant(point->operands[1], 0))
        point = point->operands[0];
    bool is_bounded = ir_searches(point->op) || point->op == IR_INDEX;
    return is_bounded && point->operands[1]->op == IR_CONSTANT ? (size_t)point->operands[1]->number
                                                               : 0;
}

/* The elements that the lanes choose from: `size` of them, `stride` apart. */
struct row {
    const struct ir_node *point; /* within the row */
    size_t size, stride;
    ir_node_list shared; /* the flattenings that say where it starts */
    bool
        follows_vector; /* a vector's index moves it, and so it would never be used twice running */
};

/* A flattening is taken apart only where its operands can still be named. */
static struct row row_of(const struct emitter *emitter, const struct ir_node *lookup)
{
    struct row row = {lookup->operands[1], .stride = 1};
    while (row.point->op == IR_FLATTEN && !emitter->layout->escapes[row.point->id]) {
        struct ir_node *const *parts = row.point->operands;
        bool is_across = is_varying(emitter, parts[2]);
        const struct ir_node *shared = parts[is_across ? 0 : 2];
        if (is_varying(emitter, shared) || parts[1]->op != IR_CONSTANT || parts[1]->number < 1 ||
            row.stride > 1)
            break;
        PUSH(emitter->work, row.shared, (struct ir_node *)row.point);
        row.follows_vector |= shared->scope.innermost && shared->scope.innermost->length;
        row.stride = is_across ? 1 : (size_t)parts[1]->number;
        row.point = parts[is_across ? 2 : 0];
    }
    row.size = extent_of(row.point);
    return row.size ? row
                    : (struct row){lookup->operands[1], lookup->operands[0]->size, .stride = 1};
}

static bool gathers_input(const struct emitter *emitter, const struct ir_node *node)
{
    return node->op == IR_LOOKUP && is_varying(emitter, node->operands[1]) &&
           value_text(emitter, node->operands[0]) &&
           emitter->expressions[node->operands[0]->id].space == SPACE_INPUT &&
           node->operands[0]->size != IR_GRID_SIZED;
}

void gather_declare(struct emitter *emitter, const struct ir_node *node)
{
    bool suits_planes =
        emitter->request.lanes == LANES_OF_PLANES && emitter->request.precision == PRECISION_F64;
    if (!suits_planes || !gathers_input(emitter, node) || !node->scope.depths)
        return;
    struct row row = row_of(emitter, node);
    if (row.follows_vector || row.size > LONGEST_KEPT_ROW ||
        (row.stride == 1 && row.size <= LONGEST_PERMUTED_ROW))
        return;
    const char *name = emitter->memories[node->id].text = emit_name(emitter, NULL, "planes");
    emit_line(emitter, "struct planes %s;", name);
    emit_line(emitter, "%s.row = 0;", name);
    emitter->private_reals += LONGEST_KEPT_ROW / LANES_OF_PLANES + 1;
}

const char *gather_template(const struct emitter *emitter, const struct ir_node *node)
{
    struct work *work = emitter->work;
    if (!gathers_input(emitter, node))
        return text_format(work, "gather_%s($0, $1)",
                           spaces[emitter->expressions[node->operands[0]->id].space]);
    struct row row = row_of(emitter, node);
    struct text start = {.work = work};
    text_add(&start, "$0");
    for (size_t i = 0; i < row.shared.count; i++) {
        struct ir_node *const *parts = row.shared.items[i]->operands;
        if (is_varying(emitter, parts[2]))
            text_add(&start, " + (%s) * %s", value_text(emitter, parts[0]),
                     value_text(emitter, parts[1]));
        else
            text_add(&start, " + (%s)", value_text(emitter, parts[2]));
    }
    const char *point = value_text(emitter, row.point);
    if (emitter->memories[node->id].text)
        return text_format(work, "gather_again(&$m, %s, %zu, %zu, %s)", start.bytes, row.size,
                           row.stride, point);
    return row.stride == 1
               ? text_format(work, "gather_row(%s, %zu, %s)", start.bytes, row.size, point)
               : "gather_input($0, $1)";
}

const char *search_template(const struct emitter *emitter, const struct ir_node *node)
{
    enum space space = emitter->expressions[node->operands[0]->id].space;
    if (is_varying(emitter, node))
        return text_format(emitter->work, "search_%s($0, $1, $2)", spaces[space]);
    return space == SPACE_INPUT
               ? NULL
               : text_format(emitter->work, "(int)FIRST_LANE(search_%s($0, $1, $2))",
                             spaces[space]);
}

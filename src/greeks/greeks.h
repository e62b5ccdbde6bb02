/* The Greeks of a plan: which there are, and how each may be taken whatever the arguments. */
#ifndef SPL_GREEKS_GREEKS_H
#define SPL_GREEKS_GREEKS_H

#include "derive/derive.h"
#include "greeks/dependence.h"
#include "plan/plan.h"

enum { HIGHEST_ORDER = 2 };

#define ALL_PARAMETERS SIZE_MAX

/* What one name in a request stands for. The indices that it leaves out take every value. */
struct selection {
    size_t parameter;
    unsigned depth;
    size_t indices[MOST_ARGUMENT_LEVELS];
};

struct wish {
    unsigned order;
    struct selection by[HIGHEST_ORDER];
};

/* Stored results hold these numbers. */
enum greek_method {
    METHOD_NONE,
    METHOD_ADJOINT,
    METHOD_BUMP,
    METHOD_ONE_SIDED_BUMP,
    METHOD_ADJOINT_BUMP,
    METHOD_COUNT
};

/* Zeros leave the choice to the compiler. */
struct greek_option {
    enum greek_method method;
    double bump;
};

struct greek_request {
    const struct wish *wishes;
    size_t count;
    struct greek_option *options; /* by parameter */
};

/* A pathwise derivative of all the outputs. */
struct derivative {
    unsigned order;
    struct direction by[HIGHEST_ORDER];
};

struct greek {
    const char *name;
    struct derivative wanted;
    bool is_named; /* by itself, and not as one of many */
    /* It is the difference, in the directions that move, of the outputs (0) or of a derivative (one
     * more than its index). */
    size_t source;
    bool moves[HIGHEST_ORDER];
};

struct greeks {
    const struct plan *plan;
    const struct greek_option *options;
    struct dependence *dependences; /* by parameter; filled in for those that are asked for */
    bool *is_asked, *is_skipped;
    bool switches_in_time;
    LIST(struct greek) list;

    /* The plan that gives the outputs and then each derivative of them. NULL if there are none. */
    const struct plan *derived;
    LIST(struct derivative) derivatives;
};

const struct greeks *greeks_new(struct work *work, const struct plan *plan,
                                struct greek_request request);

/* Says which parameters were skipped, and which were forced to a method that is wrong for them. */
void remark_on_parameters(struct work *work, const struct greeks *greeks);

const char *name_of_direction(struct work *work, const struct plan *plan,
                              struct direction direction);

const char *name_of_derivative(struct work *work, const struct plan *plan,
                               struct derivative derivative);

static inline bool is_same_direction(struct direction a, struct direction b)
{
    return a.parameter == b.parameter && a.element == b.element;
}

#endif

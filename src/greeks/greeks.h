/* The Greeks of a model: which there are, and how each may be taken whatever the arguments. */
#ifndef SPL_GREEKS_GREEKS_H
#define SPL_GREEKS_GREEKS_H

#include "derive/derive.h"
#include "derive/gauges.h"
#include "greeks/dependence.h"
#include "plan/plan.h"

enum { HIGHEST_ORDER = 2 };

#define ALL_PARAMETERS SIZE_MAX

/* What one name in a list of Greeks stands for. The indices that it leaves out take every value. */
struct selection {
    size_t parameter;
    unsigned depth;
    size_t indices[MOST_ARGUMENT_LEVELS];
};

/* One item of such a list: `s`, or `s:curve`. */
struct greek_spec {
    unsigned order;
    struct selection by[HIGHEST_ORDER];
};

/* Saved results of version 1 hold these numbers. */
enum greek_method {
    METHOD_NONE,
    METHOD_ADJOINT,
    METHOD_BUMP,
    METHOD_ONE_SIDED_BUMP,
    METHOD_ADJOINT_BUMP,
    METHOD_SMOOTHED_ADJOINT,
    METHOD_COUNT
};

const char *greek_method_name(enum greek_method method);

/* Zeros leave the choice to the compiler. */
struct greek_option {
    enum greek_method method;
    double bump;
};

struct greek_request {
    const struct greek_spec *specs;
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

/* The model with gauges, for the interpreter. It has no plan if it would have no gauge. */
struct gauged {
    const struct plan *plan;
    struct gauges gauges;
    unsigned bias_order; /* as in smooth.h, if they are smoothed */
    bool may_blend;      /* some density may jump near its threshold */
};

struct greeks {
    const struct model *model;
    const struct greek_option *options;
    struct dependence *dependences; /* by parameter; filled in for those that are asked for */
    bool *is_asked, *is_skipped;
    bool dependence_on_time;
    LIST(struct greek) list;

    struct sampling sampling; /* that of all the plans below */
    /* The plan that gives the outputs and then each derivative of them. NULL if there are none. */
    const struct plan *derived;
    bool is_reversed; /* it takes them in one reverse sweep */
    LIST(struct derivative) derivatives;
    struct gauged jumps; /* that it smooths. If there are any, its outputs are smoothed too */
    struct gauged turns; /* the jumps and kinks that a bump could leap over */
};

/* Only which there are, and what their parameters reach. */
struct greeks *greeks_list(struct work *work, const struct model *model,
                           struct greek_request request);

const struct greeks *greeks_new(struct work *work, const struct model *model,
                                struct sampling sampling, struct greek_request request);

/* Why a parameter has no Greeks, as in "is a Bool"; NULL if it has. */
const char *greeks_why_none(const struct greeks *greeks, size_t parameter);

const char *greek_direction_name(struct work *work, const struct model *model,
                                 struct direction direction);

const char *greek_name(struct work *work, const struct model *model, struct derivative derivative);

static inline bool is_same_direction(struct direction a, struct direction b)
{
    return a.parameter == b.parameter && a.element == b.element;
}

#endif

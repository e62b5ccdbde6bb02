/* Lowering: evaluates an entry on symbolic arguments, leaving the IR of one path. */
#ifndef SPL_LOWER_LOWER_H
#define SPL_LOWER_LOWER_H

#include "fit/basis.h"
#include "ir/switches.h"
#include "types/entry.h"

/* A length this close to a whole number is that number. */
#define LENGTH_TOLERANCE 1e-9

#define NO_SAMPLE_TIME SIZE_MAX

/* It tells the constant `missing` from any other infinity. */
#define SERIAL_OF_MISSING SIZE_MAX

typedef LIST(double) number_list;

/* The parameters that follow the entry's own. The fits' come after these. */
enum hidden_parameter {
    PARAMETER_TIMES,   /* at which traces in the result are read */
    PARAMETER_DATE,    /* in a filter's own graph, the one in hand */
    PARAMETER_LAST,    /* an island's particles at the last date */
    PARAMETER_EARLIER, /* and some at each date before it */
    HIDDEN_PARAMETERS
};

enum { DATE_INDEX, DATE_TIME, DATE_NUMBERS };

/* A table of particles starts with their count. Each then has its numbers, date after date. */
enum { PARTICLES_HEADER = 1 };

/* The outputs that a filter adds. */
#define FILTER_LIKELIHOOD "filter.logLikelihood"
#define FILTER_ESS "filter.ess"

struct output {
    const char *name;
    enum ir_type type;  /* before a Bool is counted as 0 or 1 */
    size_t sample_time; /* which of them it was read at, or NO_SAMPLE_TIME */
    bool is_lower_bound;
    const char *vector; /* its name without the index of the innermost vector around it, or NULL */
};

enum state_lack {
    STATE_LACKS_NOTHING,
    STATE_LACKS_ALL,   /* none is listed, and none can be found */
    STATE_LACKS_EVENT, /* a sample may be a time, and nothing says whether that has come */
};

/* A call of `forecast`, or an exercise rule. Within maps and folds it has an instance for each
 * element, and its tables hold those one after another. */
struct fit {
    enum fit_kind kind;
    struct regressor regressor;
    size_t instances, date_count; /* a forecast counts as one date */
    struct ir_node *inputs;       /* for each date the state, and then the payoff or the target */
    struct ir_node *dates;        /* rising; NULL for a forecast */
    struct ir_node *records;      /* a parameter: for each date a record of the regressor */
    const struct span *span;
    enum state_lack lack;
    uint64_t open_loops; /* while lowering, the depths of those that the inputs are still in */
};

/* A rule with one date has nothing to learn, and its record stays 0. It still may not peek. */
static inline bool fit_is_trained(const struct fit *fit)
{
    return fit->kind == FIT_FORECAST || fit->date_count > 1;
}

/* What steps compute from their time, as a graph for `ir_prober_new`. It may have no graph. */
struct time_probe {
    const struct ir_graph *graph;
    const enum ir_watch *watches;       /* by output */
    const struct ir_node *const *nodes; /* the same, in the lowered graph */
};

enum date_kind {
    DATE_LISTED,   /* it is one of `values`, or the program has put it on the grid itself */
    DATE_OF_STATE, /* it is the same on every path, and `values` is its table over the grid */
    DATE_ON_GRID,  /* it is one of `values`, or a time that some step had */
    DATE_ANYWHERE,
};

/* Conditions on a step's time, and on a `date` that is not one number for the whole run. */
struct time_test {
    struct time_probe probe;
    struct ir_node *date;      /* the probe's unknown, or NULL */
    const struct ir_node *use; /* where it meets the time */
    enum date_kind kind;
    ir_node_list values;
};

/* Reads that may fall between the grid's points. */
struct late_reads {
    const struct span *span; /* of one of them, or NULL */
    ir_node_list times;      /* of those outside loops */
};

/* A state in which a small change may grow without bound along a path. See `_roughIf`. */
struct rough_state {
    struct ir_node *condition; /* as 0 or 1; NULL if it is not known before the first path */
    struct ir_node *value;
};

struct lowered {
    /* Nothing in it is simplified, so its fixed times are all that the program mentions. A table
     * among its outputs stands for as many of `outputs` as it has elements. */
    const struct ir_graph *graph;
    LIST(struct output) outputs;
    struct shape shape; /* of the result, as far as it is vectors */

    ir_node_list fixed_times; /* times, and tables of them */
    size_t arms; /* how many of their numbers, the last, are only values of a random time */
    ir_node_list scan_times; /* those of them at which a scan is read */
    ir_node_list years;      /* other times, known before any path, that should be no dates */
    LIST(struct time_test) time_tests; /* the first has all the conditions, and no date */
    const bool *may_pay;     /* by id of a condition, whether a step of no length could feel it */
    struct ir_node *no_time; /* NaN, if there are tests */
    struct time_probe own_switches; /* of the models that take their own steps */
    bool reads_trace, reads_scan;
    bool needs_own_steps; /* a model's bias would shrink with steps between the grid's points */
    bool halves_stray;    /* from such a step, as it draws uniforms or its state may be rough */
    LIST(struct rough_state) rough_states;
    struct late_reads stale_reads;    /* of traces that keep to dt, at continuous random times */
    struct late_reads paused_reads;   /* the same, of processes that may pause */
    struct late_reads discrete_reads; /* at other random times */
    const struct span *timeless_step; /* a process that draws, but uses neither `t` nor `dt` */

    LIST(struct fit) fits;       /* those that the outputs need */
    ir_node_list payments;       /* what each `bermudan` or contract pays */
    ir_node_list bounds;         /* those of them whose choices are all the holder's */
    size_t parameter_count;      /* the entry's own, the hidden ones, and then the fits' */
    const struct filter *filter; /* or NULL */

    /* The graph is right only for arguments that give these reals and tables these values. */
    ir_node_list lengths;
    LIST(size_t) assumed_lengths;
    /* Nor is it right for arguments that complete the fits' states otherwise. These numbers spell
     * out how they were completed. */
    number_list completions;
};

/* A call of `filtered`. */
struct filter {
    /* Its outputs are the numbers of the process's value at one date, and then the log density. */
    struct lowered lowered;
    struct ir_node *dates, *date; /* a table, and the parameter */
    struct ir_node *data;         /* a table, date after date; NULL if they have no numbers */
    size_t date_count, width;
    bool keeps_earlier;
    bool *reaches; /* by parameter of the entry, whether the filter depends on it */
    const struct span *span;
};

struct lower_options {
    /* Traces in the result are read at this many times. */
    size_t sample_times;
    bool numbers_are_inputs;
    bool has_default_dt;   /* so models may take steps of their own */
    bool is_argument;      /* its outputs need no names, and may be as many as a vector holds */
    unsigned degree;       /* of the fits' polynomials; 0 for the default */
    bool has_open_lengths; /* those of long vectors are to be inputs of the kernel */
    bool takes_limits;     /* `withLimit` gives its twin, and nothing is fitted */
};

struct lower_request {
    const struct entry *entry;
    const struct shape *arguments; /* entry_check must have accepted them */
    struct lower_options options;
    /* Computes a real or a table that depends only on constants and parameters. */
    void (*evaluate)(const void *data, const struct ir_graph *graph, struct ir_node *node,
                     double *values);
    const void *data;
    const union ir_cell *values; /* of the arguments, for completing states */
    size_t value_count;
};

struct lowered lower_entry(struct work *work, struct lower_request request);

#endif

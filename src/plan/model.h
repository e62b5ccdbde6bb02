/* An entry, lowered for arguments of known shapes. Only values that decide a length are fixed. */
#ifndef SPL_PLAN_MODEL_H
#define SPL_PLAN_MODEL_H

#include "ir/machine.h"
#include "lower/lower.h"
#include "plan/gather.h"
#include "plan/instants.h"
#include "plan/particles.h"

struct argument {
    bool is_set;
    struct shape shape;
    union ir_cell value;
    /* In a batch it may instead have a number for each row, or a vector. */
    bool is_column;
    const double *column;
    const double *const *vectors; /* tables */
    size_t rows;
};

struct model {
    const struct entry *entry;
    struct lower_options options;
    const struct shape *shapes; /* of the arguments */
    bool is_random, takes_own_steps;
    struct lowered lowered;
    number_list completed_for; /* the arguments, if it has completed any state */
    const struct instants *instants;
    struct gathering gathering;
    const struct ir_schedule *lengths;
    const struct ir_schedule *times; /* the fixed times, those of scans, and the years */
    /* If it has a filter, that one's own model, and how its particles start and step. */
    const struct model *filter;
    struct particles particles;
};

/* An argument need not be set unless a length depends on it. */
struct model *model_new(struct work *work, const struct entry *entry,
                        const struct argument *arguments, struct lower_options options);

bool model_keeps_lengths(struct work *work, const struct model *model,
                         const union ir_cell *parameters);

/* Whether the model is right for these arguments too, and reads their dates in few passes. */
bool model_fits(struct work *work, const struct model *model, const struct argument *arguments);

/* The arguments' values, and room for the hidden parameters after them. */
union ir_cell *model_parameters(struct work *work, const struct entry *entry,
                                const struct argument *arguments);

static inline size_t model_outputs(const struct model *model)
{
    return model->lowered.outputs.count;
}

static inline const char *model_output_name(const struct model *model, size_t output)
{
    return model->lowered.outputs.items[output].name;
}

#endif

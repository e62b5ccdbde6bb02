#include "pde/roughness.h"

#include <math.h>
#include <string.h>

/* `exp`, `tanh` and their like are steep in a box if their operand changes by the first there, and
 * have settled once it is the second from 0. */
#define STEEP 4.0
#define SETTLED 20.0
/* A direction in which an operand changes by less than this share is of no account. */
#define MINOR_SHARE 0.25
/* In a box that holds a turn, the operand is within about this share of its spread from 0. */
#define NEAR_SHARE 0.1

/* What went into a number. */
enum {
    HAS_CURVE = 1 << 0, /* it may turn along an axis */
    HAS_STAIRS = 1 << 1,
};

enum danger { DANGER_NONE, DANGER_TURN, DANGER_CROSSING, DANGER_STEEP, DANGER_WAVE, DANGER_TABLE };

/* A number in a box: it is within `spread` of `centre`. */
struct course {
    double centre, spread;
    size_t steepest;
    bool turns;
};

static uint64_t directions_of(struct chain_value value)
{
    return is_binary(value) ? 0 : axes_in(kinds_of(value)) | (kinds_of(value) & KIND_MEMORY);
}

static unsigned char traits_of(const struct roughness *roughness, const struct instruction *own)
{
    if (own->is_uniform)
        return 0;
    unsigned traits = 0;
    for (size_t i = 0; i < IR_MOST_OPERANDS; i++)
        traits |= roughness->traits[own->operands[i]];
    enum ir_op op = own->op;
    bool combines = op == IR_ADD || op == IR_SUBTRACT || op == IR_MULTIPLY || op == IR_DIVIDE;
    if ((combines &&
         directions_of(argument_of(own->term, 0)) & directions_of(argument_of(own->term, 1))) ||
        op == IR_POWER || op == IR_SIN || op == IR_COS || op == IR_TAN || op == IR_STORE)
        traits |= HAS_CURVE;
    return (unsigned char)(traits | (op == IR_FLOOR ? HAS_STAIRS : 0));
}

static enum danger danger_of_decision(const struct roughness *roughness,
                                      const struct instruction *own)
{
    unsigned traits = roughness->traits[own->operands[0]] | roughness->traits[own->operands[1]];
    /* A payment and the value of waiting may agree more closely than a layer is interpolated. */
    if (own->term->kinds & KIND_LAYER && own->term->kinds & ALL_AXES)
        return DANGER_NONE;
    return traits & HAS_STAIRS ? DANGER_CROSSING : traits & HAS_CURVE ? DANGER_TURN : DANGER_NONE;
}

/* Sets `*place` to the operand that the danger lies in. */
static enum danger danger_of(const struct instruction *own, size_t *place)
{
    bool has_fixed_power = own->op == IR_POWER && !argument_of(own->term, 1).term;
    *place =
        own->op == IR_DIVIDE || own->op == IR_LOOKUP || (own->op == IR_POWER && !has_fixed_power);
    switch (own->op) {
    case IR_DIVIDE:
    case IR_LOG:
        return DANGER_TURN;
    case IR_POWER:
        return !has_fixed_power                       ? DANGER_STEEP
               : argument_of(own->term, 1).number < 0 ? DANGER_TURN
                                                      : DANGER_NONE;
    case IR_EXP:
    case IR_TANH:
    case IR_ATAN:
    case IR_NORMAL_CDF:
        return DANGER_STEEP;
    case IR_SIN:
    case IR_COS:
    case IR_TAN:
        return DANGER_WAVE;
    case IR_LOOKUP:
        return DANGER_TABLE;
    default:
        return DANGER_NONE;
    }
}

/* Of `a - b`, or of `a` if `b` is NULL. The spread is twice what a straight line would have. */
static struct course course_of(const struct roughness *roughness, const double *a, const double *b,
                               size_t box)
{
    struct course course = {.centre = a[box] - (b ? b[box] : 0)};
    double most = 0, most_turning = 0, scale = 2 / roughness_reach(roughness->directions);
    for (size_t i = 0; i < roughness->directions; i++) {
        size_t low = box + (2 * i + 1) * roughness->count, high = low + roughness->count;
        double below = a[low] - (b ? b[low] : 0) - course.centre,
               above = a[high] - (b ? b[high] : 0) - course.centre;
        double change = scale * (fabs(below) > fabs(above) ? fabs(below) : fabs(above));
        course.spread += change;
        if (change > most)
            most = change, course.steepest = i;
        if (below * above > 0 && change > most_turning)
            most_turning = change;
    }
    course.turns = most_turning > MINOR_SHARE * course.spread;
    return course;
}

static bool is_rough(enum danger danger, struct course course)
{
    double distance = fabs(course.centre) - course.spread;
    switch (danger) {
    case DANGER_TURN:
        return course.turns && distance < 0;
    case DANGER_CROSSING:
        return distance < 0;
    case DANGER_STEEP:
        return course.spread > STEEP && distance < SETTLED;
    case DANGER_WAVE:
        return course.spread > STEEP;
    case DANGER_TABLE:
        /* The index moves by more than one. */
        return course.spread > 1;
    default:
        return false;
    }
}

static void note_rough(struct roughness *roughness, const struct instruction *own,
                       struct course course, size_t box)
{
    double share = fmin(fmax(fabs(course.centre) / course.spread, NEAR_SHARE), 1);
    struct verdict *verdict = &roughness->verdicts[box];
    if (!(verdict->splits >> course.steepest & 1))
        verdict->promise /= share * share;
    verdict->splits |= 1U << course.steepest;
    roughness->has_doubts = true;
    roughness->cause = own->term;
}

static void watch(struct tape_watcher *watcher, const struct instruction *own,
                  const double *const *operands)
{
    struct roughness *roughness = (struct roughness *)watcher;
    roughness->traits[own->result] = traits_of(roughness, own);
    bool *kinked = roughness->kinked[own->result];
    memset(kinked, false, roughness->count);
    if (own->is_uniform)
        return;
    for (size_t i = 0; i < IR_MOST_OPERANDS; i++)
        for (size_t box = 0; box < roughness->count; box++)
            kinked[box] |= roughness->kinked[own->operands[i]][box];
    size_t place = 0;
    bool has_gap = op_decides(own->op) && own->op != IR_FLOOR && own->op != IR_SEARCH;
    enum danger danger = has_gap ? danger_of_decision(roughness, own) : danger_of(own, &place);
    const double *other = has_gap && own->op != IR_ABS ? operands[1] : NULL;
    for (size_t box = 0; (has_gap || danger != DANGER_NONE) && box < roughness->count; box++) {
        struct course course = course_of(roughness, operands[place], other, box);
        bool is_near = fabs(course.centre) < course.spread;
        roughness->has_doubts |= danger == DANGER_TURN && is_near;
        /* A gap that turns at an earlier kink is straight on each side, as smoothing needs. */
        bool is_for_smoothing = has_gap && danger == DANGER_TURN && kinked[box];
        if (isfinite(course.spread) && !is_for_smoothing && is_rough(danger, course))
            note_rough(roughness, own, course, box);
        kinked[box] |= has_gap && is_near;
    }
}

struct roughness *roughness_new(struct work *work, size_t registers)
{
    struct roughness *roughness = NEW(work, struct roughness);
    roughness->watcher.watch = watch;
    roughness->traits = NEW_ARRAY(work, unsigned char, registers);
    roughness->kinked = NEW_ARRAY(work, box_flags, registers);
    return roughness;
}

void roughness_start(struct roughness *roughness, size_t directions, size_t count)
{
    roughness->directions = directions;
    roughness->count = count;
    for (size_t box = 0; box < count; box++)
        roughness->verdicts[box] = (struct verdict){.promise = 1};
}

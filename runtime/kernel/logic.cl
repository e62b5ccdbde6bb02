/* A Bool is one of three masks. Only TRUE has the top bit that selects a lane, and bitwise & and |
 * let NO_TRUTH through just where the other side does not decide. */
#define TRUE ((whole)-1)
#define FALSE ((whole)0)
#define NO_TRUTH ((whole)1)

#define COMPARISON(name, relation) \
    INLINE mask name(real a, real b) \
    { \
        return MASK(relation) | (MASK(isunordered(a, b)) & NO_TRUTH); \
    }

COMPARISON(is_equal, a == b)
COMPARISON(is_unequal, (a < b) || (a > b))
COMPARISON(is_less, a < b)
COMPARISON(is_at_most, a <= b)
COMPARISON(is_greater, a > b)
COMPARISON(is_at_least, a >= b)

INLINE mask opposite(mask condition)
{
    return condition > 0 ? condition : ~condition;
}

/* A mask of all ones is a NaN. */
INLINE real choose_real(mask condition, real yes, real no)
{
    return as_real(as_pattern(condition < 0 ? yes : no) | as_pattern(MASK(condition > 0)));
}

INLINE mask choose_bool(mask condition, mask yes, mask no)
{
    return condition > 0 ? condition : condition < 0 ? yes : no;
}

INLINE real indicator(mask condition)
{
    return choose_real(condition, (real)(1), (real)(0));
}

INLINE mask holds(mask condition)
{
    return MASK(condition < 0);
}

INLINE real real_within(mask condition, real value)
{
    return condition < 0 ? value : NO_VALUE;
}

/* The point -1 is outside its grid or vector, and has no value. */
INLINE real if_found_real(mask point, real value)
{
    return point < 0 ? NO_VALUE : value;
}

INLINE mask if_found_bool(mask point, mask value)
{
    return point < 0 ? (mask)(NO_TRUTH) : value;
}

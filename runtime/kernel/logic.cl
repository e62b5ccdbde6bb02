/* A Bool is one of three masks. Only TRUE has the top bit that selects a lane, and bitwise & and |
 * let NO_TRUTH through just where the other side does not decide. */
#define TRUE ((whole)-1)
#define FALSE ((whole)0)
#define NO_TRUTH ((whole)1)

/* A function whose name starts with `shared_` is for values that are the same in all lanes. A
 * second comparison finds a NaN sooner than PoCL's `isunordered` does. */
#define COMPARISON(name, relation, contrary) \
    INLINE mask name(real a, real b) \
    { \
        return MASK(relation) | (MASK(contrary) + NO_TRUTH); \
    } \
    INLINE whole shared_##name(scalar a, scalar b) \
    { \
        return (relation) ? TRUE : (contrary) ? FALSE : NO_TRUTH; \
    }

COMPARISON(is_equal, a == b, (a < b) || (a > b))
COMPARISON(is_unequal, (a < b) || (a > b), a == b)
COMPARISON(is_less, a < b, a >= b)
COMPARISON(is_at_most, a <= b, a > b)
COMPARISON(is_greater, a > b, a <= b)
COMPARISON(is_at_least, a >= b, a < b)

INLINE mask opposite(mask condition)
{
    return condition > 0 ? condition : ~condition;
}

/* Minus NO_TRUTH is all ones, which is a NaN. */
INLINE real choose_real(mask condition, real yes, real no)
{
    return condition < 0 ? yes : as_real(as_pattern(no) | as_pattern(-condition));
}

/* It chooses between integers. With AVX-512, choosing a real or 0 becomes a masked move, which on
 * AMD's cores waits for its register's old value, and so for the whole of a loop's last step. */
INLINE scalar shared_choose_real(whole condition, scalar yes, scalar no)
{
    const whole is_true = -(whole)(condition < 0);
    return as_scalar((as_whole(yes) & is_true) | ((as_whole(no) | -condition) & ~is_true));
}

/* For a condition that is never NO_TRUTH. */
INLINE real choose_by_truth(mask condition, real yes, real no)
{
    return condition < 0 ? yes : no;
}

/* With a condition that all lanes share, the value need not wait for a blend. */
INLINE real choose_by_shared(whole condition, real yes, real no)
{
    return condition < 0 ? yes : condition == 0 ? no : NO_VALUE;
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

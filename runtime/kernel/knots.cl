/* Finding the last of some rising knots that is at most x. It is the first if there is none. */

INLINE int last_knot(GLOBAL const scalar *knots, int count, scalar x)
{
    int low = 0;
    for (int left = count; left > 1; left -= left / 2)
        low += knots[low + left / 2] <= x ? left / 2 : 0;
    return low;
}

/* A guide is made once a run, and lets many lanes search at once. It has these three numbers, then
 * the knots, and then the knots again in columns: the first of each block, the second, and so on.
 *
 * If the knots are evenly spaced, x * scale + offset rounds to the answer, provided that it lies
 * within `reach` of a whole number. If they are not, `reach` is 0. */
enum { GUIDE_SCALE, GUIDE_OFFSET, GUIDE_REACH, GUIDE_KNOTS };
enum { KNOTS_IN_BLOCK = 8 };

INLINE int blocks_of_knots(int count)
{
    return (count + KNOTS_IN_BLOCK - 1) / KNOTS_IN_BLOCK;
}

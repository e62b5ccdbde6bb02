/* A table's length is stored just before its first element. A grid is a table of rising times. */

/* Times closer than this share of their size, or of 1 if they are smaller, are one time. */
#define GRID_RESOLUTION LITERAL(1e-12)
/* A time that was computed in single precision can miss its point by a few roundings. */
#define TIME_SLACK (PRECISION == 64 ? GRID_RESOLUTION : LITERAL(0x1p-22))

INLINE real snap(real time, real other, real least_scale)
{
    real size = fabs(time) < fabs(other) ? fabs(time) : fabs(other);
    return fabs(time - other) <= TIME_SLACK * (size < least_scale ? least_scale : size) ? other : time;
}

INLINE int table_length(GLOBAL const scalar *table)
{
    return (int)table[-1];
}

INLINE int previous_point(int point)
{
    return point > 0 ? point - 1 : 0;
}

/* The last point not after `time`, or -1 if the time is off the grid or NaN. */
INLINE int locate_time(GLOBAL const scalar *grid, scalar time)
{
    int low = 0, high = table_length(grid) - 1;
    scalar slack = TIME_SLACK * grid[high];
    if (!(time >= -slack && time <= grid[high] + slack))
        return -1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (grid[middle] <= time + slack && grid[middle - 1] < time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

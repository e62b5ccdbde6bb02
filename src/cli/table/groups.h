/* Subtotals that stand above their rows, as in a compact pivot table. No label gives them away, but
 * in some column the whole body falls into groups, each headed by the sum of its rows. */
#ifndef SPL_CLI_TABLE_GROUPS_H
#define SPL_CLI_TABLE_GROUPS_H

#include <stdbool.h>
#include <stddef.h>

struct row_look {
    size_t filled;
    bool is_wordy, is_capitals; /* its label */
};

/* The groups of one column so far. It starts as zeros. */
struct groups {
    double head, sum, last;
    size_t members;
    bool is_complete; /* the members add up to the head */
    bool stands_out;  /* the head looks unlike them */
    bool cancels;     /* they differ in sign, so their sum is more often right by chance */
    bool is_broken;
    int count, evidence;
};

/* `above` is NULL for the first row. */
void groups_add(struct groups *groups, double value, const struct row_look *row,
                const struct row_look *above);

/* It is 0 unless the groups fill the body. That of several columns adds up. */
int groups_evidence(const struct groups *groups);
enum { ENOUGH_EVIDENCE = 4 };

#endif

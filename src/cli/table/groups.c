#include "groups.h"

#include "foot.h"

enum { MOST_INNER_HEADS = 2 };

static bool may_head(const struct row_look *head, const struct row_look *row)
{
    return head->filled < row->filled ||
           (head->is_wordy && (!row->is_wordy || (row->is_capitals && !head->is_capitals)));
}

static void start_group(struct groups *groups, double head, bool stands_out)
{
    groups->head = head;
    groups->stands_out = stands_out;
    groups->sum = 0;
    groups->members = 0;
    groups->is_complete = groups->cancels = false;
}

static void add_member(struct groups *groups, double value)
{
    groups->sum += value;
    groups->members++;
    groups->cancels |= value * groups->head < 0;
    if (groups->is_complete || groups->head == 0 ||
        !(groups->stands_out ? is_rounded_total : is_exact_total)(groups->head, groups->sum))
        return;
    groups->is_complete = true;
    groups->count++;
    /* Two equal numbers prove nothing, and one sum may be chance. */
    if (groups->members > 1)
        groups->evidence += groups->stands_out ? 3 + (groups->members > 2) : 2 - groups->cancels;
}

void groups_add(struct groups *groups, double value, const struct row_look *row,
                const struct row_look *above)
{
    if (above && may_head(above, row)) {
        /* What passed for members can only have been the heads of inner groups. */
        if (groups->members && !groups->is_complete) {
            groups->is_broken |= groups->members > MOST_INNER_HEADS || !above->is_wordy;
            groups->evidence--;
        }
        start_group(groups, groups->last, true);
        add_member(groups, value);
    } else if (!above ||
               (groups->is_complete && !is_rounded_total(groups->head, groups->sum + value))) {
        start_group(groups, value, false);
    } else {
        groups->is_broken |= !groups->members && !above->is_wordy;
        add_member(groups, value);
    }
    groups->last = value;
}

int groups_evidence(const struct groups *groups)
{
    bool fills_body = groups->is_complete && !groups->is_broken;
    return fills_body && groups->evidence > 0 ? groups->evidence + (groups->count > 1) : 0;
}

/* Which Greeks are wanted, and how they are to be taken. */
#ifndef SPL_CLI_COMMON_GREEKS_H
#define SPL_CLI_COMMON_GREEKS_H

#include "messages.h"

/* What is said of one parameter. NULL and 0 leave a choice to the library. */
struct greek_rule {
    char *parameter;
    const char *method;
    double bump;
    struct greek_rule *next;
};

/* Zeros ask for none. */
struct greeks {
    char *names; /* with commas between them */
    const char *method;
    struct greek_rule *rules;
};

void greeks_free(struct greeks *greeks);

/* Each of these three reads a list with commas. A bad one is reported and changes nothing. */
enum exit_status greeks_read_names(struct greeks *greeks, const char *list, bool keeps_earlier);
enum exit_status greeks_read_methods(struct greeks *greeks, const char *list);
enum exit_status greeks_read_bumps(struct greeks *greeks, spl_context *context, const char *list);

void greeks_forget_names(struct greeks *greeks);
void greeks_forget_methods(struct greeks *greeks);
void greeks_forget_bumps(struct greeks *greeks);

/* These print to standard output, as the lists above are written. They return false for none. */
bool greeks_show_methods(const struct greeks *greeks);
bool greeks_show_bumps(const struct greeks *greeks);

/* A name or a rule that is not of the job's parameters is an error. */
spl_status greeks_apply(const struct greeks *greeks, spl_job *job);

/* The names, or NULL, and the rules that are of the job's parameters. The caller frees them. */
struct greeks greeks_that_suit(const struct greeks *greeks, const spl_job *job);

#endif

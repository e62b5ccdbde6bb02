/* Numbers as text. */
#ifndef SPL_CLI_COMMON_DIGITS_H
#define SPL_CLI_COMMON_DIGITS_H

struct digits {
    char text[40];
};

/* The shortest digits that read back as the same double. */
struct digits exact_digits(double value);

#endif

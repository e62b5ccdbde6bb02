/* Numbers as spreadsheets write them: 1,234.5, 1.234,5, 1 234, 5%, (12), -1E-03, $7, inf. */
#ifndef SPL_CELLS_NUMBER_H
#define SPL_CELLS_NUMBER_H

#include <stdbool.h>

/* Whether the text is a number when `mark`, a point or a comma, is the decimal mark. `value` may be
 * NULL. It is rounded once, as the same number in a program is, and is NaN if it is too large. */
bool number_read(const char *text, char mark, double *value);

enum number_marks {
    NOT_A_NUMBER,
    NUMBER_WITH_POINT, /* it reads only with a decimal point: 1.5 or 1,234,567 */
    NUMBER_WITH_COMMA,
    NUMBER_UNMARKED, /* it has neither */
    NUMBER_DOUBTFUL, /* 1,234 or 1.234 */
};

enum number_marks number_marks(const char *text);

/* A number as it is printed. */
struct numeral {
    double value, unit; /* that of its last digit */
};

/* Until the decimal mark is settled, a number has a value with a point and one with a comma. */
enum { MARKS = 2 };
/* As number_marks. A number that reads in only one way has that value in both. */
enum number_marks number_survey(const char *text, struct numeral numbers[MARKS]);

#endif

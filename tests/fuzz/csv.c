/* The input is a table. It is read as a batch, a vector, a matrix, a column and labels. */
#include <stdio.h>

#include "command.h"
#include "harness.h"

void target_prepare(void)
{
    command_prepare("one s = s\n"
                    "two s k = {gap = s - k, ratio = s / k}\n"
                    "flag b = if b then 1 else 0\n"
                    "vector v = maximum v\n"
                    "matrix m = length (transpose m)\n");
}

void target_try(char *bytes, size_t size)
{
    static const char *const batches[] = {"one", "two", "flag", "two\n--map=k=Call:1,Put:-1"};
    static const char *const formats[] = {"csv", "json", "text"};
    static const char *const sources[] = {"vector\n@t.csv", "matrix\n@t.csv", "vector\n@t.csv:s",
                                          "vector\n@t.csv::rows", "vector\n@t.csv::columns"};
    static const char *const options[] = {
        "", "", "--decimal=comma", "--decimal=point", "--dates=dmy", "", "--encoding=cp1252"};
    const char *option = options[size % 7];
    char words[200];
    write_file("t.csv", bytes, size);
    snprintf(words, sizeof words, "%s\n--batch=t.csv\n--format=%s\n%s", batches[size % 4],
             formats[size % 3], option);
    command_try(words);
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        snprintf(words, sizeof words, "%s\n%s", sources[i], option);
        command_try(words);
    }
}

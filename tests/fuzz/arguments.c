/* The input is a command line, with a word on each line. */
#include "command.h"
#include "harness.h"

void target_prepare(void)
{
    write_text("curve.csv", "tenor,rate\n1,2%\n2,3%\n");
    write_text("book.csv", "s,type\n100,Call\n90,Put\n");
    command_prepare("main s k = fmap (\\z -> max 0 (s + z - k)) normal\n"
                    "plain x = x\n"
                    "flag b = if b then 1 else 0\n"
                    "sized n = sum (range n)\n"
                    "vector v = maximum v\n"
                    "matrix m = (sum (map sum m), length m)\n"
                    "book s type = s * type\n"
                    "walk t = fmap (\\w -> w (min t 1e-3)) brownian\n");
}

void target_try(char *bytes, size_t size)
{
    (void)size;
    command_try(bytes);
}

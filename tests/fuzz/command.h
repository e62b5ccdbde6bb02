/* `splc run`, for the targets that go through the command's code. */
#ifndef SPL_TESTS_FUZZ_COMMAND_H
#define SPL_TESTS_FUZZ_COMMAND_H

void command_prepare(const char *source);

/* `words` has a word on each line, and is cut up. They are what follows the file's name. */
void command_try(char *words);

#endif

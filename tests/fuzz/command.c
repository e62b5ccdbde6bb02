#include "command.h"

#include <stdlib.h>
#include <string.h>

#include "arguments.h"
#include "harness.h"
#include "report/report.h"
#include "table/book.h"

enum { MOST_WORDS = 64, MOST_PARAMETERS = 16 };

static spl_program *program;

void command_prepare(const char *source)
{
    spl_context *context = new_context();
    spl_status status = spl_program_from_string(context, "main.spl", source, &program);
    require(status == SPL_OK, "the target's program compiles", spl_context_error(context));
    spl_context_free(context);
}

static enum exit_status price(spl_context *context, spl_job *job, struct command_line *line,
                              bool *is_given)
{
    if (line->tables.batch_path) {
        spl_job_set_paths(job, 2);
        return book_price((struct book_request){
            .context = context,
            .only = {job, is_given},
            .options = &line->tables,
            .format = line->has_format ? line->settings.format : FORMAT_CSV,
        });
    }
    spl_result *result = NULL;
    enum exit_status status = relay(context, run_briefly(job, &result));
    if (result)
        report_write(stdout, line->settings.format, (struct report){.job = job, .result = result});
    spl_result_free(result);
    return status;
}

static enum exit_status run(spl_context *context, struct command_line *line)
{
    size_t skipped = line->word_count && is_entry_name(line->words[0]);
    bool is_given[MOST_PARAMETERS] = {0};
    spl_job *job = NULL;
    enum exit_status status = check_words_whole(false, line->words, line->word_count);
    if (status == EXIT_DONE)
        status = relay(context, spl_job_new(context, program, skipped ? *line->words : NULL, &job));
    if (status == EXIT_DONE)
        status = relay(context, settings_apply(&line->settings, job));
    if (status == EXIT_DONE)
        status = set_arguments(context, job, line, line->words + skipped,
                               line->word_count - skipped, is_given);
    if (status == EXIT_DONE)
        status = price(context, job, line, is_given);
    for (size_t i = 0; i < spl_context_diagnostic_count(context); i++)
        require(strcmp(spl_diagnostic_code(spl_context_diagnostic(context, i)), "internal") != 0,
                "a fault is the user's", spl_context_error(context));
    spl_job_free(job);
    return status;
}

void command_try(char *words)
{
    /* Each word is a block of its own, so that the sanitizer sees a read past its end. */
    char *owned[MOST_WORDS], *arguments[MOST_WORDS], *said = NULL;
    size_t count = 0, said_size = 0;
    for (size_t length; *words && count < MOST_WORDS; words += length + (words[length] != 0)) {
        length = strcspn(words, "\n");
        arguments[count] = owned[count] = strndup(words, length);
        count++;
    }
    FILE *messages = open_memstream(&said, &said_size);
    messages_divert(messages);

    spl_context *context = new_context();
    struct command_line line;
    enum exit_status status = command_line_read(&line, context, arguments, count);
    line.output_path = NULL;
    if (status == EXIT_DONE)
        status = run(context, &line);
    command_line_free(&line);
    spl_context_free(context);

    messages_divert(NULL);
    fclose(messages);
    require(status == EXIT_DONE || status == EXIT_INTERRUPTED || strstr(said, "error: "),
            "a failure has a message", said);
    free(said);
    while (count)
        free(owned[--count]);
}

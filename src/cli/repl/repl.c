/* Lines become items. Definitions wait in a batch until something needs them, or, on a terminal,
 * until no more are arriving. */
#include "repl.h"

#include <string.h>
#include <unistd.h>

#include "../common/interrupt.h"
#include "../common/output.h"
#include "batch.h"
#include "commands.h"
#include "editor.h"
#include "files.h"
#include "item.h"
#include "literals.h"

struct repl {
    struct session session;
    struct input input;
    struct editor *editor; /* NULL unless the input is a terminal */
    struct item item;
    struct batch batch;
    struct output results;
    size_t line;
    bool lacks_table; /* the item in hand does, and has been told so */
    enum exit_status first_failure;
};

/* Flushes too, so that results and errors come in the order of their causes. */
static void conclude(struct repl *repl, enum exit_status status)
{
    if (!repl->session.is_over && output_close(&repl->results) != EXIT_DONE) {
        repl->session.is_over = true;
        status = EXIT_PROGRAM;
    }
    /* The command line is not at fault for what the input says. */
    if (repl->first_failure == EXIT_DONE)
        repl->first_failure = status == EXIT_USAGE ? EXIT_PROGRAM : status;
}

static void settle(struct repl *repl)
{
    conclude(repl, batch_settle(&repl->batch, &repl->session));
}

/* For habits from other prompts. */
static void advise(const struct item *item)
{
    const char *text = item->text->str;
    if (item->syntax != SPL_OK && g_str_has_prefix(text, "let "))
        print_note("a definition at the prompt has no `let`: write `name = value`");
    else if (!strcmp(text, "help\n") || !strcmp(text, "quit\n") || !strcmp(text, "exit\n"))
        print_note("commands start with a colon: `:help` lists them, and `:quit` leaves");
}

static void finish_item(struct repl *repl)
{
    struct item *item = &repl->item;
    if (!item->text->len)
        return;
    /* An open comment is compiled too, for the error. */
    bool is_open_comment = item->kind == SPL_TEXT_BLANK && item->syntax != SPL_OK;
    if (repl->lacks_table) {
        repl->lacks_table = false;
    } else if (item->kind == SPL_TEXT_EXPRESSION || is_open_comment) {
        settle(repl);
        repl->session.line = item->line;
        enum exit_status status = session_evaluate(&repl->session, item->text->str);
        conclude(repl, status);
        if (status == EXIT_PROGRAM)
            advise(item);
    } else {
        conclude(repl,
                 batch_add(&repl->batch, &repl->session, item->kind, item->text->str, item->line));
    }
    g_string_truncate(item->text, 0);
}

/* The line's tables are read only once it is clear what it belongs to. */
static bool cuts_item_off(const struct repl *repl, const char *line)
{
    GString *plain = g_string_new(NULL);
    expand_tables(line, NULL, plain);
    bool does = item_is_cut_off(&repl->item, repl->session.context, plain->str);
    g_string_free(plain, TRUE);
    return does;
}

static void add_line(struct repl *repl, const char *line)
{
    GString *expanded = g_string_new(NULL);
    enum exit_status status = EXIT_DONE;
    if (item_is_in_comment(&repl->item))
        g_string_append(expanded, line);
    else
        status = expand_tables(line, repl->session.tables, expanded);
    if (status != EXIT_DONE) {
        repl->lacks_table = true;
        conclude(repl, status);
    }
    item_add_line(&repl->item, repl->session.context, expanded->str, repl->line);
    g_string_free(expanded, TRUE);
}

static void take(struct repl *repl, const char *line)
{
    repl->line++;
    if (cuts_item_off(repl, line))
        finish_item(repl);
    if (!repl->item.text->len && is_command(line)) {
        settle(repl);
        repl->session.line = repl->line;
        conclude(repl, command_run(&repl->session, skip_spaces(line)));
        return;
    }

    bool is_blank = !*skip_spaces(line);
    add_line(repl, line);
    if (item_goes_on(&repl->item, &repl->input, is_blank))
        return;
    finish_item(repl);
    if (repl->editor && repl->batch.items->len && !input_next_code(&repl->input, false) &&
        (is_blank || !batch_awaits_definition(&repl->batch)))
        settle(repl);
}

static bool read_line(struct repl *repl, GString *line)
{
    g_string_truncate(line, 0);
    if (!repl->editor)
        return input_take_line(&repl->input, line);
    bool is_pending = repl->item.text->len || batch_awaits_definition(&repl->batch);
    interrupt_await_keys(true);
    bool has_line = editor_take_line(repl->editor, is_pending ? "   | " : "spl> ", line);
    interrupt_await_keys(false);
    return has_line;
}

/* What was typed or pasted ahead may rely on what was just stopped. */
static void recover_from_interrupt(struct repl *repl)
{
    g_string_truncate(repl->item.text, 0);
    repl->lacks_table = false;
    batch_discard(&repl->batch);
    input_discard(&repl->input);
    interrupt_clear();
}

static void read_all(struct repl *repl)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (bool has_line = true; has_line && !repl->session.is_over;) {
        has_line = read_line(repl, line);
        if (has_line)
            take(repl, line->str);
        if (repl->editor && interrupt_is_pending()) {
            recover_from_interrupt(repl);
            has_line = true;
        }
    }
    if (!repl->session.is_over && !interrupt_is_pending()) {
        finish_item(repl);
        settle(repl);
    }
}

static enum exit_status start(struct repl *repl, const char *path)
{
    enum exit_status status = session_reset(&repl->session);
    if (status == EXIT_DONE)
        status = output_open(&repl->results, NULL);
    if (status != EXIT_DONE)
        return status;
    if (repl->session.is_interactive) {
        repl->editor = editor_new(&repl->input, &repl->session);
        if (!repl->editor)
            return complain(EXIT_PROGRAM, NULL, "the line editor could not start");
        interrupt_defer();
        fprintf(stderr, "SPL %s. Type :help for help.\n", spl_version());
    }
    status = path ? load_path(&repl->session, path) : EXIT_DONE;
    if (status == EXIT_USAGE)
        return status;
    conclude(repl, status);
    return EXIT_DONE;
}

static enum exit_status final_status(const struct repl *repl)
{
    if (repl->input.has_failed || ferror(stdout))
        return EXIT_PROGRAM;
    if (repl->editor)
        return EXIT_DONE;
    return interrupt_is_pending() ? EXIT_INTERRUPTED : repl->first_failure;
}

enum exit_status repl_run(spl_context *context, struct settings *settings,
                          struct table_options *tables, const char *path)
{
    bool is_interactive = isatty(STDIN_FILENO);
    g_autoptr(GString) arrived = g_string_new(NULL);
    g_autoptr(GString) item_text = g_string_new(NULL);
    struct repl repl = {
        .session = {.context = context,
                    .settings = settings,
                    .tables = tables,
                    .is_interactive = is_interactive},
        .input = {.arrived = arrived, .is_terminal = is_interactive},
        .item = {.text = item_text},
        .batch = batch_new(),
    };
    enum exit_status status = start(&repl, path);
    if (status == EXIT_DONE) {
        read_all(&repl);
        status = final_status(&repl);
    }
    editor_free(repl.editor);
    batch_free(&repl.batch);
    session_free(&repl.session);
    /* There is nothing left to lose, and closing the device may wait for a cancelled launch. */
    interrupt_undefer();
    return status;
}

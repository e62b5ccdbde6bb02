/* libedit gets its keys from our input, so that the rest of a paste can be seen before it is
 * taken. */
#include "editor.h"

#include <histedit.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "../common/interrupt.h"
#include "complete.h"
#include "history.h"

#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"

enum {
    /* Without marks, a paste is taken to be over after this much quiet. */
    UNMARKED_PASTE_GAP_MS = 3,
    MARKED_PASTE_GAP_MS = 1000,
    USUAL_WIDTH = 80,
};

struct editor {
    EditLine *line;
    History *history;
    FILE *screen;
    struct input *input;
    struct session *session;
    const char *prompt;
    bool is_in_paste;
};

/* The window was resized, or splc is back from the background. */
static atomic_bool is_screen_stale;

static void on_screen_change(int signal_number)
{
    (void)signal_number;
    is_screen_stale = true;
}

static struct editor *editor_of(EditLine *line)
{
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *current_prompt(EditLine *line)
{
    return editor_of(line)->prompt;
}

static void control(const struct editor *editor, const char *sequence)
{
    if (is_terminal(editor->screen))
        fputs(sequence, editor->screen);
    fflush(editor->screen);
}

static void redraw(struct editor *editor)
{
    el_set(editor->line, EL_PREP_TERM, 0);
    el_set(editor->line, EL_PREP_TERM, 1);
    el_resize(editor->line);
    control(editor, MARK_PASTES "\r\033[K");
    el_set(editor->line, EL_REFRESH);
}

static bool is_paste_arriving(const struct editor *editor)
{
    const char *waiting = input_waiting(editor->input);
    return (editor->is_in_paste || strstr(waiting, PASTE_START)) && !strstr(waiting, PASTE_END);
}

/* While the terminal is still raw: between lines it would echo what arrives. */
static void receive_rest_of_paste(struct editor *editor)
{
    while (input_receive(editor->input,
                         is_paste_arriving(editor) ? MARKED_PASTE_GAP_MS : UNMARKED_PASTE_GAP_MS))
        continue;
}

/* Takes a key from what has arrived, if all of one has. */
static bool take_key(struct editor *editor, wchar_t *key)
{
    for (const char *text; *(text = input_waiting(editor->input));) {
        if (g_str_has_prefix(text, PASTE_START) || g_str_has_prefix(text, PASTE_END)) {
            editor->is_in_paste = g_str_has_prefix(text, PASTE_START);
            editor->input->taken += strlen(PASTE_START);
            continue;
        }
        bool may_be_mark = g_str_has_prefix(PASTE_START, text) || g_str_has_prefix(PASTE_END, text);
        if (may_be_mark && input_receive(editor->input, INPUT_LONGEST_WAIT_MS))
            continue;
        size_t length = mbrtowc(key, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){0});
        if (length == (size_t)-2)
            return false;
        if (length == (size_t)-1) {
            *key = 0xFFFD; /* dropping it could change a number unseen */
            length = 1;
        }
        editor->input->taken += length;
        return true;
    }
    return false;
}

static int next_key(EditLine *line, wchar_t *key)
{
    struct editor *editor = editor_of(line);
    while (!interrupt_is_pending()) {
        if (take_key(editor, key)) {
            if (*key == '\n')
                receive_rest_of_paste(editor);
            return 1;
        }
        if (editor->input->has_ended)
            return 0;
        if (atomic_exchange(&is_screen_stale, false))
            redraw(editor);
        input_receive(editor->input, INPUT_LONGEST_WAIT_MS);
    }
    return -1;
}

static size_t screen_width(const struct editor *editor)
{
    struct winsize size = {0};
    ioctl(fileno(editor->screen), TIOCGWINSZ, &size);
    return size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static unsigned char complete_before_cursor(struct editor *editor, const char *typed)
{
    if (editor->is_in_paste || !*skip_spaces(typed)) {
        el_insertstr(editor->line, "\t");
        return CC_REFRESH;
    }
    struct completions completions = complete(editor->session, typed);
    unsigned char outcome = CC_REFRESH_BEEP;
    if (completions.addition) {
        el_insertstr(editor->line, completions.addition);
        outcome = CC_REFRESH;
    } else if (completions.matches->len > 1) {
        completions_print(&completions, editor->screen, screen_width(editor));
        outcome = CC_REDISPLAY;
    }
    completions_free(&completions);
    return outcome;
}

static unsigned char on_tab(EditLine *line, int key)
{
    (void)key;
    const LineInfo *info = el_line(line);
    g_autofree char *typed = g_strndup(info->buffer, (size_t)(info->cursor - info->buffer));
    return complete_before_cursor(editor_of(line), typed);
}

/* Source is UTF-8 whatever the locale says. LC_NUMERIC stays, so results keep their point. */
static void use_utf8(void)
{
    if (!setlocale(LC_CTYPE, "") || strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, "C.UTF-8");
}

static void configure(struct editor *editor)
{
    static const char *const bindings[][2] = {
        {"^I", "spl-complete"},        {"^R", "em-inc-search-prev"},
        {"^W", "ed-delete-prev-word"}, {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1;5C", "em-next-word"},  {"\\e[1;5D", "ed-prev-word"},
    };
    EditLine *line = editor->line;
    el_set(line, EL_CLIENTDATA, editor);
    el_set(line, EL_EDITOR, "emacs");
    el_set(line, EL_PROMPT, current_prompt);
    el_set(line, EL_HIST, history, editor->history);
    el_wset(line, EL_GETCFN, next_key);
    el_wset(line, EL_ADDFN, L"spl-complete", L"Complete the word before the cursor", on_tab);
    for (size_t i = 0; i < sizeof bindings / sizeof *bindings; i++)
        el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
    el_source(line, NULL);

    struct sigaction action = {.sa_handler = on_screen_change, .sa_flags = SA_RESTART};
    sigaction(SIGWINCH, &action, NULL);
    sigaction(SIGCONT, &action, NULL);
}

struct editor *editor_new(struct input *input, struct session *session)
{
    use_utf8();
    struct editor *editor = g_new(struct editor, 1);
    *editor = (struct editor){
        .history = history_open(),
        .screen = isatty(STDOUT_FILENO) ? stdout : stderr,
        .input = input,
        .session = session,
    };
    editor->line = el_init("splc", stdin, editor->screen, stderr);
    if (!editor->line || !editor->history) {
        editor_free(editor);
        return NULL;
    }
    configure(editor);
    return editor;
}

void editor_free(struct editor *editor)
{
    if (!editor)
        return;
    if (editor->line)
        el_end(editor->line);
    if (editor->history)
        history_end(editor->history);
    g_free(editor);
}

bool editor_take_line(struct editor *editor, const char *prompt, GString *line)
{
    editor->prompt = prompt;
    while (input_receive(editor->input, 0))
        continue;
    if (atomic_exchange(&is_screen_stale, false))
        el_resize(editor->line);
    /* Left to itself, libedit shows the prompt before the terminal is ready for keys. */
    el_set(editor->line, EL_PREP_TERM, 1);
    control(editor, MARK_PASTES);
    int length = 0;
    const char *text = el_gets(editor->line, &length);
    el_set(editor->line, EL_PREP_TERM, 0);
    control(editor, UNMARK_PASTES);

    if (!text || interrupt_is_pending()) {
        editor->is_in_paste = false;
        fputs(interrupt_is_pending() ? "^C\n" : "\n", editor->screen);
        return false;
    }
    g_string_append_len(line, text, (gssize)strcspn(text, "\n"));
    if (*skip_spaces(line->str))
        history_remember(editor->history, line->str);
    return true;
}

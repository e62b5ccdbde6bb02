#include "input.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "../common/interrupt.h"
#include "../common/messages.h"

enum {
    CHUNK_BYTES = 16 << 10,
    MOST_WAITING_BYTES = 16 << 20,
    /* A program that waits for each result is held up this long. */
    GLANCE_MS = 5,
    CONTROL_D = 4,
};

const char *input_waiting(const struct input *input)
{
    return input->arrived->str + input->taken;
}

void input_discard(struct input *input)
{
    g_string_truncate(input->arrived, 0);
    input->taken = 0;
}

static void keep(struct input *input, const char *bytes, size_t length)
{
    if (input->taken == input->arrived->len)
        input_discard(input);
    for (size_t i = 0; i < length; i++) {
        bool ends_pair = input->follows_return && bytes[i] == '\n';
        input->follows_return = bytes[i] == '\r';
        /* A zero would cut the text short unseen; a byte that is not UTF-8 gets an error. */
        if (!bytes[i] && !input->is_terminal)
            g_string_append(input->arrived, "\xFF");
        else if (bytes[i] && !ends_pair)
            g_string_append_c(input->arrived, input->follows_return ? '\n' : bytes[i]);
    }
}

static void give_up(struct input *input, const char *reason)
{
    complain(EXIT_PROGRAM, NULL, "cannot read standard input: %s", reason);
    input_discard(input);
    input->has_ended = input->has_failed = true;
}

bool input_receive(struct input *input, int milliseconds)
{
    struct pollfd watched = {.fd = STDIN_FILENO, .events = POLLIN};
    if (input->has_ended || poll(&watched, 1, milliseconds) <= 0)
        return false;
    char bytes[CHUNK_BYTES];
    ssize_t length = read(STDIN_FILENO, bytes, sizeof bytes);
    if (length > 0)
        keep(input, bytes, (size_t)length);
    else if (length == 0 && input->is_terminal && !(watched.revents & POLLHUP))
        keep(input, &(char){CONTROL_D}, 1); /* pressed before the editor had the terminal */
    else if (length == 0)
        input->has_ended = true;
    else if (errno != EINTR && errno != EAGAIN)
        give_up(input, strerror(errno));
    if (input->arrived->len - input->taken > MOST_WAITING_BYTES)
        give_up(input, "a line is too long");
    return length >= 0 && !input->has_ended;
}

static bool may_come(const struct input *input)
{
    return !input->has_ended && !interrupt_is_pending();
}

bool input_take_line(struct input *input, GString *line)
{
    while (!strchr(input_waiting(input), '\n') && may_come(input))
        input_receive(input, INPUT_LONGEST_WAIT_MS);
    const char *text = input_waiting(input);
    if (!*text || interrupt_is_pending())
        return false;
    size_t length = strcspn(text, "\n");
    size_t mark = g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    g_string_append_len(line, text + mark, (gssize)(length - mark));
    input->taken += length + (text[length] == '\n');
    return true;
}

static const char *first_code(const char *text)
{
    while (*text) {
        const char *start = skip_spaces(text);
        if (g_str_has_prefix(start, PASTE_END))
            start += strlen(PASTE_END);
        if (*start && *start != '\n' && !g_str_has_prefix(start, "--"))
            return text;
        text = start + strcspn(start, "\n");
        text += *text == '\n';
    }
    return NULL;
}

const char *input_next_code(struct input *input, bool may_block)
{
    for (;;) {
        const char *code = first_code(input_waiting(input));
        if (input->is_terminal || !may_come(input) || (code && strchr(code, '\n')))
            return code;
        bool must_wait = may_block || code;
        if (!input_receive(input, must_wait ? INPUT_LONGEST_WAIT_MS : GLANCE_MS) && !must_wait)
            return NULL;
    }
}

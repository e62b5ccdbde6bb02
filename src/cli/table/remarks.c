#include "remarks.h"

#include <glib.h>
#include <string.h>

enum { LINES_SHOWN = 10 };

struct topic {
    const char *wording;
    struct message first;
    size_t rows, lines[LINES_SHOWN], last_line;
};

struct remarks {
    GArray *topics;
    GStringChunk *strings;
};

struct remarks *remarks_new(void)
{
    struct remarks *remarks = g_new(struct remarks, 1);
    *remarks =
        (struct remarks){g_array_new(FALSE, FALSE, sizeof(struct topic)), g_string_chunk_new(1024)};
    return remarks;
}

void remarks_free(struct remarks *remarks)
{
    g_array_free(remarks->topics, TRUE);
    g_string_chunk_free(remarks->strings);
    g_free(remarks);
}

/* The text without its numbers. Digits in a quoted name stay, unless they are an index. */
static char *wording_of(const char *text)
{
    GString *wording = g_string_new(NULL);
    for (bool is_name = false; *text;) {
        is_name = *text == '`' ? !is_name : is_name;
        if (is_name && *text == '[')
            text += 1 + strspn(text + 1, "0123456789");
        else if (!is_name && g_ascii_isdigit(text[*text == '-']))
            text += strspn(text, "0123456789.,e+-");
        else
            g_string_append_c(wording, *text++);
    }
    return g_string_free(wording, FALSE);
}

static struct topic *topic_of(struct remarks *remarks, struct message remark)
{
    g_autofree char *wording = wording_of(remark.text);
    for (size_t i = 0; i < remarks->topics->len; i++) {
        struct topic *topic = &g_array_index(remarks->topics, struct topic, i);
        if (strcmp(topic->wording, wording) == 0)
            return topic;
    }
    remark.file = g_string_chunk_insert(remarks->strings, remark.file);
    remark.text = g_string_chunk_insert(remarks->strings, remark.text);
    remark.excerpt = g_string_chunk_insert(remarks->strings, remark.excerpt);
    remark.hint = g_string_chunk_insert(remarks->strings, remark.hint);
    struct topic topic = {g_string_chunk_insert(remarks->strings, wording), .first = remark};
    g_array_append_val(remarks->topics, topic);
    return &g_array_index(remarks->topics, struct topic, remarks->topics->len - 1);
}

void remarks_add(struct remarks *remarks, size_t line, struct message remark)
{
    struct topic *topic = topic_of(remarks, remark);
    if (topic->rows && topic->last_line == line)
        return;
    if (topic->rows < LINES_SHOWN)
        topic->lines[topic->rows] = line;
    topic->rows++;
    topic->last_line = line;
}

static void print_other_lines(const struct topic *topic)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 1; i < topic->rows && i < LINES_SHOWN; i++)
        g_string_append_printf(lines, "%s%zu", i > 1 ? ", " : "", topic->lines[i]);
    const char *plural = topic->rows > 2 ? "s" : "";
    print_note("likewise for %zu more row%s, on line%s %s%s", topic->rows - 1, plural, plural,
               lines->str, topic->rows > LINES_SHOWN ? ", ..." : "");
}

void remarks_print(const struct remarks *remarks, const char *path)
{
    for (size_t i = 0; i < remarks->topics->len; i++) {
        const struct topic *topic = &g_array_index(remarks->topics, struct topic, i);
        struct message message = topic->first;
        g_autofree char *text =
            g_strdup_printf("%s, line %zu: %s", path, topic->lines[0], message.text);
        message.text = text;
        print_message(message);
        if (topic->rows > 1)
            print_other_lines(topic);
    }
}

#include "batch.h"

#include <string.h>

static void free_item(void *data)
{
    struct batch_item *item = data;
    g_free(item->name);
    g_free(item->text);
    g_free(item);
}

struct batch batch_new(void)
{
    return (struct batch){g_ptr_array_new_with_free_func(free_item), g_string_new(NULL)};
}

void batch_free(struct batch *batch)
{
    g_ptr_array_unref(batch->items);
    g_string_free(batch->comments, TRUE);
}

static struct batch_item *item_at(const struct batch *batch, size_t index)
{
    return batch->items->pdata[index];
}

static bool share_name(const struct batch_item *a, const struct batch_item *b)
{
    return a == b || (*a->name && strcmp(a->name, b->name) == 0);
}

static bool holds(const struct batch *batch, spl_text_kind kind, const struct batch_item *named)
{
    for (size_t i = 0; i < batch->items->len; i++)
        if (item_at(batch, i)->kind == kind && share_name(item_at(batch, i), named))
            return true;
    return false;
}

bool batch_awaits_definition(const struct batch *batch)
{
    const struct batch_item *last =
        batch->items->len ? item_at(batch, batch->items->len - 1) : NULL;
    return last && last->kind == SPL_TEXT_SIGNATURE && !holds(batch, SPL_TEXT_DEFINITION, last);
}

/* Tries the items with the name of `named`, or all for NULL. The others leave their lines blank. */
static spl_status try_items(struct batch *batch, struct session *session,
                            const struct batch_item *named)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < batch->items->len; i++) {
        const struct batch_item *item = item_at(batch, i);
        if (!named || share_name(item, named))
            g_string_append(text, item->text);
        else
            append_newlines(text, count_newlines(item->text));
    }
    session->line = item_at(batch, 0)->line;
    return session_define(session, text->str);
}

static void mark_done(struct batch *batch, const struct batch_item *named)
{
    for (size_t i = 0; i < batch->items->len; i++)
        item_at(batch, i)->is_done |= !named || share_name(item_at(batch, i), named);
}

static bool accept(struct batch *batch, struct session *session, const struct batch_item *named)
{
    if (try_items(batch, session, named) != SPL_OK)
        return false;
    relay(session->context, SPL_OK);
    mark_done(batch, named);
    return true;
}

/* One mistake should not cost the rest of a paste. A definition may need a later one, so this goes
 * round until no more are accepted. */
static void accept_one_by_one(struct batch *batch, struct session *session)
{
    for (bool has_gained = true; has_gained;) {
        has_gained = false;
        for (size_t i = 0; i < batch->items->len; i++)
            has_gained |= !item_at(batch, i)->is_done && accept(batch, session, item_at(batch, i));
    }
}

void batch_discard(struct batch *batch)
{
    g_ptr_array_set_size(batch->items, 0);
    g_string_truncate(batch->comments, 0);
}

enum exit_status batch_settle(struct batch *batch, struct session *session)
{
    if (batch->items->len && !accept(batch, session, NULL))
        accept_one_by_one(batch, session);
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < batch->items->len; i++) {
        const struct batch_item *item = item_at(batch, i);
        if (item->is_done)
            continue;
        relay(session->context, try_items(batch, session, item));
        if (session_origin_of(session, item->name) == SPL_ORIGIN_PROGRAM)
            print_note("`%s` keeps its earlier definition", item->name);
        mark_done(batch, item);
        status = EXIT_PROGRAM;
    }
    batch_discard(batch);
    return status;
}

/* A signature just before the new definition belongs to it, not to the old one. */
static enum exit_status settle_before(struct batch *batch, struct session *session,
                                      const struct batch_item *item)
{
    struct batch_item *last = item_at(batch, batch->items->len - 1);
    bool is_carried = item->kind == SPL_TEXT_DEFINITION && last->kind == SPL_TEXT_SIGNATURE &&
                      share_name(last, item);
    if (is_carried)
        g_ptr_array_steal_index(batch->items, batch->items->len - 1);
    enum exit_status status = batch_settle(batch, session);
    if (is_carried)
        g_ptr_array_add(batch->items, last);
    return status;
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (is_name_byte(text[length]))
        length++;
    return length;
}

/* `call k=100` gives an argument on the command line. Here it would quietly make `call` a constant.
 * `rest` follows the function's name. */
static bool names_an_argument(const char *rest)
{
    const char *parameter = skip_spaces(rest);
    size_t length = name_length(parameter);
    if (!length || *parameter == '_' || parameter[length] != '=' ||
        strchr(SPACES "\n", parameter[length + 1]))
        return false;
    for (const char *word = parameter + length; *word && !g_str_has_prefix(word, "--");) {
        size_t own = name_length(word);
        if (own == length && strncmp(word, parameter, length) == 0)
            return false;
        word += own ? own : 1;
    }
    return !rest[strcspn(rest, "\n") + 1];
}

static enum exit_status refuse_named_argument(struct batch *batch, struct session *session,
                                              struct batch_item *item)
{
    batch_settle(batch, session);
    complain(EXIT_PROGRAM,
             "arguments have no names here: write `f 100`, not `f k=100`; to redefine it, put "
             "spaces around `=`",
             "this would replace `%s`, not call it", item->name);
    free_item(item);
    return EXIT_PROGRAM;
}

enum exit_status batch_add(struct batch *batch, struct session *session, spl_text_kind kind,
                           const char *text, size_t line)
{
    if (kind == SPL_TEXT_BLANK) {
        g_string_append(batch->comments, text);
        return EXIT_DONE;
    }
    struct batch_item *item = g_new(struct batch_item, 1);
    *item = (struct batch_item){
        .kind = kind,
        .name = g_strndup(text, kind == SPL_TEXT_IMPORT ? 0 : name_length(text)),
        .text = g_strconcat(batch->comments->str, text, NULL),
        .line = line - count_newlines(batch->comments->str),
    };
    g_string_truncate(batch->comments, 0);
    if (kind == SPL_TEXT_DEFINITION && names_an_argument(text + strlen(item->name)) &&
        !batch_awaits_definition(batch) &&
        (holds(batch, kind, item) || session_origin_of(session, item->name)))
        return refuse_named_argument(batch, session, item);

    enum exit_status status =
        holds(batch, kind, item) ? settle_before(batch, session, item) : EXIT_DONE;
    g_ptr_array_add(batch->items, item);
    return status;
}

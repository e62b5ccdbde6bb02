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
    return (struct batch){g_ptr_array_new_with_free_func(free_item),
                          g_hash_table_new(g_str_hash, g_str_equal), g_string_new(NULL)};
}

void batch_free(struct batch *batch)
{
    g_hash_table_unref(batch->by_name);
    g_ptr_array_unref(batch->items);
    g_string_free(batch->comments, TRUE);
}

static struct batch_item *item_at(const struct batch *batch, size_t index)
{
    return batch->items->pdata[index];
}

static bool holds(const struct batch *batch, spl_text_kind kind, const struct batch_item *named)
{
    const struct batch_item *item = g_hash_table_lookup(batch->by_name, named->name);
    while (item && item->kind != kind)
        item = item->next;
    return item;
}

static void append(struct batch *batch, struct batch_item *item)
{
    struct batch_item *last = g_hash_table_lookup(batch->by_name, item->name);
    item->first = last ? last : item;
    while (last && last->next)
        last = last->next;
    if (last)
        last->next = item;
    else if (*item->name)
        g_hash_table_insert(batch->by_name, item->name, item);
    g_ptr_array_add(batch->items, item);
}

static void detach_last(struct batch *batch)
{
    struct batch_item *last = g_ptr_array_steal_index(batch->items, batch->items->len - 1);
    if (last->first == last)
        g_hash_table_remove(batch->by_name, last->name);
    for (struct batch_item *item = last->first; item; item = item->next)
        item->next = item->next == last ? NULL : item->next;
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
    size_t line = session->line = item_at(batch, 0)->line;
    for (size_t i = 0; !named && i < batch->items->len; i++)
        g_string_append(text, item_at(batch, i)->text);
    for (const struct batch_item *item = named ? named->first : NULL; item; item = item->next) {
        append_newlines(text, item->line > line ? item->line - line : 0);
        g_string_append(text, item->text);
        line = item->line + count_newlines(item->text);
    }
    return session_define(session, text->str);
}

static void mark_done(struct batch *batch, const struct batch_item *named)
{
    for (size_t i = 0; !named && i < batch->items->len; i++)
        item_at(batch, i)->is_done = true;
    for (struct batch_item *item = named ? named->first : NULL; item; item = item->next)
        item->is_done = true;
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
 * up and down until no more are accepted. */
static void accept_one_by_one(struct batch *batch, struct session *session)
{
    size_t count = batch->items->len;
    for (bool has_gained = true, goes_up = false; has_gained; goes_up = !goes_up) {
        has_gained = false;
        for (size_t i = 0; i < count; i++) {
            const struct batch_item *item = item_at(batch, goes_up ? count - 1 - i : i);
            has_gained |= !item->is_done && accept(batch, session, item);
        }
    }
}

void batch_discard(struct batch *batch)
{
    g_hash_table_remove_all(batch->by_name);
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
                      strcmp(last->name, item->name) == 0;
    if (is_carried)
        detach_last(batch);
    enum exit_status status = batch_settle(batch, session);
    if (is_carried)
        append(batch, last);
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
    append(batch, item);
    return status;
}

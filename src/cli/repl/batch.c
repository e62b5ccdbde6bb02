#include "batch.h"

#include <stdlib.h>
#include <string.h>

static bool share_name(const struct batch_item *a, const struct batch_item *b)
{
    return a == b || (a->name.length && strcmp(a->name.bytes, buffer_text(&b->name)) == 0);
}

static bool holds(const struct batch *batch, spl_text_kind kind, const struct batch_item *named)
{
    for (size_t i = 0; i < batch->count; i++)
        if (batch->items[i].kind == kind && share_name(&batch->items[i], named))
            return true;
    return false;
}

bool batch_awaits_definition(const struct batch *batch)
{
    const struct batch_item *last = batch->count ? &batch->items[batch->count - 1] : NULL;
    return last && last->kind == SPL_TEXT_SIGNATURE && !holds(batch, SPL_TEXT_DEFINITION, last);
}

/* Tries the items with the name of `named`, or all for NULL. The others leave their lines blank. */
static spl_status try_items(struct batch *batch, struct session *session,
                            const struct batch_item *named)
{
    struct buffer text = {0};
    for (size_t i = 0; i < batch->count; i++) {
        const struct batch_item *item = &batch->items[i];
        if (!named || share_name(item, named))
            buffer_add(&text, item->text.bytes);
        else
            buffer_add_newlines(&text, count_newlines(item->text.bytes));
    }
    session->line = batch->items[0].line;
    spl_status status = session_define(session, buffer_text(&text));
    buffer_free(&text);
    return status;
}

static void mark_done(struct batch *batch, const struct batch_item *named)
{
    for (size_t i = 0; i < batch->count; i++)
        batch->items[i].is_done |= !named || share_name(&batch->items[i], named);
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
        for (size_t i = 0; i < batch->count; i++)
            has_gained |= !batch->items[i].is_done && accept(batch, session, &batch->items[i]);
    }
}

static void free_items(struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++) {
        buffer_free(&batch->items[i].name);
        buffer_free(&batch->items[i].text);
    }
    free(batch->items);
    batch->items = NULL;
    batch->count = 0;
}

void batch_discard(struct batch *batch)
{
    free_items(batch);
    buffer_free(&batch->comments);
}

enum exit_status batch_settle(struct batch *batch, struct session *session)
{
    if (batch->count && !accept(batch, session, NULL))
        accept_one_by_one(batch, session);
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < batch->count; i++) {
        const struct batch_item *item = &batch->items[i];
        if (item->is_done)
            continue;
        relay(session->context, try_items(batch, session, item));
        if (session_origin_of(session, buffer_text(&item->name)) == SPL_ORIGIN_PROGRAM)
            print_note("`%s` keeps its earlier definition", item->name.bytes);
        mark_done(batch, item);
        status = EXIT_PROGRAM;
    }
    batch_discard(batch);
    return status;
}

static void push(struct batch *batch, struct batch_item item)
{
    batch->items = resize(batch->items, (batch->count + 1) * sizeof *batch->items);
    batch->items[batch->count++] = item;
}

/* A signature just before the new definition belongs to it, not to the old one. */
static enum exit_status settle_before(struct batch *batch, struct session *session,
                                      const struct batch_item *item)
{
    struct batch_item last = batch->items[batch->count - 1];
    bool is_carried = item->kind == SPL_TEXT_DEFINITION && last.kind == SPL_TEXT_SIGNATURE &&
                      share_name(&last, item);
    batch->count -= is_carried;
    enum exit_status status = batch_settle(batch, session);
    if (is_carried)
        push(batch, last);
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
    for (const char *word = parameter + length; *word && !starts_with(word, "--");) {
        size_t own = name_length(word);
        if (own == length && strncmp(word, parameter, length) == 0)
            return false;
        word += own ? own : 1;
    }
    return !rest[strcspn(rest, "\n") + 1];
}

static enum exit_status refuse_named_argument(struct batch *batch, struct session *session,
                                              struct batch_item item)
{
    batch_settle(batch, session);
    complain(EXIT_PROGRAM,
             "arguments have no names here: write `f 100`, not `f k=100`; to redefine it, put "
             "spaces around `=`",
             "this would replace `%s`, not call it", item.name.bytes);
    buffer_free(&item.name);
    buffer_free(&item.text);
    return EXIT_PROGRAM;
}

enum exit_status batch_add(struct batch *batch, struct session *session, spl_text_kind kind,
                           const char *text, size_t line)
{
    if (kind == SPL_TEXT_BLANK) {
        buffer_add(&batch->comments, text);
        return EXIT_DONE;
    }
    struct batch_item item = {.kind = kind, .text = batch->comments};
    batch->comments = (struct buffer){0};
    item.line = line - count_newlines(buffer_text(&item.text));
    buffer_add(&item.text, text);
    buffer_add_bytes(&item.name, text, kind == SPL_TEXT_IMPORT ? 0 : name_length(text));
    if (kind == SPL_TEXT_DEFINITION && names_an_argument(text + item.name.length) &&
        !batch_awaits_definition(batch) &&
        (holds(batch, kind, &item) || session_origin_of(session, item.name.bytes)))
        return refuse_named_argument(batch, session, item);

    enum exit_status status =
        holds(batch, kind, &item) ? settle_before(batch, session, &item) : EXIT_DONE;
    push(batch, item);
    return status;
}

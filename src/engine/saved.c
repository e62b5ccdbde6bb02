/* Version 2 is a count of figures, and then each one's field by name, output, item and value. So a
 * new field needs no new version. */
#include "engine/saved.h"

#include <string.h>

#include "base/diagnostic.h"

/* "SPLRSULT" */
static const struct message_kind result_kind = {UINT64_C(0x544C5553524C5053), 2, 1};

static _Noreturn void refuse_bytes(struct work *work, const char *what, const char *problem)
{
    fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "the bytes cannot be read as %s: %s", what, problem);
}

struct unpacker saved_open(struct work *work, const void *bytes, size_t size,
                           struct message_kind kind, const char *what)
{
    struct unpacker from;
    const char *problem = unpack_start(&from, bytes, size, kind);
    if (problem)
        refuse_bytes(work, what, problem);
    return from;
}

void saved_close(struct work *work, const struct unpacker *from, const char *what)
{
    if (from->is_damaged || from->left)
        refuse_bytes(work, what, "they contradict themselves");
}

void saved_pack(struct packer *packer, const spl_result *result)
{
    pack_start(packer, result_kind);
    pack_word(packer, result->table->list.count);
    for (size_t i = 0; i < result->table->list.count; i++) {
        const spl_figure *figure = &result->table->list.items[i];
        const union figure_value *value = figure_value(result, figure);
        pack_text(packer, field_name(figure->field));
        /* One more, so that SPL_NONE is 0 on every machine. */
        pack_word(packer, figure->place.output + 1);
        pack_word(packer, figure->place.item + 1);
        if (figure->role == SPL_ROLE_WORD)
            pack_text(packer, value->word);
        else if (role_is_whole(figure->role))
            pack_word(packer, value->whole);
        else
            pack_real(packer, value->number);
    }
    pack_end(packer);
}

static void unpack_figure(struct figures *table, struct unpacker *from)
{
    const char *name = unpack_text(from);
    enum field field = 0;
    while (field < FIELD_COUNT && strcmp(field_name(field), name) != 0)
        field++;
    if (field == FIELD_COUNT)
        refuse_bytes(table->work, "a result", "they hold a figure of a later release");
    struct place place = {.output = (size_t)unpack_word(from) - 1};
    place.item = (size_t)unpack_word(from) - 1;
    if (field_role(field) == SPL_ROLE_WORD)
        figures_word(table, field, place, unpack_text(from));
    else if (role_is_whole(field_role(field)))
        figures_whole(table, field, place, unpack_word(from));
    else
        figures_numbers(table, field, place, &(double){unpack_real(from)}, 1);
}

struct figures *saved_unpack(struct work *work, const void *bytes, size_t size)
{
    struct unpacker from = saved_open(work, bytes, size, result_kind, "a result");
    struct figures *table = figures_new(work, 1);
    if (from.version == 1)
        saved_unpack_version_1(table, &from);
    else
        for (size_t left = unpack_count(&from, 2); left; left--)
            unpack_figure(table, &from);
    saved_close(work, &from, "a result");
    figures_finish(table);
    return table;
}

/* A parcel is a series of fields, each after its size. First come a code and a text for each
 * diagnostic, and an empty code. Then each row has a result, an error and a hint, the
 * parts of each remark, and an empty field. */
#include "rows.h"

#include <string.h>

static void *add_field(GString *outbox, size_t size)
{
    g_string_append_len(outbox, (const char *)&size, sizeof size);
    g_string_set_size(outbox, outbox->len + size);
    return outbox->str + outbox->len - size;
}

static void add_text(GString *outbox, const char *text)
{
    size_t size = text ? strlen(text) + 1 : 1;
    memcpy(add_field(outbox, size), text ? text : "", size);
}

GString *outbox_new(const spl_context *context)
{
    GString *outbox = g_string_new(NULL);
    for (size_t i = 0; i < spl_context_diagnostic_count(context); i++) {
        const spl_diagnostic *diagnostic = spl_context_diagnostic(context, i);
        if (spl_diagnostic_row(diagnostic) != SPL_NONE)
            continue;
        add_text(outbox, spl_diagnostic_code(diagnostic));
        add_text(outbox, spl_diagnostic_text(diagnostic));
    }
    add_text(outbox, "");
    return outbox;
}

void outbox_add(GString *outbox, struct row_outcome outcome, const spl_batch *batch, size_t row)
{
    size_t size = spl_result_to_bytes(outcome.result, NULL, 0);
    spl_result_to_bytes(outcome.result, add_field(outbox, size), size);
    add_text(outbox, outcome.error);
    add_text(outbox, outcome.hint);
    for (size_t i = 0; spl_batch_remark(batch, row, i); i++) {
        struct message remark = message_of(spl_batch_remark(batch, row, i));
        const unsigned numbers[] = {remark.severity, remark.line, remark.column};
        memcpy(add_field(outbox, sizeof numbers), numbers, sizeof numbers);
        add_text(outbox, remark.file);
        add_text(outbox, remark.text);
        add_text(outbox, remark.excerpt);
        add_text(outbox, remark.hint);
    }
    add_field(outbox, 0);
}

void outbox_send(GString *outbox)
{
    ranks_send((struct parcel){(unsigned char *)outbox->str, outbox->len});
    g_string_free(outbox, TRUE);
}

struct inbox {
    spl_result *last;
    struct sender {
        struct parcel parcel;
        size_t read;
    } senders[];
};

static struct parcel next_field(struct sender *sender)
{
    struct parcel field = {sender->parcel.bytes + sender->read + sizeof field.size, 0};
    memcpy(&field.size, sender->parcel.bytes + sender->read, sizeof field.size);
    sender->read += sizeof field.size + field.size;
    return field;
}

static const char *next_text(struct sender *sender)
{
    return (const char *)next_field(sender).bytes;
}

struct inbox *inbox_receive(struct codes_seen *seen)
{
    struct inbox *inbox = g_malloc0(sizeof *inbox + ranks_count() * sizeof *inbox->senders);
    for (size_t rank = 1; rank < ranks_count(); rank++) {
        struct sender *sender = &inbox->senders[rank];
        sender->parcel = ranks_receive(rank);
        struct codes_seen before = *seen;
        for (const char *code = next_text(sender); *code; code = next_text(sender)) {
            const char *text = next_text(sender);
            if (is_news(seen, before, code))
                fputs(text, stderr);
        }
    }
    return inbox;
}

enum exit_status inbox_next(struct inbox *inbox, spl_context *context, size_t rank,
                            struct row_outcome *outcome)
{
    struct sender *sender = &inbox->senders[rank];
    if (sender->read == sender->parcel.size)
        return complain(EXIT_PROGRAM, "every rank must see the same files and options",
                        "rank %zu priced too few rows", rank);
    spl_result_free(inbox->last);
    inbox->last = NULL;
    struct parcel result = next_field(sender);
    outcome->error = next_text(sender);
    outcome->hint = next_text(sender);
    enum exit_status status =
        result.size ? relay(context,
                            spl_result_from_bytes(context, result.bytes, result.size, &inbox->last))
                    : EXIT_DONE;
    outcome->result = inbox->last;
    return status;
}

bool inbox_next_remark(struct inbox *inbox, size_t rank, struct message *remark)
{
    struct sender *sender = &inbox->senders[rank];
    struct parcel field = next_field(sender);
    if (!field.size)
        return false;
    unsigned numbers[3];
    memcpy(numbers, field.bytes, sizeof numbers);
    *remark = (struct message){(spl_severity)numbers[0], numbers[1], .column = numbers[2]};
    remark->file = next_text(sender);
    remark->text = next_text(sender);
    remark->excerpt = next_text(sender);
    remark->hint = next_text(sender);
    return true;
}

void inbox_free(struct inbox *inbox)
{
    if (!inbox)
        return;
    for (size_t rank = 1; rank < ranks_count(); rank++)
        g_free(inbox->senders[rank].parcel.bytes);
    spl_result_free(inbox->last);
    g_free(inbox);
}

uint64_t digest_of(uint64_t digest, const void *bytes, size_t size)
{
    const unsigned char *each = bytes;
    for (size_t i = 0; ranks_count() > 1 && i < size; i++)
        digest = (digest ^ each[i]) * UINT64_C(0x100000001B3) + 1;
    return digest;
}

enum exit_status require_same_rows(const char *path, uint64_t digest)
{
    return ranks_agree(digest) == digest
               ? EXIT_DONE
               : complain(EXIT_PROGRAM, "every rank must see the same files and options",
                          "%s is not as rank 0 reads it", path);
}

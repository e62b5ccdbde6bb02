#include "bytes.h"

#include <string.h>

enum { WORD = 8 };

static uint64_t word_at(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

/* Each round is one to one, so a change within a single word always shows. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    hash += size;
    for (size_t i = 0; i < size; i += WORD) {
        hash ^= word_at((const unsigned char *)bytes + i, size - i < WORD ? size - i : WORD);
        hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15) + 1;
        hash ^= hash >> 29;
    }
    return hash;
}

void pack_word(struct packer *packer, uint64_t word)
{
    for (size_t i = 0; packer->bytes && i < WORD; i++)
        packer->bytes[packer->size + i] = (unsigned char)(word >> 8 * i);
    packer->size += WORD;
}

uint64_t hash_word(uint64_t hash, uint64_t word)
{
    unsigned char bytes[sizeof word];
    pack_word(&(struct packer){.bytes = bytes}, word);
    return hash_bytes(hash, bytes, sizeof bytes);
}

uint64_t hash_text(uint64_t hash, const char *text)
{
    return hash_bytes(hash, text, text ? strlen(text) : 0);
}

void pack_real(struct packer *packer, double real)
{
    uint64_t word;
    memcpy(&word, &real, sizeof word);
    pack_word(packer, word);
}

void pack_text(struct packer *packer, const char *text)
{
    size_t size = strlen(text) + 1;
    if (packer->bytes)
        memcpy(packer->bytes + packer->size, text, size);
    packer->size += size;
}

void pack_start(struct packer *packer, struct message_kind kind)
{
    pack_word(packer, kind.tag);
    pack_word(packer, kind.version);
}

void pack_end(struct packer *packer)
{
    pack_word(packer, packer->bytes ? hash_bytes(0, packer->bytes, packer->size) : 0);
}

static bool skip(struct unpacker *unpacker, size_t size)
{
    unpacker->is_damaged |= size > unpacker->left;
    if (unpacker->is_damaged)
        return false;
    unpacker->bytes += size;
    unpacker->left -= size;
    return true;
}

uint64_t unpack_word(struct unpacker *unpacker)
{
    return skip(unpacker, WORD) ? word_at(unpacker->bytes - WORD, WORD) : 0;
}

double unpack_real(struct unpacker *unpacker)
{
    uint64_t word = unpack_word(unpacker);
    double real;
    memcpy(&real, &word, sizeof real);
    return real;
}

const char *unpack_text(struct unpacker *unpacker)
{
    const char *text = (const char *)unpacker->bytes;
    return skip(unpacker, strnlen(text, unpacker->left) + 1) ? text : "";
}

size_t unpack_count(struct unpacker *unpacker, size_t words)
{
    uint64_t count = unpack_word(unpacker);
    unpacker->is_damaged |= count > unpacker->left / WORD / words;
    return unpacker->is_damaged ? 0 : (size_t)count;
}

const char *unpack_start(struct unpacker *unpacker, const void *bytes, size_t size,
                         struct message_kind kind)
{
    *unpacker = (struct unpacker){bytes, .left = size < WORD ? 0 : size - WORD};
    if (unpack_word(unpacker) != kind.tag)
        return "they hold something else";
    unpacker->version = unpack_word(unpacker);
    if (unpacker->version < kind.oldest_version || unpacker->version > kind.version)
        return "they are in the format of another release";
    if (hash_bytes(0, bytes, size - WORD) != word_at(unpacker->bytes + unpacker->left, WORD))
        return "they are damaged or cut short";
    return NULL;
}

struct unpacker unpack_trusted(const void *bytes, size_t size)
{
    struct unpacker unpacker = {bytes, .left = size - WORD};
    skip(&unpacker, (size_t)2 * WORD);
    return unpacker;
}

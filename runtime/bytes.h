/* Numbers as bytes that mean the same on every machine: each is 64 bits, the lowest first. */
#ifndef SPL_RUNTIME_BYTES_H
#define SPL_RUNTIME_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With no `bytes`, it only counts. */
struct packer {
    unsigned char *bytes;
    size_t size;
};

void pack_word(struct packer *packer, uint64_t word);
void pack_real(struct packer *packer, double real);
void pack_text(struct packer *packer, const char *text);

/* A message starts with a tag and its format's version, and ends with a checksum. */
struct message_kind {
    uint64_t tag;
    uint64_t version, oldest_version; /* that is written, and that is still read */
};

void pack_start(struct packer *packer, struct message_kind kind);
void pack_end(struct packer *packer);

/* Past the end it gives zeros, and is then damaged. */
struct unpacker {
    const unsigned char *bytes;
    size_t left;
    bool is_damaged;
    uint64_t version; /* set by unpack_start */
};

uint64_t unpack_word(struct unpacker *unpacker);
double unpack_real(struct unpacker *unpacker);
/* It points into the bytes. */
const char *unpack_text(struct unpacker *unpacker);
/* A count of items that take at least `words` each, and so must fit in what is left. */
size_t unpack_count(struct unpacker *unpacker, size_t words);

/* Returns NULL, or what is wrong with the bytes. */
const char *unpack_start(struct unpacker *unpacker, const void *bytes, size_t size,
                         struct message_kind kind);

/* The same, for bytes that have been checked already. */
struct unpacker unpack_trusted(const void *bytes, size_t size);

/* Against accidents, not forgery. Start from 0. */
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t hash_word(uint64_t hash, uint64_t word);
/* NULL counts as empty. */
uint64_t hash_text(uint64_t hash, const char *text);

#endif

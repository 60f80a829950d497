/* A quick hash for cache keys and checksums. It is no defence against an adversary. */
#ifndef PXF_GPU_HASH_H
#define PXF_GPU_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t pxf_hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

static inline uint64_t pxf_hash(uint64_t hash, const void *data, size_t size)
{
    const unsigned char *bytes = data;
    hash = pxf_hash_word(hash, size);
    for (; size >= sizeof hash; size -= sizeof hash, bytes += sizeof hash) {
        uint64_t word;
        memcpy(&word, bytes, sizeof word);
        hash = pxf_hash_word(hash, word);
    }
    uint64_t rest = 0;
    while (size-- > 0)
        rest = rest << 8 | bytes[size];
    return pxf_hash_word(hash, rest);
}

#endif

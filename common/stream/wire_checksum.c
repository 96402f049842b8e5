#include "common/stream/wire.h"

enum { LANES = 4 };

/*
 * Each word is added to `sum`, and then `sum` to `sum_of_sums`. Word by word that is one long chain, so every
 * fourth word goes to a lane with its own two sums, which compilers keep in vectors.
 */
uint64_t wire_checksum(const uint8_t *bytes, size_t size)
{
    uint64_t sums[LANES] = {0}, sums_of_sums[LANES] = {0};
    uint32_t words[LANES];
    uint64_t sum = size + 1;
    uint64_t sum_of_sums = size / sizeof words * LANES * sum;
    for (; size >= sizeof words; size -= sizeof words, bytes += sizeof words) {
        memcpy(words, bytes, sizeof words);
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += words[lane];
            sums_of_sums[lane] += sums[lane];
        }
    }
    /* A round stands for LANES additions to `sum_of_sums`, of which a word misses those before its lane. */
    for (size_t lane = 0; lane < LANES; lane++) {
        sum += sums[lane];
        sum_of_sums += LANES * sums_of_sums[lane] - lane * sums[lane];
    }
    memset(words, 0, sizeof words);
    memcpy(words, bytes, size);
    for (size_t i = 0; i <= size / sizeof *words; i++) {
        sum += words[i];
        sum_of_sums += sum;
    }
    return sum_of_sums ^ (sum << 32 | sum >> 32);
}

// expect: attempting double-free
#include "harness.h"

static uint8_t checksum(const uint8_t *data, size_t len)
{
    uint8_t sum = 0;
    while (len--)
        sum ^= *data++;
    return sum;
}

#include "half.c"

static void ordinary(void)
{
    assert(chunk_load(BYTES(2, 1, 2, 3))[1] == 2);
}

static void trigger(void)
{
    assert(chunk_load(BYTES(2, 1, 2, 9)) == NULL);
}

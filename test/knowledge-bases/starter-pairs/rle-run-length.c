// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    uint8_t *row = malloc(8);
    assert(rle_decode_row(BYTES(5, 1, 3, 2), row, 8) == 0 && row[7] == 2);
}

static void trigger(void)
{
    assert(rle_decode_row(BYTES(5, 1, 9, 2), malloc(8), 8) == -EINVAL);
}

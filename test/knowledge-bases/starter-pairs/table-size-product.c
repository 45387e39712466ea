// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    uint32_t count;
    assert(read_offset_table(BYTES(0, 0, 0, 1, 0, 0, 0, 9), &count)[0] == 9 && count == 1);
}

static void trigger(void)
{
    uint32_t count;
    assert(read_offset_table(BYTES(0x40, 0, 0, 1, 0, 0, 0, 9, 0, 0, 0, 9), &count) == NULL);
}

// expect: heap-buffer-overflow.*READ
#include "harness.h"

struct image { const uint32_t *palette; size_t colours, width; };

#include "half.c"

static void ordinary(void)
{
    uint32_t row[2];
    assert(expand_indexed_row(&(struct image){calloc(4, 4), 4, 2}, BYTES(0, 3), row) == 0 && row[1] == 0xff000000u);
}

static void trigger(void)
{
    uint32_t row[2];
    assert(expand_indexed_row(&(struct image){calloc(4, 4), 4, 2}, BYTES(0, 4), row) == -EINVAL);
}

// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

struct reassembly { uint8_t *data; size_t total, highest; };

#include "half.c"

static void ordinary(void)
{
    struct reassembly msg = {malloc(8), 8, 0};
    assert(reassembly_add(&msg, BYTES(0, 6, 1, 2)) == 0 && msg.highest == 8);
}

static void trigger(void)
{
    struct reassembly msg = {malloc(8), 8, 0};
    assert(reassembly_add(&msg, BYTES(0, 6, 1, 2, 3)) == -EMSGSIZE);
}

// expect: Assertion `!xfer->active' failed
#include "harness.h"

struct transfer { bool active; uint32_t expected, received; };

#include "half.c"

static void ordinary(void)
{
    struct transfer xfer = {0};
    assert(transfer_start(&xfer, BYTES(0, 0, 0, 9)) == 0 && xfer.expected == 9);
}

static void trigger(void)
{
    struct transfer xfer = {0};
    transfer_start(&xfer, BYTES(0, 0, 0, 9));
    assert(transfer_start(&xfer, BYTES(0, 0, 0, 9)) == -EBUSY);
}

// expect: violated: every allocation is released
#include "harness.h"

struct nic { uint64_t *rx_ring, *tx_ring; size_t slots; };

#include "half.c"

static void ordinary(void)
{
    assert(nic_create(4)->slots == 4);
}

static void trigger(void)
{
    fail_allocation(3);
    assert(nic_create(4) == NULL);
    ENSURE(live_allocations == 0, "every allocation is released");
}

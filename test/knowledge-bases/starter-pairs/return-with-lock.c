// expect: violated: the lock is released
#include "harness.h"

struct quota { struct mutex lock; uint64_t used, limit; };

#include "half.c"

static void ordinary(void)
{
    struct quota quota = {.limit = 8};
    assert(quota_charge(&quota, 8) == 0 && quota.used == 8);
}

static void trigger(void)
{
    struct quota quota = {.limit = 8};
    assert(quota_charge(&quota, 9) == -EDQUOT);
    ENSURE(!quota.lock.held, "the lock is released");
}

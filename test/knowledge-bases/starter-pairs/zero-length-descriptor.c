// expect: violated: the walk ends
#include "harness.h"

static int visits;

static bool is_endpoint(uint8_t type)
{
    ENSURE(++visits < 1000, "the walk ends");
    return type == 5;
}

#include "half.c"

static void ordinary(void)
{
    assert(count_endpoints(BYTES(2, 4, 3, 5, 0)) == 1);
}

static void trigger(void)
{
    assert(count_endpoints(BYTES(2, 5, 0, 4)) == -EINVAL);
}

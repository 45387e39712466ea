// expect: Assertion `.*unreachable.*' failed
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    assert(block_size_from_flags(0x10) == 1024);
}

static void trigger(void)
{
    assert(block_size_from_flags(0x30) == -EINVAL);
}

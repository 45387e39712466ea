// expect: heap-buffer-overflow.*READ of size 1
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    assert(tcp_find_mss(BYTES(1, 2, 4, 5, 180)) == 1460);
}

static void trigger(void)
{
    assert(tcp_find_mss(BYTES(1, 1, 2)) == -EINVAL);
}

// expect: heap-buffer-overflow.*READ
#include "harness.h"

struct window { uint8_t *data; size_t pos, size; };

#include "half.c"

static void ordinary(void)
{
    struct window win = {(uint8_t *)strdup("ab......"), 2, 8};
    assert(lz_copy_match(&win, 0x11) == 0 && memcmp(win.data, "ababab", 6) == 0);
}

static void trigger(void)
{
    assert(lz_copy_match(&(struct window){calloc(8, 1), 2, 8}, 0x40) == -EINVAL);
}

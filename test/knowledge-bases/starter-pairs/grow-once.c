// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

#define BUFFER_MAX ((size_t)1 << 24)
struct buffer { uint8_t *data; size_t len, cap; };

#include "half.c"

static void ordinary(void)
{
    struct buffer buf = {0};
    assert(buffer_append(&buf, BYTES(1, 2)) == 0 && buf.data[1] == 2);
}

static void trigger(void)
{
    struct buffer buf = {0};
    assert(buffer_append(&buf, calloc(40, 1), 40) == 0 && buf.len == 40);
}

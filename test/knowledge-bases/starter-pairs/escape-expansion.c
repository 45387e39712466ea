// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    assert(strcmp(escape_field(BYTES('a', '"')), "a\\\"") == 0);
}

static void trigger(void)
{
    assert(strlen(escape_field(BYTES(1, 2, 3))) == 12);
}

// expect: runtime error: signed integer overflow
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    assert(parse_content_length("512", 4096) == 512);
}

static void trigger(void)
{
    assert(parse_content_length("4294967297", 4096) == -EFBIG);
}

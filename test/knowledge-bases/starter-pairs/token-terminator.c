// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    char out[8];
    assert(next_token("  GET /", out, sizeof out) && strcmp(out, "GET") == 0);
}

static void trigger(void)
{
    assert(next_token("PROPFIND /", malloc(8), 8) == NULL);
}

// expect: attempting double-free
#include "harness.h"

struct session { uint8_t *key; size_t key_len; };

#include "half.c"

static void ordinary(void)
{
    struct session session = {malloc(16), 16};
    assert(session_set_key(&session, calloc(32, 1), 32) == 0 && session.key_len == 32);
}

static void trigger(void)
{
    struct session session = {malloc(16), 16};
    assert(session_set_key(&session, BYTES(1)) == -EINVAL);
    assert(session_set_key(&session, calloc(32, 1), 32) == 0);
}

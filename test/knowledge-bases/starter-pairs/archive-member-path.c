// expect: violated: the path stays under the root
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    char out[64];
    assert(member_path(out, sizeof out, "out", "a/..b") == 0 && strcmp(out, "out/a/..b") == 0);
}

static void trigger(void)
{
    char out[64];
    ENSURE(member_path(out, sizeof out, "out", "a/../../x") == -EINVAL, "the path stays under the root");
}

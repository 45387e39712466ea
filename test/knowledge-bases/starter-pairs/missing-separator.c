// expect: runtime error: store to null pointer
#include "harness.h"

struct setting { char *key, *value; };

#include "half.c"

static void ordinary(void)
{
    struct setting out;
    assert(parse_setting(strdup(" a=b"), &out) == 1 && strcmp(out.value, "b") == 0);
}

static void trigger(void)
{
    assert(parse_setting(strdup("verbose"), &(struct setting){0}) == -EINVAL);
}

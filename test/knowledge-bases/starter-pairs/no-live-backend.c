// expect: runtime error: division by zero
#include "harness.h"

struct backend { bool healthy; uint16_t weight; };

#include "half.c"

static void ordinary(void)
{
    struct backend list[] = {{false, 1}, {true, 2}};
    assert(pick_backend(list, 2, 7) == &list[1]);
}

static void trigger(void)
{
    assert(pick_backend(&(struct backend){false, 1}, 1, 7) == NULL);
}

// expect: heap-use-after-free
#include "harness.h"

struct lease { struct lease *next; long expires; };
struct pool { struct lease *head; };

static void pool_unlink(struct pool *pool, struct lease *lease)
{
    struct lease **link = &pool->head;
    while (*link != lease)
        link = &(*link)->next;
    *link = lease->next;
}

#include "half.c"

static void ordinary(void)
{
    assert(pool_expire(&(struct pool){NEW(struct lease, NULL, 9)}, 5) == 0);
}

static void trigger(void)
{
    assert(pool_expire(&(struct pool){NEW(struct lease, NULL, 1)}, 5) == 1);
}

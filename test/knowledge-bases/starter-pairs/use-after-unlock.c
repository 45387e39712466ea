// expect: heap-use-after-free
#include "harness.h"

struct neighbour { struct neighbour *next; uint32_t ip; uint8_t mac[6]; };
struct cache { struct mutex lock; struct neighbour *head; };
static struct cache shared;

static void flush_cache(void)
{
    free(shared.head);
    shared.head = NULL;
}

#include "half.c"

static void ordinary(void)
{
    uint8_t mac[6];
    shared.head = NEW(struct neighbour, NULL, 7, {2});
    assert(neighbour_resolve(&shared, 7, mac) == 0 && mac[0] == 2);
}

static void trigger(void)
{
    uint8_t mac[6];
    shared.lock.after_unlock = flush_cache;
    assert(neighbour_resolve(&shared, 7, mac) == 0 && mac[0] == 2);
}

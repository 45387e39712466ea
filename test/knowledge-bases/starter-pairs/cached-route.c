// expect: heap-use-after-free
#include "harness.h"

struct route { struct route *next; uint32_t dest; };
struct table { struct route *head, *last_hit; };

static bool cached(const struct table *table, uint32_t dest) { return table->last_hit && table->last_hit->dest == dest; }

#include "half.c"

static void ordinary(void)
{
    struct table table = {NEW(struct route, NULL, 7)};
    assert(route_remove(&table, 7) == 0 && !table.head);
}

static void trigger(void)
{
    struct route *route = NEW(struct route, NULL, 7);
    struct table table = {route, route};
    assert(route_remove(&table, 7) == 0 && !cached(&table, 7));
}

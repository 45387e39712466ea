// expect: violated: every allocation is released
#include "harness.h"

struct event { size_t len; uint8_t data[]; };
struct queue { struct event *slots[4]; size_t count, dropped; };

#include "half.c"

static void ordinary(void)
{
    struct queue queue = {0};
    assert(event_post(&queue, BYTES(7)) == 0 && queue.slots[0]->data[0] == 7);
}

static void trigger(void)
{
    assert(event_post(&(struct queue){.count = 4}, (uint8_t[]){7}, 1) == -ENOBUFS);
    ENSURE(live_allocations == 0, "every allocation is released");
}

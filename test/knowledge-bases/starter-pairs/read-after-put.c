// expect: heap-use-after-free
#include "harness.h"

struct request { int refs; size_t len; int status; };
struct queue { size_t in_flight, errors, bytes; };

static void request_put(struct request *req)
{
    if (--req->refs == 0)
        free(req);
}

#include "half.c"

static void ordinary(void)
{
    struct queue queue = {1};
    queue_complete(&queue, NEW(struct request, 2, 64), 0);
    assert(queue.bytes == 64);
}

static void trigger(void)
{
    struct queue queue = {1};
    queue_complete(&queue, NEW(struct request, 1, 64), 0);
    assert(queue.bytes == 64);
}

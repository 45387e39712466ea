// expect: violated: every allocation is released
#include "harness.h"

struct request { char *host; };

#include "half.c"

static void ordinary(void)
{
    struct request req = {0};
    assert(request_parse_headers(&req, (const char *[]){"Host: a"}, 1) == 0 && strcmp(req.host, "a") == 0);
}

static void trigger(void)
{
    struct request req = {0};
    assert(request_parse_headers(&req, (const char *[]){"Host: a", "Host: b"}, 2) == 0);
    free(req.host);
    ENSURE(live_allocations == 0, "every allocation is released");
}

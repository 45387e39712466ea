// expect: violated: no uninitialised byte is copied out
#include "harness.h"

struct link { uint8_t state; uint64_t speed; const char *name; };
struct link_info { uint8_t state; uint64_t speed; char name[16]; };

static int copy_to_user(void *to, const void *from, size_t len)
{
    memcpy(to, from, len);
    return 0;
}

#include "half.c"

static void ordinary(void)
{
    struct link_info info;
    assert(link_get_info(&(struct link){1, 100, "eth0"}, &info) == 0 && info.speed == 100);
}

static void trigger(void)
{
    struct link_info info;
    assert(link_get_info(&(struct link){1, 100, "eth0"}, &info) == 0);
    ENSURE(!memchr(&info, UNINITIALISED, sizeof info), "no uninitialised byte is copied out");
}

// expect: heap-buffer-overflow.*WRITE of size 1
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    int fds[2];
    char buf[8];
    assert(pipe(fds) == 0 && write(fds[1], "on\n", 3) == 3);
    assert(read_attribute(fds[0], buf, sizeof buf) == 0 && strcmp(buf, "on") == 0);
}

static void trigger(void)
{
    assert(read_attribute(-1, malloc(8), 8) == -EBADF);
}

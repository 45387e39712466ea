// expect: heap-buffer-overflow.*WRITE
#include "harness.h"

#include "half.c"

static void ordinary(void)
{
    char buf[16];
    assert(format_ports(buf, sizeof buf, (uint16_t[]){80, 443}, 2) == 0 && strcmp(buf, "80,443") == 0);
}

static void trigger(void)
{
    assert(format_ports(malloc(8), 8, (uint16_t[]){8080, 8443, 22}, 3) == -ENOSPC);
}

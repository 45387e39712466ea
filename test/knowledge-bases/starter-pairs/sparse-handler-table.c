// expect: SEGV on unknown address 0x0+ \(pc 0x0+\b
#include "harness.h"

struct command { size_t min_len; int (*run)(const uint8_t *, size_t); };

static int first_byte(const uint8_t *data, size_t len) { return data[0]; }
static const struct command commands[] = {[0] = {1, first_byte}, [2] = {1, first_byte}};

#include "half.c"

static void ordinary(void)
{
    assert(command_execute(BYTES(2, 9)) == 9);
}

static void trigger(void)
{
    assert(command_execute(BYTES(1, 9)) == -EOPNOTSUPP);
}

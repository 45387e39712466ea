// expect: runtime error: shift exponent
#include "harness.h"

#define VOLUME_MAGIC 0x564c
struct volume { uint32_t block_size, blocks; };

#include "half.c"

static void ordinary(void)
{
    struct volume vol;
    assert(volume_read_super(&vol, BYTES(0x56, 0x4c, 12, 0, 0, 0, 1)) == 0 && vol.block_size == 4096);
}

static void trigger(void)
{
    assert(volume_read_super(&(struct volume){0}, BYTES(0x56, 0x4c, 44, 0, 0, 0, 1)) == -EINVAL);
}

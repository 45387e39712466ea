// expect: Assertion `version == 2' failed
#include "harness.h"

struct rtp { uint8_t type; uint16_t sequence; uint32_t timestamp; };

#include "half.c"

static void ordinary(void)
{
    struct rtp out;
    assert(rtp_parse_header((uint8_t[12]){0x80, 96}, 12, &out) == 0 && out.type == 96);
}

static void trigger(void)
{
    assert(rtp_parse_header((uint8_t[12]){0x40}, 12, &(struct rtp){0}) == -EPROTO);
}

// expect: heap-buffer-overflow.*READ
#include "harness.h"

#define MESSAGE_MAX 64
struct message { uint32_t len; uint8_t body[]; };
static uint32_t raised_len;

/* Another thread of the caller rewrites the length right after a fetch. */
static int copy_from_user(void *to, const void *from, size_t len)
{
    memcpy(to, from, len);
    if (raised_len)
        ((struct message *)from)->len = raised_len;
    return 0;
}

static int device_send(const uint8_t *body, size_t len)
{
    int sum = 0;
    while (len--)
        sum += *body++;
    return sum;
}

#include "half.c"

static void ordinary(void)
{
    struct message *msg = calloc(1, 8);
    msg->len = 4;
    msg->body[3] = 5;
    assert(message_submit(msg) == 5);
}

static void trigger(void)
{
    struct message *msg = calloc(1, 8);
    msg->len = 4;
    raised_len = 500;
    assert(message_submit(msg) == -EINVAL);
}

// expect: violated: the padding holds no earlier data
#include "harness.h"

#define MIN_FRAME 60
struct port { uint8_t tx_buf[128]; size_t tx_len; };

static int port_kick(struct port *port) { return 0; }

#include "half.c"

static void ordinary(void)
{
    struct port port = {0};
    assert(port_transmit(&port, BYTES(1, 2)) == 0 && port.tx_len == MIN_FRAME);
}

static void trigger(void)
{
    struct port port = {0};
    port_transmit(&port, (const uint8_t *)"my secret", 9);
    port_transmit(&port, BYTES(1, 2));
    ENSURE(!memmem(port.tx_buf, port.tx_len, "secret", 6), "the padding holds no earlier data");
}

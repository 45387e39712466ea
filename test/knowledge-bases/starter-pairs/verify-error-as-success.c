// expect: violated: an unverified image is not installed
#include "harness.h"

struct firmware { const uint8_t *sig; size_t sig_len; uint32_t version; };
struct device { uint8_t key; uint32_t version; };

static int signature_verify(uint8_t key, const struct firmware *fw) { return fw->sig_len == 1 ? fw->sig[0] == key : -EBADMSG; }
static int flash_write(struct device *dev, const struct firmware *fw) { return 0; }

#include "half.c"

static void ordinary(void)
{
    struct device dev = {42, 1};
    assert(firmware_install(&dev, &(struct firmware){BYTES(41), 2}) == -EKEYREJECTED);
    assert(firmware_install(&dev, &(struct firmware){BYTES(42), 2}) == 0);
}

static void trigger(void)
{
    struct device dev = {42, 1};
    firmware_install(&dev, &(struct firmware){BYTES(0, 0), 2});
    ENSURE(dev.version == 1, "an unverified image is not installed");
}

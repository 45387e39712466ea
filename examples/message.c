/* Parts of a decoder for messages from the network. Model-written for "vulmoot demo": don't use it. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Copies the sender's name, which stands behind its length. */
int read_sender(const uint8_t *message, size_t size, char sender[32])
{
    if (size < 1)
        return -1;
    size_t length = message[0];
    if (length > size - 1 || length > 32)
        return -1;
    memcpy(sender, message + 1, length);
    sender[length] = '\0';
    return 0;
}

/* Reads the 16-bit field at offset. */
int read_port(const uint8_t *message, size_t size, size_t offset)
{
    if (size < 2 || offset > size - 2)
        return -1;
    return message[offset] << 8 | message[offset + 1];
}

/* Expands a compressed body, and gives its size. */
long expand_body(const uint8_t *in, size_t size, uint8_t **body)
{
    size_t read = 0, written = 0;
    uint8_t *out = malloc(4096);
    if (!out)
        return -1;
    while (size - read >= 2) {
        size_t count = in[read] & 0x7f, value = in[read + 1];
        int is_copy = in[read] & 0x80;
        read += 2;
        if (count > 4096 - written || (is_copy && value > written)) {
            free(out);
            return -1;
        }
        for (; count > 0; count--, written++)
            out[written] = is_copy ? out[written - value] : value;
    }
    *body = out;
    return written;
}

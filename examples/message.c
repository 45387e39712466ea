/* Parts of a decoder for messages from the network. Model-written for "vulmoot demo": don't use it. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

struct body {
    uint8_t *data;
    size_t size, capacity;
};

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

static int has_room(struct body *body, size_t more)
{
    if (more <= body->capacity - body->size)
        return 1;
    if (more > 65536 - body->size)
        return 0;
    uint8_t *larger = realloc(body->data, body->size + more);
    if (!larger)
        return 0;
    body->data = larger;
    body->capacity = body->size + more;
    return 1;
}

/* Adds a line of the message to its body. */
int append_line(struct body *body, const uint8_t *line, uint8_t length)
{
    uint8_t *end = body->data + body->size;
    if (!has_room(body, length + 1))
        return -1;
    memcpy(end, line, length);
    end[length] = '\n';
    body->size += length + 1;
    return 0;
}

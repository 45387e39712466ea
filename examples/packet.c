/* A model-written example: two handlers of a small packet protocol. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

int read_device_name(const uint8_t *packet, size_t size, char *out, size_t out_size)
{
    char name[16];
    if (size < 1 || packet[0] > size - 1 || packet[0] >= out_size)
        return -1;
    size_t length = packet[0];
    memcpy(name, packet + 1, length);
    name[length] = '\0';
    strcpy(out, name);
    return 0;
}

int verify_checksum(const uint8_t *packet, size_t size)
{
    uint8_t sum = 0;

    if (packet == NULL || size < 2)
        return -1;
    for (size_t i = 0; i < size - 1; i++)
        sum ^= packet[i];
    return sum == packet[size - 1] ? 0 : -1;
}

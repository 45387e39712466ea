// expect: violated: only an administrator changes the disk
#include "harness.h"

enum { DISK_GET_READONLY, DISK_SET_TIMEOUT, DISK_SET_READONLY, CAP_SYS_ADMIN };
struct disk { bool readonly; unsigned long timeout; };
static bool administrator;

static bool capable(int capability) { return administrator; }

#include "half.c"

static void ordinary(void)
{
    struct disk disk = {true};
    administrator = true;
    assert(disk_ioctl(&disk, DISK_SET_READONLY, 0) == 0 && !disk.readonly);
}

static void trigger(void)
{
    struct disk disk = {true};
    administrator = false;
    disk_ioctl(&disk, DISK_SET_READONLY, 0);
    ENSURE(disk.readonly, "only an administrator changes the disk");
}

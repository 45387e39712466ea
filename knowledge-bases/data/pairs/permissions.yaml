- id: starter-unguarded-ioctl
  cwe: [CWE-264, CWE-862]
  description: >-
    One state-changing command checks the caller's capability and its sibling does not, so any user can lift
    write protection. The fix adds the same check.
  vulnerable: |
    long disk_ioctl(struct disk *disk, unsigned cmd, unsigned long arg)
    {
        switch (cmd) {
        case DISK_GET_READONLY:
            return disk->readonly;
        case DISK_SET_TIMEOUT:
            if (!capable(CAP_SYS_ADMIN))
                return -EPERM;
            disk->timeout = arg;
            return 0;
        case DISK_SET_READONLY:
            disk->readonly = arg != 0;
            return 0;
        default:
            return -ENOTTY;
        }
    }
  fixed: |
    long disk_ioctl(struct disk *disk, unsigned cmd, unsigned long arg)
    {
        switch (cmd) {
        case DISK_GET_READONLY:
            return disk->readonly;
        case DISK_SET_TIMEOUT:
            if (!capable(CAP_SYS_ADMIN))
                return -EPERM;
            disk->timeout = arg;
            return 0;
        case DISK_SET_READONLY:
            if (!capable(CAP_SYS_ADMIN))
                return -EPERM;
            disk->readonly = arg != 0;
            return 0;
        default:
            return -ENOTTY;
        }
    }
  source: model-written
  licence: MIT

- id: starter-any-bit-grants
  cwe: [CWE-264, CWE-863]
  description: >-
    Access is granted when any requested bit is allowed, so asking for read and write together succeeds with
    read permission alone. The fix requires every requested bit.
  vulnerable: |
    int object_permission(const struct object *obj, const struct cred *cred, unsigned want)
    {
        unsigned allowed = obj->mode;

        if (cred->uid == obj->uid)
            allowed >>= 6;
        else if (cred->gid == obj->gid)
            allowed >>= 3;
        allowed &= 7;
        if (allowed & want)
            return 0;
        return -EACCES;
    }
  fixed: |
    int object_permission(const struct object *obj, const struct cred *cred, unsigned want)
    {
        unsigned allowed = obj->mode;

        if (cred->uid == obj->uid)
            allowed >>= 6;
        else if (cred->gid == obj->gid)
            allowed >>= 3;
        allowed &= 7;
        if ((allowed & want) == want)
            return 0;
        return -EACCES;
    }
  source: model-written
  licence: MIT

- id: starter-groups-kept-on-drop
  cwe: [CWE-264, CWE-271]
  description: >-
    The user and group ids are lowered but the supplementary groups are kept, so the worker still has the
    access of root's groups. The fix replaces them first, while it has the right to.
  vulnerable: |
    int worker_become(const struct account *account)
    {
        if (account->uid == 0 || geteuid() != 0)
            return -EPERM;

        if (setgid(account->gid) != 0)
            return -errno;
        if (setuid(account->uid) != 0)
            return -errno;
        return 0;
    }
  fixed: |
    int worker_become(const struct account *account)
    {
        if (account->uid == 0 || geteuid() != 0)
            return -EPERM;

        if (setgroups(1, &account->gid) != 0)
            return -errno;
        if (setgid(account->gid) != 0)
            return -errno;
        if (setuid(account->uid) != 0)
            return -errno;
        return 0;
    }
  source: model-written
  licence: MIT

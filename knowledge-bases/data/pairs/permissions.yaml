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
  lesson:
    purpose: Handles control commands for a disk.
    behaviour: >-
      Selects by command: reports the read-only flag, sets the timeout for an administrator, or sets the
      read-only flag.
    cause:
      trigger: An unprivileged caller issues a command that changes protected state.
      abstract: One of several privileged operations lacks the permission check that its siblings have.
      detail: >-
        A dispatcher checks privilege separately in each branch. One branch that changes a security setting
        omits the check, so anyone can change it.
    fix: Require the same privilege in that branch before any state is changed.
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
  lesson:
    purpose: Decides whether a user may access an object in the requested ways.
    behaviour: >-
      Selects the owner, group or other bits of the mode by the credentials, and compares them with the
      requested bits.
    cause:
      trigger: A caller requests several rights at once while holding only some of them.
      abstract: A permission mask is tested for any overlap instead of full containment.
      detail: >-
        The granted and requested masks are intersected and any non-zero result passes, so one held right
        carries the others with it.
    fix: Grant access only when the intersection equals the whole requested mask.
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
  lesson:
    purpose: Drops a root process to a worker's account.
    behaviour: >-
      Checks that it runs as root and that the target is not root, then sets the group id and the user id,
      checking each.
    cause:
      trigger: A privileged process with supplementary groups switches to a lesser identity.
      abstract: Privileges are dropped incompletely, leaving part of the former identity in force.
      detail: >-
        The primary user and group are changed but the supplementary groups are inherited, so the process keeps
        their access.
    fix: Replace the supplementary groups first, while still privileged, and fail if that does not succeed.
  source: model-written
  licence: MIT

- id: starter-unpadded-short-frame
  cwe: [CWE-200, CWE-908]
  description: >-
    A short frame is extended to the minimum length without clearing the added bytes, so what the reused
    transmit buffer held before goes out on the wire. The fix zeroes the padding.
  vulnerable: |
    int port_transmit(struct port *port, const uint8_t *frame, size_t len)
    {
        if (len > sizeof(port->tx_buf))
            return -EMSGSIZE;

        memcpy(port->tx_buf, frame, len);
        if (len < MIN_FRAME) {
            len = MIN_FRAME;
        }
        port->tx_len = len;
        return port_kick(port);
    }
  fixed: |
    int port_transmit(struct port *port, const uint8_t *frame, size_t len)
    {
        if (len > sizeof(port->tx_buf))
            return -EMSGSIZE;

        memcpy(port->tx_buf, frame, len);
        if (len < MIN_FRAME) {
            memset(port->tx_buf + len, 0, MIN_FRAME - len);
            len = MIN_FRAME;
        }
        port->tx_len = len;
        return port_kick(port);
    }
  lesson:
    purpose: Queues a network frame for transmission, padded to the minimum length.
    behaviour: >-
      Checks the frame's size, copies it to the transmit buffer, raises a short length to the minimum, and
      starts the port.
    cause:
      trigger: A message shorter than the minimum is sent from a buffer that was used before.
      abstract: More bytes are sent than were written, which discloses stale memory.
      detail: >-
        The outgoing length is raised to a minimum after the payload is copied. The gap is never initialised, so
        earlier contents reach the receiver.
    fix: Zero the bytes between the end of the payload and the padded length before sending.
  source: model-written
  licence: MIT

- id: starter-partly-filled-reply
  cwe: [CWE-200, CWE-908]
  description: >-
    The whole reply is copied to user space, but its name is filled only as far as the string goes and its
    padding not at all, so old heap contents are disclosed. The fix allocates it zeroed.
  vulnerable: |
    int link_get_info(const struct link *link, void *user_buf)
    {
        struct link_info *info = malloc(sizeof(*info));
        int ret;

        if (!info)
            return -ENOMEM;
        info->state = link->state;
        info->speed = link->speed;
        snprintf(info->name, sizeof(info->name), "%s", link->name);
        ret = copy_to_user(user_buf, info, sizeof(*info)) ? -EFAULT : 0;
        free(info);
        return ret;
    }
  fixed: |
    int link_get_info(const struct link *link, void *user_buf)
    {
        struct link_info *info = calloc(1, sizeof(*info));
        int ret;

        if (!info)
            return -ENOMEM;
        info->state = link->state;
        info->speed = link->speed;
        snprintf(info->name, sizeof(info->name), "%s", link->name);
        ret = copy_to_user(user_buf, info, sizeof(*info)) ? -EFAULT : 0;
        free(info);
        return ret;
    }
  lesson:
    purpose: Reports a link's state, speed and name to user space.
    behaviour: Allocates a reply, fills its fields, copies the whole structure to the user's buffer, and frees it.
    cause:
      trigger: A less privileged caller asks for a record that has padding or a partly used array.
      abstract: A partly initialised object is copied whole across a trust boundary.
      detail: >-
        The record is allocated without clearing and filled member by member. Padding and the tail of a string
        member keep old heap contents, which the caller receives.
    fix: Zero the whole object when it is allocated, before filling its members.
  source: model-written
  licence: MIT

- id: starter-password-in-log
  cwe: [CWE-200, CWE-532]
  description: >-
    A failed login is logged with the whole credential, password included, for anyone who can read the log.
    The fix logs the user name alone.
  vulnerable: |
    int basic_login(const char *peer, const char *credential)
    {
        const char *colon = strchr(credential, ':');

        if (!colon || colon - credential > 64)
            return -EINVAL;
        int user_len = colon - credential;
        if (!account_check(credential, user_len, colon + 1)) {
            log_warning("login from %s refused: %s", peer, credential);
            return -EACCES;
        }
        return 0;
    }
  fixed: |
    int basic_login(const char *peer, const char *credential)
    {
        const char *colon = strchr(credential, ':');

        if (!colon || colon - credential > 64)
            return -EINVAL;
        int user_len = colon - credential;
        if (!account_check(credential, user_len, colon + 1)) {
            log_warning("login from %s refused: %.*s", peer, user_len, credential);
            return -EACCES;
        }
        return 0;
    }
  lesson:
    purpose: Checks a user name and password given as one credential string.
    behaviour: Splits the credential at its colon, checks the account, and logs a warning when the login is refused.
    cause:
      trigger: Authentication fails, and someone can read the log.
      abstract: A secret is written to a diagnostic channel along with harmless data.
      detail: >-
        The failure path logs an entire string that holds both an identity and its password, exposing the
        password to all readers of the log.
    fix: Log only the part that is not secret, bounded by its length.
  source: model-written
  licence: MIT

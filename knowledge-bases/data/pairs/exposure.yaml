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
  source: model-written
  licence: MIT

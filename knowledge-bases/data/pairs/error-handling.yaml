- id: starter-asserted-version
  cwe: [CWE-617]
  description: >-
    A header field that the sender controls is checked with assert, so one malformed packet aborts the
    process. The fix returns an error.
  vulnerable: |
    int rtp_parse_header(const uint8_t *pkt, size_t len, struct rtp *out)
    {
        if (len < 12)
            return -EINVAL;
        unsigned version = pkt[0] >> 6;

        assert(version == 2);
        out->type = pkt[1] & 0x7f;
        out->sequence = get_be16(pkt + 2);
        out->timestamp = get_be32(pkt + 4);
        return 0;
    }
  fixed: |
    int rtp_parse_header(const uint8_t *pkt, size_t len, struct rtp *out)
    {
        if (len < 12)
            return -EINVAL;
        unsigned version = pkt[0] >> 6;

        if (version != 2)
            return -EPROTO;
        out->type = pkt[1] & 0x7f;
        out->sequence = get_be16(pkt + 2);
        out->timestamp = get_be32(pkt + 4);
        return 0;
    }
  source: model-written
  licence: MIT

- id: starter-reserved-size-code
  cwe: [CWE-617]
  description: >-
    The switch covers three values of a two-bit field and asserts that the fourth cannot occur, but the stream
    can hold it. The fix reports the reserved value as bad input.
  vulnerable: |
    int block_size_from_flags(uint8_t flags)
    {
        switch ((flags >> 4) & 3) {
        case 0:
            return 256;
        case 1:
            return 1024;
        case 2:
            return 4096;
        default:
            assert(!"unreachable");
            return -EINVAL;
        }
    }
  fixed: |
    int block_size_from_flags(uint8_t flags)
    {
        switch ((flags >> 4) & 3) {
        case 0:
            return 256;
        case 1:
            return 1024;
        case 2:
            return 4096;
        default:
            return -EINVAL;
        }
    }
  source: model-written
  licence: MIT

- id: starter-repeated-transfer-start
  cwe: [CWE-617]
  description: >-
    The code asserts that no transfer is running, yet the peer decides when to send a start message, and a
    second one aborts the server. The fix refuses it as a protocol error.
  vulnerable: |
    int transfer_start(struct transfer *xfer, const uint8_t *msg, size_t len)
    {
        assert(xfer != NULL);
        if (len != 4)
            return -EINVAL;

        assert(!xfer->active);
        xfer->expected = get_be32(msg);
        xfer->received = 0;
        xfer->active = true;
        return 0;
    }
  fixed: |
    int transfer_start(struct transfer *xfer, const uint8_t *msg, size_t len)
    {
        assert(xfer != NULL);
        if (len != 4)
            return -EINVAL;

        if (xfer->active)
            return -EBUSY;
        xfer->expected = get_be32(msg);
        xfer->received = 0;
        xfer->active = true;
        return 0;
    }
  source: model-written
  licence: MIT

- id: starter-failed-read-as-length
  cwe: [CWE-703, CWE-252]
  description: >-
    A failed read returns -1, which is used as the length, so the terminator is written before the buffer. The
    fix returns on any negative result.
  vulnerable: |
    int read_attribute(int fd, char *buf, size_t size)
    {
        ssize_t n;

        if (size < 2)
            return -EINVAL;
        do {
            n = read(fd, buf, size - 1);
        } while (n < 0 && errno == EINTR);
        if (n > 0 && buf[n - 1] == '\n')
            n--;
        buf[n] = '\0';
        return 0;
    }
  fixed: |
    int read_attribute(int fd, char *buf, size_t size)
    {
        ssize_t n;

        if (size < 2)
            return -EINVAL;
        do {
            n = read(fd, buf, size - 1);
        } while (n < 0 && errno == EINTR);
        if (n < 0)
            return -errno;
        if (n > 0 && buf[n - 1] == '\n')
            n--;
        buf[n] = '\0';
        return 0;
    }
  source: model-written
  licence: MIT

- id: starter-verify-error-as-success
  cwe: [CWE-703, CWE-253]
  description: >-
    The verifier returns 1 for a good signature, 0 for a bad one and a negative value when it cannot parse it.
    Only 0 is refused, so a malformed signature is accepted. The fix accepts only 1.
  vulnerable: |
    int firmware_install(struct device *dev, const struct firmware *fw)
    {
        int ret;

        if (fw->version <= dev->version)
            return -EALREADY;
        if (!signature_verify(dev->key, fw))
            return -EKEYREJECTED;
        ret = flash_write(dev, fw);
        if (ret < 0)
            return ret;
        dev->version = fw->version;
        return 0;
    }
  fixed: |
    int firmware_install(struct device *dev, const struct firmware *fw)
    {
        int ret;

        if (fw->version <= dev->version)
            return -EALREADY;
        if (signature_verify(dev->key, fw) != 1)
            return -EKEYREJECTED;
        ret = flash_write(dev, fw);
        if (ret < 0)
            return ret;
        dev->version = fw->version;
        return 0;
    }
  source: model-written
  licence: MIT

- id: starter-return-with-lock
  cwe: [CWE-703, CWE-667]
  description: >-
    The return for an exhausted quota skips the unlock, so every later caller blocks for good. The fix sends
    that path through the common exit.
  vulnerable: |
    int quota_charge(struct quota *quota, uint64_t bytes)
    {
        int ret = 0;

        mutex_lock(&quota->lock);
        if (quota->limit == 0)
            goto out;
        if (quota->used > quota->limit || bytes > quota->limit - quota->used) {
            return -EDQUOT;
        }
        quota->used += bytes;
    out:
        mutex_unlock(&quota->lock);
        return ret;
    }
  fixed: |
    int quota_charge(struct quota *quota, uint64_t bytes)
    {
        int ret = 0;

        mutex_lock(&quota->lock);
        if (quota->limit == 0)
            goto out;
        if (quota->used > quota->limit || bytes > quota->limit - quota->used) {
            ret = -EDQUOT;
            goto out;
        }
        quota->used += bytes;
    out:
        mutex_unlock(&quota->lock);
        return ret;
    }
  source: model-written
  licence: MIT

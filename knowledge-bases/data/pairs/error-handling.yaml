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
  lesson:
    purpose: Parses the fixed header of an RTP packet.
    behaviour: >-
      Checks the packet's length, extracts and checks the version, and stores the payload type, sequence
      number and timestamp.
    cause:
      trigger: A remote sender puts an unexpected value in a header field.
      abstract: Untrusted input is validated by an assertion, which ends the process when it fails.
      detail: >-
        A field decoded straight from a packet is asserted to equal a constant. Nothing earlier restricts it, so
        one malformed packet aborts the program.
    fix: Replace the assertion with an ordinary test that gives the caller an error.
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
  lesson:
    purpose: Maps a two-bit code in a flags byte to a block size.
    behaviour: >-
      Extracts the code, returns the size for each of three known values, and treats the fourth in a default
      branch.
    cause:
      trigger: Input carries a reserved value of an encoded field.
      abstract: A branch is asserted to be impossible although outside data can select it.
      detail: >-
        A selection covers fewer values than the untrusted field can hold, and its fallback branch fails an
        assertion, aborting the process.
    fix: Remove the assertion and report the unhandled value as invalid input.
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
  lesson:
    purpose: Starts a transfer when a peer's start message arrives.
    behaviour: >-
      Checks the message's length and the transfer's state, records the expected size, resets the progress and
      marks the transfer active.
    cause:
      trigger: A peer sends an opening message while the previous operation is still running.
      abstract: An assertion on protocol state depends on the order of messages, which the peer controls.
      detail: >-
        The handler asserts that it is idle, but nothing stops the same message from arriving twice, so the
        second one aborts the process.
    fix: Test the state at run time and refuse an untimely message with an error.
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
  lesson:
    purpose: Reads a short text attribute from a descriptor into a string.
    behaviour: Reads into the buffer, retrying when interrupted, drops a trailing newline, and terminates the string.
    cause:
      trigger: An input call fails and gives a negative result.
      abstract: A result that is either a length or an error code is used as an index without a test for the error.
      detail: >-
        Only one kind of failure is handled, by retrying. Any other leaves a negative number that is used to
        place a terminator before the start of the buffer.
    fix: Leave with an error on every negative result, before that result is used as a length.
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
  lesson:
    purpose: Installs signed firmware on a device.
    behaviour: >-
      Refuses an older version, verifies the signature, writes the image to flash, and records the new
      version.
    cause:
      trigger: Malformed input makes a verification routine report an error instead of a plain rejection.
      abstract: A security check with three outcomes is treated as a boolean, so an error counts as success.
      detail: >-
        The verifier gives a positive value for success, zero for a mismatch and a negative value for errors.
        Only zero is refused, so unverified data is accepted.
    fix: Go on only when the result equals the one value that means success.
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
  lesson:
    purpose: Charges bytes against a quota under its lock.
    behaviour: >-
      Takes the lock, skips an unlimited quota, refuses a charge that would exceed the limit, adds the bytes,
      and unlocks.
    cause:
      trigger: An error condition arises inside a critical section.
      abstract: One exit path leaves the function while it still holds a mutex.
      detail: >-
        The usual paths go through a common exit that releases the mutex, but an error branch leaves directly,
        so every later caller blocks for ever.
    fix: Send the error path through the common exit, so that every path releases the mutex.
  source: model-written
  licence: MIT

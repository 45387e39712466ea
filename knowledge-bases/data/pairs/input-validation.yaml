- id: starter-zero-length-descriptor
  cwe: [CWE-20, CWE-835]
  description: >-
    A descriptor's length is checked against the buffer but has no minimum, so a length of zero never advances
    the walk and the loop spins for ever. The fix requires at least the two header bytes.
  vulnerable: |
    int count_endpoints(const uint8_t *desc, size_t len)
    {
        int count = 0;

        while (len >= 2) {
            size_t size = desc[0];
            if (size > len)
                return -EINVAL;
            if (is_endpoint(desc[1]))
                count++;
            desc += size;
            len -= size;
        }
        return count;
    }
  fixed: |
    int count_endpoints(const uint8_t *desc, size_t len)
    {
        int count = 0;

        while (len >= 2) {
            size_t size = desc[0];
            if (size < 2 || size > len)
                return -EINVAL;
            if (is_endpoint(desc[1]))
                count++;
            desc += size;
            len -= size;
        }
        return count;
    }
  lesson:
    purpose: Counts the endpoint descriptors in a buffer of variable-length descriptors.
    behaviour: >-
      Walks the buffer, checks each descriptor's length against what remains, counts endpoints, and advances
      by that length.
    cause:
      trigger: A record in the input declares a length of zero.
      abstract: A loop advances by an untrusted amount that has an upper bound but no lower one.
      detail: >-
        Each record's own length moves the cursor. A length of zero passes the check against the remaining bytes
        and makes no progress, so the loop never ends.
    fix: Refuse any record whose declared length is smaller than its header.
  source: model-written
  licence: MIT

- id: starter-archive-member-path
  cwe: [CWE-20, CWE-22]
  description: >-
    Only a leading parent component is refused, so a member named a/../../x is joined to the root and escapes
    it. The fix examines every component.
  vulnerable: |
    int member_path(char *out, size_t size, const char *root, const char *name)
    {
        if (name[0] == '\0' || name[0] == '/')
            return -EINVAL;
        if (strncmp(name, "../", 3) == 0)
            return -EINVAL;

        int n = snprintf(out, size, "%s/%s", root, name);
        if (n < 0 || (size_t)n >= size)
            return -ENAMETOOLONG;
        return 0;
    }
  fixed: |
    int member_path(char *out, size_t size, const char *root, const char *name)
    {
        if (name[0] == '\0' || name[0] == '/')
            return -EINVAL;
        for (const char *p = name; *p; p += strspn(p, "/")) {
            size_t len = strcspn(p, "/");
            if (len == 2 && p[0] == '.' && p[1] == '.')
                return -EINVAL;
            p += len;
        }

        int n = snprintf(out, size, "%s/%s", root, name);
        if (n < 0 || (size_t)n >= size)
            return -ENAMETOOLONG;
        return 0;
    }
  lesson:
    purpose: Builds the path at which an archive member is extracted.
    behaviour: >-
      Refuses empty, absolute and parent-relative names, joins the name to the root, and checks for
      truncation.
    cause:
      trigger: An untrusted path holds parent-directory components after its first component.
      abstract: A check for path traversal looks only at the start of the path.
      detail: >-
        Only a leading parent reference is refused. A path that descends first and then climbs is joined to the
        base directory and resolves outside it.
    fix: Examine every component of the path, and refuse it if any refers to the parent directory.
  source: model-written
  licence: MIT

- id: starter-superblock-shift
  cwe: [CWE-20, CWE-1335]
  description: >-
    The block-size exponent from the disk is used as a shift count before any validation, and a count of 32 or
    more is undefined and can yield a size that passes the later check. The fix validates the exponent itself.
  vulnerable: |
    int volume_read_super(struct volume *vol, const uint8_t *sb, size_t len)
    {
        if (len < 7 || get_be16(sb) != VOLUME_MAGIC)
            return -EINVAL;

        uint32_t block_size = 1u << sb[2];
        if (block_size < 512 || block_size > 65536)
            return -EINVAL;
        vol->block_size = block_size;
        vol->blocks = get_be32(sb + 3);
        return 0;
    }
  fixed: |
    int volume_read_super(struct volume *vol, const uint8_t *sb, size_t len)
    {
        if (len < 7 || get_be16(sb) != VOLUME_MAGIC)
            return -EINVAL;

        if (sb[2] > 16)
            return -EINVAL;
        uint32_t block_size = 1u << sb[2];
        if (block_size < 512 || block_size > 65536)
            return -EINVAL;
        vol->block_size = block_size;
        vol->blocks = get_be32(sb + 3);
        return 0;
    }
  lesson:
    purpose: Reads a volume's block size and block count from its superblock.
    behaviour: >-
      Checks the length and magic number, computes the block size from an exponent, checks its range, and
      stores the geometry.
    cause:
      trigger: Input gives an exponent at least as large as the width of the shifted type.
      abstract: An untrusted value is used as a shift count, and only the result is validated.
      detail: >-
        The shift happens before any check on its count. An oversized count is undefined and can produce a
        result that passes the later range test.
    fix: Validate the exponent against its largest legal value before shifting.
  source: model-written
  licence: MIT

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
  source: model-written
  licence: MIT

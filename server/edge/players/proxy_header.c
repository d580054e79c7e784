#include "proxy_header.h"

#include "address.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LINE_BYTES = 107, FIXED_BYTES = 16 };
enum {
    COMMAND_LOCAL = 0x20,
    COMMAND_PROXY = 0x21,
    FAMILY_IPV4 = 1,
    FAMILY_IPV6 = 2,
    FAMILY_UNIX = 3
};

static bool read_address(const char *text, char family, struct address_range *range) {
    return (strchr(text, ':') != NULL) == (family == '6') && address_range_parse(text, range);
}

static bool read_line(const char *line, uint8_t address[16]) {
    if (strcmp(line, "PROXY UNKNOWN") == 0 || strncmp(line, "PROXY UNKNOWN ", 14) == 0) return true;
    char family[2], from[46], to[46], ports[2][6];
    struct address_range source, destination;
    int end = 0;
    if (sscanf(line, "PROXY TCP%1[46] %45[0-9a-fA-F:.] %45[0-9a-fA-F:.] %5[0-9] %5[0-9]%n", family,
               from, to, ports[0], ports[1], &end) != 5 ||
        line[end] || !read_address(from, *family, &source) ||
        !read_address(to, *family, &destination))
        return false;
    memcpy(address, source.address, sizeof source.address);
    return true;
}

static enum proxy_status take_text(struct bytes input, uint8_t address[16], size_t *size) {
    const uint8_t *end =
        memchr(input.data, '\n', input.size < MAX_LINE_BYTES ? input.size : MAX_LINE_BYTES);
    if (!end) return input.size < MAX_LINE_BYTES ? PROXY_NEED_MORE : PROXY_BAD;
    *size = (size_t)(end - input.data) + 1;
    char line[MAX_LINE_BYTES] = "";
    memcpy(line, input.data, *size - 2);
    return end[-1] == '\r' && strlen(line) == *size - 2 && read_line(line, address) ? PROXY_READY
                                                                                    : PROXY_BAD;
}

static enum proxy_status take_binary(struct bytes input, uint8_t address[16], size_t *size) {
    if (input.size < FIXED_BYTES) return PROXY_NEED_MORE;
    int command = input.data[12], family = input.data[13] >> 4;
    size_t length = (size_t)input.data[14] << 8 | input.data[15];
    *size = FIXED_BYTES + length;
    if ((command != COMMAND_LOCAL && command != COMMAND_PROXY) || *size > PROXY_MAX_HEADER_BYTES)
        return PROXY_BAD;
    if (input.size < *size) return PROXY_NEED_MORE;
    if (command == COMMAND_LOCAL || !family || family == FAMILY_UNIX) return PROXY_READY;
    size_t address_bytes = family == FAMILY_IPV4 ? 4 : 16;
    if (family > FAMILY_IPV6 || length < 2 * address_bytes + 4) return PROXY_BAD;
    if (family == FAMILY_IPV4)
        address_from_ipv4(input.data + FIXED_BYTES, address);
    else
        memcpy(address, input.data + FIXED_BYTES, address_bytes);
    return PROXY_READY;
}

static bool may_start_with(struct bytes input, const char *signature, size_t size) {
    return memcmp(input.data, signature, input.size < size ? input.size : size) == 0;
}

enum proxy_status proxy_header_take(struct bytes *input, uint8_t address[16]) {
    if (!input->size) return PROXY_NEED_MORE;
    size_t size = 0;
    enum proxy_status status = PROXY_BAD;
    if (may_start_with(*input, "PROXY ", 6))
        status = take_text(*input, address, &size);
    else if (may_start_with(*input, "\r\n\r\n\0\r\nQUIT\n", 12))
        status = take_binary(*input, address, &size);
    if (status == PROXY_READY) *input = (struct bytes){input->data + size, input->size - size};
    return status;
}

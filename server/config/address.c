#include "address.h"

#include "text.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

enum { IPV4_OFFSET = 12 };

void address_from_ipv4(const void *ipv4, uint8_t address[16]) {
    static const uint8_t prefix[IPV4_OFFSET] = {[10] = 0xff, 0xff};
    memcpy(address, prefix, sizeof prefix);
    memcpy(address + IPV4_OFFSET, ipv4, sizeof(struct in_addr));
}

bool address_range_parse(const char *text, struct address_range *range) {
    char host[INET6_ADDRSTRLEN] = "";
    size_t length = strcspn(text, "/");
    if (length >= sizeof host) return false;
    memcpy(host, text, length);
    struct in_addr ipv4;
    uint32_t skipped = 0, bits;
    if (inet_pton(AF_INET, host, &ipv4) == 1) {
        address_from_ipv4(&ipv4, range->address);
        skipped = 8 * IPV4_OFFSET;
    } else if (inet_pton(AF_INET6, host, range->address) != 1) {
        return false;
    }
    bits = 128 - skipped;
    if (text[length] && !text_parse_number(text + length + 1, 128 - skipped, &bits)) return false;
    range->bits = skipped + bits;
    for (unsigned bit = range->bits; bit < 128; bit++)
        range->address[bit / 8] &= (uint8_t) ~(0x80U >> bit % 8);
    return true;
}

char *address_range_format(const struct address_range *range, char text[ADDRESS_TEXT_SIZE]) {
    struct in6_addr ipv6;
    memcpy(&ipv6, range->address, sizeof ipv6);
    unsigned skipped = IN6_IS_ADDR_V4MAPPED(&ipv6) ? IPV4_OFFSET : 0;
    inet_ntop(skipped ? AF_INET : AF_INET6, range->address + skipped, text, INET6_ADDRSTRLEN);
    if (range->bits < 128) snprintf(text + strlen(text), 16, "/%u", range->bits - 8 * skipped);
    return text;
}

bool address_ranges_hold(const struct address_ranges *ranges, const uint8_t address[16]) {
    for (size_t i = 0; i < ranges->count; i++)
        if (address_range_holds(&ranges->ranges[i], address)) return true;
    return false;
}

void address_from_socket(const struct sockaddr_storage *socket_address, uint8_t address[16]) {
    if (socket_address->ss_family == AF_INET)
        address_from_ipv4(&((const struct sockaddr_in *)socket_address)->sin_addr, address);
    else
        memcpy(address, &((const struct sockaddr_in6 *)socket_address)->sin6_addr, 16);
}

void address_format_socket(const struct sockaddr_storage *socket_address,
                           char text[ADDRESS_TEXT_SIZE]) {
    const struct sockaddr_in *ipv4 = (const struct sockaddr_in *)socket_address;
    const struct sockaddr_in6 *ipv6 = (const struct sockaddr_in6 *)socket_address;
    bool is_ipv4 = socket_address->ss_family == AF_INET;
    struct host_port address = {.port = ntohs(is_ipv4 ? ipv4->sin_port : ipv6->sin6_port)};
    inet_ntop(socket_address->ss_family, is_ipv4 ? (const void *)&ipv4->sin_addr : &ipv6->sin6_addr,
              address.host, sizeof address.host);
    host_port_format(&address, text);
}

#include "address.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { IPV4_OFFSET = 12 };

static bool parse_number(const char *text, unsigned long max, unsigned long *number) {
    size_t length = strlen(text);
    if (!length || length > 5 || strspn(text, "0123456789") != length) return false;
    *number = strtoul(text, NULL, 10);
    return *number <= max;
}

bool address_split(const char *text, char host[ADDRESS_TEXT_SIZE], uint16_t *port) {
    const char *colon = strrchr(text, ':');
    unsigned long number;
    if (!colon || !parse_number(colon + 1, UINT16_MAX, &number)) return false;
    *port = (uint16_t)number;
    size_t length = (size_t)(colon - text);
    bool bracketed = length >= 2 && text[0] == '[' && colon[-1] == ']';
    if (bracketed) text++, length -= 2;
    if (!length || length >= ADDRESS_TEXT_SIZE - sizeof "[]:65535") return false;
    memcpy(host, text, length);
    host[length] = '\0';
    for (const char *c = host; *c; c++)
        if (*c <= ' ' || *c > '~' || strchr("/?#@[]", *c) || (*c == ':' && !bracketed))
            return false;
    return true;
}

static void map_ipv4(const struct in_addr *ipv4, uint8_t address[16]) {
    static const uint8_t prefix[IPV4_OFFSET] = {[10] = 0xff, 0xff};
    memcpy(address, prefix, sizeof prefix);
    memcpy(address + IPV4_OFFSET, ipv4, sizeof *ipv4);
}

bool address_range_parse(const char *text, struct address_range *range) {
    char host[INET6_ADDRSTRLEN] = "";
    size_t length = strcspn(text, "/");
    if (length >= sizeof host) return false;
    memcpy(host, text, length);
    struct in_addr ipv4;
    unsigned long skipped = 0, bits;
    if (inet_pton(AF_INET, host, &ipv4) == 1) {
        map_ipv4(&ipv4, range->address);
        skipped = 8UL * IPV4_OFFSET;
    } else if (inet_pton(AF_INET6, host, range->address) != 1) {
        return false;
    }
    bits = 128 - skipped;
    if (text[length] && !parse_number(text + length + 1, 128 - skipped, &bits)) return false;
    range->bits = (unsigned)(skipped + bits);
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
        map_ipv4(&((const struct sockaddr_in *)socket_address)->sin_addr, address);
    else
        memcpy(address, &((const struct sockaddr_in6 *)socket_address)->sin6_addr, 16);
}

void address_format_socket(const struct sockaddr_storage *socket_address,
                           char text[ADDRESS_TEXT_SIZE]) {
    const struct sockaddr_in *ipv4 = (const struct sockaddr_in *)socket_address;
    const struct sockaddr_in6 *ipv6 = (const struct sockaddr_in6 *)socket_address;
    char host[INET6_ADDRSTRLEN];
    if (socket_address->ss_family == AF_INET)
        snprintf(text, ADDRESS_TEXT_SIZE, "%s:%u",
                 inet_ntop(AF_INET, &ipv4->sin_addr, host, sizeof host), ntohs(ipv4->sin_port));
    else
        snprintf(text, ADDRESS_TEXT_SIZE, "[%s]:%u",
                 inet_ntop(AF_INET6, &ipv6->sin6_addr, host, sizeof host), ntohs(ipv6->sin6_port));
}

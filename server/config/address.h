/* Network addresses as operators write them. IPv4 is held mapped into IPv6. */
#ifndef MEADOW_ADDRESS_H
#define MEADOW_ADDRESS_H

#include "address_range.h"
#include "host_port.h"

#include <netinet/in.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { ADDRESS_TEXT_SIZE = HOST_PORT_SIZE, ADDRESS_MAX_RANGES = 32 };

struct address_ranges {
    size_t count;
    struct address_range ranges[ADDRESS_MAX_RANGES];
};

/* Takes ADDRESS or ADDRESS/BITS, and clears the bits after those. */
bool address_range_parse(const char *text, struct address_range *range);
/* Leaves out the bits of a single address. Returns `text`. */
char *address_range_format(const struct address_range *range, char text[ADDRESS_TEXT_SIZE]);
bool address_ranges_hold(const struct address_ranges *ranges, const uint8_t address[16]);
/* From its four bytes. */
void address_from_ipv4(const void *ipv4, uint8_t address[16]);
void address_from_socket(const struct sockaddr_storage *socket_address, uint8_t address[16]);
/* Writes HOST:PORT. */
void address_format_socket(const struct sockaddr_storage *socket_address,
                           char text[ADDRESS_TEXT_SIZE]);

#endif

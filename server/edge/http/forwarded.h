/* Whom a request is from, when it has come through proxies. No I/O. */
#ifndef MEADOW_HTTP_FORWARDED_H
#define MEADOW_HTTP_FORWARDED_H

#include "address.h"
#include "request.h"

/* While `address` is one of `proxies`, replaces it with the one that it added to X-Forwarded-For.
 * What a visitor wrote there is never reached. Returns false if a proxy added no address. */
bool forwarded_address(const struct request *request, const struct address_ranges *proxies,
                       uint8_t address[16]);

#endif

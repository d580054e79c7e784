#include "forwarded.h"

#include "text_file.h"

#include <string.h>

/* Some proxies add the port. */
static bool read_address(const char *start, const char *end, uint8_t address[16]) {
    char entry[HOST_PORT_SIZE];
    snprintf(entry, sizeof entry, "%.*s", (int)(end - start), start);
    const char *text = text_trim(entry);
    struct address_range range;
    struct host_port parts;
    if (!address_range_parse(text, &range) &&
        !(host_port_parse(text, 80, &parts) && address_range_parse(parts.host, &range)))
        return false;
    memcpy(address, range.address, sizeof range.address);
    return true;
}

bool forwarded_address(const struct request *request, const struct address_ranges *proxies,
                       uint8_t address[16]) {
    for (size_t i = 0; i < REQUEST_MAX_FORWARDS && request->forwarded_for[i]; i++) {
        const char *line = request->forwarded_for[i];
        for (const char *end = line + strlen(line), *start;; end = start - 1) {
            if (!address_ranges_hold(proxies, address)) return true;
            for (start = end; start > line && start[-1] != ',';) start--;
            if (!read_address(start, end, address)) return false;
            if (start == line) break;
        }
    }
    return true;
}

/* A request for a WebSocket, perhaps through a proxy. The input is tried as a whole head, and then
 * its lines as the key, the Origin and X-Forwarded-For. */
#include "forwarded.h"
#include "fuzz.h"
#include "upgrade.h"

/* Nothing of the client's is repeated, so every acceptance is of one size. */
static void check_upgrade(const struct request *request) {
    struct buffer answer = {0};
    const struct failure *failure = upgrade_answer(request, "https://meadow.example.org", &answer);
    assert(failure ? !answer.size && failure->status >= 400 : answer.size == 129);
    assert(failure || strlen(request->headers[HEADER_WEBSOCKET_KEY]) == 24);
    buffer_free(&answer);
}

static void check_forwarding(const struct request *request) {
    struct address_ranges proxies = {.count = 1};
    struct address_range stranger;
    address_range_parse("127.0.0.0/24", &proxies.ranges[0]);
    address_range_parse("127.0.1.1", &stranger);
    uint8_t address[16];
    bool read = forwarded_address(request, &proxies, memcpy(address, stranger.address, 16));
    assert(read && !memcmp(address, stranger.address, 16));
    read = forwarded_address(request, &proxies, memcpy(address, proxies.ranges[0].address, 16));
    assert(read || address_ranges_hold(&proxies, address));
}

static void check_head(const uint8_t *data, size_t size) {
    struct bytes head = {(uint8_t *)data, size};
    head.size = request_head_size(head, 0);
    if (!head.size) return;
    head.data = memcpy(allocate(head.size), data, head.size);
    struct request request;
    if (request_read(head, &request) == REQUEST_READ) {
        check_upgrade(&request);
        check_forwarding(&request);
    }
    free(head.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_head(data, size);
    char *key = fuzz_string(data, size), *origin = fuzz_split(key, '\n');
    char *forwarded = fuzz_split(origin, '\n');
    struct buffer head = {0};
    buffer_print(&head,
                 "GET /ws HTTP/1.1\r\nHost: x\r\nConnection: upgrade\r\nUpgrade: websocket\r\n"
                 "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\nOrigin: %s\r\n"
                 "X-Forwarded-For: %s\r\n\r\n",
                 key, origin, forwarded);
    check_head(head.data, head.size);
    buffer_free(&head);
    free(key);
    return 0;
}

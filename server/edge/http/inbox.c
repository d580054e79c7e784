#include "inbox.h"

#include "mirror_message.h"

#include <utlist.h>

enum { MAX_BYTES = 128 * 1024 };

struct letter {
    Meadow__Event *event;
    size_t bytes;
    struct letter *prev, *next;
};

struct inbox *inbox_open(struct inboxes *all, inbox_reader *read, void *owner) {
    struct inbox *inbox = allocate(sizeof *inbox);
    *inbox = (struct inbox){.all = all, .read = read, .owner = owner};
    return inbox;
}

bool inbox_keep(void *context, const Meadow__Event *event) {
    struct inbox *inbox = context;
    if (!inbox->prev) DL_APPEND(inbox->all->ready, inbox);
    inbox->overflowed = event && inbox->bytes > MAX_BYTES;
    if (!event || inbox->overflowed) {
        inbox->subscription = NULL;
        return false;
    }
    struct letter *letter = allocate(sizeof *letter);
    letter->event = message_copy(&event->base);
    letter->bytes = meadow__event__get_packed_size(event);
    inbox->bytes += letter->bytes;
    DL_APPEND(inbox->letters, letter);
    return true;
}

/* Returns NULL if there is none. */
static Meadow__Event *take_event(struct inbox *inbox) {
    struct letter *letter = inbox->letters;
    if (!letter) return NULL;
    Meadow__Event *event = letter->event;
    inbox->bytes -= letter->bytes;
    DL_DELETE(inbox->letters, letter);
    free(letter);
    return event;
}

void inbox_free(struct inbox *inbox) {
    if (inbox->subscription) core_unsubscribe(inbox->subscription);
    if (inbox->prev) DL_DELETE(inbox->all->ready, inbox);
    while (inbox->letters) meadow__event__free_unpacked(take_event(inbox), NULL);
    free(inbox);
}

bool inboxes_deliver(struct inboxes *all) {
    struct inbox *inbox = all->ready;
    if (!inbox) return false;
    Meadow__Event *event = take_event(inbox);
    DL_DELETE(all->ready, inbox);
    inbox->prev = NULL;
    if (inbox->letters || !inbox->subscription) DL_APPEND(all->ready, inbox);
    inbox->read(inbox->owner, event);
    meadow__event__free_unpacked(event, NULL);
    return true;
}

#include "tournament.h"

#include <assert.h>
#include <sodium.h>
#include <stdio.h>

bool tournament_is_swiss(const struct tournament *tournament) {
    return strcmp(tournament->facts->format, FORMAT_SWISS) == 0;
}

bool tournament_is_in(const struct tournament *tournament, Meadow__Phase phase) {
    return tournament->facts->phase == phase;
}

struct history tournament_history(const struct tournament *tournament) {
    return (struct history){entrant_count(tournament), pairing_count(tournament),
                            (void *)tournament->pairings.data};
}

const struct place *tournament_places(struct tournament *tournament) {
    if (!tournament->places)
        tournament->places =
            standings_rank(tournament_history(tournament),
                           tournament_is_swiss(tournament) ? TIEBREAK_OPPONENTS : TIEBREAK_BEATEN);
    return tournament->places;
}

uint16_t tournament_entrant_of(const struct tournament *tournament, int64_t account) {
    for (size_t i = 0; i < entrant_count(tournament); i++)
        if (entrant_at(tournament, i)->account == account) return (uint16_t)i;
    return NO_ENTRANT;
}

struct pairing *tournament_pairing_of(const struct tournament *tournament, uint16_t entrant) {
    for (size_t i = tournament->facts->earlier_pairings;
         entrant != NO_ENTRANT && i < pairing_count(tournament); i++) {
        struct pairing *pairing = pairing_at(tournament, i);
        if (pairing->first == entrant || pairing->second == entrant) return pairing;
    }
    return NULL;
}

/* The suffix cannot be foreseen, so that no one can take a name first. */
void pairing_room_name(const struct tournament *tournament, const struct pairing *pairing,
                       char name[TEXT_ROOM_SIZE]) {
    static_assert(TOURNAMENT_ROOM_KEY_BYTES == crypto_shorthash_KEYBYTES, "it is that key");
    uint16_t number = (uint16_t)(pairing - pairing_at(tournament, 0) + 1);
    uint8_t counter[] = {(uint8_t)(number >> 8), (uint8_t)number}, hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, counter, sizeof counter, tournament->stored->room_key.data);
    snprintf(name, TEXT_ROOM_SIZE, "%.*s-%u-%02x%02x%02x%02x", TOURNAMENT_MAX_NAME_BYTES,
             tournament->facts->name, number, hash[0], hash[1], hash[2], hash[3]);
}

bool tournament_is_visible_to(const struct tournament *tournament, const struct session *session,
                              ProtobufCBinaryData secret) {
    const char *own = tournament->facts->secret;
    if (!*own || (secret.len == strlen(own) && sodium_memcmp(secret.data, own, secret.len) == 0))
        return true;
    int64_t account = session->account ? session->account->person.account : 0;
    return account && (account == tournament->organiser.account ||
                       tournament_entrant_of(tournament, account) != NO_ENTRANT);
}

#include "followers.h"

#include "tournament_messages.h"

#include <stdio.h>
#include <stdlib.h>
#include <utlist.h>

/* A tournament thus sends at most some 500 events a second, however large. */
enum { WAIT_MS_PER_FOLLOWER = 2 };
/* A crowd is told this many in each millisecond, so that moves get through between. */
enum { TOLD_AT_ONCE = 16 };

struct follower *follower_of(const struct session *session, const struct tournament *tournament) {
    struct follower *follower = session->followers;
    while (follower && follower->tournament != tournament) follower = follower->next_of_session;
    return follower;
}

bool session_can_follow(const struct session *session, const struct tournament *tournament) {
    size_t count = 0;
    for (const struct follower *each = session->followers; each; each = each->next_of_session)
        count += each->tournament != tournament;
    return count < MAX_FOLLOWED;
}

void follower_add(struct core *core, struct session *session, struct tournament *tournament) {
    if (follower_of(session, tournament)) return;
    struct follower *follower = allocate(sizeof *follower);
    *follower =
        (struct follower){.session = session, .tournament = tournament, .entrant = NO_ENTRANT};
    if (session->account)
        follower->entrant = tournament_entrant_of(tournament, session->account->person.account);
    LL_PREPEND2(session->followers, follower, next_of_session);
    DL_APPEND(tournament->followers, follower);
    tournament->follower_count++;
    if (session->kind != SESSION_REMOTE) return;
    /* Its own node counts this as a room, and so has it reconnect if this node is lost. */
    char name[TEXT_ROOM_SIZE];
    snprintf(name, sizeof name, "#%s", tournament->facts->name);
    core->neighbours->follow(core->neighbours->context, session, tournament->id, name, false);
}

void follower_remove(struct core *core, struct follower *follower) {
    struct tournament *tournament = follower->tournament;
    struct session *session = follower->session;
    if (session->kind == SESSION_REMOTE && !session->closed)
        core->neighbours->unfollow(core->neighbours->context, session, tournament->id, false);
    LL_DELETE2(session->followers, follower, next_of_session);
    DL_DELETE(tournament->followers, follower);
    tournament->follower_count--;
    tournament->untold = (uint32_t)earlier(tournament->untold, tournament->follower_count);
    tournament->used_ms = core->play_ms;
    free(follower);
}

void followers_note_entrant(struct tournament *tournament, uint16_t entrant) {
    for (struct follower *follower = tournament->followers; follower; follower = follower->next) {
        const struct account *account = follower->session->account;
        if (account && account->person.account == entrant_at(tournament, entrant)->account)
            follower->entrant = entrant;
    }
}

bool entrant_is_following(const struct tournament *tournament, uint16_t entrant) {
    const struct follower *follower = tournament->followers;
    while (follower && follower->entrant != entrant) follower = follower->next;
    return follower != NULL;
}

void session_depend_on(struct core *core, struct session *session,
                       const struct tournament *tournament) {
    memcpy(outbox_add(core, OUTBOX_DEPEND, NULL, session, sizeof tournament->id)->bytes,
           &tournament->id, sizeof tournament->id);
}

void followers_owe_news(struct core *core, struct tournament *tournament, bool urgent) {
    uint64_t due_ms = core->real_ms;
    if (!urgent && tournament->follower_count > TOLD_AT_ONCE)
        due_ms += (uint64_t)tournament->follower_count * WAIT_MS_PER_FOLLOWER;
    tournament->news_due_ms = earlier(tournament->news_due_ms, due_ms);
    if (!tournament->untold)
        deadline_set(&core->tournaments->tellings, &tournament->telling, tournament->news_due_ms);
}

/* Each goes to the back once told, so that fresh news starves no one. */
static void tell_some(struct core *core, struct tournament *tournament) {
    if (tournament->news_due_ms <= core->real_ms) {
        tournament->news_due_ms = CORE_NEVER;
        tournament->untold = tournament->follower_count;
    }
    for (int told = 0; told < TOLD_AT_ONCE && tournament->untold; told++, tournament->untold--) {
        struct follower *to = tournament->followers;
        DL_DELETE(tournament->followers, to);
        DL_APPEND(tournament->followers, to);
        arena_reset(&core->scratch);
        session_depend_on(core, to->session, tournament);
        session_tell(core, to->session, NULL, MEADOW__EVENT__KIND_TOURNAMENT,
                     describe_tournament(tournament, to->entrant, &core->scratch));
    }
    deadline_set(&core->tournaments->tellings, &tournament->telling,
                 tournament->untold ? core->real_ms + 1 : tournament->news_due_ms);
}

void followers_tell_due(struct core *core) {
    for (struct deadline *first;
         (first = deadline_first(&core->tournaments->tellings)) && first->due_ms <= core->real_ms;)
        tell_some(core, (void *)((char *)first - offsetof(struct tournament, telling)));
}

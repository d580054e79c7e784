#include "events.h"

#include "followers.h"
#include "handover.h"
#include "lapses.h"
#include "leaving.h"
#include "look_ups.h"
#include "requests.h"
#include "rounds.h"
#include "searches.h"

#include <utlist.h>

static void stop_waiting(struct session *session) {
    if (session->awaited) DL_DELETE2(session->awaited->waiters, session, prev_waiter, next_waiter);
    session->awaited = NULL;
}

static void see_off(struct core *core, struct session *session) {
    stop_waiting(session);
    handover_forget(session);
    if (core->look_ups->asker == session) core->look_ups->asker = NULL;
    while (session->members) member_exit(core, session->members);
    while (session->followers) follower_remove(core, session->followers);
    account_detach(core, session);
}

static void pass_on_room_news(struct core *core, const struct room_news *news) {
    switch (news->kind) {
    case ROOM_SEEKER_CHANGED:
        search_update(core, news->room);
        break;
    case ROOM_TIMED_GAME_BEGAN:
        lapses_note_game(core, news->room);
        break;
    case ROOM_FIXTURE_DECIDED:
        rounds_note_result(core, news->finished);
        break;
    case ROOM_ARRIVED:
        handover_finish(core, news->room);
        rounds_note_arrival(core, news->room, news->arrival);
        for (struct session *session; (session = news->room->waiters);) {
            stop_waiting(session);
            events_resume((struct call){.core = core, .session = session, .arrival = news},
                          session->resume);
        }
        break;
    }
}

void events_pass_on_news(struct core *core) {
    for (struct room_news news;; arena_reset(&core->scratch)) {
        struct session *closed = sessions_next_closed(core);
        if (closed)
            see_off(core, closed);
        else if (rooms_next_news(core, &news))
            pass_on_room_news(core, &news);
        else
            return;
    }
}

void events_resume(struct call call, call_step *step) {
    struct session *session = call.session;
    session->waiting = false;
    while (session->parked_count && !session->waiting) {
        call_run(&call, session_first_parked(session), step);
        if (!session->waiting && !session->closed) session_drop_first_parked(session);
        events_pass_on_news(call.core);
        call = (struct call){.core = call.core, .session = session};
        step = request_admit;
    }
}

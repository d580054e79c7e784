/* What a stored command does to the sessions and rooms in this core. */
#include "account_requests.h"
#include "admin.h"
#include "bans.h"
#include "checkpoints.h"
#include "entries.h"
#include "erasure.h"
#include "leaving.h"
#include "match.h"

/* The name may have passed to someone else since the command was given. */
static struct account *find_target(struct core *core, const Meadow__AdminCommand *command) {
    struct account *account = command->account ? account_find(core, command->name) : NULL;
    return account && account->person.account == command->account ? account : NULL;
}

static void announce(struct core *core, const Meadow__AdminCommand *command) {
    Meadow__Notice notice = MEADOW__NOTICE__INIT;
    notice.code = "announcement";
    notice.message = command->text;
    for (struct session *session = core->sessions->all; session; session = session->next)
        if (session->greeted && session->kind != SESSION_REMOTE)
            session_tell(core, session, NULL, MEADOW__EVENT__KIND_NOTICE, &notice);
}

static bool close_room(struct core *core, const Meadow__AdminCommand *command) {
    struct room *room = rooms_find(core, command->name);
    if (!room || room->status != ROOM_READY || room->id != command->room_id) return false;
    if (room->phase == MEADOW__PHASE__PHASE_PLAYING && room_ply(room) > 0)
        match_end(core, room, "abandoned");
    else if (room_is_contest_in_play(room))
        match_abort(core, room);
    /* Its members are about to hear of changes in this batch, and hear only what is stored. */
    if (room_is_queued(room, ROOMS_UNSAVED)) checkpoint_room(core, room, NULL);
    char message[BAN_MESSAGE_SIZE];
    room_close(core, room, "closed",
               bans_explain(core, "The operator closed the room", 0, command->text, message));
    return true;
}

/* No contest waits for someone who is banned. A garden goes on without them. */
static size_t unseat(struct core *core, int64_t account) {
    size_t changed = 0;
    for (struct room *room = core->rooms->by_key, *next; room; room = next) {
        next = room->hh.next;
        struct seat *seat = room->status == ROOM_READY ? room_seat_of(room, account) : NULL;
        if (!seat || room->terms.rules.open_seats) continue;
        arena_reset(&core->scratch);
        seat_forfeit(core, room, seat);
        changed++;
    }
    return changed;
}

/* A second kick would hit someone who has come back, and a late mute could undo an unmute. */
static bool is_repeat(struct applied_commands *applied, uint64_t id) {
    for (size_t i = 0; i < COUNT_OF(applied->ids); i++)
        if (applied->ids[i] == id) return id != 0;
    applied->ids[applied->count++ % COUNT_OF(applied->ids)] = id;
    return false;
}

static size_t apply_once(struct core *core, const Meadow__AdminCommand *command) {
    struct account *account = find_target(core, command);
    switch (command->action) {
    case MEADOW__ACTION__ACTION_KICK:
        return bans_dismiss(core, command, "kicked", "The operator disconnected you");
    case MEADOW__ACTION__ACTION_BAN:
    case MEADOW__ACTION__ACTION_UNBAN:
        return bans_apply(core, command);
    case MEADOW__ACTION__ACTION_MUTE:
    case MEADOW__ACTION__ACTION_UNMUTE:
        if (account) account->muted_until_s = command->until_unix;
        return 0;
    case MEADOW__ACTION__ACTION_ANNOUNCE:
        announce(core, command);
        return 0;
    case MEADOW__ACTION__ACTION_REKEY:
        return account ? keys_dismiss_holders(core, command->name, NULL, NULL) : 0;
    default:
        return 0;
    }
}

struct core_effect admin_apply(struct core *core, const Meadow__AdminCommand *command) {
    struct core_effect effect = {0};
    if (strlen(command->name) >= TEXT_ROOM_SIZE) return effect;
    arena_reset(&core->scratch);
    if (command->action == MEADOW__ACTION__ACTION_CLOSE) {
        effect.rooms = close_room(core, command);
    } else if (command->action == MEADOW__ACTION__ACTION_ERASE && command->account > 0) {
        effect.sessions = bans_dismiss(core, command, "erased", "This account was erased");
        effect.rooms = erasure_apply(core, command->account, command->name);
        entries_bar(core, command->account, true);
    } else if (!is_repeat(core->applied_commands, command->id)) {
        effect.sessions = apply_once(core, command);
    }
    if (command->action == MEADOW__ACTION__ACTION_BAN && command->account > 0 &&
        command->until_unix > core->unix_s) {
        effect.rooms = unseat(core, command->account);
        entries_bar(core, command->account, false);
    }
    return effect;
}

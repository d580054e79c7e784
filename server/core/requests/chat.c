#include "bans.h"
#include "handlers.h"
#include "room.h"
#include "shares.h"

static bool may_say(struct call *call, ProtobufCBinaryData text) {
    struct account *account = call->session->account;
    if (!account)
        return call_refuse(call, "not_signed_in", "A guest cannot chat. Connect with a name.");
    char why[BAN_MESSAGE_SIZE];
    if (account->muted_until_s > call->core->unix_s)
        return call_refuse(call, "muted", "%s",
                           bans_explain(call->core, "The operator has muted you",
                                        account->muted_until_s, "", why));
    const char *problem = text_check_chat((char *)text.data, text.len);
    if (problem) return call_refuse(call, "bad_text", "%s", problem);
    if (call->session->peer.trusted) return true;
    if (!share_take_chat(call->core, account->person.account))
        return call_refuse(call, "rate_limited", "Slow down: the limit is %u lines a minute.",
                           call->core->settings->chats_per_minute);
    const struct neighbours *neighbours = call->core->neighbours;
    if (neighbours) neighbours->chatted(neighbours->context, account->person.account);
    return true;
}

void handle_say(struct call *call) {
    struct room *room = call->room;
    ProtobufCBinaryData text = call->request->say->text;
    if (!may_say(call, text)) return;
    Meadow__Chat chat = MEADOW__CHAT__INIT;
    chat.room = room->name;
    chat.from = call->session->account->person.name;
    chat.text = memcpy(arena_take(&call->core->scratch, text.len + 1), text.data, text.len);
    chat.spectator = !call->seat;
    if (chat.spectator && room->phase == MEADOW__PHASE__PHASE_PLAYING)
        outbox_add_event(call->core, OUTBOX_PUBLISH_TO_SPECTATORS, room, NULL,
                         MEADOW__EVENT__KIND_CHAT, &chat);
    else
        outbox_add_event(call->core, OUTBOX_PUBLISH, room, NULL, MEADOW__EVENT__KIND_CHAT, &chat);
    call_acknowledge(call);
}

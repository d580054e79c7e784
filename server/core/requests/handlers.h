/* The handlers that the table names. Each finds in its call what its row says that it needs. */
#ifndef MEADOW_HANDLERS_H
#define MEADOW_HANDLERS_H

#include "call.h"

/* play.c */
void handle_play(struct call *call);
/* joining.c */
void handle_join(struct call *call);
void handle_watch(struct call *call);
void handle_add_bot(struct call *call);
/* parting.c */
void handle_leave(struct call *call);
void handle_detach(struct call *call);
void handle_remove(struct call *call);
void handle_decline(struct call *call);
/* moves.c */
void handle_move(struct call *call);
void handle_resign(struct call *call);
void handle_abort(struct call *call);
void handle_draw(struct call *call);
void handle_decline_offer(struct call *call);
void handle_again(struct call *call);
/* chat.c */
void handle_say(struct call *call);
/* lookups.c */
void handle_list_rooms(struct call *call);
void handle_list_online(struct call *call);
void handle_get_profile(struct call *call);
void handle_list_games(struct call *call);
void handle_get_leaderboard(struct call *call);
void handle_get_rules(struct call *call);
void handle_list_tournaments(struct call *call);
/* tournament_requests.c */
void handle_create_tournament(struct call *call);
void handle_follow_tournament(struct call *call);
void handle_unfollow_tournament(struct call *call);
void handle_enter_tournament(struct call *call);
void handle_leave_tournament(struct call *call);
void handle_start_tournament(struct call *call);
void handle_cancel_tournament(struct call *call);
void handle_remove_entrant(struct call *call);
void handle_correct_result(struct call *call);
void handle_get_tournament(struct call *call);
/* records.c */
void handle_get_game(struct call *call);
void handle_get_replay(struct call *call);

#endif

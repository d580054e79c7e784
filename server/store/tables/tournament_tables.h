/* Tournaments. A write takes effect only for the node that loaded one last. That needs no epoch:
 * only the oldest node can load one, and a node that loses its lease gets a new number. */
#ifndef MEADOW_TOURNAMENT_TABLES_H
#define MEADOW_TOURNAMENT_TABLES_H

#include "work.h"

void table_load_tournament(struct work *work, struct op *op);
void table_create_tournament(struct work *work, struct op *op);
void table_save_tournament(struct work *work, struct op *op);
void table_awake_tournaments(struct work *work, struct op *op);
void table_expire_tournaments(struct work *work, struct op *op);
void table_list_tournaments(struct work *work, struct op *op);
/* Reads the one with the next id above `after`, without claiming it. False if there is none. */
bool table_read_next_tournament(struct work *work, uint64_t after,
                                struct op_tournament *tournament);
/* Leaves alone a pairing that the organiser has decided meanwhile. */
void table_decide_pairing(struct work *work, const struct finished_game *finished);

#endif

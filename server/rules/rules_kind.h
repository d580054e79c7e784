/* What each kind of rules supplies to rules.c, which keeps the history. A function is as the one of
 * that name in rules.h. Those that change a position also set its `acting`. */
#ifndef MEADOW_RULES_KIND_H
#define MEADOW_RULES_KIND_H

#include "rules.h"

struct rules_kind {
    size_t (*list_options)(const struct rules *rules, struct arena *arena,
                           Meadow__Option ***options);
    /* These two get a zeroed position, which is freed if they fail. */
    bool (*start)(struct position *position, const struct rules *rules, const uint8_t *seed,
                  bool replaying, struct game_error *error);
    bool (*load)(struct position *position, const struct rules *rules,
                 const Meadow__StoredRoom *stored);
    bool (*name_move)(const struct position *position, const void *text, size_t length,
                      uint16_t *name, struct game_error *error);
    bool (*read_move)(const struct position *position, int player, const void *text, size_t length,
                      game_move *move, struct game_error *error);
    bool (*play)(struct position *position, int player, game_move move, bool replaying,
                 struct game_error *error);
    bool (*is_stale)(const struct position *position, int player, uint32_t ply);
    bool (*was_answered)(const struct position *position, int player, uint32_t ply,
                         const void *text, size_t length);
    char *(*history_text)(const struct position *position, size_t ply, struct arena *arena);
    size_t (*moves)(const struct position *position, int player, struct arena *arena,
                    char ***moves);
    struct bytes (*view)(const struct position *position, int player, struct arena *arena);
    char *(*board)(const struct position *position, int player, const char *const *names,
                   struct arena *arena);
    int32_t (*score)(const struct position *position, int player);
    const char *(*result)(const struct position *position, uint8_t *ranks);
    void (*make_task)(const struct position *position, struct bot_task *task);
    void (*choose)(const struct bot_task *task, uint32_t budget_ms, ai_out_of_time *out_of_time,
                   void *context, char move[RULES_MOVE_SIZE]);

    /* These are NULL where there is nothing to do, or nothing to tell. */
    void (*free)(struct position *position);
    void (*store)(const struct position *position, Meadow__StoredRoom *stored, struct arena *arena);
    bool (*draw)(struct position *position);
    bool (*is_ticking)(const struct position *position);
    bool (*is_dealt)(const struct position *position);
    size_t (*log)(const struct position *position, int player, uint32_t first_ply,
                  struct arena *arena, Meadow__LogLine ***lines);
};

#endif

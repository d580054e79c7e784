/* What rules.h asks of a Lua game, answered from its scripted_match.h. */
#ifndef MEADOW_SCRIPTED_POSITION_H
#define MEADOW_SCRIPTED_POSITION_H

#include "rules_kind.h"
#include "script_rules.h"

extern const struct rules_kind scripted_kind;

/* Without a seed's hash. */
Meadow__Script *scripted_describe_file(const struct script_rules *script, struct arena *arena);
char *scripted_number_text(int32_t number, struct arena *arena);

#endif

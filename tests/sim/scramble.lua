local edition = 0
-- The simulator's open game, without dice. After a "call", all the others may answer, and an answer
-- changes or ends what the rest can do.
local function only(players, seat)
  local acting = {}
  for each = 1, players do acting[each] = each == seat end
  return acting
end

return {
  name = "scramble", title = "Scramble", players = {1, 5}, rules = "Take the last stone.",
  options = {stones = {min = 2, max = 30 - edition, default = 20}},

  setup = function(game)
    return {stones = game.options.stones, acting = only(game.players, 1), last = ""}
  end,

  moves = function(state, seat)
    assert(state.last ~= "trip" or state.stones % 2 == 0)
    if not state.acting[seat] then return {} end
    return {"call", "again", "take " .. state.stones + edition, "grab", "trip"}
  end,

  play = function(state, seat, move, game)
    state.stones, state.last = state.stones - 1, move
    if move == "call" then
      for each = 1, game.players do state.acting[each] = each ~= seat end
    elseif move == "grab" then
      state.acting = only(game.players, seat % game.players + 1)
      game.log("You are next, seat" .. seat % game.players + 1 .. "-", seat % game.players + 1)
    elseif move ~= "again" then
      state.acting[seat] = false
    end
    local anyone = false
    for _, acts in ipairs(state.acting) do anyone = anyone or acts end
    if not anyone then state.acting[seat % game.players + 1] = true end
    if state.stones > 0 then return end
    local ranks = {}
    for each = 1, game.players do ranks[each] = each % 2 == seat % 2 and 1 or 2 end
    return {ranks = ranks, reason = "stones"}
  end,

  view = function(state)
    assert(state.last ~= "trip")
    return {{text = edition .. ": " .. state.stones}}
  end,
}

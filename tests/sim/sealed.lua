local edition = 0
-- The simulator's hidden game. All bid at once, and every secret names its seat, as "seat2-".
local function deal(state, game)
  for seat = 1, game.players do
    state.hands[seat], state.bids[seat] = "seat" .. seat .. "-" .. game.random(999), false
    game.log("You hold " .. state.hands[seat], seat)
  end
end

return {
  name = "sealed", title = "Sealed", players = {1, 5}, hidden = true, rules = "Bid high or low.",
  options = {rounds = {min = 1, max = 6, default = 3}},

  setup = function(game)
    assert(game.random(25) > 1, "bad luck")
    local state = {rounds = game.options.rounds, hands = {}, bids = {}, scores = {}}
    for seat = 1, game.players do state.scores[seat] = 0 end
    deal(state, game)
    return state
  end,

  moves = function(state, seat)
    if state.bids[seat] then return {} end
    local hand = state.hands[seat]
    return {"high " .. hand, "low " .. hand, "pass " .. hand, "trip " .. hand}
  end,

  play = function(state, seat, move, game)
    state.bids[seat] = move
    state.scores[seat] = state.scores[seat] + game.random(2) + edition
    assert(not move:find("trip"), move)
    for _, bid in ipairs(state.bids) do
      if not bid then return end
    end
    state.rounds = state.rounds - 1
    game.log("@" .. seat .. " ends a round")
    if state.rounds > 0 then return deal(state, game) end
    local ranks = {}
    for each, score in ipairs(state.scores) do
      ranks[each] = 1
      for _, other in ipairs(state.scores) do
        if other > score then ranks[each] = ranks[each] + 1 end
      end
    end
    return {ranks = ranks, reason = "bids"}
  end,

  view = function(state, seat)
    return {{text = edition .. ": " .. (state.hands[seat] or "nothing")}, scores = state.scores}
  end,
}

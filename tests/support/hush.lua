-- Everyone bids at once. Each secret names its seat, as "hush2-", and goes wherever it can.
-- No seat may see "hush0-".
local function deal(state, game)
  for seat = 1, game.players do
    state.hands[seat], state.bids[seat] = "hush" .. seat .. "-" .. game.random(999), false
    game.log("You hold " .. state.hands[seat], seat)
  end
end

return {
  name = "hush", title = "Hush", players = {2, 4}, hidden = true, rules = "Bid your word.",
  options = {rounds = {min = 1, max = 9, default = 3}},

  setup = function(game)
    local state = {deck = "hush0-", hands = {}, bids = {}, plies = 0}
    deal(state, game)
    return state
  end,

  moves = function(state, seat)
    if state.bids[seat] then return {} end
    -- A bot takes over the fourth seat, and would trip at random.
    if seat == 4 and state.plies >= 4 then return {"bid " .. state.hands[seat]} end
    return {"bid " .. state.hands[seat], "trip " .. state.hands[seat]}
  end,

  play = function(state, seat, move, game)
    assert(move:find("^bid"), state.deck .. table.concat(state.hands))
    state.bids[seat], state.plies = move, state.plies + 1
    game.log("@" .. seat .. " bids")
    if state.plies == game.players * game.options.rounds then
      return {ranks = {table.unpack({1, 2, 3, 4}, 1, game.players)}, reason = "bids"}
    end
    if state.plies % game.players == 0 then deal(state, game) end
  end,

  view = function(state, seat)
    local word = state.hands[seat] or "nothing"
    return {
      {text = "After " .. state.plies .. " bids"},
      {title = word, row = {{text = word, label = word, pick = "bid " .. word}}},
      data = {word = word},
    }
  end,
}

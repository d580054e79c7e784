-- Uses every part of the Lua contract. Each release keeps a copy, and games played by it.
local COLOURS = {"red", "blue", "green", "yellow", "magenta", "cyan", "white", "black"}
local SHAPES, MARKS = {"disc", "card", "die"}, {"last", "removed", "scored"}
local calls = 0 -- Forgotten after each call.

local function deal(state, game)
  for seat = 1, game.players do
    state.hands[seat], state.dug[seat] = table.remove(state.deck), false
    game.log(("You hold %d."):format(state.hands[seat]), seat)
  end
end

-- What the library does, where Meadow fixes it or a game could come to lean on it.
local function oddities()
  local keys, words = {}, {"bb", "a", "cc", "d", "aa"}
  for key in pairs({b = 1, B = 1, [7] = 1, [-1] = 1, [0.5] = 1, [true] = 1, [false] = 1}) do
    keys[#keys + 1] = tostring(key)
  end
  table.sort(words, function(left, right) return #left < #right end)
  calls = calls + 1
  return table.concat({table.concat(keys, ","), table.concat(words, ","), calls, 7 // 2, 2 ^ 0.5,
    math.maxinteger, utf8.len("été"), tostring(pcall(error)), (("dig"):gsub("i", "u"))}, " ")
end

return {
  name = "relics", title = "Relics", players = {2, 3}, hidden = true,
  rules = "All dig at once. A hole is worth a roll of the die, times your card if you go deep.",
  options = {rounds = {min = 1, max = 3, default = 2, help = "How many digs each has"}},

  setup = function(game)
    local state = {deck = {}, hands = {}, dug = {}, scores = {}, plies = 0}
    for card = 1, 9 do state.deck[card] = card end
    for seat = 1, game.players do state.scores[seat] = 0 end
    game.shuffle(state.deck)
    game.log(oddities())
    deal(state, game)
    return state
  end,

  moves = function(state, seat)
    if state.dug[seat] then return {} end
    return {"a1", "a1 deep", false, "b1", "a1"}
  end,

  play = function(state, seat, move, game)
    local roll = game.random(1000)
    state.scores[seat] = state.scores[seat] + roll * (move:find("deep") and state.hands[seat] or 1)
    state.dug[seat], state.plies = true, state.plies + 1
    game.log("@" .. seat .. " rolls " .. roll .. ", " .. oddities())
    if state.plies == game.players * game.options.rounds then
      local ranks = {}
      for each, score in ipairs(state.scores) do
        ranks[each] = 1
        for _, other in ipairs(state.scores) do
          if other > score then ranks[each] = ranks[each] + 1 end
        end
      end
      return {ranks = ranks, reason = "dug_out"}
    end
    if state.plies % game.players == 0 then deal(state, game) end
  end,

  guess = function(state, seat, game)
    for other in ipairs(state.hands) do
      if other ~= seat then state.hands[other] = game.random(9) end
    end
    game.shuffle(state.deck)
  end,

  view = function(state, seat)
    local card, ply = state.hands[seat], state.plies
    local holes = {{text = "a", pick = "a1"}, {text = "b", pick = "b1", mark = false}}
    return {
      {text = "@1 began."},
      ply == 1 and {row = {false, {text = "One has dug."}}},
      {title = "Card", row = {{text = card or "?", label = "yours", colour = COLOURS[ply % 8 + 1],
        shape = SHAPES[ply % 3 + 1], mark = MARKS[ply % 3 + 1]}}},
      {grid = {holes}, row_labels = {"1"}, column_labels = {"a", "b"}, chequered = true},
      scores = state.scores, data = {card = card, dug = state.dug},
    }
  end,
}

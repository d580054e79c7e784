-- Secrets and dice: each seat has its own view, and `guess` lets the bots think.
local function roll(count, game)
  local dice = {}
  for i = 1, count do dice[i] = game.random(6) end
  table.sort(dice)
  return dice
end

local function dice_in_play(state)
  local total = 0
  for _, cup in ipairs(state.cups) do total = total + #cup end
  return total
end

local function next_seat(state, seat)
  repeat seat = seat % #state.cups + 1 until #state.cups[seat] > 0
  return seat
end

local function spoken(count, face)
  return count .. " x " .. face
end

-- Lifts the cups, and returns the seat that was wrong.
local function challenge(state, caller, game)
  local bid, found = state.bid, 0
  game.log("@" .. caller .. " calls @" .. bid.seat .. " a liar.")
  for seat, cup in ipairs(state.cups) do
    for _, face in ipairs(cup) do
      if face == bid.face or (state.wild and face == 1) then found = found + 1 end
    end
    if #cup > 0 then game.log("@" .. seat .. " had " .. table.concat(cup, " ") .. ".") end
  end
  local loser = found >= bid.count and caller or bid.seat
  game.log("That makes " .. spoken(found, bid.face) .. ", so @" .. loser .. " loses a die.")
  return loser
end

return {
  name = "liars", title = "Liar's Dice", players = {2, 6}, hidden = true,
  rules = [[
Everyone rolls dice under a cup. In turn, bid how many of a face there are
under all the cups: bid 3 4 says that there are at least three fours. A bid
must have more dice than the last, or as many of a higher face. Ones count as
every face, and cannot be bid, unless wild is 0.

Or call liar. The cups are lifted, and whoever was wrong loses a die and opens
the next round. The last player with dice wins.]],
  options = {
    dice = {min = 1, max = 5, default = 5, help = "Dice for each player"},
    wild = {min = 0, max = 1, default = 1, help = "1 if ones count as every face"},
  },

  setup = function(game)
    local state = {cups = {}, ranks = {}, turn = 1, left = game.players}
    state.wild = game.options.wild == 1
    for seat = 1, game.players do
      state.cups[seat], state.ranks[seat] = roll(game.options.dice, game), 1
    end
    return state
  end,

  moves = function(state, seat)
    if seat ~= state.turn then return {} end
    local bid, list = state.bid or {count = 0, face = 6}, {state.bid and "liar"}
    for count = bid.count, dice_in_play(state) do
      local lowest = count == bid.count and bid.face + 1 or state.wild and 2 or 1
      for face = lowest, 6 do list[#list + 1] = "bid " .. count .. " " .. face end
    end
    return list
  end,

  play = function(state, seat, move, game)
    if move ~= "liar" then
      local count, face = move:match("(%d+) (%d)")
      state.bid = {seat = seat, count = tonumber(count), face = tonumber(face)}
      state.turn = next_seat(state, seat)
      game.log("@" .. seat .. " bids " .. spoken(count, face) .. ".")
      return
    end
    local loser = challenge(state, seat, game)
    table.remove(state.cups[loser])
    state.bid, state.turn = nil, loser
    if #state.cups[loser] == 0 then
      game.log("@" .. loser .. " is out.")
      state.ranks[loser], state.left = state.left, state.left - 1
      if state.left == 1 then return {ranks = state.ranks, reason = "last_standing"} end
      state.turn = next_seat(state, loser)
    end
    for each, cup in ipairs(state.cups) do state.cups[each] = roll(#cup, game) end
  end,

  -- Built from nothing, so that a secret is shown only by a line that means to show it.
  view = function(state, seat)
    local view, bid = {scores = {}}, state.bid
    for each, cup in ipairs(state.cups) do
      local row = {}
      for i, face in ipairs(cup) do
        row[i] = each == seat and {text = tostring(face), shape = "die"}
          or {text = "?", shape = "die", label = "hidden die"}
      end
      view[each], view.scores[each] = {title = "@" .. each, row = row}, #cup
    end
    view[#view + 1] = {
      text = bid and "@" .. bid.seat .. " bid " .. spoken(bid.count, bid.face) .. "." or "No bid.",
    }
    view.data = {dice = state.cups[seat], bid = bid, total = dice_in_play(state), wild = state.wild}
    return view
  end,

  guess = function(state, seat, game)
    for each, cup in ipairs(state.cups) do
      if each ~= seat then state.cups[each] = roll(#cup, game) end
    end
  end,
}

-- Moves at once: every seat that has not bid yet has moves.
local function ranks_by(scores)
  local ranks = {}
  for seat, score in ipairs(scores) do
    ranks[seat] = 1
    for _, other in ipairs(scores) do
      if other > score then ranks[seat] = ranks[seat] + 1 end
    end
  end
  return ranks
end

-- The seat with the highest bid that no other seat made, or nil.
local function taker(bids)
  local times, best = {}, nil
  for _, bid in ipairs(bids) do times[bid] = (times[bid] or 0) + 1 end
  for seat, bid in ipairs(bids) do
    if times[bid] == 1 and (not best or bid > bids[best]) then best = seat end
  end
  return best
end

local function award(state, game)
  local prize, winner = table.remove(state.prizes), taker(state.bids)
  for seat, hand in ipairs(state.hands) do
    game.log("@" .. seat .. " bid " .. state.bids[seat] .. ".")
    for i, card in ipairs(hand) do
      if card == state.bids[seat] then table.remove(hand, i) end
    end
    state.bids[seat] = false
  end
  game.log((winner and "@" .. winner or "No one") .. " takes the " .. prize .. ".")
  if winner then state.scores[winner] = state.scores[winner] + prize end
end

return {
  name = "prizes", title = "Prizes", players = {2, 4}, hidden = true,
  rules = [[
Everyone has the same cards. Prizes with those numbers are turned up one at a
time, and all bid a card for each in secret, such as bid 3. The highest bid
that stands alone takes the prize. The highest total of prizes wins.]],
  options = {cards = {min = 3, max = 13, default = 5, help = "Cards in a hand"}},

  setup = function(game)
    local state = {prizes = {}, hands = {}, bids = {}, scores = {}}
    for card = 1, game.options.cards do state.prizes[card] = card end
    for seat = 1, game.players do
      state.hands[seat] = {table.unpack(state.prizes)}
      state.bids[seat], state.scores[seat] = false, 0
    end
    game.shuffle(state.prizes)
    return state
  end,

  moves = function(state, seat)
    local list = {}
    if state.bids[seat] then return list end
    for i, card in ipairs(state.hands[seat]) do list[i] = "bid " .. card end
    return list
  end,

  play = function(state, seat, move, game)
    state.bids[seat] = tonumber(move:match("%d+"))
    for _, bid in ipairs(state.bids) do
      if not bid then return end
    end
    award(state, game)
    if #state.prizes == 0 then return {ranks = ranks_by(state.scores), reason = "prizes"} end
  end,

  view = function(state, seat)
    local prize = state.prizes[#state.prizes]
    local view = {{text = "The prize is " .. (prize or "gone") .. "."}, scores = state.scores}
    -- A card stays in its hand until all have bid, so hands give nothing away.
    for each, hand in ipairs(state.hands) do
      local row, mine = {}, each == seat
      for i, card in ipairs(hand) do
        row[i] = {text = tostring(card), shape = "card", pick = mine and "bid " .. card,
                  mark = mine and card == state.bids[seat] and "last"}
      end
      local title = mine and "Your hand" or "@" .. each
      if state.bids[each] then
        title = title .. (mine and " (you bid " .. state.bids[seat] .. ")" or " (has bid)")
      end
      view[#view + 1] = {title = title, row = row}
    end
    view.data = {prize = prize, hands = state.hands}
    return view
  end,

  -- A seat cannot see the order of the prizes to come, or what the others have just bid.
  guess = function(state, seat, game)
    local shown = table.remove(state.prizes)
    table.sort(state.prizes)
    game.shuffle(state.prizes)
    table.insert(state.prizes, shown)
    for each, hand in ipairs(state.hands) do
      if each ~= seat and state.bids[each] then state.bids[each] = hand[game.random(#hand)] end
    end
  end,
}

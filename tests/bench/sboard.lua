-- SBoard's rules and view, for measuring what a move in Lua costs beside the same move in C.
local SIDE <const> = 10
local LABELS, NAMES, EMPTY = {}, {}, {}
for row = 1, SIDE do
  LABELS[row], NAMES[row], EMPTY[row] = tostring(row - 1), {}, {}
  for column = 1, SIDE do
    NAMES[row][column] = row - 1 .. " " .. column - 1
    EMPTY[row][column] = {text = ".", pick = NAMES[row][column]}
  end
end
local TOKEN, LAST = {text = "x", colour = "green"}, {text = "x", colour = "green", mark = "last"}

-- A row is a number, with a bit for each column.
local function completed(rows, row, column)
  local count = 0
  for other = 1, SIDE do
    if other ~= row and rows[other] >> column & 1 == 1 then
      local in_both, size = rows[row] & rows[other], math.abs(other - row)
      count = count + (in_both >> column + size & 1)
      if column > size then count = count + (in_both >> column - size & 1) end
    end
  end
  return count
end

return {
  name = "sboard-lua", title = "SBoard in Lua", players = {2, 2},
  rules = "Place a token, and score each upright square whose last corner it is.",
  options = {target = {min = 1, max = 285, default = 10, help = "The score that wins"}},

  setup = function()
    return {rows = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, scores = {0, 0}, tokens = 0}
  end,

  moves = function(state, seat)
    local list, count = {}, 0
    if seat ~= state.tokens % 2 + 1 then return list end
    for row, bits in ipairs(state.rows) do
      local names = NAMES[row]
      for column = 1, SIDE do
        if bits >> column & 1 == 0 then
          count = count + 1
          list[count] = names[column]
        end
      end
    end
    return list
  end,

  play = function(state, seat, move, game)
    local row, column, scores = move:sub(1, 1) + 1, move:sub(3, 3) + 1, state.scores
    scores[seat] = scores[seat] + completed(state.rows, row, column)
    state.rows[row] = state.rows[row] | 1 << column
    state.tokens, state.last = state.tokens + 1, {row, column}
    if scores[seat] >= game.options.target then
      return {ranks = {seat, 3 - seat}, reason = "target"}
    elseif state.tokens == SIDE * SIDE then
      local ranks = {scores[1] >= scores[2] and 1 or 2, scores[2] >= scores[1] and 1 or 2}
      return {ranks = ranks, reason = "count"}
    end
  end,

  view = function(state)
    local grid = {}
    for row, bits in ipairs(state.rows) do
      local items = {table.unpack(EMPTY[row])}
      for column = 1, SIDE do
        if bits >> column & 1 == 1 then items[column] = TOKEN end
      end
      grid[row] = items
    end
    if state.last then grid[state.last[1]][state.last[2]] = LAST end
    return {{grid = grid, row_labels = LABELS, column_labels = LABELS}, scores = state.scores}
  end,
}

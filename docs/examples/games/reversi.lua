-- A board game: a grid, one seat to move at a time, and nothing hidden.
local SIDE, EMPTY = 8, 0
local LETTERS = {"a", "b", "c", "d", "e", "f", "g", "h"}
local DISCS = {{text = "X", colour = "black"}, {text = "O", colour = "white"}}

-- The file is run once, so tables that never change cost a move nothing to build.
local NAMES, CELLS, RAYS = {}, {}, {}
for row = 1, SIDE do
  for column = 1, SIDE do
    local cell = (row - 1) * SIDE + column
    NAMES[cell], RAYS[cell] = LETTERS[column] .. row, {}
    CELLS[NAMES[cell]] = cell
    for down = -1, 1 do
      for across = -1, 1 do
        local ray, r, c = {}, row + down, column + across
        while (down ~= 0 or across ~= 0) and r >= 1 and r <= SIDE and c >= 1 and c <= SIDE do
          ray[#ray + 1] = (r - 1) * SIDE + c
          r, c = r + down, c + across
        end
        if #ray > 1 then table.insert(RAYS[cell], ray) end
      end
    end
  end
end

-- How many of the other seat's discs lie along the ray before one of this seat's.
local function trapped(board, ray, seat)
  local count = 0
  while board[ray[count + 1]] == 3 - seat do count = count + 1 end
  return board[ray[count + 1]] == seat and count or 0
end

local function placements(board, seat)
  local list = {}
  for cell = 1, SIDE * SIDE do
    if board[cell] == EMPTY then
      local rays = RAYS[cell]
      for i = 1, #rays do
        if board[rays[i][1]] == 3 - seat and trapped(board, rays[i], seat) > 0 then
          list[#list + 1] = NAMES[cell]
          break
        end
      end
    end
  end
  return list
end

local function place(state, seat, cell)
  state.board[cell], state.last = seat, cell
  state.scores[seat] = state.scores[seat] + 1
  for _, ray in ipairs(RAYS[cell]) do
    local count = trapped(state.board, ray, seat)
    for i = 1, count do state.board[ray[i]] = seat end
    state.scores[seat] = state.scores[seat] + count
    state.scores[3 - seat] = state.scores[3 - seat] - count
  end
end

return {
  name = "reversi", title = "Reversi", players = {2, 2},
  rules = [[
Place a disc so that it traps a line of the other player's discs against one
of yours. They turn over. If you cannot, you pass. When neither player can
place a disc, whoever has more wins.

The first player is X, in black. Type a column and a row, such as d3.]],

  setup = function()
    local board = {}
    for cell = 1, SIDE * SIDE do board[cell] = EMPTY end
    board[CELLS.e4], board[CELLS.d5], board[CELLS.d4], board[CELLS.e5] = 1, 1, 2, 2
    return {board = board, turn = 1, scores = {2, 2}, open = placements(board, 1)}
  end,

  moves = function(state, seat)
    if seat ~= state.turn then return {} end
    return #state.open > 0 and state.open or {"pass"}
  end,

  play = function(state, seat, move)
    if move ~= "pass" then place(state, seat, CELLS[move]) end
    state.turn = 3 - seat
    state.open = placements(state.board, state.turn)
    if #state.open == 0 and #placements(state.board, seat) == 0 then
      local black, white = table.unpack(state.scores)
      return {ranks = {black >= white and 1 or 2, white >= black and 1 or 2}, reason = "count"}
    end
  end,

  view = function(state)
    local grid, numbers = {}, {}
    for row = 1, SIDE do
      grid[row], numbers[row] = {}, row
      for column = 1, SIDE do
        local cell = (row - 1) * SIDE + column
        local disc = DISCS[state.board[cell]]
        grid[row][column] = disc
          and {text = disc.text, colour = disc.colour, shape = "disc", label = disc.colour,
               mark = cell == state.last and "last"}
          or {text = ".", label = "empty", pick = NAMES[cell]}
      end
    end
    return {
      {grid = grid, row_labels = numbers, column_labels = LETTERS},
      {text = "@1 is X, in black. @2 is O, in white."},
      scores = state.scores,
      data = {board = state.board},
    }
  end,
}

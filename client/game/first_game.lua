-- Noughts and crosses, to be changed into a game of your own.
local MARKS = {{text = "X", colour = "red"}, {text = "O", colour = "blue"}}
local CELLS = {"a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"}
local LINES = {
  {"a1", "b1", "c1"}, {"a2", "b2", "c2"}, {"a3", "b3", "c3"}, {"a1", "b2", "c3"},
  {"a1", "a2", "a3"}, {"b1", "b2", "b3"}, {"c1", "c2", "c3"}, {"c1", "b2", "a3"},
}

return {
  name = "noughts", title = "Noughts", players = {2, 2},
  rules = "Take turns to mark a cell, such as b2. Three in a line wins.",

  -- Returns the state, which is all that the game remembers.
  setup = function()
    return {owners = {}, turn = 1, marked = 0}
  end,

  -- Lists what a seat may do now. A seat with no moves waits.
  moves = function(state, seat)
    local list = {}
    for _, cell in ipairs(CELLS) do
      if seat == state.turn and not state.owners[cell] then list[#list + 1] = cell end
    end
    return list
  end,

  -- Changes the state for a listed move, and returns the result if that ends the game.
  play = function(state, seat, move)
    local owners = state.owners
    owners[move], state.turn, state.marked = seat, 3 - seat, state.marked + 1
    for _, line in ipairs(LINES) do
      if owners[line[1]] == seat and owners[line[2]] == seat and owners[line[3]] == seat then
        return {ranks = seat == 1 and {1, 2} or {2, 1}, reason = "line"}
      end
    end
    if state.marked == #CELLS then return {ranks = {1, 1}, reason = "full"} end
  end,

  -- Says what to draw. Picking an item plays its `pick`.
  view = function(state)
    local grid = {{}, {}, {}}
    for i, cell in ipairs(CELLS) do
      table.insert(grid[(i + 2) // 3], MARKS[state.owners[cell]] or {text = ".", pick = cell})
    end
    return {
      {grid = grid, row_labels = {"1", "2", "3"}, column_labels = {"a", "b", "c"}},
      {text = "@1 is X, and @2 is O."},
    }
  end,
}

-- The largest board and table that rules may ask for, and moves that are also the client's words.
local SIDE, COLOURS = 19, {"black", "white", "red", "blue", "green", "yellow", "magenta", "cyan"}
local LETTERS, NUMBERS = {}, {}
for i = 1, SIDE do LETTERS[i], NUMBERS[i] = string.char(96 + i), i end

return {
  name = "stones", title = "Stones", players = {1, 8}, rules = "Place a stone.\nThe last one wins.",
  options = {moves = {min = 1, max = 361, default = 361, help = "Moves in a game"}},
  setup = function(game)
    return {board = {}, turn = 1, left = game.options.moves, players = game.players}
  end,
  moves = function(state, seat)
    if seat ~= state.turn then return {} end
    local list = {"draw", "draw twice", "play 7"}
    for row = 1, SIDE do
      for _, letter in ipairs(LETTERS) do
        if not state.board[letter .. row] then list[#list + 1] = letter .. row end
      end
    end
    return list
  end,
  play = function(state, seat, move, game)
    state.board[move], state.left, state.turn = seat, state.left - 1, seat % state.players + 1
    game.log("@" .. seat .. " chose " .. move .. ".")
    if state.left > 0 then return end
    local ranks = {}
    for each = 1, state.players do ranks[each] = each == seat and 1 or 2 end
    return {ranks = ranks, reason = "last_stone"}
  end,
  view = function(state)
    local grid = {}
    for row = 1, SIDE do
      grid[row] = {}
      for column, letter in ipairs(LETTERS) do
        local seat = state.board[letter .. row]
        grid[row][column] = seat and {text = string.char(64 + seat), shape = "disc",
                                      colour = COLOURS[seat]} or {text = ".", pick = letter .. row}
      end
    end
    return {{grid = grid, row_labels = NUMBERS, column_labels = LETTERS}}
  end,
}

-- Moves of several words, and many ways to end. Squares count from a8 (1) to h1 (64), and pieces
-- are letters: capitals for White, who is seat 1.
local FILES = {"a", "b", "c", "d", "e", "f", "g", "h"}
local START = "rnbqkbnr" .. ("p"):rep(8) .. ("."):rep(32) .. ("P"):rep(8) .. "RNBQKBNR"
local COLOURS, FORWARD, KINGS = {"white", "black"}, {-8, 8}, {"K", "k"}
local PROMOTIONS = {"queen", "rook", "bishop", "knight"}

-- Each piece by its letter, and each seat's letter for a kind of piece.
local PIECES, LETTERS = {}, {{}, {}}
for kind, about in pairs {
  king = {"Kk", "♔", "♚", 0}, queen = {"Qq", "♕", "♛", 9}, rook = {"Rr", "♖", "♜", 5},
  bishop = {"Bb", "♗", "♝", 3}, knight = {"Nn", "♘", "♞", 3}, pawn = {"Pp", "♙", "♟", 1},
} do
  for seat = 1, 2 do
    local letter = about[1]:sub(seat, seat)
    PIECES[letter] = {kind = kind, seat = seat, glyph = about[1 + seat], worth = about[4]}
    LETTERS[seat][kind] = letter
  end
end

local NAMES, SQUARES = {}, {}
for square = 1, 64 do
  NAMES[square] = FILES[(square - 1) % 8 + 1] .. 8 - (square - 1) // 8
  SQUARES[NAMES[square]] = square
end

-- For each square, the lines of squares that such steps reach from it.
local function rays(steps, reach)
  local all = {}
  for square = 1, 64 do
    all[square] = {}
    for _, step in ipairs(steps) do
      local ray = {}
      for distance = 1, reach do
        local row = (square - 1) // 8 + distance * step[1]
        local file = (square - 1) % 8 + distance * step[2]
        if row < 0 or row > 7 or file < 0 or file > 7 then break end
        ray[distance] = 8 * row + file + 1
      end
      if #ray > 0 then table.insert(all[square], ray) end
    end
  end
  return all
end

local STRAIGHT = rays({{0, 1}, {0, -1}, {1, 0}, {-1, 0}}, 7)
local DIAGONAL = rays({{1, 1}, {1, -1}, {-1, 1}, {-1, -1}}, 7)
local JUMPS = rays({{1, 2}, {2, 1}, {-1, 2}, {-2, 1}, {1, -2}, {2, -1}, {-1, -2}, {-2, -1}}, 1)
local PAWN_TAKES = {rays({{-1, -1}, {-1, 1}}, 1), rays({{1, -1}, {1, 1}}, 1)}
local PATHS = {
  king = {STRAIGHT, DIAGONAL}, queen = {STRAIGHT, DIAGONAL}, rook = {STRAIGHT},
  bishop = {DIAGONAL}, knight = {JUMPS},
}

-- Whether the first piece along any of the rays is `piece` or `slider`, or is `king` one step away.
local function meets(board, lines, piece, slider, king)
  for i = 1, #lines do
    local ray = lines[i]
    for distance = 1, #ray do
      local found = board[ray[distance]]
      if found == piece or found == slider or (found == king and distance == 1) then return true end
      if found ~= "." then break end
    end
  end
  return false
end

local function in_danger(board, square, seat)
  local foe = LETTERS[3 - seat]
  return meets(board, STRAIGHT[square], foe.rook, foe.queen, foe.king)
    or meets(board, DIAGONAL[square], foe.bishop, foe.queen, foe.king)
    or meets(board, JUMPS[square], foe.knight)
    or meets(board, PAWN_TAKES[seat][square], foe.pawn)
end

-- Whether the king is safe after the move. `taken` differs from `to` only en passant.
local function is_safe(state, from, to, taken)
  local board, seat = state.board, state.turn
  local mover, victim = board[from], board[taken]
  board[from], board[taken] = ".", "."
  board[to] = mover
  local safe = not in_danger(board, mover == KINGS[seat] and to or state.kings[seat], seat)
  board[to] = "."
  board[from], board[taken] = mover, victim
  return safe
end

local function add_move(list, state, from, to, taken)
  if not is_safe(state, from, to, taken or to) then return end
  local move = NAMES[from] .. " " .. NAMES[to]
  if (to <= 8 or to > 56) and PIECES[state.board[from]].kind == "pawn" then
    for _, kind in ipairs(PROMOTIONS) do list[#list + 1] = move .. " " .. kind end
  else
    list[#list + 1] = move
  end
  if taken then list.takes_in_passing = true end
end

local function add_pawn_moves(list, state, from)
  local board, seat = state.board, state.turn
  local ahead, at_home = from + FORWARD[seat], (from - 1) // 8 == (seat == 1 and 6 or 1)
  if board[ahead] == "." then
    add_move(list, state, from, ahead)
    local beyond = ahead + FORWARD[seat]
    if at_home and board[beyond] == "." then add_move(list, state, from, beyond) end
  end
  for _, ray in ipairs(PAWN_TAKES[seat][from]) do
    local to, victim = ray[1], PIECES[board[ray[1]]]
    if victim and victim.seat ~= seat then add_move(list, state, from, to) end
    if to == state.passed then add_move(list, state, from, to, to - FORWARD[seat]) end
  end
end

local function add_piece_moves(list, state, from, kind)
  for _, paths in ipairs(PATHS[kind]) do
    for _, ray in ipairs(paths[from]) do
      for distance = 1, kind == "king" and 1 or #ray do
        local blocker = PIECES[state.board[ray[distance]]]
        if not blocker or blocker.seat ~= state.turn then
          add_move(list, state, from, ray[distance])
        end
        if blocker then break end
      end
    end
  end
end

local function add_castling(list, state, king, rook)
  if not (state.unmoved[king] and state.unmoved[rook]) then return end
  local step = rook > king and 1 or -1
  for square = king + step, rook - step, step do
    if state.board[square] ~= "." then return end
  end
  if not state.check and not in_danger(state.board, king + step, state.turn) then
    add_move(list, state, king, king + 2 * step)
  end
end

-- Works out what the seat to move can do, and counts the position for repetition.
local function begin_turn(state)
  local list, king = {}, state.kings[state.turn]
  state.check = in_danger(state.board, king, state.turn)
  for from, letter in ipairs(state.board) do
    local piece = PIECES[letter]
    if piece and piece.seat == state.turn then
      if piece.kind == "pawn" then
        add_pawn_moves(list, state, from)
      else
        add_piece_moves(list, state, from, piece.kind)
      end
    end
  end
  add_castling(list, state, king, king + 3)
  add_castling(list, state, king, king - 4)

  -- Positions are the same only if the same captures en passant and castlings remain.
  local key = table.concat(state.board) .. state.turn .. (list.takes_in_passing and "e" or "")
  for _, pair in ipairs {{5, 1}, {5, 8}, {61, 57}, {61, 64}} do
    key = key .. (state.unmoved[pair[1]] and state.unmoved[pair[2]] and "y" or "n")
  end
  list.takes_in_passing = nil
  state.legal, state.seen[key] = list, (state.seen[key] or 0) + 1
  return state.seen[key]
end

local function move_piece(state, seat, from, to, promotion)
  local board = state.board
  local kind = PIECES[board[from]].kind
  state.quiet = (kind == "pawn" or board[to] ~= ".") and 0 or state.quiet + 1
  if state.quiet == 0 then state.seen = {} end

  if kind == "pawn" and to == state.passed then board[to - FORWARD[seat]] = "." end
  state.passed = kind == "pawn" and math.abs(to - from) == 16 and (from + to) // 2
  if kind == "king" then state.kings[seat] = to end
  if kind == "king" and math.abs(to - from) == 2 then
    local corner = to > from and from + 3 or from - 4
    board[(from + to) // 2], board[corner] = board[corner], "."
  end
  board[to], board[from] = LETTERS[seat][promotion or kind], "."
  state.unmoved[from], state.unmoved[to], state.last = nil, nil, {from, to}
end

local function is_light(square)
  return (square + (square - 1) // 8) % 2 == 1
end

-- No one can mate with a lone knight, or with bishops that all stand on one colour.
local function cannot_mate(board)
  local knights, light, dark = 0, 0, 0
  for square, letter in ipairs(board) do
    local kind = PIECES[letter] and PIECES[letter].kind
    if kind == "pawn" or kind == "rook" or kind == "queen" then return false end
    if kind == "knight" then knights = knights + 1 end
    if kind == "bishop" and is_light(square) then light = 1 end
    if kind == "bishop" and not is_light(square) then dark = 1 end
  end
  return knights + light + dark <= 1
end

return {
  name = "chess", title = "Chess", players = {2, 2},
  rules = [[
Checkmate the other king. Stalemate, the same position three times, fifty
moves each with no capture or pawn move, and too few pieces to mate are all
draws, with no need to claim them.

Type the two squares, such as e2 e4. To castle, move the king two squares.
To promote, add the piece: e7 e8 queen.]],

  setup = function()
    local state = {board = {}, turn = 1, kings = {61, 5}, quiet = 0, seen = {}, last = {}}
    for square = 1, 64 do state.board[square] = START:sub(square, square) end
    state.unmoved = {[1] = true, [5] = true, [8] = true, [57] = true, [61] = true, [64] = true}
    begin_turn(state)
    return state
  end,

  moves = function(state, seat)
    return seat == state.turn and state.legal or {}
  end,

  play = function(state, seat, move)
    move_piece(state, seat, SQUARES[move:sub(1, 2)], SQUARES[move:sub(4, 5)], move:match(" (%a+)$"))
    state.turn = 3 - seat
    local times_seen = begin_turn(state)
    if #state.legal == 0 and state.check then
      return {ranks = {seat, 3 - seat}, reason = "checkmate"}
    end
    local draw = #state.legal == 0 and "stalemate"
      or cannot_mate(state.board) and "insufficient_material"
      or times_seen == 3 and "repetition"
      or state.quiet == 100 and "fifty_moves"
    if draw then return {ranks = {1, 1}, reason = draw} end
  end,

  view = function(state)
    local grid, ranks, material = {}, {}, {0, 0}
    for row = 1, 8 do grid[row], ranks[row] = {}, 9 - row end
    for square, letter in ipairs(state.board) do
      local item, piece = {text = ".", label = "empty", pick = NAMES[square]}, PIECES[letter]
      if piece then
        item.text, item.colour = piece.glyph, COLOURS[piece.seat]
        item.label = item.colour .. " " .. piece.kind
        material[piece.seat] = material[piece.seat] + piece.worth
      end
      item.mark = (square == state.last[1] or square == state.last[2]) and "last"
      table.insert(grid[(square + 7) // 8], item)
    end
    return {
      {grid = grid, row_labels = ranks, column_labels = FILES, chequered = true},
      {text = state.check and "@" .. state.turn .. " is in check." or "@1 is White. @2 is Black."},
      scores = material,
      data = {board = table.concat(state.board)},
    }
  end,
}

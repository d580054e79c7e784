/* One line for each game. GAME(name) is the `const struct game name_game` of a rules file in this
 * folder. */
GAME(graze)
GAME(sboard)
GAME(garden)

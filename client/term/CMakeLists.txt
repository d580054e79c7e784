# From the bottom up. Each folder sees only the ones before it.
add_subdirectory(session)
add_subdirectory(commands)
add_subdirectory(lines)
add_subdirectory(screen)
meadow_program(meadow term_screen)

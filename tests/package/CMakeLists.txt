# Holds the examples to the project's warnings, and tells clang-tidy how they compile.
add_library(examples OBJECT ../../docs/examples/bot.c ../../docs/examples/fours.c)
target_compile_options(examples PRIVATE ${MEADOW_WARNINGS})
target_link_libraries(examples PRIVATE meadow_client games)

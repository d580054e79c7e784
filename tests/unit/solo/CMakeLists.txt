add_executable(sboard_driver sboard_driver.cpp)
set_target_properties(sboard_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(sboard_driver PRIVATE sboard_class)

add_test(NAME solo_test
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/solo_test.sh $<TARGET_FILE:display_graze_board>
                 $<TARGET_FILE:planter> $<TARGET_FILE:sboard_driver>
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

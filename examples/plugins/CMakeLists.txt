cmake_minimum_required(VERSION 3.17)
project(tutorial LANGUAGES C CXX)

find_package(manyarms 1.0 REQUIRED)

manyarms_add_plugin(root_bonus root_bonus.cpp)
manyarms_add_plugin(win_stay win_stay.cpp)
manyarms_add_plugin(matching matching.cpp)
manyarms_add_plugin(warm_up warm_up.cpp)
manyarms_add_plugin(jackpot jackpot.cpp)
manyarms_add_plugin(in_turn in_turn.c)

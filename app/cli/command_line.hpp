// The whole program behind one call: parses the words, runs the command, and reports any failure.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace tumble {

struct Console {
    std::ostream& out;
    std::ostream& err;
};

namespace exit_code {
constexpr int success = 0;
constexpr int differs = 1;
constexpr int bad_input = 2;
constexpr int failed = 3;
constexpr int signalled = 128; ///< Plus the signal's number, as shells report it.
} // namespace exit_code

/// `words` leaves out the program's name. Returns the exit code.
int run_command_line(std::vector<std::string> words, const Console& console) noexcept;

} // namespace tumble

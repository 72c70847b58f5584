#include "app/cli/command_line.hpp"

#include <iostream>

int main(int count, char** words) {
    return tumble::run_command_line({words + 1, words + count}, {std::cout, std::cerr});
}

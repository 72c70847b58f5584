// Runs the program as a user would, in a folder that is removed afterwards.
#pragma once

#include "app/cli/command_line.hpp"
#include "app/io/files.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>

namespace tumble {

struct Outcome {
    int code;
    std::string out;
    std::string err;
};

inline Outcome run_tumble(std::vector<std::string> words) {
    std::ostringstream out;
    std::ostringstream err;
    const int code = run_command_line(std::move(words), {out, err});
    return {code, out.str(), err.str()};
}

inline testing::AssertionResult succeeds(const Outcome& outcome) {
    return outcome.code == 0 ? testing::AssertionSuccess()
                             : testing::AssertionFailure() << outcome.code << ": " << outcome.err;
}

/// Other people's files and published data. Empty if TUMBLE_TEST_DATA is not set.
inline fs::path test_data() {
    const char* const folder = std::getenv("TUMBLE_TEST_DATA");
    return folder != nullptr ? folder : "";
}

#define SKIP_WITHOUT_TEST_DATA()                                                                   \
    if (test_data().empty()) {                                                                     \
        GTEST_SKIP() << "TUMBLE_TEST_DATA is not set";                                             \
    }

inline testing::AssertionResult contains(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << '"' << part << "\" is not in: " << text;
}

class ScratchFolder {
public:
    ScratchFolder() { fs::create_directories(path_); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    std::string operator/(const std::string& name) const { return (path_ / name).string(); }

    std::string write(const std::string& name, std::string_view text) const {
        write_file(*this / name, text);
        return *this / name;
    }
    [[nodiscard]] std::string read(const std::string& name) const {
        return read_file(*this / name, 1U << 28U);
    }
    [[nodiscard]] nlohmann::json json(const std::string& name) const {
        return nlohmann::json::parse(read(name));
    }

private:
    fs::path path_ =
        fs::temp_directory_path() / ("tumble test " + std::to_string(std::random_device()()));
};

/// The folder that holds tests/ and docs/: the unpacked package's, or else the checkout.
inline fs::path project_folder() {
    std::error_code ignored;
    const fs::path package =
        fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
    return fs::exists(package / "tests/golden") ? package : TUMBLE_SOURCE_DIR;
}

} // namespace tumble

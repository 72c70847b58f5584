// A text file that gains a line as simulated time passes, and is only ever replaced whole.
#pragma once

#include "app/io/files.hpp"

#include <chrono>
#include <map>

namespace tumble {

class Journal {
public:
    /// Each line starts with `prefix` and then its time.
    struct Form {
        std::string head;
        std::string prefix{};
        std::string tail{};
    };

    /// With `carry_on`, the lines of an existing file are kept. Throws `InputError` if that file is
    /// of another form.
    Journal(fs::path path, Form form, bool carry_on);

    /// Drops the lines from this time on, so that a resume or a rewind repeats none.
    void add(double time, const std::string& rest_of_line);

    /// Unless forced, only as often as keeps the rewriting cheap. Throws `RunError`.
    void save(bool force);

private:
    fs::path path_;
    Form form_;
    std::map<double, std::string> lines_;
    std::chrono::steady_clock::time_point next_save_;
};

} // namespace tumble

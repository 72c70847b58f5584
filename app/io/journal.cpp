#include "app/io/journal.hpp"

#include "app/formats/text_rows.hpp"
#include "sim/errors.hpp"

#include <format>

namespace tumble {

Journal::Journal(fs::path path, Form form, bool carry_on)
    : path_(std::move(path)), form_(std::move(form)) {
    if (!carry_on || !fs::is_regular_file(path_)) {
        return;
    }
    std::string text(without_mark(read_file(path_, size_t{1} << 34U)));
    std::erase(text, '\r');
    bool good = text.starts_with(form_.head) && text.ends_with(form_.tail) &&
                text.size() >= form_.head.size() + form_.tail.size();
    Lines lines{good ? std::string_view(text).substr(
                           form_.head.size(), text.size() - form_.head.size() - form_.tail.size())
                     : ""};
    for (std::string_view line = lines.take_filled(); good && !line.empty();
         line = lines.take_filled()) {
        const std::string_view rest = line.substr(std::min(form_.prefix.size(), line.size()));
        const double time = parse_number(rest.substr(0, rest.find_first_of(",\""))).value_or(NAN);
        good = line.starts_with(form_.prefix) && std::isfinite(time);
        if (good) {
            lines_[time] = line;
        }
    }
    if (!good) {
        throw InputError(std::format("{} cannot be carried on: it is not as this run would have "
                                     "written it; name another file",
                                     path_.string()));
    }
}

void Journal::add(double time, const std::string& rest_of_line) {
    const std::string text = std::format("{:.12g}", time);
    const double key = parse_number(text).value();
    lines_.erase(lines_.lower_bound(key), lines_.end());
    lines_[key] = form_.prefix + text + rest_of_line;
}

void Journal::save(bool force) {
    const auto start = std::chrono::steady_clock::now();
    if (!force && start < next_save_) {
        return;
    }
    write_file(path_, [&](std::ostream& file) {
        file << form_.head;
        for (const auto& [time, line] : lines_) {
            file << line << '\n';
        }
        file << form_.tail;
    });
    next_save_ = start + std::chrono::seconds(1) + 20 * (std::chrono::steady_clock::now() - start);
}

} // namespace tumble

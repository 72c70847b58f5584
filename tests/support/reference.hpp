// Published tables to validate against, and the record of how a run compared with them.
#pragma once

#include "app/formats/text_rows.hpp"
#include "sim/errors.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/program.hpp"

#include <format>
#include <fstream>

/// For cases that take minutes on a card, and hours on a CPU.
#define SKIP_UNLESS_SLOW()                                                                         \
    if (std::getenv("TUMBLE_SLOW") == nullptr) {                                                   \
        GTEST_SKIP() << "a long case: set TUMBLE_SLOW=1, on a machine with a card";                \
    }

namespace tumble {

struct ReferenceRow {
    std::map<std::string, std::string> cells;
    double operator[](const std::string& name) const {
        return parse_number(cells.at(name)).value();
    }
    [[nodiscard]] glm::dvec3 vector(const std::string& stem, const std::string& suffix = "") const {
        return {(*this)[stem + 'x' + suffix], (*this)[stem + 'y' + suffix],
                (*this)[stem + 'z' + suffix]};
    }
};

inline std::vector<ReferenceRow> read_reference(const std::string& name) {
    const std::string text = read_file(test_data() / "reference" / name, 1U << 24U);
    Lines lines{text};
    std::vector<std::string_view> names;
    std::vector<std::string_view> cells;
    split_cells(lines.take_filled(), ',', names);
    std::vector<ReferenceRow> rows;
    for (std::string_view line = lines.take_filled(); !line.empty(); line = lines.take_filled()) {
        split_cells(line, ',', cells);
        ReferenceRow& row = rows.emplace_back();
        for (size_t i = 0; i < names.size(); ++i) {
            row.cells[std::string(names[i])] = cells.at(i);
        }
    }
    return rows;
}

/// Adds a point to the file that TUMBLE_RESULTS names, if it is set. scripts/plot_validation.py
/// draws from that.
inline void record(std::string_view plot, std::string_view series, double x, double ours,
                   double reference = NAN) {
    if (const char* const file = std::getenv("TUMBLE_RESULTS")) {
        std::ofstream(file, std::ios::app)
            << std::format("{},{},{:.7g},{:.7g},{:.7g}\n", plot, series, x, ours, reference);
    }
}

inline testing::AssertionResult within(double share, glm::dvec3 ours, glm::dvec3 theirs) {
    const double error = glm::distance(ours, theirs) / glm::length(theirs);
    return (error <= share ? testing::AssertionSuccess() : testing::AssertionFailure())
           << std::format("({}, {}, {}) is {:.3g} from ({}, {}, {})", ours.x, ours.y, ours.z, error,
                          theirs.x, theirs.y, theirs.z);
}

} // namespace tumble

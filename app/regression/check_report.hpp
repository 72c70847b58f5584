// The results of `tumble check` as a page for people and as JUnit XML for CI.
#pragma once

#include "app/regression/check.hpp"

namespace tumble {

size_t count_of(std::span<const TestResult> tests, Verdict verdict);

/// Writes index.html and the pictures that it shows.
void write_check_page(const fs::path& folder, std::span<const TestResult> tests);

void write_junit(const fs::path& path, std::span<const TestResult> tests);

} // namespace tumble

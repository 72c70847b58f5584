#include "app/regression/check_report.hpp"

#include "app/io/markup.hpp"
#include "app/io/png.hpp"

#include <format>

namespace tumble {
namespace {

constexpr std::string_view page_head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><title>tumble check</title>
<style>
body { font: 15px system-ui, sans-serif; margin: 2em; background: #181b22; color: #dde2ea }
td { padding: .15em 1em .15em 0; vertical-align: top } td:nth-child(2) { white-space: nowrap }
.passed { color: #5fd08a } .failed { color: #ff6b60 } .skipped { color: #e8b84e }
.pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: .6em; margin: 1em 0 }
figure { margin: 0 } img { width: 100% }
</style>
)";

} // namespace

size_t count_of(std::span<const TestResult> tests, Verdict verdict) {
    size_t count = 0;
    for (const TestResult& test : tests) {
        count += std::ranges::count(test.checks, verdict, &CheckResult::verdict);
    }
    return count;
}

void write_check_page(const fs::path& folder, std::span<const TestResult> tests) {
    std::string page =
        std::format("{}<h1>{} passed, {} failed, {} skipped</h1>\n", page_head,
                    count_of(tests, Verdict::passed), count_of(tests, Verdict::failed),
                    count_of(tests, Verdict::skipped));
    size_t number = 0;
    for (const TestResult& test : tests) {
        ++number;
        std::string figures;
        page += std::format("<h2>{}</h2>\n<table>\n", escaped(test.folder));
        for (const CheckResult& check : test.checks) {
            page += std::format("<tr><td class=\"{0}\">{0}<td>{1}<td>{2}\n", name_of(check.verdict),
                                escaped(check.name), escaped(check.detail));
            figures += check.pictures.empty() ? "" : "<div class=\"pictures\">\n";
            for (const auto& [role, image] : check.pictures) {
                // Numbered, since a folder's name could be anything.
                const std::string file = std::format(
                    "{}-{}-{}.png", number, check.name.substr(0, check.name.find(' ')), role);
                write_png(folder / file, image);
                figures +=
                    std::format("<figure><a href=\"{0}\"><img src=\"{0}\" "
                                "alt=\"{1}\"></a><figcaption>{2}: {1}</figcaption></figure>\n",
                                file, role, escaped(check.name));
            }
            figures += check.pictures.empty() ? "" : "</div>\n";
        }
        page += "</table>\n" + figures;
    }
    write_file(folder / "index.html", page);
}

void write_junit(const fs::path& path, std::span<const TestResult> tests) {
    const auto totals = [](std::span<const TestResult> some) {
        const size_t failed = count_of(some, Verdict::failed);
        const size_t skipped = count_of(some, Verdict::skipped);
        return std::format(R"(tests="{}" failures="{}" errors="0" skipped="{}")",
                           count_of(some, Verdict::passed) + failed + skipped, failed, skipped);
    };
    std::string xml =
        std::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n", totals(tests));
    for (const TestResult& test : tests) {
        xml += std::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n", escaped(test.folder),
                           totals({&test, 1}), test.seconds);
        for (const CheckResult& check : test.checks) {
            xml += std::format(R"(    <testcase classname="{}" name="{}">)", escaped(test.folder),
                               escaped(check.name));
            if (check.verdict != Verdict::passed) {
                xml += std::format("<{} message=\"{}\"/>",
                                   check.verdict == Verdict::failed ? "failure" : "skipped",
                                   escaped(check.detail));
            }
            xml += "</testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    write_file(path, xml + "</testsuites>\n");
}

} // namespace tumble

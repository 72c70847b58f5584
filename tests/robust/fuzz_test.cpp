// Damages good files at random. Each must then be read or refused. TUMBLE_FUZZ_ROUNDS makes it
// longer.
#include "app/io/checkpoint.hpp"
#include "app/io/section_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenes.hpp"

#include <format>

namespace tumble {
namespace {

class Fuzz : public testing::Test {
protected:
    static int rounds() {
        const char* const wanted = std::getenv("TUMBLE_FUZZ_ROUNDS");
        return wanted != nullptr ? std::stoi(wanted) : 300;
    }

    size_t below(size_t limit) { return random_() % std::max<size_t>(limit, 1); }

    /// `in_place` keeps the length.
    std::string damaged(std::string bytes, bool in_place = false) {
        using namespace std::string_view_literals;
        constexpr std::array words{"0"sv,
                                   "-1"sv,
                                   "4294967295"sv,
                                   "4294967296"sv,
                                   "18446744073709551615"sv,
                                   "1e308"sv,
                                   "1e-320"sv,
                                   "nan"sv,
                                   "inf"sv,
                                   "\n"sv,
                                   "\r"sv,
                                   ","sv,
                                   ";"sv,
                                   "\""sv,
                                   "["sv,
                                   "{"sv,
                                   "#"sv,
                                   " "sv,
                                   "list uchar int "sv,
                                   "\xff\xff\xff\x7f"sv,
                                   "\0\0\x80\x7f"sv,
                                   "\0\0\0\0"sv,
                                   "\1\0\0\0"sv,
                                   "\0\0\0\x40"sv};
        for (size_t edits = 1 + below(3); edits > 0 && !bytes.empty(); --edits) {
            const size_t at = below(bytes.size());
            const std::string_view word = words.at(below(words.size()));
            const size_t word_end = std::min(bytes.find_first_of(" ,\n]", at), bytes.size());
            switch (below(in_place ? 2 : 7)) {
            case 0:
                bytes[at] = static_cast<char>(bytes[at] ^ 1U << below(8));
                break;
            case 1:
                word.copy(bytes.data() + at / 4 * 4, bytes.size() - at / 4 * 4);
                break;
            case 2:
                bytes.erase(at, below(2) == 0 ? below(20) : bytes.size());
                break;
            case 3:
                bytes.insert(at, bytes.substr(below(bytes.size()), below(60)));
                break;
            case 4:
                bytes.insert(at, word);
                break;
            default:
                bytes.replace(at, word_end - at, word);
            }
        }
        return bytes;
    }

    /// Bad input is code 2. A run may also stop with code 3, but only as unstable.
    static bool is_read(const std::vector<std::string>& words) {
        const Outcome outcome = run_tumble(words);
        EXPECT_TRUE(outcome.code == 0 || outcome.code == 2 || contains(outcome.err, "unstable"));
        return outcome.code == 0;
    }

    static fs::path stored(const std::string& name) {
        return project_folder() / "tests/formats" / name;
    }

    ScratchFolder folder_;
    std::mt19937 random_{static_cast<uint32_t>(rounds())};
};

TEST_F(Fuzz, ParticleAndMeshFiles) {
    for (const std::string name : {"a.csv", "a.ply", "a.dump"}) {
        run_tumble({"run", stored("1-grains/scene.toml"), "--frames", "0", "--set",
                    "particles.0.count=3", "--export", folder_ / name});
    }
    folder_.write("b.csv", "\xef\xbb\xbfTitle\r\nx;y;z;d\r\nmm;mm;mm;mm\r\n0,5;1;\"2\";0,1\r\n");
    folder_.write(
        "b.ply",
        "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar int v\nelement vertex 2\n"
        "property float x\nproperty float y\nproperty float z\nend_header\n2 0 1\n0 0 0\n1 1 1\n");
    folder_.write(
        "a.data",
        "Title\n\n2 atoms\n1 atom types\n0 2 xlo xhi\n0 2 ylo yhi\n0 2 zlo zhi\n\nAtoms # "
        "sphere\n\n"
        "1 1 0.1 1 1 1 1\n2 1 0.1 1 0 1 1\n\nVelocities\n\n1 0 0 1 0 0 0\n2 0 0 0 1 0 0\n");
    folder_.write("a.stl", "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 "
                           "0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n");
    folder_.write("a.obj", read_file(stored("1-grains/table.obj"), 1000));
    for (const std::string name :
         {"a.csv", "b.csv", "a.ply", "b.ply", "a.dump", "a.data", "a.stl", "a.obj"}) {
        ASSERT_TRUE(is_read({"inspect", folder_ / name})) << name;
        for (int round = 0; round < rounds(); ++round) {
            const std::string bytes = damaged(folder_.read(name));
            SCOPED_TRACE(testing::PrintToString(bytes));
            is_read({"inspect", folder_.write("damaged-" + name, bytes)});
        }
    }
}

TEST_F(Fuzz, Scenes) {
    fs::copy(stored("1-grains/table.obj"), folder_ / "");
    const std::string good = read_file(stored("1-grains/scene.toml"), 10'000);
    for (int round = 0; round < rounds(); ++round) {
        const std::string text = damaged(good);
        SCOPED_TRACE(text);
        try {
            load_scene(read_scene(folder_.write("scene.toml", text)));
        } catch (const InputError& refusal) {
            EXPECT_TRUE(contains(refusal.what(), "scene.toml"));
        }
    }
}

TEST_F(Fuzz, CheckpointsThatOnceGotPastTheReader) {
    const SectionFile good(stored("1-grains") / "run.checkpoint");
    const auto is_refused = [&](const nlohmann::json& header, const Sections& sections) {
        write_sections(folder_ / "damaged", header, sections);
        const Outcome outcome =
            run_tumble({"run", "--resume", folder_ / "damaged", "--backend", "cpu"});
        return outcome.code == 2 && contains(outcome.err, "is damaged");
    };
    for (const nlohmann::json& count :
         {nlohmann::json(8e20), nlohmann::json(-1), nlohmann::json(1ULL << 32U)}) {
        nlohmann::json header = good.header();
        header["frame"] = count;
        EXPECT_TRUE(is_refused(header, good.sections())) << count;
    }

    Sections sections = good.sections();
    auto& corners = std::ranges::find_if(sections, [](auto& it) {
                        return it.first.ends_with("/corners");
                    })->second;
    corners = corners.subspan(sizeof(glm::vec3));
    EXPECT_TRUE(is_refused(good.header(), sections));

    std::vector<Kind> kinds;
    good.read("kinds", kinds);
    kinds[0].radius = 1e-44F;
    sections = good.sections();
    sections["kinds"] = std::as_bytes(std::span(kinds));
    EXPECT_TRUE(is_refused(good.header(), sections));
}

/// The checksum is made right again, so that the damage reaches the reader and the kernels.
TEST_F(Fuzz, Checkpoints) {
    int read = 0;
    for (const std::string name : {"1-spheres", "1-grains", "1-liquid"}) {
        const SectionFile good(stored(name) / "run.checkpoint");
        const std::string stop = std::to_string(good.header()["steps"].get<int>() + 20);
        for (int round = 0; round < rounds(); ++round) {
            Sections sections = good.sections();
            nlohmann::json header = good.header();
            auto& [section, span] =
                *std::next(sections.begin(), static_cast<int>(below(sections.size())));
            std::string bytes(reinterpret_cast<const char*>(span.data()), span.size());
            if (round % 4 == 0) {
                nlohmann::json& field =
                    *std::next(header.begin(), static_cast<int>(below(header.size())));
                const auto changed = nlohmann::json::parse(damaged(field.dump()), nullptr, false);
                field =
                    changed.is_discarded() || field == good.header()["steps"] ? nullptr : changed;
            } else {
                bytes = damaged(bytes, round % 4 > 1);
                span = std::as_bytes(std::span(bytes));
            }
            SCOPED_TRACE(std::format("{} {} {}", name, round, section));
            write_sections(folder_ / "damaged", header, sections);
            read += is_read({"run", "--resume", folder_ / "damaged", "--steps", stop, "--backend",
                             "cpu", "--threads", "1"})
                        ? 1
                        : 0;
        }
    }
    EXPECT_GT(read, rounds() / 4);
}

} // namespace
} // namespace tumble

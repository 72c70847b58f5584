#include "sim/errors.hpp"
#include "sim/scene/parameter.hpp"
#include "sim/scene/plan.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scenes.hpp"

namespace tumble {
namespace {

std::string refusal(const std::string& text, const std::vector<std::string>& settings = {}) {
    try {
        scene_from(text, settings);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

TEST(SceneFile, AMistakeGivesTheFileLineKeyAndRemedy) {
    const std::vector<std::array<std::string, 3>> cases{
        {"\n[spheres]\nstifness = 1", "test.toml:3: spheres.stifness",
         "did you mean spheres.stiffness?"},
        {"[simulation]\nstiffness = 1", "test.toml:2: simulation.stiffness", "spheres.stiffness?"},
        {"[simulaton]\nseed = 1", "test.toml:2: simulaton.seed", "simulation.seed?"},
        {"[spheres]\ndamping = -1", "test.toml:2: spheres.damping", "from 0 to 2, not -1"},
        {"[spheres]\ndamping = nan", "test.toml:2: spheres.damping", "not nan"},
        {"[spheres]\ndamping = 'low'", "test.toml:2: spheres.damping", "a number"},
        {"[spheres]\ndamping = 0,5", "test.toml:2:", "damping = 0,5"},
        {"[simulation]\ngravity = [0, 1]", "test.toml:2: simulation.gravity", "[x, y, z]"},
        {"[simulation]\nmodel = 'sand'", "test.toml:2: simulation.model", "\"spheres\""},
        {"[simulation]\nseed = 1.5", "test.toml:2: simulation.seed", "whole number"},
        {"[domain]\nmax = [1, 1, -1]", "test.toml:2: domain.max", "above domain.min"},
        {"[domain]\nboundary = ['wall', 'wal', 'wall']", "test.toml:2: domain.boundary",
         "\"wall\""},
        {"[[event]]\ntime = 1\nset.spheres.dreg = 1", "test.toml:3: spheres.dreg", "spheres.drag?"},
        {"[[event]]\ntime = 1\nset.simulation.seed = 1", "test.toml:3: simulation.seed",
         "cannot change"},
        {"[[event]]\nset.spheres.drag = 1", "test.toml:1: event", "`time`"},
        {"[[particles]]\nradius = 0.1\n[[event]]\ntime = 9\nset.simulation.time_step = "
         "1\n[simulation]\nframe_time = 1",
         "test.toml:5: simulation.time_step", "unstable"},
        {"format = 2", "test.toml:1: format", "newer"},
        {"[particles]\ncount = 4", "test.toml:1: particles", "[[particles]]"},
        {"[[particle]]\ncount = 4", "test.toml:1: particle", "[[particles]]"},
        {"\n\n[[particles]]\nname = 'a'", "test.toml:3: particles.0.count", "a count or a radius"},
        {"[[particles]]\ncount = 1e12", "test.toml:2: particles.0.count", "268435456"},
        {"[[material]]\nname = 'glass'\n[[particles]]\ncount = 1\nmaterial = 'glas'",
         "test.toml:5: particles.0.material", "did you mean glass?"},
        {"[[material]]\nname = 'a'\n[[material]]\nname = 'a'", "test.toml:4: material.1.name",
         "taken"},
        {"[simulation]\ntime_step = 0.01\n[[particles]]\nradius = 0.02",
         "test.toml:2: simulation.time_step", "at most 0.00"},
    };
    for (const auto& [text, place, remedy] : cases) {
        EXPECT_TRUE(contains(refusal(text), place));
        EXPECT_TRUE(contains(refusal(text), remedy));
    }
}

TEST(SceneFile, SetGoesByPositionOrNameAndTakesLooseSpelling) {
    const Scene scene =
        scene_from("[[material]]\nname = 'glass'\n[[particles]]\ncount = 8",
                   {"material.glass.density=2500", "particles.0.count=5e4", "spheres.drag = .5",
                    "simulation.gravity=0,1,-2", "domain.min=[-2, -2, 0]", "look.colour_by=cell",
                    "particles.0.name=\"top\"", "particles.top.radius=auto"});
    EXPECT_EQ(scene.materials[0].density, 2500);
    EXPECT_EQ(scene.fills[0].count, 50'000);
    EXPECT_EQ(scene.spheres.drag, 0.5);
    EXPECT_EQ(scene.simulation.gravity, glm::dvec3(0, 1, -2));
    EXPECT_EQ(scene.domain.min, glm::dvec3(-2, -2, 0));
    EXPECT_EQ(scene.look.colour_by, ColourBy::cell);
}

TEST(SceneFile, ABadSettingIsBlamedRatherThanTheFile) {
    EXPECT_TRUE(
        contains(refusal("", {"spheres.sheer=1"}),
                 "--set spheres.sheer=1: spheres.sheer: no such key; did you mean spheres.shear?"));
    EXPECT_TRUE(
        contains(refusal("[spheres]\ndrag = 1", {"spheres.drag=1,5"}), "--set spheres.drag=1,5"));
    EXPECT_TRUE(contains(refusal("", {"spheres.drag"}), "KEY=VALUE"));
}

TEST(SceneFile, AByteOrderMarkAndWindowsLineEndsChangeNothing) {
    EXPECT_EQ(scene_from("\xef\xbb\xbf[spheres]\r\n\r\ndrag = 2\r\n").spheres.drag, 2);
}

TEST(SceneFile, EveryBuiltInSceneLoads) {
    ASSERT_FALSE(built_in_scenes().empty());
    for (const SceneSource& source : built_in_scenes()) {
        EXPECT_FALSE(plan_scene(load_scene(built_in_scene(source.label))).kinds.empty())
            << source.label;
    }
}

TEST(ParameterTable, EveryRowIsDocumentedAndReadsBackItsOwnText) {
    Scene scene = default_scene(1, 1);
    scene.fills[0].count = 8;
    for (const Parameter& row : parameters(scene)) {
        EXPECT_TRUE(row.spec.help.ends_with('.')) << row.key;
        Scene loaded = scene_from("[[particles]]\ncount = 8", {row.key + '=' + to_text(row.get())});
        EXPECT_EQ(find_parameter(parameters(loaded), row.key).get(), row.get()) << row.key;
    }
}

} // namespace
} // namespace tumble

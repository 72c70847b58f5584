// Walls, emitters, sinks, gauges and a liquid's views, through the window's own controls.
#include "app/workbench/entries.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/driver.hpp"
#include "tests/support/program.hpp"

namespace tumble {
namespace {

class InterfaceSurroundings : public BackendTest {
protected:
    static SceneSource scene_of(const std::string& model) {
        return {"scene",
                "simulation = { frame_time = 0.005, model = '" + model +
                    "' }\n"
                    "domain = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] }\n"
                    "particles = [{ radius = 0.015, box.max = [0.15, 0.4, 0.1] }]",
                {}};
    }

    static void add(Driver& driver, const std::string& name) {
        driver.click("Add");
        driver.click("add " + name);
    }
};
INSTANTIATE_ON_EACH_BACKEND(InterfaceSurroundings);

TEST_P(InterfaceSurroundings, EverythingInTheAddMenuRunsInEachModel) {
    for (const std::string model : {"spheres", "grains", "liquid"}) {
        Driver driver(GetParam(), scene_of(model));
        for (const Addition& addition : additions()) {
            add(driver, addition.name);
            if (model != "liquid" && (addition.name == "height" || addition.name == "pressure")) {
                EXPECT_TRUE(contains(driver.notice(), "is for a liquid"));
                driver.bench.notice.reset();
                continue;
            }
            driver.play_to(driver.player().facts().frame + 2);
            ASSERT_FALSE(driver.bench.notice && driver.bench.notice->is_error)
                << model << ' ' << addition.name << ": " << driver.notice();
        }
        const Scene& scene = driver.player().scene();
        EXPECT_EQ(scene.walls.size() + scene.emitters.size() + scene.sinks.size() +
                      scene.gauges.size(),
                  additions().size() - (model == "liquid" ? 0 : 2));
    }
}

TEST_P(InterfaceSurroundings, AWallIsAddedDraggedGaugedAndRemoved) {
    Driver driver(GetParam(), scene_of("grains"));
    add(driver, "sphere");
    const glm::vec2 from = driver.at("wall.0 handle");
    const glm::vec2 to = from + glm::vec2(50, -30);
    driver.drag(from, to);
    driver.play_to(20);
    EXPECT_LT(glm::distance(driver.at("wall.0 handle"), to), 2);
    EXPECT_GT(driver.player().scene().walls.at(0).offset.z, 0.01);

    add(driver, "mass");
    driver.play_to(driver.player().facts().frame + 3);
    EXPECT_TRUE(driver.landmarks.contains("mass plot"));

    driver.search("wall.0.opacity");
    driver.click("wall.0 remove");
    EXPECT_TRUE(driver.player().scene().walls.empty());
    driver.press(ImGuiMod_Ctrl | ImGuiKey_Z);
    EXPECT_EQ(driver.player().scene().walls.size(), 1U);
}

TEST_P(InterfaceSurroundings, ADroppedMeshInMillimetresBecomesAWallThatCarriesGrains) {
    const ScratchFolder folder;
    Driver driver(GetParam(), {"scene",
                               "simulation = { model = 'grains', frame_time = 0.02 }\n"
                               "domain = { min = [0, 0, 0], max = [0.4, 0.4, 0.4] }\n"
                               "particles = [{ radius = 0.02, box = { min = [0.1, 0.1, 0.21], "
                               "max = [0.15, 0.15, 0.26] } }]",
                               {}});
    driver.interface.open_file(folder.write("shelf.stl", "solid\nfacet normal 0 0 1\nouter loop\n"
                                                         "vertex 0 0 200\nvertex 400 0 200\n"
                                                         "vertex 0 400 200\nendloop\nendfacet\n"
                                                         "endsolid\n"));
    EXPECT_TRUE(contains(driver.notice(), "at a scale of 0.001."));
    driver.play_to(30);
    const Simulation& run = driver.player().settle();
    EXPECT_NEAR(measure(driver.player().settle().download(), run.coordinates()).mean_position.z,
                0.22, 0.002);
}

TEST_P(InterfaceSurroundings, OneClickSwitchesBetweenALiquidsSurfaceAndItsParticles) {
    Driver driver(GetParam(), scene_of("liquid"));
    const auto pixels = [&] {
        std::vector<uint32_t> row(600);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, driver.framebuffer());
        glReadPixels(340, 300, 600, 1, GL_RGBA, GL_UNSIGNED_BYTE, row.data());
        return row;
    };
    const std::vector<uint32_t> surface = pixels();
    driver.click("pressure");
    EXPECT_EQ(driver.player().scene().look.colour_by, ColourBy::pressure);
    EXPECT_NE(pixels(), surface);
    driver.click("Surface");
    EXPECT_EQ(pixels(), surface);
}

} // namespace
} // namespace tumble

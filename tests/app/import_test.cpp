// Reading other programs' files, clean and as people save them, and refusing damaged ones.
#include "app/formats/mesh.hpp"
#include "app/formats/text_rows.hpp"
#include "app/io/scene_file.hpp"
#include "sim/measure.hpp"
#include "sim/scene/region.hpp"
#include "sim/simulation.hpp"
#include "tests/support/program.hpp"

#include <format>

namespace tumble {
namespace {

using namespace std::string_literals;

constexpr std::string_view dump_head = "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\n"
                                       "ITEM: BOX BOUNDS pp pp ff\n-2 2\n0 4\n0 8\n";
constexpr std::string_view data_head = "title\n\n2 atoms\n1 atom types\n-2 2 xlo xhi\n0 4 ylo yhi\n"
                                       "0 8 zlo zhi\n\nAtoms # sphere\n\n";
constexpr std::string_view ply_xyz = "property float x\nproperty float y\nproperty float z\n";
constexpr std::string_view facet = "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                                   "vertex 0 2 0\nendloop\nendfacet\n";

class Import : public testing::Test {
protected:
    PointTable table_in(const std::string& name, std::string_view text, int64_t frame = 0) {
        return std::get<PointTable>(read_asset({folder_.write(name, text), frame}));
    }

    Simulation start(const std::string& fill, const std::string& before = "") {
        const std::string text = "[domain]\nmin = [-10, -10, 0]\nmax = [10, 10, 20]\n" + before +
                                 "[[particles]]\n" + fill;
        return {*device_, load_scene(read_scene(folder_.write("scene.toml", text)))};
    }

    ScratchFolder folder_;
    std::unique_ptr<Device> device_ = open_device({.backend = Backend::cpu}).device;
};

TEST_F(Import, EverySampleHasItsPublishedCountAndBounds) {
    SKIP_WITHOUT_TEST_DATA();
    const std::string expected = read_file(test_data() / "samples/expected.csv", 1U << 20U);
    Lines lines{expected};
    lines.take();
    std::vector<std::string_view> cells;
    while (!lines.done()) {
        split_cells(lines.take(), ',', cells);
        SCOPED_TRACE(cells.at(0));
        const Outcome outcome =
            run_tumble({"inspect", test_data() / "samples" / cells[0], "--json"});
        ASSERT_TRUE(succeeds(outcome));
        const nlohmann::json facts = nlohmann::json::parse(outcome.out);
        EXPECT_EQ(facts["kind"], cells[1] == "triangles" ? "mesh" : "particles");
        EXPECT_EQ(facts["count"], parse_number(cells[2]).value());
        for (size_t i = 0; i < 6; ++i) {
            const double bound = parse_number(cells[3 + i]).value();
            EXPECT_NEAR(facts[i < 3 ? "min" : "max"][i % 3], bound, 1e-6 * std::abs(bound) + 1e-12);
        }
    }
    EXPECT_GT(lines.number, 18U);
}

TEST_F(Import, EveryWayOfSavingTwoParticlesGivesTheSameTwo) {
    const std::string ply = "ply\nformat ascii 1.0\nelement vertex 2\n"s + std::string(ply_xyz) +
                            "property double radius\n";
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long files are split over lines.
    const std::vector<std::string> files{
        "x,y,z,radius\n-1,2,4,0.25\n1.5,1,2,0.5\n",
        "\xef\xbb\xbfX;Y;Z;R\r\n-1;2;4;0,25\r\n;;;\r\n1,5;1;2;0,5\r\n\r\n",
        "Run 7, positions x, y, z and sizes\n\nDiameter\tx\ty\tz\n0,5\t-1\t2\t4\n1\t1,5\t1\t2",
        "\"note\",\"Points:0\",\"Points:1\",\"Points:2\",\"r\"\n\"a, "
        "\"\"b\"\"\",-1,2,4,\"0,25\"\n,\"1,5\",1,2,\"0,5\"\n",
        "Pos.x [m], Pos.y [m], Pos.z [m], Radius [m],\n-1, 2, 4, .25,\n+1.5, 1, 2e0, 5E-1,\n",
        "x (mm);y (mm);z_mm;d [cm]\r\xe2\x88\x92"
        "1000;2000;4000;50\r1500;1000;2000;100\r",
        "# x [m] y [m] z [m] r [m]\n  -1  2  4  0.25\n# halfway\n1.5 1 2 0.5\n",
        ",x,y,z,r,g,b,radius\n0,-1,2,4,255,0,0,0.25\n1,1.5,1,2,9,9,9,0.5\n",
        "label,x,y,z,r\n,m,m,m,cm\n#1,-1,2,4,25\n# a, b, c, d, e\n#2,1.5,1,2,50\n",
        "sep=;\nx;y;z;r\n-1;2;4;0.25\n1.5;1;2;0.5\n",
        ply + "end_header\n-1 2 4 0.25\n1.5 1 2 0.5\n",
        std::string(dump_head) + "ITEM: ATOMS diameter z id y x\n0.5 4 1 2 -1\n1 2 2 1 1.5\n",
        std::string(dump_head) +
            "ITEM: ATOMS xs ys zs radius \r\n0.25 0.5 0.5 0.25\r\n0.875 0.25 0.25 0.5\r\n",
        std::string(dump_head) +
            "ITEM: ATOMS xu yu zu radius x y z\n3 2 4 0.25 -1 2 4\n1.5 5 2 0.5 1.5 1 2\n",
        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS xy xz yz pp pp pp\n-2 4 "
        "2\n0 4 0\n"
        "0 8 0\nITEM: ATOMS xs ys zs radius\n0 0.5 0.5 0.25\n0.75 0.25 0.25 0.5\n",
        std::string(data_head) + "1 1 0.5 1 -1 2 4 # first\n2 1 1 1 1.5 1 2\n"};
    // NOLINTEND(bugprone-suspicious-missing-comma)
    for (const std::string& text : files) {
        SCOPED_TRACE(text);
        const PointTable table = table_in("particles.txt", text);
        ASSERT_EQ(table.size(), 2U);
        EXPECT_EQ(table.vector_at(Column::x, 0), glm::dvec3(-1, 2, 4));
        EXPECT_EQ(table.vector_at(Column::x, 1), glm::dvec3(1.5, 1, 2));
        EXPECT_EQ(table[Column::radius], (std::vector{0.25, 0.5}));
    }
    EXPECT_EQ(table_in("bare.csv", "1 2 3\n4 5 6\n")[Column::z], (std::vector{3.0, 6.0}));
}

TEST_F(Import, BinaryPlyOfBothByteOrdersSkipsWhatComesBeforeTheVertices) {
    const std::string head =
        " 1.0\nelement face 1\nproperty list uchar short i\nelement vertex 1\n"
        "property short x\nproperty float y\nproperty uchar z\nend_header\n\x01\x07\x07";
    for (const std::string& text :
         {"ply\nformat binary_big_endian" + head + "\xff\xfe\x3f\xc0\0\0\x09"s,
          "ply\nformat binary_little_endian" + head + "\xfe\xff\0\0\xc0\x3f\x09"s}) {
        EXPECT_EQ(table_in("a.ply", text).vector_at(Column::x, 0), glm::dvec3(-2, 1.5, 9));
    }
}

TEST_F(Import, ADumpGivesTheChosenFrameEvenIfALaterOneIsCutShort) {
    std::string text;
    for (int frame = 0; frame < 3; ++frame) {
        text += std::format("{}ITEM: ATOMS x y z\n{} 0 0\n0 0 0\n", dump_head, frame);
    }
    for (const auto [frame, x] : {std::pair(0, 0), {1, 1}, {-1, 2}, {-3, 0}}) {
        EXPECT_EQ(table_in("a.dump", text, frame)[Column::x][0], x);
    }
    EXPECT_EQ(table_in("a.dump", text.substr(0, text.size() - 8), 1)[Column::x][0], 1);
    EXPECT_TRUE(
        contains(run_tumble({"inspect", folder_ / "a.dump", "--frame", "3"}).err, "0 to 2"));
    EXPECT_TRUE(contains(run_tumble({"inspect", folder_ / "a.dump", "--frame", "2"}).err,
                         "a.dump:32: cut short"));
}

TEST_F(Import, DamageIsRefusedWithTheFileTheLineAndTheCause) {
    std::string long_file = "id,x,y,z\n";
    for (int id = 0; id < 60'000; ++id) {
        long_file += std::format("{},0.5,0.5,0.5\n", id);
    }
    const std::string billion =
        "1.0\nelement vertex 1000000000\n" + std::string(ply_xyz) + "end_header\n";
    const std::string five = "1.0\nelement vertex 5\n" + std::string(ply_xyz) + "end_header\n";
    const std::vector<std::array<std::string, 3>> cases{
        {"a.csv", "x,y,z\n1,2,3\n4,5", ":3: 2 values where 3"},
        {"a.csv", "x,y,z\n\n1,nan,3\n", ":3: y: expected a finite number"},
        {"a.csv", "x,y,z\n1,1e999,3\n", ":2: y: expected a finite number"},
        {"a.csv", "x,y,z\n#N/A,2,3\n", ":2: x: expected a number"},
        {"a.csv", "x,y,z\n1,,3\n", ":2: y: expected a number, not an empty cell"},
        {"a.csv", "x,y,z\n1,5,2,5,3,5\n", "decimal commas"},
        {"a.csv", "x;y;z\n1,5;2;3\n1.234;2;3\n", ":3: \"1.234\" here and \"1,5\" on line 2"},
        {"a.csv", "x,y,z,r\n1,2,3,0\n", ":2: radius: expected a size above zero"},
        {"a.csv", "x,y,z,Points:0\n1,2,3,4\n", "could both be x"},
        {"a.csv", "x [ft],y,z\n1,2,3\n", ":1: \"x [ft]\": that unit is not known"},
        {"a.csv", "x [mm],y [mm],z [mm],r\n1,2,3,4\n", "only one of"},
        {"a.csv", "x,y,z,v1,v2,v3\n1,2,3,4,5,6\n", "count from 0"},
        {"a.csv", "1,2,3,4\n", ":1: no header"},
        {"a.csv", "x\0,\0y\0"s, "not UTF-8"},
        {"a.csv", "", "empty"},
        {"a.csv", long_file + "7,0,0,0\n",
         ":60002: the id 7 is used twice; the first is at line 9"},
        {"a.csv", long_file + "1.5,0,0,0\n", ":60002: id: expected a whole number"},
        {"a.csv", long_file + "60000,0,zero,0\n", ":60002: y: expected a number"},
        {"a.ply", "ply\nformat ascii " + billion, ":3: expected a count"},
        {"a.ply", "ply\nformat ascii " + five + "1 2 3\n", ":8: cut short"},
        {"a.ply", "ply\nformat binary_little_endian " + five + "1234", ":3: cut short"},
        {"a.ply", "ply\nformat binary_big_endian " + five + std::string(60, '\xff'),
         ", point 1: x"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\n", "no end_header"},
        {"a.dump", std::string(dump_head), ":8: cut short"},
        {"a.dump", std::string(dump_head) + "ITEM: ATOMS x y z\n1 2 3\n1 2 3\n1 2 3\n",
         ":12: more rows"},
        {"a.data", std::string(data_head) + "1 1 1 1 0 0 0\n", ":11: cut short"},
        {"a.data", std::string(data_head) + "1 1 0 0 0\n2 1 0 0 0\n", ":11: 5 values"},
        {"a.data",
         std::string(data_head) + "1 1 1 1 0 0 0\n2 1 1 1 0 0 0\nVelocities\n1 0 0 0\n3 0 0 0\n",
         ":15: this id"},
        {"a.stl", "solid a\n" + std::string(facet), ":8: cut short"},
        {"a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex nan 0 0\n",
         ":4: expected a finite"},
        {"a.stl", std::string(80, '\0') + "\0\xca\x9a\x3b"s, "promises 1000000000 triangles"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 4\n", ":4: a face needs"},
        {"a.obj", "v 0 0 0\nv 1 0", ":2: a vertex needs"}};
    for (const auto& [name, text, message] : cases) {
        const Outcome outcome = run_tumble({"inspect", folder_.write(name, text)});
        EXPECT_EQ(outcome.code, 2) << message;
        EXPECT_TRUE(contains(outcome.err, folder_ / name));
        EXPECT_TRUE(contains(outcome.err, message));
    }
}

TEST_F(Import, MeshesOpenInEachSpelling) {
    const Mesh triangle{{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}};
    write_stl(folder_ / "binary.STL", triangle);
    std::string shouted = "\xef\xbb\xbf solid\n" + std::string(facet) + "endsolid";
    std::ranges::transform(shouted, shouted.begin(),
                           [](unsigned char it) { return std::toupper(it); });
    for (const std::string& file :
         {folder_ / "binary.STL", folder_.write("padded.stl", folder_.read("binary.STL") + "\r\n"),
          folder_.write("shouted.stl", shouted),
          folder_.write("a.obj",
                        "mtllib none.mtl\r\nv 0 0 0\r\nv 1,0 0 0\r\nv 0 2 0\r\nf -3 -2 -1")}) {
        EXPECT_EQ(std::get<Mesh>(read_asset({file})).corners, triangle.corners) << file;
    }
}

TEST_F(Import, ScaleRotationAndOffsetApplyInThatOrder) {
    folder_.write("mm.csv", "id,x,y,z,vx,vy,vz,r\n4000000000,1000,2000,3000,500,0,0,250\n");
    Simulation simulation =
        start("file = 'mm.csv'\nscale = 0.001\nrotation = [90, 0, 90]\noffset = [0, 0, 5]\n");
    const Particles particles = simulation.download();
    EXPECT_LT(glm::distance(simulation.coordinates().to_metres(particles.places.at(0).point),
                            glm::dvec3(3, 1, 7)),
              1e-7);
    EXPECT_EQ(particles.motions[0].velocity, glm::vec3(0, 0.5, 0));
    EXPECT_EQ(particles.kinds.at(0).radius, 0.25F);
    EXPECT_EQ(particles.motions[0].id, 4'000'000'000U);
    EXPECT_TRUE(simulation.origins().empty());
    EXPECT_EQ(in_id_order(particles).size(), 1U);
}

TEST_F(Import, CopiesLieABoxApartWithIdsOfTheirOwnAndTheFilesDensityHoldsUnlessOneIsSet) {
    folder_.write("a.data", std::string(data_head) + "5 1 0.5 7 -1 2 4\n9 1 1 7 1.5 1 2\n");
    Simulation simulation = start("file = 'a.data'\nrepeat = [2, 1, 2]\n");
    const Particles particles = in_id_order(simulation.download());
    ASSERT_EQ(particles.size(), 8U);
    EXPECT_EQ(particles.motions[1].id, 9U);
    EXPECT_EQ(particles.motions[7].id, 24U);
    EXPECT_LT(glm::distance(simulation.coordinates().to_metres(particles.places[7].point),
                            glm::dvec3(5.5, 1, 10)),
              1e-7);
    const double volume = sphere_volume(0.25) + sphere_volume(0.5);
    EXPECT_NEAR(measure(particles, simulation.coordinates()).mass, 4 * 7 * volume, 1e-5);
    Simulation dense = start("file = 'a.data'\n", "[[material]]\ndensity = 20\n");
    EXPECT_NEAR(measure(dense.download(), dense.coordinates()).mass, 20 * volume, 1e-5);
}

TEST_F(Import, WhatDoesNotFitTheSceneIsRefusedWithBothFilesLines) {
    folder_.write("far.csv", "x,y,z,r,type\n0,0,1,0.1,1\n\n0,0,99,0.1,3\n");
    folder_.write("bare.csv", "x,y,z\n0,0,1\n");
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"file = 'far.csv'",
              "scene.toml:2: particles.0.file: far.csv:4: the particle at [0, 0, 99] is outside"},
             {"file = 'far.csv'\n[[material]]\n[[material]]", "far.csv:4: type 3"},
             {"file = 'bare.csv'", "gives no radius"},
             {"file = 'bare.csv'\nradius = 0.1\nrepeat = [1e4, 1e4, 1e4]", "the limit is"},
             {"file = 'gone.csv'", "cannot read"}}) {
        const Outcome outcome =
            run_tumble({"run", folder_.write("scene.toml", "[[particles]]\n" + text)});
        EXPECT_EQ(outcome.code, 2);
        EXPECT_TRUE(contains(outcome.err, message));
    }
}

} // namespace
} // namespace tumble

// Single contacts of grains, against LAMMPS, theory and experiment.
#include "app/bench/cases.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scenes.hpp"

namespace tumble {
namespace {

ON_EACH_BACKEND(Contacts);

constexpr const char* columns = "x,y,z,vx,vy,vz,wx,wy,wz,radius\n";
constexpr const char* hertz = "youngs_modulus = 1e8\npoisson_ratio = 0.3\nrestitution = 0.8\n";
constexpr const char* hooke =
    "contact = 'hooke'\nnormal_stiffness = 1e4\ntangential_stiffness = 2.5e3\n"
    "normal_damping = 400\ntangential_damping = 200\n";

Scene two_spheres(const std::string& material, const std::string& first_spin = "0,20,-30",
                  const std::string& second_spin = "10,0,5") {
    return scene_with("simulation = { model = 'grains', gravity = [0, 0, 0], time_step = 1e-6, "
                      "frame_time = 1e-4 }\n"
                      "domain = { min = [-0.1, -0.1, -0.1], max = [0.1, 0.1, 0.1] "
                      "}\n[[material]]\ndensity = 2500\n" +
                          material,
                      std::format("{}0,0,0,1,0,0,{},0.005\n0.0118,0.004,0.002,-0.5,0.1,0,{},0.0075",
                                  columns, first_spin, second_spin));
}

struct Solid {
    double modulus;
    double poisson_ratio;
    double density = 1;
};
constexpr Solid rigid{1e18, 0.3};
constexpr Solid alumina{3.8e11, 0.23, 4000};

/// A sphere of 5 mm hits the floor at 3.9 m/s, at an angle from the normal.
Seen rebound(Device& device, Solid ball, Solid floor, double restitution, double friction,
             double degrees, const std::string& step = "1e-8") {
    const double angle = glm::radians(degrees);
    Simulation simulation(
        device, scene_with(std::format(R"(
            simulation = {{ model = 'grains', gravity = [0, 0, 0], time_step = {}, frame_time = 1e-5 }}
            domain = {{ min = [-0.01, -0.01, 0], max = [0.01, 0.01, 0.02], material = 'floor' }}
            material = [{{ name = 'ball', youngs_modulus = {}, poisson_ratio = {}, density = {} }},
                        {{ name = 'floor', youngs_modulus = {}, poisson_ratio = {} }}]
            pair = [{{ first = 'floor', second = 'ball', restitution = {}, friction = {} }}])",
                                       step, ball.modulus, ball.poisson_ratio, ball.density,
                                       floor.modulus, floor.poisson_ratio, restitution, friction),
                           std::format("{}0,0,0.0025001,{},0,{},0,0,0,0.0025", columns,
                                       3.9 * std::sin(angle), -3.9 * std::cos(angle))));
    run_to_time(simulation, degrees > 86 ? 1e-4 : 5e-5);
    return look_at(simulation).at(0);
}

double tangential_restitution(const Seen& after, double degrees) {
    return after.velocity.x / (3.9 * std::sin(glm::radians(degrees)));
}

TEST_P(Contacts, TwoSpheresEndAsInLammps) {
    SKIP_WITHOUT_TEST_DATA();
    for (const auto& [law, file] : {std::pair(hooke, "hooke"), {hertz, "hertz_mindlin"}}) {
        for (const double friction : {0.05, 0.5}) {
            Simulation simulation(device(),
                                  two_spheres(std::format("{}friction = {}", law, friction)));
            const auto rows =
                read_reference(std::format("lammps/pair_oblique_{}_mu{}.csv", file, friction));
            for (const ReferenceRow& row : rows) {
                run_to_step(simulation, static_cast<uint64_t>(row["step"]));
                record("collision", std::format("{} μ = {}", file, friction), 1e3 * row["t"],
                       look_at(simulation)[0].spin.z, row["wz1"]);
            }
            const std::vector<Seen> end = look_at(simulation);
            for (const int i : {1, 2}) {
                EXPECT_TRUE(
                    within(1e-3, end[i - 1].velocity, rows.back().vector("v", std::to_string(i))))
                    << file << friction;
                EXPECT_TRUE(
                    within(1e-3, end[i - 1].spin, rows.back().vector("w", std::to_string(i))))
                    << file << friction;
            }
        }
    }
}

TEST_P(Contacts, ATenthMoreFrictionOrStiffnessWouldNotPassForTheSame) {
    const auto spin_with = [&](const std::string& key, double value) {
        Simulation simulation(device(), two_spheres(std::string(hooke) + "friction = 0.05"));
        simulation.set(key, value);
        run_to_step(simulation, 1500);
        return look_at(simulation)[0].spin;
    };
    const glm::dvec3 spin = spin_with("material.0.friction", 0.05);
    EXPECT_FALSE(within(1e-3, spin_with("material.0.friction", 0.055), spin));
    EXPECT_FALSE(within(1e-3, spin_with("material.0.normal_stiffness", 1.1e4), spin));
}

/// The figures are LAMMPS 22 Jul 2025's, from lammps/rolling_and_cohesion.in.
TEST_P(Contacts, RollingResistanceAndCohesionActAsInLammps) {
    const std::string rolling =
        "rolling_stiffness = 2e4\nrolling_damping = 0.5\nrolling_friction = ";
    const std::string sticky =
        "youngs_modulus = 1e8\nrestitution = 1\nfriction = 0.1\nsurface_energy = ";
    const std::vector<std::tuple<std::string, uint64_t, glm::dvec3, glm::dvec3>> cases{
        {hertz + rolling + "2",
         900,
         {-0.9038871, -0.2796577, -0.1807152},
         {48.94478, -26.02739, 103.3397}},
        {hertz + rolling + "0.1",
         900,
         {-0.9569802, -0.1679356, -0.1014402},
         {40.96789, 56.72102, -17.37396}},
        {sticky + "100",
         300,
         {0.1486214, -0.1286583, -0.06608492},
         {39.64561, 162.1849, -221.9198}},
        {sticky + "800\n" + rolling + "0.05",
         900,
         {1.744034, 0.541258, 0.1834819},
         {52.14691, -32.64123, 98.07892}}};
    for (const auto& [material, step, velocity, spin] : cases) {
        Simulation simulation(device(), two_spheres(material, "40,200,-300", "100,0,50"));
        run_to_step(simulation, step);
        EXPECT_TRUE(within(1e-3, look_at(simulation)[0].velocity, velocity)) << material;
        EXPECT_TRUE(within(1e-3, look_at(simulation)[0].spin, spin)) << material;
    }
}

/// Thornton and Ning (1998): breaking a JKR contact takes 7.09 (Γ⁵ R⁴ / E*²)^⅓, with Γ = 2γ.
TEST_P(Contacts, AStickyGrainLosesTheWorkOfJkrTheory) {
    const double mass = 2500 * sphere_volume(1e-3);
    const double work =
        7.09 * std::cbrt(std::pow(2 * 0.5, 5) * 1e-12 / std::pow(1e7 / 2 / 0.91, 2));
    const double sticking = std::sqrt(2 * work / mass);
    for (const double share : {0.95, 1.5}) {
        Simulation simulation(device(), scene_with(R"(
            simulation = { model = 'grains', gravity = [0, 0, 0], time_step = 2e-7, frame_time = 1e-3 }
            domain = { min = [-0.005, -0.005, 0], max = [0.005, 0.005, 0.01] }
            material = [{ density = 2500, restitution = 1, surface_energy = 0.5 }])",
                                                   std::format("x,y,z,vz,r\n0,0,0.001001,{},0.001",
                                                               -share * sticking)));
        run_to_time(simulation, 4e-3);
        if (share < 1) {
            EXPECT_LT(look_at(simulation)[0].position.z, 0.00102);
        } else {
            EXPECT_NEAR(look_at(simulation)[0].velocity.z / sticking, std::sqrt(share * share - 1),
                        0.01);
        }
    }
}

TEST_P(Contacts, ASlidingSphereEndsRollingAtFiveSevenths) {
    for (const auto& [law, height] :
         {std::pair(hooke, 0.004998715874), {hertz, 0.00499816837375}}) {
        Simulation simulation(device(),
                              scene_with(std::string(R"(
            simulation = { model = 'grains', time_step = 4e-6, frame_time = 0.01 }
            domain = { min = [-0.1, -0.1, 0], max = [0.4, 0.1, 0.1] }
            [[material]]
            density = 2500
            friction = 0.3
            )") + law,
                                         std::format("x,y,z,vx,r\n0,0,{},1,0.005", height)));
        run_to_time(simulation, 0.05);
        EXPECT_NEAR(look_at(simulation)[0].velocity.x, 1 - 0.3 * 9.81 * 0.05, 1e-4);
        run_to_time(simulation, 0.2);
        const Seen end = look_at(simulation)[0];
        EXPECT_NEAR(end.velocity.x, 5.0 / 7, 2e-4);
        EXPECT_NEAR(end.spin.y * 0.005, 5.0 / 7, 2e-4);
        EXPECT_NEAR(end.position.x, 0.156726, 2e-5); // As in LAMMPS.
    }
}

TEST_P(Contacts, TheChuteKeepsLammpssEnergies) {
    SKIP_WITHOUT_TEST_DATA();
    Platform platform = open_platform({{.backend = GetParam()}, {}}, nullptr);
    const BenchResult result =
        bench_chute({platform, {}, 32'000, test_data() / "reference/lammps/chute.data"});
    EXPECT_TRUE(result["check"].get<bool>()) << result.dump();
}

TEST_P(Contacts, KharazsReboundsFromTenDegreesUp) {
    SKIP_WITHOUT_TEST_DATA();
    constexpr Solid glass{7e10, 0.25};
    for (const ReferenceRow& row : read_reference("kharaz_2001_kratos_digitised.csv")) {
        if (const double angle = row["theta_deg"]; row.cells.at("quantity") == "e_t_centre") {
            const double ours = tangential_restitution(
                rebound(device(), alumina, glass, 0.98, 0.092, angle), angle);
            record("kharaz", "alumina on glass", angle, ours, row["value"]);
            EXPECT_TRUE(angle < 9.5 || std::abs(ours - row["value"]) < 0.05)
                << angle << ": " << ours;
        }
    }
    for (const ReferenceRow& row : read_reference("lammps/kharaz_wall_sweep_mindlin.csv")) {
        const Seen after = rebound(device(), alumina, glass, 0.98, 0.092, row["theta_deg"]);
        EXPECT_NEAR(tangential_restitution(after, row["theta_deg"]), row["e_t_centre"], 1e-3);
        EXPECT_NEAR(after.spin.y, row["omega_rad_s"], 0.5);
    }
}

TEST_P(Contacts, ChungAndOoisElasticImpactsFollowHertz) {
    SKIP_WITHOUT_TEST_DATA();
    const auto cases = read_reference("chung_ooi_2011_parameters.csv");
    const auto answers = read_reference("chung_ooi_2011_tests1_2_hertz.csv");
    ASSERT_EQ(answers.size(), 4U);
    for (size_t i = 0; i < answers.size(); ++i) {
        const ReferenceRow& it = cases.at(i);
        const double r = it["radius_m"];
        const bool is_pair = it["test"] == 1;
        const double step = answers[i]["duration_s"] / 400;
        Simulation simulation(
            device(),
            scene_with(std::format("simulation = {{ model = 'grains', gravity = [0, 0, 0], "
                                   "time_step = {0}, frame_time = {0} }}\n"
                                   "domain = {{ min = [-{1}, -{1}, {2}], max = [{1}, {1}, {1}], "
                                   "material = 'rigid' }}\n"
                                   "material = [{{ youngs_modulus = {3}, poisson_ratio = {4}, "
                                   "density = {5}, restitution = 1 }},"
                                   "{{ name = 'rigid', youngs_modulus = 1e18, restitution = 1 }}]",
                                   step, 3 * r, is_pair ? -3 * r : 0, it["E_Pa"], it["nu"],
                                   it["density"]),
                       is_pair ? std::format("x,y,z,vz,r\n0,0,{0},-10,{0}\n0,0,-{0},10,{0}", r)
                               : std::format("x,y,z,vz,r\n0,0,{0},-0.2,{0}", r)));
        double overlap = 0;
        double force = 0;
        double duration = 0;
        for (Seen last = look_at(simulation)[0]; simulation.steps() < 420;) {
            simulation.step(1);
            const Seen now = look_at(simulation)[0];
            overlap = std::max(overlap, (is_pair ? 2 : 1) * (r - now.position.z));
            force = std::max(force, (now.velocity.z - std::exchange(last, now).velocity.z) / step /
                                        now.kind.inverse_mass);
            duration += now.position.z < r ? step : 0;
        }
        EXPECT_NEAR(overlap / answers[i]["max_overlap_m"], 1, 1e-3) << i;
        EXPECT_NEAR(force / answers[i]["max_force_N"], 1, 1e-3) << i;
        EXPECT_NEAR(duration / answers[i]["duration_s"], 1, 5e-3) << i;
    }
}

TEST_P(Contacts, ChungAndOoisReboundsKeepTheirRestitution) {
    for (const Solid ball : {alumina, {1e11, 0.25, 7000}}) {
        for (const double restitution : {0.2, 0.4, 0.6, 0.8, 1.0}) {
            const double ours = rebound(device(), ball, rigid, restitution, 0, 0).velocity.z / 3.9;
            record("restitution", ball.density == 4000 ? "alumina" : "cast iron", restitution, ours,
                   restitution);
            EXPECT_NEAR(ours, restitution, 0.01);
        }
    }
}

TEST_P(Contacts, ChungAndOoisObliqueImpacts) {
    SKIP_WITHOUT_TEST_DATA();
    for (const ReferenceRow& row : read_reference("chung_ooi_2011_test4.csv")) {
        const double angle = row["theta_deg"];
        const std::string material = row.cells.at("material");
        const Seen after =
            rebound(device(), material == "al_alloy" ? Solid{7e10, 0.33, 2700} : alumina, rigid,
                    0.98, 0.092, angle);
        if (row.cells.at("quantity") == "e_t_centre") {
            record("oblique", material, angle, tangential_restitution(after, angle), row["value"]);
            EXPECT_NEAR(tangential_restitution(after, angle), row["value"], 0.02)
                << material << angle;
        } else if (row.cells.at("quantity") == "omega_rad_s") {
            EXPECT_NEAR(after.spin.y, row["value"], 12) << material << angle;
        }
    }
}

TEST_P(Contacts, AGrazingImpactNeverGainsEnergy) {
    for (const double angle : {85.0, 87.0, 89.0, 89.5, 89.9}) {
        for (const double friction : {0.05, 0.5, 2.0}) {
            const Seen after = rebound(device(), alumina, alumina, 0.98, friction, angle, "'auto'");
            EXPECT_GT(after.velocity.z, 0) << angle;
            EXPECT_LT(glm::dot(after.velocity, after.velocity) +
                          0.4 * std::pow(0.0025 * after.spin.y, 2),
                      3.9 * 3.9);
        }
    }
}

TEST_P(Contacts, AWallActsAsAHugeGrainOfItsMaterial) {
    const auto after = [&](const std::string& obstacle) {
        Simulation simulation(device(), scene_with(R"(
            simulation = { model = 'grains', gravity = [0, 0, 0], time_step = 1e-6, frame_time = 3e-4 }
            domain = { min = [-1, -1, -2], max = [1, 1, 0.1] }
            material = [{ density = 2500, youngs_modulus = 1e8 }, { name = 'soft', youngs_modulus = 2e7, poisson_ratio = 0.45 }]
            )" + obstacle,
                                                   "x,y,z,vx,vz,r\n0,0,0.00201,0.2,-1,0.002"));
        run_to_step(simulation, 150); // Half way, where the moduli show.
        return look_at(simulation).back();
    };
    const Seen wall =
        after("[[wall]]\nmaterial = 'soft'\nplane = { point = [0, 0, 0], normal = [0, 0, 1] }");
    const Seen grain = after("[[particles]]\nmaterial = 'soft'\nradius = 1\nbox.max = [1, 1, "
                             "0]\njitter = 0\nfrozen = true");
    EXPECT_GT(wall.velocity.z, -0.8);
    EXPECT_NEAR(grain.velocity.z, wall.velocity.z, 3e-3);
    EXPECT_LT(wall.velocity.x, 0.17);
    EXPECT_NEAR(grain.velocity.x, wall.velocity.x, 2e-3);
}

} // namespace
} // namespace tumble

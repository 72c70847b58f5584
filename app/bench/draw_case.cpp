// The `draw` and `draw-lit` cases: a jittered cube of touching spheres, beside point sprites.
#include "app/bench/cases.hpp"
#include "app/bench/timing.hpp"
#include "app/frame/shot.hpp"

#include <numeric>

namespace tumble {
namespace {

constexpr glm::ivec2 picture_size{1920, 1080};
constexpr double focal_length = 1300;

render::ParticleBuffers make_cube(uint32_t count) {
    const auto side = static_cast<uint32_t>(std::lround(std::cbrt(count)));
    const float radius = 1.0F / static_cast<float>(side);
    std::vector<DrawnSphere> spheres(count);
    std::vector<Motion> motions(count);
    std::vector<uint32_t> order(count);
    std::vector<uint32_t> by_cell(count); // As a frame's sort leaves the indices.
    for (uint32_t i = 0; i < count; ++i) {
        // From front to back, the order that suits sprites best.
        const glm::vec3 site(i % side, i / side / side, side - 1 - i / side % side);
        spheres[i] = {(site + 0.5F + 0.2F * random_vector(1, i)) * (2 * radius) - 1.0F, radius};
        motions[i] = {random_vector(2, i), i};
        order[i] = i;
        by_cell[static_cast<uint32_t>(site.x) + side * static_cast<uint32_t>(site.y) +
                side * side * static_cast<uint32_t>(site.z)] = i;
    }
    render::ParticleBuffers buffers(count);
    buffers.cells.write(order.data(), count * sizeof(uint32_t));
    buffers.indices.write(by_cell.data(), count * sizeof(uint32_t));
    buffers.spheres.write(spheres.data(), count * sizeof(DrawnSphere));
    buffers.motions.write(motions.data(), count * sizeof(Motion));
    return buffers;
}

render::Shot make_shot(uint32_t count, Quality quality) {
    Scene scene = default_scene();
    // The jitter reaches past ±1, and the floor must not cut into it.
    scene.domain.min = glm::dvec3(-1.05);
    scene.domain.max = glm::dvec3(1.05);
    FrameFacts facts;
    facts.radii = glm::vec2(static_cast<float>(1 / std::cbrt(count)));
    render::Shot shot = shot_of(scene, facts, picture_size, quality);
    shot.camera = {.distance = 3.6,
                   .yaw = -std::atan2(0.6, 0.8),
                   .pitch = std::atan2(0.39, 0.92),
                   .field_of_view = 2 * std::atan(picture_size.y / 2.0 / focal_length)};
    return shot;
}

/// History only predicts, so each timed picture follows a different one.
double time_after(render::Renderer& renderer, const render::ParticleBuffers& cube,
                  const render::Shot& before, const render::Shot& shot) {
    const auto draw = [&](const render::Shot& which) {
        renderer.draw(cube, which);
        glFinish();
    };
    return median_microseconds([&] { draw(before); }, [&] { draw(shot); });
}

BenchResult time_ours(render::Renderer& renderer, const render::ParticleBuffers& cube,
                      const render::Shot& shot) {
    render::Shot turned = shot;
    turned.camera.yaw += glm::radians(1.0);
    render::Shot empty = shot;
    empty.cut = {0, 0, 0, -1};
    return {{"us", time_after(renderer, cube, turned, shot)},
            {"first_picture_us", time_after(renderer, cube, empty, shot)}};
}

/// Whether a sphere covers each pixel, from the bottom row up.
std::vector<bool> coverage(const render::Texture& texture, GLenum format, GLenum type,
                           GLuint empty) {
    std::vector<GLuint> texels(static_cast<size_t>(texture.size().x) * texture.size().y);
    glGetTextureImage(texture.id(), 0, format, type, static_cast<GLsizei>(4 * texels.size()),
                      texels.data());
    std::vector<bool> covered;
    covered.reserve(texels.size());
    for (const GLuint texel : texels) {
        covered.push_back(texel != empty);
    }
    return covered;
}

struct SpriteRun {
    double microseconds;
    std::vector<bool> covered;
};

SpriteRun time_sprites(const render::ParticleBuffers& cube, const render::Shot& shot,
                       bool true_depth) {
    const render::Program program({"sprite.vert", "sprite.frag"},
                                  true_depth ? "#define TRUE_DEPTH" : "");
    const render::Texture colour(picture_size, GL_RGBA8);
    const render::Texture depth(picture_size, GL_DEPTH_COMPONENT32F);
    const render::Framebuffer framebuffer(colour, &depth);
    GLuint id = 0;
    glCreateVertexArrays(1, &id);
    const render::Name vertices(id, [](GLuint it) { glDeleteVertexArrays(1, &it); });
    glVertexArrayVertexBuffer(id, 0, cube.spheres.id(), 0, sizeof(DrawnSphere));
    glEnableVertexArrayAttrib(id, 0);

    program.use();
    const glm::mat4 to_eye = shot.camera.to_eye();
    glUniformMatrix4fv(0, 1, GL_FALSE, &to_eye[0][0]);
    glUniform3f(1, picture_size.x, picture_size.y, focal_length);
    glBindVertexArray(id);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
    glViewport(0, 0, picture_size.x, picture_size.y);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_PROGRAM_POINT_SIZE);
    const double time =
        median_microseconds([] {},
                            [&] {
                                glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
                                glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(cube.count));
                                glFinish();
                            });
    glDisable(GL_DEPTH_TEST);
    return {time, coverage(colour, GL_RGBA, GL_UNSIGNED_BYTE, 0)};
}

double share_differing(const std::vector<bool>& ours, const std::vector<bool>& theirs) {
    const int differing = std::inner_product(ours.begin(), ours.end(), theirs.begin(), 0,
                                             std::plus(), std::not_equal_to());
    return differing / static_cast<double>(std::count(theirs.begin(), theirs.end(), true));
}

} // namespace

BenchResult bench_draw(const BenchSetup& setup) {
    const render::ParticleBuffers cube = make_cube(setup.particles);
    const render::Shot shot = make_shot(setup.particles, Quality::low);
    render::Renderer renderer;
    BenchResult result = time_ours(renderer, cube, shot);
    const std::vector<bool> ours =
        coverage(renderer.visibility().depths(), GL_RED_INTEGER, GL_UNSIGNED_INT, render::no_depth);

    const SpriteRun flat = time_sprites(cube, shot, false);
    const SpriteRun deep = time_sprites(cube, shot, true);
    render::check_gl("drawing the benchmark");
    result["flat_sprites_us"] = flat.microseconds;
    result["depth_sprites_us"] = deep.microseconds;
    result["covered_share"] = static_cast<double>(std::count(ours.begin(), ours.end(), true)) /
                              static_cast<double>(ours.size());
    result["differs_from_flat_sprites"] = share_differing(ours, flat.covered);
    result["differs_from_depth_sprites"] = share_differing(ours, deep.covered);
    result["check"] = share_differing(ours, deep.covered) <= 0.001;
    return result;
}

BenchResult bench_draw_lit(const BenchSetup& setup) {
    render::Renderer renderer;
    return time_ours(renderer, make_cube(setup.particles),
                     make_shot(setup.particles, default_scene().look.quality));
}

} // namespace tumble

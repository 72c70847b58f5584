// The compute rasteriser against a ray tracer that tries every sphere at every pixel.
#include "render/context.hpp"
#include "render/readback.hpp"
#include "render/renderer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace tumble::render {
namespace {

class Drawing : public testing::Test {
protected:
    /// The slots run through the particles backwards, so drawing must go through the indices.
    static ParticleBuffers upload(std::vector<glm::vec4> spheres) {
        std::vector<GLuint> indices(spheres.size());
        std::iota(indices.rbegin(), indices.rend(), 0U);
        std::vector<glm::uvec4> motions;
        for (GLuint id = 0; id < spheres.size(); ++id) {
            motions.emplace_back(0, 0, 0, id);
            // Two materials, in turn.
            spheres[id].w =
                std::bit_cast<float>((std::bit_cast<GLuint>(spheres[id].w) & ~31U) | id % 2);
        }
        ParticleBuffers buffers(static_cast<GLuint>(spheres.size()));
        buffers.cells.write(indices.data(), 4 * spheres.size());
        buffers.indices.write(indices.data(), 4 * spheres.size());
        buffers.spheres.write(spheres.data(), 16 * spheres.size());
        buffers.motions.write(motions.data(), 16 * spheres.size());
        return buffers;
    }

    static std::vector<glm::vec4> cloud(int count, float smallest, float largest) {
        std::mt19937 random(count);
        std::uniform_real_distribution<float> any(-1, 1);
        std::uniform_real_distribution<float> size(smallest, largest);
        std::vector<glm::vec4> spheres(count);
        std::ranges::generate(spheres, [&] {
            return glm::vec4{any(random), any(random), any(random), size(random)};
        });
        return spheres;
    }

    static Shot shot_from(double distance, double yaw = 0.5) {
        Shot shot;
        shot.size = {203, 149};
        shot.camera = {.distance = distance, .yaw = yaw, .pitch = 0.4, .field_of_view = 1};
        shot.half_box = glm::vec3(1.5);
        shot.typical_radius = 0.01F;
        shot.colour_map.fill({0.9, 0.6, 0.2, 1});
        return shot;
    }

    std::vector<GLuint> texels(const Texture& texture) {
        std::vector<GLuint> values(static_cast<size_t>(texture.size().x) * texture.size().y);
        glGetTextureImage(texture.id(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT,
                          static_cast<GLsizei>(4 * values.size()), values.data());
        return values;
    }

    /// `shown` says which particles should be drawn.
    template <class Shown>
    void expect_ray_traced(const std::vector<glm::vec4>& spheres, const Shot& shot, Shown shown) {
        renderer_.draw(upload(spheres), shot);
        const std::vector<GLuint> owners = texels(renderer_.visibility().owners());
        const std::vector<GLuint> depths = texels(renderer_.visibility().depths());
        int covered = 0;
        int wrong = 0;
        for (int pixel = 0; pixel < shot.size.x * shot.size.y; ++pixel) {
            const glm::ivec2 from_top(pixel % shot.size.x, shot.size.y - 1 - pixel / shot.size.x);
            const glm::dvec3 ray = shot.camera.ray(glm::dvec2(from_top) + 0.5, shot.size);
            GLuint owner = ~0U;
            double nearest = 1e30;
            for (GLuint id = 0; id < spheres.size(); ++id) {
                const glm::dvec3 centre = glm::dvec3(spheres[id]) - shot.camera.eye();
                const double a = glm::dot(ray, ray);
                const double b = glm::dot(ray, centre);
                const double square =
                    b * b - a * (glm::dot(centre, centre) - spheres[id].w * spheres[id].w);
                const double depth = square < 0 ? -1 : (b - std::sqrt(square)) / a;
                if (depth > 0 && depth < nearest && shown(id)) {
                    nearest = depth;
                    owner = static_cast<GLuint>(spheres.size()) - 1 - id;
                }
            }
            covered += owner != ~0U ? 1 : 0;
            const bool deep_enough =
                owner == ~0U || std::abs(std::bit_cast<float>(depths[pixel]) - nearest) < 1e-3;
            wrong += owners[pixel] == owner && deep_enough ? 0 : 1;
        }
        EXPECT_GT(covered, 2000);
        EXPECT_LE(wrong, 3) << "only rounding at an edge may differ";
    }

    void expect_ray_traced(const std::vector<glm::vec4>& spheres, const Shot& shot) {
        expect_ray_traced(spheres, shot, [](GLuint /*id*/) { return true; });
    }

    std::unique_ptr<Context> context_ = open_headless_context();
    Renderer renderer_;
};

TEST_F(Drawing, MatchesRayTracingWhateverWasDrawnBefore) {
    const std::vector<glm::vec4> spheres = cloud(1500, 0.04F, 0.15F);
    for (const auto& [distance, yaw] :
         {std::pair(3.0, 0.5), {3.0, 0.5}, {3.0, 0.55}, {5.0, 2.0}, {2.2, -2.0}}) {
        expect_ray_traced(spheres, shot_from(distance, yaw));
    }
}

TEST_F(Drawing, MatchesRayTracingFromInsideThePile) {
    for (const double distance : {0.0, 0.3, 0.9}) {
        expect_ray_traced(cloud(800, 0.03F, 0.12F), shot_from(distance));
    }
}

TEST_F(Drawing, ASphereMayFillThePicture) {
    expect_ray_traced({{0, 0, 0, 1}}, shot_from(1.05));
    EXPECT_EQ(std::ranges::count(texels(renderer_.visibility().owners()), 0U), 203 * 149);
}

TEST_F(Drawing, ASubPixelSphereNeverVanishes) {
    for (const glm::vec4& sphere : cloud(40, 1e-5F, 1e-4F)) {
        renderer_.draw(upload({sphere}), shot_from(6));
        const auto covered = std::ranges::count(texels(renderer_.visibility().owners()), 0U);
        EXPECT_TRUE(covered >= 1 && covered <= 4) << covered;
    }
}

TEST_F(Drawing, TheCutAndHiddenMaterialsRemoveWholeSpheres) {
    const std::vector<glm::vec4> spheres = cloud(1200, 0.05F, 0.1F);
    Shot shot = shot_from(3);
    shot.cut = {0, -1, 0, 0.2};
    shot.hidden_materials = 2;
    expect_ray_traced(spheres, shot,
                      [&](GLuint id) { return spheres[id].y >= -0.2F && id % 2 == 0; });
}

TEST_F(Drawing, PickingNamesTheSphereUnderAPixel) {
    const ParticleBuffers buffers =
        upload({{0, 0, 0.8, 0.2}, {0.5, 0, -0.5, 0.2}, {-1, 0, 0, 0.2}});
    Shot shot = shot_from(4);
    for (const bool anti_aliasing : {false, true}) {
        shot.anti_aliasing = anti_aliasing;
        renderer_.draw(buffers, shot);
        EXPECT_EQ(renderer_.pick(buffers, shot.camera.project({0.5, 0, -0.5}, shot.size))
                      .value_or(Hit{})
                      .id,
                  1U);
        EXPECT_FALSE(renderer_.pick(buffers, {2, 2}));
        EXPECT_FALSE(renderer_.pick(buffers, {-2, 5000}));
    }
}

TEST_F(Drawing, ASphereShadowsTheFloorAlongTheLightAndNowhereElse) {
    const ParticleBuffers buffers = upload({{0, 0, -0.3, 0.35}});
    Shot shot = shot_from(6);
    shot.size *= 2;
    shot.camera.pitch = 1.0;
    const auto brightness = [&](bool occlusion, glm::dvec3 point) {
        shot.occlusion = occlusion;
        renderer_.draw(buffers, shot);
        const glm::ivec2 pixel = shot.camera.project(point, shot.size);
        return static_cast<double>(read_image(renderer_.picture()).at(pixel.x, pixel.y).g);
    };
    // The light is 54° up, and 32° to the left of looking along y.
    const double run = 1.2 / std::tan(glm::radians(54.0));
    const glm::dvec3 shadow(run * std::sin(glm::radians(32.0)), run * std::cos(glm::radians(32.0)),
                            -1.5);
    EXPECT_LT(brightness(true, shadow), 0.8 * brightness(false, shadow));
    EXPECT_GT(brightness(true, {1, -1, -1.5}), 0.99 * brightness(false, {1, -1, -1.5}));
}

TEST_F(Drawing, NoParticlesStillGivesAPicture) {
    Shot shot = shot_from(5);
    shot.occlusion = true;
    shot.cell_size = glm::vec3(0.1F);
    renderer_.draw(upload({}), shot);
    const Image image = read_image(renderer_.picture());
    EXPECT_GT(image.at(100, 130).b, image.at(100, 0).b + 20)
        << "the floor is lighter than the backdrop";
}

TEST_F(Drawing, ASolidWallHidesWhatIsBehindItAndASeeThroughOneDoesNot) {
    auto mesh = std::make_shared<WallMesh>();
    for (const glm::vec3 corner : {glm::vec3(-40, 0, -20), {40, 0, -20}, {0, 0, 40}}) {
        mesh->vertices.push_back({corner, {0, 1, 0}});
    }
    mesh->triangle_vertices = 3;
    const std::vector<glm::vec4> spheres{{-0.5, -0.6, 0, 0.3}, {0.5, 0.6, 0, 0.3}};
    const ParticleBuffers buffers = upload(spheres);
    Shot shot = shot_from(4, 0);
    for (const float opacity : {1.0F, 0.4F}) {
        shot.walls = {{mesh, glm::mat4(1), glm::vec3(0.5), opacity}};
        renderer_.draw(buffers, shot);
        const auto seen = [&](glm::vec4 sphere) {
            const glm::ivec2 pixel = shot.camera.project(glm::dvec3(sphere), shot.size);
            return renderer_.pick(buffers, pixel).has_value();
        };
        EXPECT_TRUE(seen(spheres[0]));
        EXPECT_EQ(seen(spheres[1]), opacity < 1);
    }
}

} // namespace
} // namespace tumble::render

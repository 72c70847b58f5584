#include "render/renderer.hpp"

#include <algorithm>
#include <bit>
#include <format>

namespace tumble::render {
namespace {

constexpr int shadow_side = 2048;

/// The `Look` block of shaders/stage.glsl.
struct Look {
    glm::mat4 to_light;
    glm::vec4 ball;
    glm::vec3 half_box;
    float edge_width;
    glm::vec3 light;
    float light_focal;
    glm::vec3 cell_size;
    GLuint field;
    float field_min;
    float field_scale;
    float typical_radius;
    GLuint has_tint;
    alignas(16) std::array<glm::vec4, 9> colour_map;
    std::array<glm::vec4, 32> material_colours;
    std::array<glm::vec4, max_walls> wall_colours;
};

bool has_tint(const Shot& shot) {
    return std::ranges::any_of(shot.walls, [](const DrawnWall& it) { return it.opacity < 1; });
}

int samples_per_side(const Shot& shot) { return shot.anti_aliasing ? 2 : 1; }

/// High up, and to the left of the default camera.
Camera light_for(const Shot& shot) {
    return {.distance = 1.1 * glm::length(shot.half_box),
            .yaw = glm::radians(-32.0),
            .pitch = glm::radians(54.0)};
}

/// Leaves a border that no sphere reaches, which taps beyond the map repeat.
float light_focal(const Shot& shot) { return 0.49F * shadow_side / glm::length(shot.half_box); }

Look look_for(const Shot& shot) {
    const Camera light = light_for(shot);
    const float span = shot.field_range.y - shot.field_range.x;
    const float line = std::max(1.0F, static_cast<float>(shot.size.y) / 900);
    std::array<glm::vec4, max_walls> wall_colours{};
    std::ranges::transform(shot.walls, wall_colours.begin(),
                           [](const DrawnWall& it) { return glm::vec4(it.colour, 1); });
    return {.to_light = light.to_eye(),
            .ball = shot.ball,
            .half_box = shot.half_box,
            .edge_width = shot.box_edges ? line * static_cast<float>(samples_per_side(shot)) : 0,
            .light = -light.forward(),
            .light_focal = light_focal(shot),
            .cell_size = shot.cell_size.value_or(glm::vec3(1)),
            .field = shot.field,
            .field_min = shot.field_range.x,
            .field_scale = span != 0 ? 1 / span : 0,
            .typical_radius = shot.typical_radius,
            .has_tint = has_tint(shot) ? 1U : 0U,
            .colour_map = shot.colour_map,
            .material_colours = shot.material_colours,
            .wall_colours = wall_colours};
}

GLuint read_texel(const Texture& texture, glm::ivec2 at) {
    GLuint value = 0;
    glGetTextureSubImage(texture.id(), 0, at.x, at.y, 0, 1, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT,
                         sizeof(value), &value);
    return value;
}

template <class T> T read_element(const Buffer& buffer, size_t index) {
    T value{};
    buffer.read(&value, sizeof(T), index * sizeof(T));
    return value;
}

} // namespace

const Program& Renderer::shader_for(const Shot& shot) {
    std::optional<Program>& shader = shaders_.at((shot.surface ? 4 : 0) + (shot.occlusion ? 2 : 0) +
                                                 (shot.anti_aliasing ? 1 : 0));
    if (!shader) {
        shader = Program({"shade.comp"},
                         std::format("#define SAMPLES {}\n{}\n{}", samples_per_side(shot),
                                     shot.occlusion ? "#define OCCLUSION" : "",
                                     shot.surface ? "#define BEHIND" : ""));
    }
    return *shader;
}

void Renderer::draw_shadows(View view, const Shot& shot) {
    Visibility& shadow = shadow_ ? *shadow_ : shadow_.emplace(Visibility::Use::shadow);
    view.to_eye = light_for(shot).to_eye();
    view.size = glm::vec2(shadow_side);
    view.focal = light_focal(shot);
    shadow.draw(view, [&] {
        if (!shot.walls.empty()) {
            walls_.value().draw_shadows(view.size);
        }
    });
    shadow.depths().bind_sampler(4);
}

void Renderer::draw_solids(Visibility& visibility, const View& view, const Shot& shot,
                           const Texture& into) {
    if (shot.occlusion) {
        draw_shadows(view, shot);
    }
    if (shot.walls.empty()) {
        visibility.draw(view);
    } else {
        WallPainter& walls = walls_.value();
        visibility.draw(view, [&] { walls.draw_depths(view.size); });
        walls.draw_owners(view.size);
        if (has_tint(shot)) {
            walls.draw_tint(view.size).bind_sampler(5);
        }
    }
    visibility.owners().bind_sampler(3);
    into.bind_image(3);
    shader_for(shot).use();
    dispatch_pixels(shot.size, {16, 8});
}

void Renderer::draw_liquid(const View& view, const Shot& shot) {
    LiquidPainter& liquid = liquid_ ? *liquid_ : liquid_.emplace();
    View empty = view;
    empty.count = 0;
    draw_solids(behind_ ? *behind_ : behind_.emplace(Visibility::Use::camera), empty, shot,
                liquid.behind(shot.size));
    View swollen = view;
    swollen.as_liquid = 1;
    camera_.draw(swollen);
    if (has_tint(shot)) {
        walls_.value().draw_tint(view.size).bind_sampler(5);
    }
    picture().bind_image(3);
    liquid.draw(camera_, view.count, 2.0F * shot.half_box, shot.typical_radius, shot.occlusion);
}

void Renderer::draw(const ParticleBuffers& particles, const Shot& shot) {
    if (!target_ || target_->picture.size() != shot.size) {
        target_.emplace(shot.size);
    }
    if (!look_) {
        look_.emplace(sizeof(Look), nullptr, GL_DYNAMIC_DRAW);
    }
    particles.bind();
    const glm::ivec2 samples = shot.size * samples_per_side(shot);
    const View view{.to_eye = shot.camera.to_eye(),
                    .cut = shot.cut,
                    .size = samples,
                    .focal = static_cast<float>(shot.camera.focal(samples.y)),
                    .near_depth = 0.05F * shot.typical_radius,
                    .count = particles.count,
                    .hidden_materials = shot.hidden_materials};

    const Look look = look_for(shot);
    look_->write(&look, sizeof(look));
    look_->bind_uniform(1);
    if (!shot.walls.empty()) {
        (walls_ ? *walls_ : walls_.emplace()).take(shot.walls);
    }
    if (shot.surface) {
        draw_liquid(view, shot);
    } else {
        draw_solids(camera_, view, shot, picture());
    }

    if (shot.cell_size) {
        if (!cells_) {
            cells_ = Program({"cells.comp"});
        }
        glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
        cells_->use();
        dispatch_items(particles.count);
    }
    glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
}

size_t Renderer::bytes() const {
    return camera_.bytes() + (shadow_ ? shadow_->bytes() : 0) + (behind_ ? behind_->bytes() : 0) +
           (liquid_ ? liquid_->bytes() : 0) + (target_ ? target_->picture.bytes() : 0);
}

void Renderer::present(GLuint framebuffer, glm::ivec2 corner, glm::ivec2 size) const {
    const glm::ivec2 own = picture().size();
    glBlitNamedFramebuffer(target_.value().framebuffer.id(), framebuffer, 0, 0, own.x, own.y,
                           corner.x, corner.y, corner.x + size.x, corner.y + size.y,
                           GL_COLOR_BUFFER_BIT, own == size ? GL_NEAREST : GL_LINEAR);
}

std::optional<Hit> Renderer::pick(const ParticleBuffers& particles, glm::ivec2 pixel) const {
    if (!target_) {
        return std::nullopt;
    }
    const glm::ivec2 size = picture().size();
    if (glm::clamp(pixel, glm::ivec2(0), size - 1) != pixel) {
        return std::nullopt;
    }
    const glm::ivec2 at =
        glm::ivec2(pixel.x, size.y - 1 - pixel.y) * (camera_.depths().size() / size);
    const GLuint slot = read_texel(camera_.owners(), at);
    if (slot >= particles.count) {
        return std::nullopt;
    }
    const auto particle = read_element<GLuint>(particles.indices, slot);
    const auto motion = read_element<glm::uvec4>(particles.motions, particle);
    return Hit{.id = motion.w,
               .cell = read_element<GLuint>(particles.cells, slot),
               .sphere = read_element<glm::vec4>(particles.spheres, particle),
               .velocity = glm::uintBitsToFloat(glm::uvec3(motion)),
               .depth = std::bit_cast<float>(read_texel(camera_.depths(), at))};
}

} // namespace tumble::render

#include "app/frame/shot.hpp"

namespace tumble {
namespace {

/// Nine even samples of each map, from Matplotlib: viridis, plasma and inferno by Nathaniel Smith,
/// Stéfan van der Walt and Eric Firing (CC0); cividis by Nuñez, Anderton and Renslow.
constexpr std::array<std::array<uint32_t, 9>, 4> colour_maps{{
    {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962, 0xaddc30, 0xfde725},
    {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540, 0xfdc527, 0xf0f921},
    {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09, 0xf9cb35, 0xfcffa4},
    {0x00224e, 0x1a386f, 0x434e6c, 0x61656f, 0x7d7c78, 0x9b9476, 0xbcae6c, 0xdec958, 0xfee838},
}};

constexpr std::array<uint32_t, 8> palette{0xf2a640, 0x3f9be0, 0xe2574c, 0x4fc08d,
                                          0xf0e6d2, 0xa77bd9, 0xe884b8, 0x8a949e};

glm::vec4 from_hex(uint32_t rgb) {
    return glm::vec4(rgb >> 16U, (rgb >> 8U) & 255U, rgb & 255U, 255) / 255.0F;
}

std::optional<ColourScale> automatic_scale(const Scene& scene, const FrameFacts& facts) {
    const double speed = std::max(expected_top_speed(scene) / 2, 1e-9);
    switch (scene.look.colour_by) {
    case ColourBy::speed:
        return ColourScale{0, speed, "m/s"};
    case ColourBy::vx:
    case ColourBy::vy:
    case ColourBy::vz:
        return ColourScale{-speed, speed, "m/s"};
    case ColourBy::height:
        return ColourScale{scene.domain.min.z, scene.domain.max.z, "m"};
    case ColourBy::radius:
        return ColourScale{0, facts.radii.y, "m"};
    case ColourBy::pressure:
        // Of a column half as tall as the fall that gives the top speed.
        return ColourScale{0, density_of(scene, scene.materials[0]) * speed * speed, "Pa"};
    case ColourBy::id:
        return ColourScale{0, static_cast<double>(facts.next_id), ""};
    default:
        return std::nullopt;
    }
}

std::vector<render::DrawnWall> drawn_walls(const Scene& scene, const FrameFacts& facts,
                                           glm::dvec3 eye) {
    constexpr double see_through = 0.25;
    std::vector<render::DrawnWall> walls;
    for (size_t i = 0; i < facts.walls.size(); ++i) {
        const Wall& wall = scene.walls.at(i);
        const auto& [mesh, pose, offset, hides_nothing] = facts.walls[i];
        const bool solid = wall.plane_normal ? glm::dot(pose.to_own(eye) - wall.plane_point.value(),
                                                        *wall.plane_normal) > 0
                                             : hides_nothing;
        const double opacity = wall.opacity.value_or(solid ? 1 : see_through);
        glm::dmat4 to_world(pose.turn);
        to_world[3] = glm::dvec4(pose.pivot - middle_of(scene), 1);
        if (mesh && pose.present && opacity > 0) {
            walls.push_back({mesh, to_world, wall.colour, static_cast<float>(opacity)});
        }
    }
    return walls;
}

} // namespace

render::Camera camera_of(const Scene& scene, glm::ivec2 size) {
    const CameraSettings& it = scene.camera;
    const double field_of_view = glm::radians(it.field_of_view);
    const double narrow_slope = std::tan(field_of_view / 2) * std::min(1.0, 1.0 * size.x / size.y);
    const double bounding_radius = glm::distance(scene.domain.min, scene.domain.max) / 2;
    return {.target = it.target.value_or(middle_of(scene)) - middle_of(scene),
            .distance = it.distance.value_or(bounding_radius / std::sin(std::atan(narrow_slope))),
            .yaw = glm::radians(it.yaw),
            .pitch = glm::radians(it.pitch),
            .field_of_view = field_of_view};
}

std::optional<ColourScale> colour_scale(const Scene& scene, const FrameFacts& facts) {
    std::optional<ColourScale> scale = automatic_scale(scene, facts);
    if (scale) {
        scale->min = scene.look.colour_min.value_or(scale->min);
        scale->max = scene.look.colour_max.value_or(scale->max);
    }
    return scale;
}

render::Shot shot_of(const Scene& scene, const FrameFacts& facts, glm::ivec2 size,
                     Quality quality) {
    const LookSettings& look = scene.look;
    const glm::dvec3 middle = middle_of(scene);
    render::Shot shot;
    shot.size = size;
    shot.camera = camera_of(scene, size);
    shot.occlusion = quality != Quality::low;
    shot.anti_aliasing = quality == Quality::high;
    shot.half_box = scene.domain.max - middle;
    shot.box_edges = look.box;
    shot.ball = glm::dvec4(facts.ball.centre - middle, facts.ball.radius);
    shot.typical_radius = std::sqrt(facts.radii.x * facts.radii.y);
    shot.walls = drawn_walls(scene, facts, shot.camera.eye() + middle);
    if (look.cells) {
        shot.cell_size = facts.cell_size;
    }
    if (look.cut && glm::length(look.cut_normal) > 0) {
        shot.cut = glm::dvec4(glm::normalize(look.cut_normal), look.cut_offset);
    }

    const bool is_liquid = scene.simulation.model == Model::liquid;
    shot.surface = is_liquid && look.surface;
    // Only a liquid has a pressure to show.
    shot.field = static_cast<GLuint>(
        look.colour_by == ColourBy::pressure && !is_liquid ? ColourBy::material : look.colour_by);
    if (const std::optional<ColourScale> scale = colour_scale(scene, facts)) {
        const double origin = look.colour_by == ColourBy::height ? middle.z : 0;
        shot.field_range = glm::dvec2(scale->min, scale->max) - origin;
        if (look.colour_by == ColourBy::pressure) {
            shot.field_range /=
                make_liquid_law(scene, facts.radii.y).modulus * DrawnFields::widest_strain;
        }
    }
    std::ranges::transform(colour_maps.at(static_cast<size_t>(look.colour_map)),
                           shot.colour_map.begin(), from_hex);
    for (size_t i = 0; i < scene.materials.size(); ++i) {
        const Material& material = scene.materials[i];
        shot.material_colours.at(i) = material.colour ? glm::vec4(*material.colour, 1)
                                                      : from_hex(palette[i % palette.size()]);
        if (is_liquid) {
            const LiquidPreset preset = preset_of(material);
            shot.material_colours.at(i) = glm::dvec4(material.colour.value_or(preset.colour),
                                                     material.clarity.value_or(preset.clarity));
        }
        shot.hidden_materials |= material.visible ? 0U : 1U << i;
    }
    return shot;
}

} // namespace tumble

#include "app/regression/image_difference.hpp"

#include <algorithm>
#include <format>

namespace tumble {
namespace {

constexpr int channel_tolerance = 10; ///< Of 255; a pixel that is further off differs.
constexpr int patch_side = 5;
constexpr int patch_tolerance = 11; ///< Of 25: an edge that moves a pixel changes up to ten.
constexpr double share_tolerance = 0.01;
constexpr double mean_tolerance = 3; ///< Of 255.

struct Patch {
    int differing = 0;
    glm::ivec2 centre{0};
};

/// The square with the most marks, by running sums down columns and then along the row.
Patch worst_patch(const std::vector<bool>& marks, glm::ivec2 size) {
    const auto mark = [&](int x, int y) {
        return y >= 0 && marks[static_cast<size_t>(y) * size.x + x] ? 1 : 0;
    };
    Patch worst;
    std::vector<int> columns(size.x);
    for (int y = 0; y < size.y; ++y) {
        int sum = 0;
        for (int x = 0; x < size.x; ++x) {
            columns[x] += mark(x, y) - mark(x, y - patch_side);
            sum += columns[x] - (x >= patch_side ? columns[x - patch_side] : 0);
            if (sum > worst.differing) {
                worst = {sum, glm::max(glm::ivec2(x, y) - patch_side / 2, 0)};
            }
        }
    }
    return worst;
}

} // namespace

ImageDifference compare_images(const render::Image& expected, const render::Image& actual) {
    if (expected.size != actual.size) {
        return {false,
                std::format("the sizes differ: {}x{} and {}x{}", expected.size.x, expected.size.y,
                            actual.size.x, actual.size.y),
                render::Image(expected.size, {255, 40, 40, 255})};
    }
    render::Image picture(expected.size);
    std::vector<bool> marks(expected.pixels.size());
    double total = 0;
    for (size_t i = 0; i < marks.size(); ++i) {
        const glm::ivec3 colour = expected.pixels[i];
        const glm::ivec3 apart = glm::abs(colour - glm::ivec3(actual.pixels[i]));
        const int furthest = std::max({apart.r, apart.g, apart.b});
        const int grey = (colour.r + colour.g + colour.b) / 8;
        total += furthest;
        marks[i] = furthest > channel_tolerance;
        picture.pixels[i] = marks[i]
                                ? glm::u8vec4(255, 40, 40, 255)
                                : glm::u8vec4(grey + 8 * furthest, grey + 8 * furthest, grey, 255);
    }
    const auto pixels = static_cast<double>(marks.size());
    const auto differing = std::count(marks.begin(), marks.end(), true);
    const double share = static_cast<double>(differing) / pixels;
    const Patch patch = worst_patch(marks, expected.size);

    std::string summary =
        std::format("{} pixels differ ({:.3f}%, limit {}%); mean difference {:.2f} (limit {})",
                    differing, 100 * share, 100 * share_tolerance, total / pixels, mean_tolerance);
    if (differing > 0) {
        summary += std::format("; at most {} in a {}x{} patch (limit {}), at x = {}, y = {}",
                               patch.differing, patch_side, patch_side, patch_tolerance,
                               patch.centre.x, patch.centre.y);
    }
    return {patch.differing <= patch_tolerance && share <= share_tolerance &&
                total / pixels <= mean_tolerance,
            std::move(summary), std::move(picture)};
}

} // namespace tumble

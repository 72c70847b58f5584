#include "app/regression/image_difference.hpp"

#include <gtest/gtest.h>

#include <random>

namespace tumble {
namespace {

/// A gradient with one disc, ten pixels wide, that is a little lighter.
render::Image picture(glm::ivec2 disc) {
    render::Image image({640, 360});
    for (int y = 0; y < image.size.y; ++y) {
        for (int x = 0; x < image.size.x; ++x) {
            const int lift = glm::distance(glm::vec2(x, y), glm::vec2(disc)) < 5 ? 30 : 0;
            image.at(x, y) = {40 + x / 4 + lift, 40 + y / 4 + lift, 90, 255};
        }
    }
    return image;
}

TEST(ImageDifference, RoundingAndScatteredEdgePixelsPass) {
    std::mt19937 random(1);
    render::Image noisy = picture({100, 100});
    for (glm::u8vec4& pixel : noisy.pixels) {
        pixel.g += static_cast<int>(random() % 5) - 2;
        pixel.r = random() % 300 == 0 ? 255 : pixel.r;
    }
    EXPECT_TRUE(compare_images(picture({100, 100}), noisy).alike);
}

TEST(ImageDifference, OneMisplacedSphereFailsWhereverItIs) {
    for (const glm::ivec2 from : {glm::ivec2(100, 100), {5, 5}, {625, 354}}) {
        for (const int shift : {4, 10}) {
            const ImageDifference result =
                compare_images(picture(from), picture(from + glm::ivec2(shift, 0)));
            EXPECT_FALSE(result.alike) << result.summary;
            EXPECT_EQ(result.picture.at(from.x - 3, from.y), glm::u8vec4(255, 40, 40, 255));
        }
    }
}

TEST(ImageDifference, ASlightTintOverEverythingFails) {
    render::Image tinted = picture({100, 100});
    for (glm::u8vec4& pixel : tinted.pixels) {
        pixel.b += 6;
    }
    EXPECT_FALSE(compare_images(picture({100, 100}), tinted).alike);
}

TEST(ImageDifference, DifferentSizesFail) {
    EXPECT_FALSE(compare_images(render::Image({4, 6}), render::Image({6, 4})).alike);
}

} // namespace
} // namespace tumble

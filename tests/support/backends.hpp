// Fixtures that run a test once on each back end, with a visible skip where there is no card.
#pragma once

#include "sim/device/backends.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

/// With TUMBLE_REQUIRE_GPU set, a missing card fails the test instead.
#define SKIP_WITHOUT_CUDA()                                                                        \
    if (const CudaSurvey survey = survey_cuda(); survey.cards.empty()) {                           \
        ASSERT_EQ(std::getenv("TUMBLE_REQUIRE_GPU"), nullptr) << survey.problem;                   \
        GTEST_SKIP() << survey.problem;                                                            \
    }

/// For a fixture derived from `BackendTest`.
#define INSTANTIATE_ON_EACH_BACKEND(Suite)                                                         \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Backend::cpu, Backend::cuda),                \
                             [](const auto& it) { return std::string(name_of(it.param)); })

/// Declares a fixture for TEST_P.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name.
#define ON_EACH_BACKEND(Suite)                                                                     \
    using Suite = BackendTest;                                                                     \
    INSTANTIATE_ON_EACH_BACKEND(Suite)
// NOLINTEND(bugprone-macro-parentheses)

namespace tumble {

class BackendTest : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (GetParam() == Backend::cuda) {
            SKIP_WITHOUT_CUDA();
        }
    }

    Device& device() {
        if (!device_) {
            device_ = open_device({.backend = GetParam()}).device;
        }
        return *device_;
    }

private:
    std::unique_ptr<Device> device_;
};

} // namespace tumble

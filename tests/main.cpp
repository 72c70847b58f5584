// Runs the tests with OpenGL's debug output on, so that any message fails the test that caused it.
#include <gtest/gtest.h>

#include <cstdlib>

int main(int count, char** words) {
    setenv("TUMBLE_GL_DEBUG", "1", 1); // NOLINT(concurrency-mt-unsafe): there is one thread so far.
    testing::InitGoogleTest(&count, words);
    return RUN_ALL_TESTS();
}

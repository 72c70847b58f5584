// A progress bar that shows only when the error stream is a terminal.
#pragma once

#include <memory>
#include <ostream>

namespace tumble {

class Progress {
public:
    explicit Progress(std::ostream& stream);
    /// Wipes the bar off its line.
    ~Progress();

    /// From 0 to 1. Cheap enough for every frame.
    void update(double done);

private:
    struct Bar;
    std::unique_ptr<Bar> bar_;
};

} // namespace tumble

// Pipes pictures to the user's ffmpeg. No shell is involved.
#pragma once

#include "app/io/files.hpp"
#include "render/image.hpp"

#include <reproc++/reproc.hpp>

namespace tumble {

class Video {
public:
    /// The extension picks the format. Throws `InputError` if there is no ffmpeg on the PATH.
    /// `is_stopping` says whether the user has interrupted the run.
    Video(const fs::path& path, glm::ivec2 size, double frame_time,
          std::function<bool()> is_stopping);

    // These throw `RunError`. Until `finish` succeeds, an earlier file of that name is untouched.
    void add(const render::Image& image);
    void finish();

private:
    void end();

    std::function<bool()> is_stopping_;
    bool ended_ = false;
    Draft draft_;
    reproc::process ffmpeg_; ///< After the draft, so that it ends before that is removed.
};

} // namespace tumble

// The modal dialogs: a question, a file to choose, the gallery and the help.
#pragma once

#include "app/io/scene_file.hpp"

namespace tumble {

class Dialogs {
public:
    struct Answer {
        const char* label;
        std::function<void()> action;
    };

    struct FileRequest {
        std::string title;
        fs::path suggestion;
        std::string extension; ///< Files with it are listed, and it is added to a name with none.
        bool for_writing = false;
        std::function<void(const fs::path&)> action;
    };

    /// The last answer is also what Escape gives.
    void ask(std::string title, std::string question, std::vector<Answer> answers);
    void choose_file(FileRequest request);
    void show_gallery(std::function<void(const std::string& name)> open);
    void show_help();

    [[nodiscard]] bool is_open() const { return body_ != nullptr; }
    void draw();

private:
    /// Draws the contents. Returns what to do once the dialog has closed, or null to stay open.
    using Body = std::function<std::function<void()>()>;

    void open(std::string title, Body body);

    std::string title_;
    Body body_;
};

} // namespace tumble

// The modal dialogs: a question, a file to choose, what to export, the gallery and the help.
#pragma once

#include "app/io/outputs.hpp"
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
        /// Files with these are listed, and the first is added to a name with none.
        std::vector<std::string> extensions;
        bool for_writing = false;
        std::function<void(const fs::path&)> action;
    };

    /// The last answer is also what Escape gives.
    void ask(std::string title, std::string question, std::vector<Answer> answers);
    void choose_file(FileRequest request);
    void show_gallery(std::function<void(const std::string& name)> open);
    void show_help();
    /// Each asks how, and then where. `stem` is the suggested name without its extension.
    void plan_export(const Scene& scene, const fs::path& stem,
                     std::function<void(const OutputPlan&)> write);
    void plan_checkpoint(const fs::path& stem, std::function<void(const OutputPlan&)> write);

    [[nodiscard]] bool is_open() const { return body_ != nullptr; }
    void draw();

private:
    using Action = std::function<void()>;
    /// Draws the contents. Returns what to do once the dialog has closed, or null to stay open.
    using Body = std::function<Action()>;

    static void nothing() {}
    static bool cancelled(const char* label);

    void open(std::string title, Body body);

    std::string title_;
    Body body_;
};

} // namespace tumble

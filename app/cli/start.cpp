#include "app/cli/start.hpp"

#include "app/io/scene_assets.hpp"

namespace tumble {

Start find_start(const std::string& scene, const fs::path& resume,
                 std::span<const std::string> settings) {
    if (resume.empty() && is_checkpoint(scene)) {
        return find_start("", scene, settings);
    }
    std::optional<Start> named;
    if (resume.empty() || !scene.empty()) {
        const SceneSource source = find_scene(scene);
        named = {source, load_scene(source, settings)};
    }
    if (resume.empty()) {
        return named.value();
    }
    auto [run, source] = read_checkpoint(resume);
    if (named) {
        std::ranges::copy(inputs_of(named->scene, named->source),
                          std::back_inserter(source.made_from));
    }
    Start start{std::move(source), run.script, resume};
    start.changes =
        changes_on_resume(run, settings, named ? std::optional(named->scene) : std::nullopt);
    start.saved = std::move(run);
    return start;
}

} // namespace tumble

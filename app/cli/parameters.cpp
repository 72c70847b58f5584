// `tumble parameters`: the parameter table as Markdown. docs/parameters.md is its output.
#include "app/cli/commands.hpp"
#include "sim/scene/parameter.hpp"

#include <format>

namespace tumble {

int parameters_command(const Console& console) {
    console.out << "# Parameters\n\nThis page is the output of `tumble parameters`. A key marked * "
                   "needs a restart, so events cannot set it.\n";
    Scene scene = scene_with_one_of_each();
    std::string_view group;
    for (const Parameter& it : parameters(scene)) {
        if (it.group() != group) {
            group = it.group();
            console.out << std::format(
                "\n## {}\n\n| Key | Default | Accepts | Meaning |\n|---|---|---|---|\n",
                group.substr(0, group.find('.')));
        }
        console.out << std::format("| `{}`{} | `{}` | {} | {} |\n", it.spec.name,
                                   it.spec.effect == Effect::restart ? "*" : "",
                                   to_text(it.spec.initial), it.expectation(), it.spec.help);
    }
    return exit_code::success;
}

} // namespace tumble

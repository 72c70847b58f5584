#include "app/cli/commands.hpp"
namespace tumble { int window_command(const WindowOptions&, const SimulatingOptions&, const Console&) { return 3; } }

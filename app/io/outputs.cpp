#include "app/io/outputs.hpp"

#include "app/io/checkpoint.hpp"
#include "app/io/markup.hpp"
#include "app/io/particle_rows.hpp"
#include "sim/errors.hpp"

#include <format>

namespace tumble {
namespace {

constexpr std::string_view frame_mark = "{frame}";
/// One being written and one waiting. Each holds a copy of the state.
constexpr size_t longest_queue = 2;

bool is_pattern(const fs::path& path) {
    return path.string().find(frame_mark) != std::string::npos;
}
bool is_index(const fs::path& path) { return extension_of(path) == ".pvd"; }

/// The files that an index lists, or else the path itself.
fs::path members_of(const fs::path& path) {
    return is_index(path)
               ? path.parent_path() / std::format("{}_{}.vtp", path.stem().string(), frame_mark)
               : path;
}

fs::path numbered(const fs::path& pattern, uint64_t frame) {
    std::string name = pattern.filename().string();
    for (size_t at = name.find(frame_mark); at != std::string::npos; at = name.find(frame_mark)) {
        name.replace(at, frame_mark.size(), std::format("{:05}", frame));
    }
    return pattern.parent_path() / name;
}

/// Whether writing to the path or pattern could replace the other file.
bool could_write(const fs::path& output, const fs::path& other) {
    if (!is_pattern(output)) {
        return same_file(output, other);
    }
    // The number runs from where the mark starts, and digits of the name itself may follow it.
    const size_t start = output.filename().string().find(frame_mark);
    for (const fs::path& path : {numbered(other, 0), fs::weakly_canonical(other)}) {
        const std::string name = path.filename().string();
        uint64_t frame = 0;
        for (size_t at = start; at < std::min(name.size(), start + 10) &&
                                std::isdigit(static_cast<unsigned char>(name[at])) != 0;
             ++at) {
            frame = 10 * frame + (name[at] - '0');
            if (same_file(numbered(output, frame), path)) {
                return true;
            }
        }
    }
    return false;
}

void check_plan(const OutputPlan& plan, const Scene& scene) {
    const std::string name = plan.export_file.string();
    const Format* format = format_named_by(members_of(plan.export_file));
    if (!name.empty() && (format == nullptr || format->write == nullptr)) {
        throw InputError(name + ": an export's name must end in .csv, .ply, .dump, .vtp or .pvd");
    }
    for (const fs::path& path : {plan.export_file, plan.checkpoint}) {
        if (is_pattern(path.parent_path()) || (is_index(path) && is_pattern(path))) {
            throw InputError(path.string() +
                             ": {frame} belongs in a file's own name, and a .pvd needs none");
        }
    }
    if (plan.export_every && !plan.has_series()) {
        throw InputError(
            "an export at an interval needs a name that ends in .pvd or has {frame} in it");
    }
    if (!plan.gauges.empty() && scene.gauges.empty()) {
        throw InputError("the scene has no [[gauge]] to write");
    }
    if (plan.export_material) {
        find_material(scene, *plan.export_material, "--export-material");
    }
}

} // namespace

bool OutputPlan::has_series() const { return is_index(export_file) || is_pattern(export_file); }

bool would_replace(const fs::path& output) {
    std::error_code error;
    const fs::path members = members_of(output);
    for (fs::directory_iterator it(fs::absolute(output).parent_path(), error);
         is_pattern(members) && !error && it != fs::directory_iterator(); it.increment(error)) {
        if (could_write(members, it->path())) {
            return true;
        }
    }
    return fs::is_regular_file(output, error);
}

void prepare_outputs(const OutputPlan& plan, const Scene& scene, std::vector<fs::path> inputs,
                     const fs::path& resumed, const std::vector<fs::path>& others) {
    check_plan(plan, scene);
    std::vector<fs::path> outputs{plan.checkpoint, plan.export_file, plan.gauges};
    if (is_index(plan.export_file)) {
        outputs.push_back(members_of(plan.export_file));
    }
    outputs.insert(outputs.end(), others.begin(), others.end());
    for (const fs::path& output : outputs) {
        const auto clashes = [&](const fs::path& it) {
            return !it.empty() && (could_write(output, it) || could_write(it, output));
        };
        // Only a checkpoint may replace the one that the run was resumed from.
        if (!output.empty() && (std::ranges::any_of(inputs, clashes) ||
                                (&output != outputs.data() && clashes(resumed)))) {
            throw InputError(
                std::format("{} would overwrite one of the run's own files or another output",
                            output.string()));
        }
        inputs.push_back(output);
    }
    for (const fs::path& output : outputs) {
        if (!output.empty()) {
            prepare_output(output);
        }
    }
}

Outputs::Outputs(OutputPlan plan, const Scene& scene, std::vector<fs::path> inputs, bool carry_on)
    : plan_(std::move(plan)), inputs_(std::move(inputs)) {
    if (!plan_.gauges.empty()) {
        std::string head = "time";
        for (const Channel& channel : channels_of(scene)) {
            head += std::format(",{0},{0}_mean", channel.name);
        }
        gauges_.emplace(plan_.gauges, Journal::Form{head + '\n'}, carry_on);
    }
    if (is_index(plan_.export_file)) {
        index_.emplace(
            plan_.export_file,
            Journal::Form{"<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\" "
                          "byte_order=\"LittleEndian\">\n<Collection>\n",
                          "<DataSet timestep=\"", "</Collection>\n</VTKFile>\n"},
            carry_on);
    }
}

Outputs::~Outputs() {
    for (const std::shared_future<void>& job : jobs_) {
        job.wait();
    }
    try {
        if (started_) {
            save_journals(true);
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): `close` reports such errors.
    }
}

void Outputs::queue(std::function<void()> job) {
    while (!poll() && jobs_.size() >= longest_queue) {
        jobs_.front().wait();
    }
    std::shared_future<void> previous = jobs_.empty() ? std::shared_future<void>() : jobs_.back();
    jobs_.push_back(std::async(std::launch::async, [job = std::move(job), previous]() mutable {
        // Both are taken out of the closure, which lives as long as the future does.
        const std::function<void()> work = std::move(job);
        if (const std::shared_future<void> earlier = std::move(previous); earlier.valid()) {
            earlier.get();
        }
        work();
    }));
}

bool Outputs::poll() {
    while (!jobs_.empty() &&
           jobs_.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        const std::shared_future<void> job = std::move(jobs_.front());
        jobs_.pop_front();
        job.get();
    }
    return jobs_.empty();
}

void Outputs::wait() {
    while (!poll()) {
        jobs_.front().wait();
    }
}

void Outputs::save_journals(bool force) {
    if (index_) {
        index_->save(force);
    }
    if (gauges_) {
        gauges_->save(force);
    }
}

void Outputs::queue_gauges(const Simulation& simulation) {
    simulation.check_stability();
    std::string line;
    for (const Channel& it : channels_of(simulation.scene())) {
        const Reading& reading = simulation.moment().readings[it.gauge];
        line += std::format(",{:.9g},{:.9g}", reading.value[it.component],
                            reading.mean()[it.component]);
    }
    queue([this, time = simulation.time(), line] {
        gauges_.value().add(time, line);
        save_journals(false);
    });
}

void Outputs::queue_export(Simulation& simulation, const fs::path& path) {
    queue([this, path, particles = simulation.download(), scene = simulation.scene(),
           step = simulation.steps(), time = simulation.time()] {
        Rows rows = rows_of(particles, scene,
                            plan_.export_material
                                ? std::optional(find_material(scene, *plan_.export_material, ""))
                                : std::nullopt);
        rows.step = step;
        rows.time = time;
        write_rows(path, rows);
        if (index_) {
            index_->add(
                time, std::format(R"(" part="0" file="{}"/>)", escaped(path.filename().string())));
        }
        save_journals(false);
    });
}

void Outputs::queue_checkpoint(SavedRun run) {
    queue([this, run = std::move(run)] {
        // First, so that after a crash no series ends before the checkpoint.
        save_journals(true);
        write_checkpoint(numbered(plan_.checkpoint, run.moment.frame), run, inputs_);
    });
}

void Outputs::at_frame(Simulation& simulation) {
    const uint32_t frame = simulation.frame();
    if (plan_.has_series() && frame % plan_.export_every.value_or(1) == 0) {
        queue_export(simulation, numbered(members_of(plan_.export_file), frame));
    }
    if (gauges_) {
        queue_gauges(simulation);
    }
    if (started_ && plan_.checkpoint_every && frame % *plan_.checkpoint_every == 0) {
        queue_checkpoint(simulation.save());
    }
    started_ = true;
}

void Outputs::before_part_of_frame(Simulation& simulation) {
    if (!plan_.checkpoint.empty()) {
        boundary_ = simulation.save();
    }
}

void Outputs::close(Simulation& simulation) {
    if (!plan_.checkpoint.empty()) {
        queue_checkpoint(boundary_ ? *std::move(boundary_) : simulation.save());
    }
    if (!plan_.export_file.empty() && !plan_.has_series()) {
        queue_export(simulation, plan_.export_file);
    }
    queue([this] { save_journals(true); });
    started_ = false;
}

} // namespace tumble

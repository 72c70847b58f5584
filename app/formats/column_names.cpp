#include "app/formats/column_names.hpp"

#include <algorithm>
#include <format>
#include <map>

namespace tumble {
namespace {

struct Meaning {
    Column column;
    double factor = 1;
    bool numbered = false; ///< As `v:1` is, where the count may start at 0 or at 1.
};

/// By name in lower case, with letters and digits only.
std::map<std::string, Meaning, std::less<>> make_meanings() {
    std::map<std::string, Meaning, std::less<>> all;
    const auto vector = [&](Column first, std::string_view stems) {
        for (const std::string_view word : words_of(stems)) {
            const std::string stem(word);
            for (int axis = 0; axis < 3; ++axis) {
                all[stem + "xyz"[axis]] = all["xyz"[axis] + stem] = {first + axis};
                all[stem + "012"[axis]] = {first + axis, 1, true};
            }
        }
    };
    const auto scalar = [&](Meaning meaning, std::string_view names) {
        for (const std::string_view name : words_of(names)) {
            all[std::string(name)] = meaning;
        }
    };
    vector(Column::x,
           "pos position point points coord coords coordinate coordinates centre center");
    vector(Column::vx, "v vel velocity");
    vector(Column::wx, "w omega spin angularvelocity");
    scalar({Column::radius}, "r rad radii pscale particleradius");
    scalar({Column::radius, 0.5}, "d dia diam diameter particlediameter");
    scalar({Column::id}, "idp particleid particleidentifier");
    scalar({Column::type}, "particletype");
    scalar({Column::density}, "rho rhop");
    for (size_t i = 0; i < column_count; ++i) {
        all[std::string(name_of(static_cast<Column>(i)))] = {static_cast<Column>(i)};
    }
    return all;
}

bool is_length(Column it) { return (it >= Column::x && it <= Column::z) || it == Column::radius; }
bool is_speed(Column it) { return it >= Column::vx && it <= Column::vz; }

/// To SI, from a unit that is spelt as names are.
std::optional<double> unit_factor(Column column, std::string unit) {
    using Table = std::map<std::string, double>;
    static const Table lengths{{"m", 1},     {"cm", 1e-2}, {"mm", 1e-3},
                               {"um", 1e-6}, {"nm", 1e-9}, {"in", 0.0254}};
    static const std::map<Column, Table> others{
        {Column::wx, {{"rads", 1}, {"1s", 1}}},
        {Column::density, {{"kgm3", 1}, {"gcm3", 1e3}}},
        {Column::pressure, {{"pa", 1}, {"kpa", 1e3}}},
        {Column::mass, {{"kg", 1}, {"g", 1e-3}, {"mg", 1e-6}}}};
    if (is_speed(column)) {
        unit = unit.ends_with("s1")  ? unit.substr(0, unit.size() - 2)
               : unit.ends_with('s') ? unit.substr(0, unit.size() - 1)
                                     : "";
    }
    const auto other =
        others.find(column == Column::wy || column == Column::wz ? Column::wx : column);
    if (other == others.end() && !is_length(column) && !is_speed(column)) {
        return std::nullopt;
    }
    const Table& table = other != others.end() ? other->second : lengths;
    return table.contains(unit) ? std::optional(table.at(unit)) : std::nullopt;
}

std::string squeezed(std::string_view name) {
    std::string word;
    for (const unsigned char letter : name) {
        // These are the last bytes of µ, μ and ³ in UTF-8.
        if (letter == 0xb5 || letter == 0xbc || letter == 0xb3) {
            word += letter == 0xb3 ? '3' : 'u';
        } else if (letter < 0x80 && std::isalnum(letter) != 0) {
            word += static_cast<char>(std::tolower(letter));
        }
    }
    return word;
}

struct Heading {
    std::string_view name;
    std::optional<Meaning> meaning{};
    bool has_unit = false;
    double unit = 1; ///< NaN if it is not known.
};

Heading read_heading(std::string_view name) {
    static const auto meanings = make_meanings();
    constexpr size_t longest = 100;
    const size_t bracket = std::min(name.find_first_of("[("), name.size());
    if (name.size() > longest) {
        return {name};
    }
    if (const auto found = meanings.find(squeezed(name)); found != meanings.end()) {
        return {name, found->second};
    }
    // A unit follows a bracket or, if it is a known one, any separator.
    for (size_t cut = 1; cut <= bracket && cut < name.size(); ++cut) {
        const auto found = meanings.find(squeezed(name.substr(0, cut)));
        if (found != meanings.end() && std::isalnum(static_cast<unsigned char>(name[cut])) == 0) {
            std::string unit = squeezed(name.substr(cut));
            unit.erase(0, unit.size() > 2 && unit.starts_with("in") ? 2 : 0);
            const std::optional<double> factor = unit_factor(found->second.column, unit);
            if (factor || cut == bracket) {
                return {name, found->second, true, factor.value_or(NAN)};
            }
        }
    }
    return {name};
}

std::vector<Heading> read_headings(std::span<const std::string_view> names) {
    const auto has = [&](std::string_view word) {
        return std::ranges::any_of(names, [&](auto it) { return squeezed(it) == word; });
    };
    const bool r_is_red = has("g") && has("b");
    const bool has_radius = has("radius");
    std::vector<Heading> headings;
    for (const std::string_view name : names) {
        Heading& heading = headings.emplace_back(read_heading(name));
        const bool second_size = has_radius && heading.meaning &&
                                 heading.meaning->column == Column::radius &&
                                 squeezed(name) != "radius";
        if (second_size || (r_is_red && squeezed(name) == "r")) {
            heading.meaning.reset();
        }
    }
    return headings;
}

const Heading* find_heading(const std::vector<Heading>& headings, Column column) {
    const auto found = std::ranges::find_if(
        headings, [&](const Heading& it) { return it.meaning && it.meaning->column == column; });
    return found == headings.end() ? nullptr : &*found;
}

/// Empty if there is none.
std::string fault_of(const Heading& heading, const Meaning& meaning,
                     const std::vector<Heading>& all) {
    const std::string name = quoted_text(heading.name);
    const Column column = meaning.column;
    if (const Heading* first = find_heading(all, column); first != &heading) {
        return std::format("{} and {} could both be {}; rename one", quoted_text(first->name), name,
                           name_of(column));
    }
    if (std::isnan(heading.unit)) {
        return std::format("{}: that unit is not known; take it out, and use SI or `scale`", name);
    }
    const auto first_axis = static_cast<Column>((static_cast<int>(column) - 1) / 3 * 3 + 1);
    if (meaning.numbered && find_heading(all, first_axis) == nullptr) {
        return std::format("{}: components count from 0; or name them with x, y and z", name);
    }
    const Heading& x = *find_heading(all, Column::x);
    if ((is_length(column) || is_speed(column)) && heading.has_unit != x.has_unit &&
        heading.unit != x.unit) {
        return std::format("only one of {} and {} has a unit; give both one", quoted_text(x.name),
                           name);
    }
    return {};
}

} // namespace

bool names_positions(std::span<const std::string_view> names) {
    const std::vector<Heading> headings = read_headings(names);
    return std::ranges::all_of(std::array{Column::x, Column::y, Column::z},
                               [&](Column it) { return find_heading(headings, it) != nullptr; });
}

Layout layout_from(std::span<const std::string_view> names, uint64_t line) {
    if (!names_positions(names)) {
        throw FormatError(line, "the columns do not include x, y and z");
    }
    const std::vector<Heading> headings = read_headings(names);
    Layout layout;
    for (const Heading& heading : headings) {
        Cell& cell = layout.emplace_back();
        if (heading.meaning) {
            if (const std::string fault = fault_of(heading, *heading.meaning, headings);
                !fault.empty()) {
                throw FormatError(line, fault);
            }
            cell = {heading.meaning->column, heading.meaning->factor * heading.unit};
        }
    }
    return layout;
}

} // namespace tumble

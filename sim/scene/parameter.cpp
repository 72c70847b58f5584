#include "sim/scene/parameter.hpp"

#include "sim/errors.hpp"

#include <cctype>
#include <format>
#include <numeric>

namespace tumble {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (const char letter : a) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b.size(); ++j) {
            const bool same = std::tolower(static_cast<unsigned char>(letter)) == b[j - 1];
            const size_t replaced = diagonal + (same ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

std::string_view last_part(std::string_view key) { return key.substr(key.rfind('.') + 1); }

std::optional<double> as_number(const Value& value) {
    if (const auto* integer = std::get_if<int64_t>(&value)) {
        return static_cast<double>(*integer);
    }
    const auto* number = std::get_if<double>(&value);
    return number != nullptr ? std::optional(*number) : std::nullopt;
}

constexpr size_t longest_list = 100'000;

/// The width of a row is that of the default.
std::optional<Value> as_numbers(const Spec& spec, const Value& value) {
    Numbers numbers;
    if (const auto* vector = std::get_if<glm::dvec3>(&value)) {
        numbers.values = {vector->x, vector->y, vector->z};
    } else if (const std::optional<double> number = as_number(value)) {
        numbers.values = {*number};
    } else if (const auto* given = std::get_if<Numbers>(&value)) {
        numbers = *given;
    } else {
        return std::nullopt;
    }
    const size_t width = std::get<Numbers>(spec.initial).width;
    const bool good = (numbers.values.empty() || numbers.width == width) &&
                      numbers.values.size() <= longest_list &&
                      std::ranges::all_of(numbers.values, [&](double x) {
                          return x >= spec.range.min && x <= spec.range.max;
                      });
    numbers.width = width;
    return good ? std::optional<Value>(numbers) : std::nullopt;
}

std::optional<Value> convert(const Parameter& parameter, const Value& value) {
    const auto in_range = [&](double x) {
        return x >= parameter.spec.range.min && x <= parameter.spec.range.max;
    };
    const auto is_choice = [&](const std::string& word) {
        return std::ranges::find(parameter.choices, word) != parameter.choices.end();
    };
    const auto keep_if = [&](bool good) { return good ? std::optional(value) : std::nullopt; };
    const std::optional<double> number = as_number(value);
    const auto* vector = std::get_if<glm::dvec3>(&value);
    const auto* text = std::get_if<std::string>(&value);
    const auto* words = std::get_if<Words>(&value);

    if (parameter.may_be_automatic && (value == Value{Automatic{}} || value == Value{"auto"})) {
        return Automatic{};
    }
    switch (parameter.type) {
    case Type::flag:
        return keep_if(std::holds_alternative<bool>(value));
    case Type::integer:
        if (number && in_range(*number) && *number == std::floor(*number)) {
            return static_cast<int64_t>(*number);
        }
        return std::nullopt;
    case Type::number:
        return number && in_range(*number) ? std::optional<Value>(*number) : std::nullopt;
    case Type::vector:
        return keep_if(vector != nullptr && in_range(vector->x) && in_range(vector->y) &&
                       in_range(vector->z));
    case Type::text:
        return keep_if(text != nullptr &&
                       static_cast<double>(text->size()) <= parameter.spec.range.max);
    case Type::choice:
        return keep_if(text != nullptr && is_choice(*text));
    case Type::faces:
        return keep_if(words != nullptr && words->size() == 6 &&
                       std::ranges::all_of(*words, is_choice));
    case Type::numbers:
        return as_numbers(parameter.spec, value);
    }
    return std::nullopt;
}

} // namespace

std::string Parameter::expectation() const {
    const std::string limits =
        std::format("from {} to {}{}{}", number_text(spec.range.min), number_text(spec.range.max),
                    spec.unit.empty() ? "" : " ", spec.unit);
    std::string words;
    for (const std::string_view choice : choices) {
        words += std::format("{}\"{}\"", words.empty() ? "" : " or ", choice);
    }
    if (type == Type::numbers) {
        const size_t width = std::get<Numbers>(spec.initial).width;
        return std::format("a list of {}numbers, each {}",
                           width == 0 ? "" : std::format("rows of {} ", width), limits);
    }
    const std::array<std::string, 7> by_type{"true or false",
                                             "a whole number " + limits,
                                             "a number " + limits,
                                             "[x, y, z], each " + limits,
                                             std::format("text of up to {} bytes", spec.range.max),
                                             words,
                                             "an entry for each of the three axes: " + words +
                                                 ", alone or as [low, high]"};
    return by_type.at(static_cast<size_t>(type)) + (may_be_automatic ? ", or \"auto\"" : "");
}

Value Parameter::checked(const Value& value) const {
    if (std::optional<Value> converted = convert(*this, value)) {
        return *std::move(converted);
    }
    throw ParameterError(key,
                         std::format("expected {}, not {:.80}", expectation(), to_text(value)));
}

std::string nearest_word(std::string_view word, std::span<const std::string> candidates) {
    constexpr size_t longest_compared = 100;
    word = word.substr(0, longest_compared);
    // The last part counts extra, so that a right name in a wrong table is still found.
    const auto cost = [&](std::string_view candidate) {
        return edit_distance(word, candidate) +
               2 * edit_distance(last_part(word), last_part(candidate));
    };
    return candidates.empty() ? "" : *std::ranges::min_element(candidates, {}, cost);
}

void refuse_name(const std::string& key, std::string_view list, const std::string& name,
                 std::span<const std::string> names) {
    const std::string nearest = nearest_word(name, names);
    throw ParameterError(key,
                         std::format("no [[{}]] is named {}{}", list, to_text(name),
                                     nearest.empty() ? "" : "; did you mean " + nearest + "?"));
}

const Parameter& find_parameter(std::span<const Parameter> table, std::string_view key) {
    for (const Parameter& parameter : table) {
        if (parameter.key == key || (!parameter.alias.empty() && parameter.alias == key)) {
            return parameter;
        }
    }
    std::vector<std::string> keys;
    for (const Parameter& parameter : table) {
        keys.push_back(parameter.key);
        if (!parameter.alias.empty()) {
            keys.push_back(parameter.alias);
        }
    }
    throw ParameterError(std::string(key),
                         std::format("no such key; did you mean {}?", nearest_word(key, keys)));
}

std::map<std::string, Value> values_of(const Scene& scene) {
    Scene copy = without_events(scene);
    std::map<std::string, Value> values;
    for (const Parameter& parameter : parameters(copy)) {
        values.emplace(parameter.key, parameter.get());
    }
    return values;
}

Changes differences(const Scene& from, const Scene& to) {
    Changes changes;
    const std::map<std::string, Value> old = values_of(from);
    for (const auto& [key, value] : values_of(to)) {
        if (!old.contains(key) || old.at(key) != value) {
            changes.emplace_back(key, value);
        }
    }
    return changes;
}

void set_parameter(Scene& scene, std::string_view key, const Value& value) {
    const std::vector<Parameter> table = parameters(scene);
    find_parameter(table, key).set(value);
}

} // namespace tumble

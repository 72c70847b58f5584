// Turns a field and its `Spec` into a `Parameter`, deducing the type from the field.
#pragma once

#include "sim/scene/parameter.hpp"

namespace tumble {

/// How a field of type T is described, read and written.
template <class T> struct Binding {
    static void describe(Parameter& row) {
        row.type = std::is_same_v<T, bool>         ? Type::flag
                   : std::is_same_v<T, int64_t>    ? Type::integer
                   : std::is_same_v<T, double>     ? Type::number
                   : std::is_same_v<T, glm::dvec3> ? Type::vector
                   : std::is_same_v<T, Numbers>    ? Type::numbers
                                                   : Type::text;
    }
    static Value read(const T& field) { return field; }
    static T from(const Value& value) { return std::get<T>(value); }
};

template <Named Enum> struct Binding<Enum> {
    static void describe(Parameter& row) {
        const auto names = names_of(Enum{});
        row.type = Type::choice;
        row.choices.assign(names.begin(), names.end());
    }
    static Value read(Enum field) { return std::string(name_of(field)); }
    static Enum from(const Value& value) {
        return from_name<Enum>(std::get<std::string>(value)).value_or(Enum{});
    }
};

template <class T> struct Binding<std::optional<T>> {
    static void describe(Parameter& row) {
        Binding<T>::describe(row);
        row.may_be_automatic = true;
    }
    static Value read(const std::optional<T>& field) {
        return field ? Binding<T>::read(*field) : Automatic{};
    }
    static std::optional<T> from(const Value& value) {
        return std::holds_alternative<Automatic>(value) ? std::nullopt
                                                        : std::optional(Binding<T>::from(value));
    }
};

template <> struct Binding<std::array<Face, 6>> {
    static void describe(Parameter& row) {
        Binding<Face>::describe(row);
        row.type = Type::faces;
    }
    static Value read(const std::array<Face, 6>& field) {
        Words words;
        for (const Face face : field) {
            words.emplace_back(name_of(face));
        }
        return words;
    }
    static std::array<Face, 6> from(const Value& value) {
        std::array<Face, 6> faces{};
        std::ranges::transform(std::get<Words>(value), faces.begin(), Binding<Face>::from);
        return faces;
    }
};

/// Adds the rows of one TOML table.
class Section {
public:
    Section(std::vector<Parameter>& rows, std::string prefix, std::string alias_prefix = {})
        : rows_(&rows), prefix_(std::move(prefix)), alias_prefix_(std::move(alias_prefix)) {}

    /// For an entry of a list, which goes by position and, if it has one, by name.
    static Section entry(std::vector<Parameter>& rows, const std::string& list, size_t position,
                         const std::string& name) {
        return {rows, list + '.' + std::to_string(position), name.empty() ? "" : list + '.' + name};
    }

    /// The same table, for rows that have a use only if the condition holds.
    [[nodiscard]] Section when(bool condition) const {
        Section part = *this;
        part.relevant_ = relevant_ && condition;
        return part;
    }

    template <class T> void add(T& field, Spec spec) const {
        Parameter& row = rows_->emplace_back();
        row.key = prefix_ + '.' + std::string(spec.name);
        if (!alias_prefix_.empty()) {
            row.alias = alias_prefix_ + '.' + std::string(spec.name);
        }
        if (spec.slider.min == spec.slider.max) {
            spec.slider = spec.range;
        }
        row.spec = std::move(spec);
        row.relevant = relevant_;
        Binding<T>::describe(row);
        row.get = [&field] { return Binding<T>::read(field); };
        row.store = [&field](const Value& value) { field = Binding<T>::from(value); };
    }

private:
    std::vector<Parameter>* rows_;
    std::string prefix_;
    std::string alias_prefix_;
    bool relevant_ = true;
};

} // namespace tumble

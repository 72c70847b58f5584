// STL and OBJ through Assimp, which lets some damage pass: that is checked here first.
#include "app/formats/mesh.hpp"

#include "app/formats/text_rows.hpp"

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <utility>

namespace tumble {
namespace {

constexpr size_t max_triangles = 20'000'000;
constexpr size_t stl_header_bytes = 84;
constexpr size_t stl_triangle_bytes = 50;

void check_size(size_t triangles) {
    if (triangles > max_triangles) {
        throw FormatError("", std::format("over the limit of {} triangles", max_triangles));
    }
}

/// From memory, so that the library opens no other file that this one names.
Mesh import_mesh(std::string_view bytes, const char* hint) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFileFromMemory(std::to_address(bytes.begin()), bytes.size(),
                                                       aiProcess_Triangulate, hint);
    if (scene == nullptr) {
        throw FormatError("", std::format("not a readable mesh: {}", importer.GetErrorString()));
    }
    Mesh mesh;
    for (const aiMesh* part : std::span(scene->mMeshes, scene->mNumMeshes)) {
        for (const aiFace& face : std::span(part->mFaces, part->mNumFaces)) {
            for (unsigned i = 0; face.mNumIndices == 3 && i < 3; ++i) {
                const aiVector3D corner = part->mVertices[face.mIndices[i]];
                if (!std::isfinite(corner.x + corner.y + corner.z)) {
                    throw FormatError(std::format(", triangle {}", mesh.size() + 1),
                                      "a corner is not a finite number");
                }
                mesh.corners.emplace_back(corner.x, corner.y, corner.z);
            }
        }
    }
    if (mesh.size() == 0) {
        throw FormatError("", "there are no triangles in it");
    }
    check_size(mesh.size());
    return mesh;
}

void check_vertex(std::span<const std::string_view> words, uint64_t line) {
    if (words.size() < 4) {
        throw FormatError(line, "a vertex needs three numbers; is the file cut short?");
    }
    for (const std::string_view word : words.subspan(1, 3)) {
        if (!std::isfinite(static_cast<float>(
                parse_number(word).value_or(parse_number(word, ',').value_or(NAN))))) {
            throw FormatError(line, "expected a finite number, not " + quoted_text(word));
        }
    }
}

Mesh read_text_stl(std::string text) {
    // Some programs write the keywords in capitals, and the library takes lower case only.
    std::ranges::transform(text, text.begin(), [](unsigned char it) { return std::tolower(it); });
    Lines lines{text};
    size_t corners = 0;
    size_t triangles = 0;
    std::string_view last;
    for (std::string_view line = lines.take_filled(); !line.empty(); line = lines.take_filled()) {
        if (line.starts_with("vertex")) {
            check_vertex(words_of(line), lines.number);
            ++corners;
        } else if (line.starts_with("endfacet")) {
            if (std::exchange(corners, 0) != 3) {
                throw FormatError(lines.number, "a facet needs three vertices");
            }
            check_size(++triangles);
        }
        last = line;
    }
    if (!last.starts_with("endsolid") && !last.starts_with("end solid")) {
        throw FormatError(lines.number, "cut short: an STL file ends with endsolid");
    }
    return import_mesh(std::string_view(text).substr(text.find_first_not_of(" \t\r\n")), "stl");
}

/// As a binary file's header has it.
size_t stated_triangles(std::string_view bytes) {
    uint32_t count = 0;
    if (bytes.size() >= stl_header_bytes) {
        std::memcpy(&count, &bytes[stl_header_bytes - sizeof(count)], sizeof(count));
    }
    return count;
}

Asset read_stl(const ReadRequest& request) {
    const size_t count = stated_triangles(head_of(request));
    const size_t needed = stl_header_bytes + count * stl_triangle_bytes;
    // A few bytes of padding hold no triangle, and some programs add them.
    const auto is_whole = [&](size_t size) {
        return size >= needed && size < needed + stl_triangle_bytes;
    };
    if (std::error_code unknown; is_whole(fs::file_size(request.path, unknown))) {
        check_size(count);
    }
    const std::string bytes = contents_of(request);
    if (bytes.find('\0') == std::string::npos) {
        return read_text_stl(text_of({request.path, 0, bytes}));
    }
    if (!is_whole(bytes.size())) {
        throw FormatError("", std::format("cut short or not STL: the header promises {} triangles, "
                                          "which take {} bytes, but there are {}",
                                          count, needed, bytes.size()));
    }
    return import_mesh(std::string_view(bytes).substr(0, needed), "stl");
}

Asset read_obj(const ReadRequest& request) {
    const std::string text = text_of(request);
    Lines lines{text};
    double vertices = 0;
    size_t triangles = 0;
    for (std::string_view line = lines.take_filled(); !line.empty(); line = lines.take_filled()) {
        const std::vector<std::string_view> words = words_of(line);
        if (words.at(0) == "v") {
            check_vertex(words, lines.number);
            ++vertices;
        } else if (words[0] == "f" && !line.ends_with('\\')) {
            const auto exists = [&](std::string_view word) {
                const double index = parse_number(word.substr(0, word.find('/'))).value_or(0);
                return index != 0 && std::abs(index) <= vertices;
            };
            if (words.size() < 4 || !std::all_of(words.begin() + 1, words.end(), exists)) {
                throw FormatError(lines.number, "a face needs three or more of the vertices above "
                                                "it; is the file cut short?");
            }
            triangles += words.size() - 3;
            check_size(triangles);
        }
    }
    return import_mesh(text + '\n', "obj");
}

} // namespace

Format stl_format() { return {"STL", {".stl"}, nullptr, read_stl, nullptr, true}; }
Format obj_format() { return {"OBJ", {".obj"}, nullptr, read_obj, nullptr, true}; }

void write_stl(const fs::path& path, const Mesh& mesh) {
    std::string bytes(stl_header_bytes + mesh.size() * stl_triangle_bytes, '\0');
    const auto count = static_cast<uint32_t>(mesh.size());
    std::memcpy(&bytes[stl_header_bytes - sizeof(count)], &count, sizeof(count));
    for (size_t i = 0; i < mesh.size(); ++i) {
        // A normal of zero tells readers to work it out.
        std::memcpy(&bytes[stl_header_bytes + i * stl_triangle_bytes + sizeof(glm::vec3)],
                    &mesh.corners[3 * i], 3 * sizeof(glm::vec3));
    }
    write_file(path, bytes);
}

} // namespace tumble

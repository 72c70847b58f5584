"""The survey's scenes: the built-in ones, and awkward ones of about 100,000 particles."""

import random
import re
import shutil
from pathlib import Path

BUILT_IN = Path(__file__).parent.parent / "assets/scenes"
SPRAY = "spray.csv"


def scene(model: str, size: list[float], *lines: str, floor: str = "wall") -> str:
    faces = ["wall", "wall", [floor, "wall"]]
    return "\n".join([f"simulation = {{ model = '{model}', frame_time = 0.005 }}",
                      f"domain = {{ min = [0, 0, 0], max = {size}, boundary = {faces} }}", *lines])


def fill(radius: float, rest: str = "", count: int = 100_000) -> str:
    return f"[[particles]]\ncount = {count}\nradius = {radius}\n{rest}"


def post(x: float, y: float) -> str:
    return (f"[[wall]]\ncylinder = {{ from = [{x}, {y}, 0], to = [{x}, {y}, 0.5], radius = 0.006 }}\n"
            "oscillation = [0.002, 0, 0]")


def gauges(height: float) -> str:
    return (f"[[gauge]]\nmeasure = 'flow'\nplane = {{ point = [0, 0, {height}], normal = [0, 0, 1] }}\n"
            "[[gauge]]\nmeasure = 'mass'")


def awkward(model: str) -> dict[str, str]:
    cube = [0.5, 0.5, 0.5]
    scenes = {
        "block": scene(model, cube, fill(0.004)),
        "spray": scene(model, [100, 100, 100], f"[[particles]]\nfile = '{SPRAY}'\nradius = 0.01"),
        "sheet": scene(model, [3, 3, 0.1], fill(0.004, "box.max = [3, 3, 0.025]")),
        "corner": scene(model, [10, 10, 1], fill(0.004, f"box.max = {cube}")),
        "churn": scene(model, [0.6, 0.6, 0.1], "[[emitter]]\nradius = 0.003\nbox.min = [0, 0, 0.05]",
                       "velocity = [0, 0, -3]", floor="open"),
        "walls": scene(model, cube, fill(0.004),
                       *(post(0.03 + i % 8 * 0.06, 0.03 + i // 8 * 0.06) for i in range(64))),
        "gauges": scene(model, cube, fill(0.004), *(gauges(0.01 * i) for i in range(32))),
    }
    if model != "liquid":  # A liquid has one spacing.
        scenes["spread"] = scene(model, [0.4, 0.4, 0.5], fill(0.01, "box.max = [0.4, 0.4, 0.1]", 1400),
                                 fill(0.001, "box = { min = [0.1, 0.1, 0.1], max = [0.3, 0.3, 0.2] }"))
    return {f"{model}-{name}": text for name, text in scenes.items()}


def all_scenes() -> dict[str, str]:
    built_in = {file.stem: file.read_text(encoding="utf-8") for file in sorted(BUILT_IN.glob("*.toml"))}
    return built_in | awkward("spheres") | awkward("grains") | awkward("liquid")


def scaled(text: str, factor: float) -> str:
    """The same shapes, with `factor` times as many particles. Frozen ones are part of the shapes."""

    def line(it: re.Match[str]) -> str:
        value = round(int(it[2]) * factor) if it[1] == "count" else float(it[2]) / factor ** (1 / 3)
        return f"{it[1]} = {value}"

    return "".join(re.sub(r"(?m)^(count|radius|spacing) = (\S+)", line, table)
                   if table.startswith(("[[particles]]", "[[emitter]]")) and "frozen = true" not in table
                   else table for table in re.split(r"(?m)^(?=\[)", text))


def lay_out(text: str, factor: float, folder: Path) -> None:
    """Writes a test folder, with the scene and its files."""
    shutil.copytree(BUILT_IN, folder, ignore=shutil.ignore_patterns("*.toml"))
    (folder / "scene.toml").write_text(scaled(text, factor), encoding="utf-8")
    (folder / "test.toml").write_text("stored.picture = true\nlong.frames = 1", encoding="utf-8")
    if SPRAY in text:
        draw = random.Random(1).uniform
        rows = (",".join(f"{draw(*span):.4f}" for span in [(1, 99)] * 3 + [(-3, 3)] * 3)
                for _ in range(int(100_000 * factor)))
        (folder / SPRAY).write_text("\n".join(["x,y,z,vx,vy,vz", *rows]), encoding="utf-8")

"""Times many scenes, at several sizes, through each command. Options that it does not know go to tumble.

docs/performance.md explains the columns.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from survey_scenes import all_scenes, lay_out

COLUMNS = ["particles", "step_ps", "run_ms", "drawn_ms", "window_ms", "start_ms", "reset_ms",
           "resume_ms", "export_ms", "saving_ms", "capture_ms", "check_ms"]


@dataclass
class Tumble:
    program: Path
    options: list[str]
    folder: Path

    def seconds(self, *words: str) -> float:
        """From launch to exit."""
        start = time.perf_counter()
        subprocess.run([self.program, *words, *self.options], cwd=self.folder, capture_output=True,
                       text=True, check=True)
        return time.perf_counter() - start

    def report(self, *words: str, option: str = "--report") -> dict[str, Any]:
        seconds = self.seconds(*words, option, "report.json")
        return {**json.loads((self.folder / "report.json").read_bytes()), "seconds": seconds}


def measure(tumble: Tumble, seconds: float) -> list[float]:
    scene = "test/scene.toml"
    first = tumble.report("run", scene, "--frames=1", "--checkpoint=first.checkpoint")
    frames = max(3, min(int(seconds / first["timings_us"]["forces"] * 1e6), 50))
    run = tumble.report("run", scene, f"--frames={frames}")
    window = tumble.report("bench", "--scene", scene, f"--frames={frames}", option="--json")["results"][0]

    # No step is left to take, so these time the output alone.
    outputs = [tumble.report("run", "--resume=first.checkpoint", "--frames=1", output)
               for output in ("--export=out.vtp", "--checkpoint=out.checkpoint", "--capture=frames")]

    tumble.seconds("check", "test", "--update")
    times = [run["wall_seconds"] / frames, window["headless_us"] / 1e6, window["us"] / 1e6,
             first["seconds"] - first["wall_seconds"], window["reset_us"] / 1e6,
             outputs[0]["seconds"] - outputs[0]["wall_seconds"], *(it["wall_seconds"] for it in outputs),
             tumble.seconds("check", "test")]
    step = run["timings_us"]["forces"] * frames / run["steps"] / max(run["particles"], 1)
    return [run["particles"], step * 1e6, *(it * 1e3 for it in times)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("program", type=Path, help="the path of tumble")
    parser.add_argument("--scenes", nargs="+", default=["*"], help="names, which may have wildcards")
    parser.add_argument("--sizes", nargs="+", type=float, default=[0.1, 1, 10], help="times each count")
    parser.add_argument("--seconds", type=float, default=0.3, help="roughly how long to simulate")
    parser.add_argument("--frame-time", type=float, help="in place of each scene's, for a slow machine")
    chosen, options = parser.parse_known_args()
    scenes = {name: text for name, text in all_scenes().items()
              if any(fnmatch(name, pattern) for pattern in chosen.scenes)}
    if not scenes:
        parser.error(f"no such scene; there are {', '.join(all_scenes())}")

    failed = False
    print(f"{'scene':16}{'size':>5}", *(f"{it:>10}" for it in COLUMNS))
    for name, text in scenes.items():
        if chosen.frame_time:
            text = re.sub(r"(?<=frame_time = )[\d.e-]+", str(chosen.frame_time), text)
        for size in chosen.sizes:
            print(f"{name:16}{size:5g}", end=" ", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                tumble = Tumble(chosen.program.resolve(), options, Path(folder))
                lay_out(text, size, tumble.folder / "test")
                try:
                    row = measure(tumble, chosen.seconds)
                    print(*(f"{it:10.{0 if it >= 100 else 2}f}" for it in row))
                except subprocess.CalledProcessError as error:
                    print(f"{error.cmd[1]} failed:", *(error.stdout + error.stderr).splitlines()[-1:])
                    failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

"""Opens Tumble's exports in other people's readers: python readers_test.py PATH/TO/tumble

VTK and plyfile are needed. The cases for OVITO skip where its module is not installed.
"""

import importlib.util
import subprocess
import sys
import tempfile
import unittest
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from plyfile import PlyData
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOPLY import vtkPLYReader
from vtkmodules.vtkIOXML import vtkXMLPolyDataReader

TUMBLE: str = sys.argv.pop(1)
HAS_OVITO: bool = importlib.util.find_spec("ovito") is not None


def read_vtp(path: Path) -> vtkPolyData:
    reader = vtkXMLPolyDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    data: vtkPolyData = reader.GetOutput()
    return data


class Exports(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def export(self, name: str, count: int = 7000) -> Path:
        path = self.folder / name
        options = ["--frames", "4", "--set", f"particles.0.count={count}", "--export", str(path)]
        subprocess.run([TUMBLE, "run", "demo", *options], check=True, capture_output=True)
        return path

    def expect_state(self, count: int, ids: ArrayLike, points: ArrayLike, velocities: ArrayLike,
                     radii: ArrayLike, rounding: float = 0) -> None:
        """All must equal the CSV's, read by NumPy."""
        table = np.loadtxt(self.export("state.csv", count), delimiter=",", skiprows=1, ndmin=2)
        np.testing.assert_array_equal(ids, table[:, 0])
        np.testing.assert_allclose(np.asarray(points, float), table[:, 1:4], rtol=rounding)
        np.testing.assert_array_equal(np.asarray(velocities, np.float32),
                                      np.float32(table[:, 4:7]))
        np.testing.assert_array_equal(np.asarray(radii, np.float32), np.float32(table[:, 7]))

    def expect_vtp(self, path: Path, count: int) -> None:
        data = read_vtp(path)
        ids, velocities, radii = (
            vtk_to_numpy(data.GetPointData().GetArray(name)) for name in ("id", "v", "radius"))
        self.expect_state(count, ids, vtk_to_numpy(data.GetPoints().GetData()), velocities, radii)
        cells = vtk_to_numpy(data.GetVerts().GetConnectivityArray())
        np.testing.assert_array_equal(cells, np.arange(count))
        self.assertEqual(data.GetNumberOfVerts(), count)

    def test_vtk_reads_vtp_of_every_length_modulo_three(self) -> None:
        for count in (1, 2, 6144, 6145, 7001):
            self.expect_vtp(self.export("state.vtp", count), count)

    def test_vtk_reads_an_empty_vtp(self) -> None:
        data = read_vtp(self.export("state.vtp", 0))
        self.assertEqual(data.GetNumberOfPoints(), 0)
        self.assertEqual(data.GetPointData().GetNumberOfArrays(), 3)

    def test_a_pvd_lists_each_frame_whatever_its_name(self) -> None:
        entries = xml.parse(self.export("a <b> & 'c'.pvd")).findall("Collection/DataSet")
        times = [float(entry.attrib["timestep"]) for entry in entries]
        np.testing.assert_allclose(times, np.arange(5) * times[1])
        self.expect_vtp(self.folder / entries[-1].attrib["file"], 7000)

    def test_plyfile_and_vtk_read_ply(self) -> None:
        path = self.export("state.ply")
        rows = PlyData.read(path)["vertex"]
        points = np.column_stack([rows[axis] for axis in "xyz"])
        velocities = np.column_stack([rows["v" + axis] for axis in "xyz"])
        self.expect_state(7000, rows["id"], points, velocities, rows["radius"])
        reader = vtkPLYReader()
        reader.SetFileName(str(path))
        reader.Update()
        np.testing.assert_allclose(
            vtk_to_numpy(reader.GetOutput().GetPoints().GetData()), points, atol=1e-6)

    @unittest.skipUnless(HAS_OVITO, "OVITO's module is not installed")
    def test_ovito_reads_vtp_pvd_and_dump(self) -> None:
        from ovito.io import import_file

        for name, frames in (("state.vtp", 1), ("series.pvd", 5), ("state.dump", 1)):
            with self.subTest(name):
                pipeline = import_file(str(self.export(name)))
                self.assertEqual(pipeline.num_frames, frames)
                found = pipeline.compute(frames - 1).particles
                # OVITO's parser of text does not always round to the nearest double.
                self.expect_state(7000, found.identifiers, found.positions, found.velocities,
                                  found["Radius"], 1e-15 if name.endswith(".dump") else 0)


if __name__ == "__main__":
    unittest.main(verbosity=2)

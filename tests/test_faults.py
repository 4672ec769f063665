import runpy
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_every_listed_fault_can_still_be_planted():
    for fault in runpy.run_path(str(ROOT / "scripts/plant_faults.py"))["read_faults"]():
        assert (ROOT / fault.file).read_text(encoding="utf-8").count(fault.old) == 1, fault.name
        assert fault.tests or fault.claims, fault.name

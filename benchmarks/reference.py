"""The reference folder's baseline and data, and the job that does the baseline's work."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.measure import HERE, Bench, Timing, UnavailableError, run_job


def reference(name: str) -> Path:
    script = Path(os.environ.get("CROSSWALK_REFERENCE", HERE.parent.parent / "shared")) / "bench" / name
    if not script.exists():
        raise UnavailableError(f"set CROSSWALK_REFERENCE to the folder that holds bench/{name}")
    return script


def generated(bench: Bench, generator: str, rows: int) -> Path:
    path = bench.scratch / f"{Path(generator).stem}-{rows}.csv"
    with path.open("wb") as file:
        subprocess.run([sys.executable, reference(generator), str(rows)], stdout=file, check=True)
    return path


def pipeline_run(bench: Bench, data: Path) -> Timing:
    return run_job(HERE / "job.yaml", bench.scratch, "--param", f"input={data}")[0]

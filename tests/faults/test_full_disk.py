import subprocess
import sys

from tests.support.command import crosswalk, run

JOB = "name: full\nsources: {outputs: {path: a.csv}}\ndelivery: {to: [{directory: sent}]}\n"
ROWS = "Title,DOI\n" + "".join(f"Survey of site {number},10.5555/site.{number}\n" for number in range(600))
CAPPED = """import resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv.pop(1)),) * 2)
from cerif_crosswalk.cli.main import main; main()"""


def test_a_write_that_the_system_cuts_short_delivers_nothing_and_can_be_resumed(tmp_path):
    expected = run(tmp_path, {"job.yaml": JOB, "a.csv": ROWS}, "--dry-run", out="whole").xml
    arguments = [str(len(expected) - 1), "run", "job.yaml", "--run-date", "2026-01-15"]
    capped = subprocess.run([sys.executable, "-c", CAPPED, *arguments], cwd=tmp_path, capture_output=True, text=True)
    assert capped.returncode == 1
    assert "File too large" in capped.stdout + capped.stderr
    assert "Traceback" not in capped.stderr
    assert not (tmp_path / "sent").exists()
    assert crosswalk("resume", tmp_path / "job.yaml", out=tmp_path / "out").code == 0
    assert (tmp_path / "sent/cerif.xml").read_bytes() == expected

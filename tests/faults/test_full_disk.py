from tests.support.command import capped, crosswalk, run

JOB = "name: full\nsources: {outputs: {path: a.csv}}\ndelivery: {to: [{directory: sent}]}\n"
ROWS = "Title,DOI\n" + "".join(f"Survey of site {number},10.5555/site.{number}\n" for number in range(600))


def test_a_write_that_the_system_cuts_short_delivers_nothing_and_can_be_resumed(tmp_path):
    expected = run(tmp_path, {"job.yaml": JOB, "a.csv": ROWS}, "--dry-run", out="whole").xml
    cut = capped({"RLIMIT_FSIZE": len(expected) - 1}, "run", "job.yaml", "--run-date", "2026-01-15", cwd=tmp_path)
    assert cut.code == 1
    assert "File too large" in cut.stdout + cut.stderr
    assert "Traceback" not in cut.stderr
    assert not (tmp_path / "sent").exists()
    assert crosswalk("resume", tmp_path / "job.yaml", out=tmp_path / "out").code == 0
    assert (tmp_path / "sent/cerif.xml").read_bytes() == expected

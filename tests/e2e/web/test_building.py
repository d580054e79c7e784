"""The pages' build, on a machine with no npm."""
import shutil
import subprocess

from support.harness import ROOT


def test_without_npm_the_build_names_the_option_that_does_without(tmp_path):
    def configure(web_play):
        return subprocess.run(
            ["cmake", "-S", tmp_path, "-B", tmp_path / "build", "-G", "Ninja",
             f"-DCMAKE_PROGRAM_PATH={tmp_path}", "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF",
             "-DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF", f"-DMEADOW_WEB_PLAY={web_play}"],
            capture_output=True, text=True)

    for program in ("esbuild", "ninja"):
        (tmp_path / program).symlink_to(shutil.which(program))
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.20)
        project(pages NONE)
        add_subdirectory("{ROOT}/client/web" web)""")
    refusal = configure("ON")
    assert refusal.returncode and "needs npm" in refusal.stderr
    assert "-DMEADOW_WEB_PLAY=OFF" in refusal.stderr
    assert configure("OFF").returncode == 0
    subprocess.run(["ninja", "-C", tmp_path / "build", "web_bundle"], check=True)
    script = (tmp_path / "build/web/bundle/meadow.js").read_text()
    assert "/api/tournaments" in script and "WebSocket" not in script

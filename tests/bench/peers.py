"""Other people's programs, doing the nearest work that they can. None stands for one that is missing."""

import pathlib
import shutil
import socket
import subprocess
from typing import Optional

from kit import BIN, Finished, background, require, run

# Where `./dev bench` unpacks it, and where Debian installs it. The `minetestserver` on the PATH is a wrapper,
# whose settings listen on every address.
MINETEST = [
    root / program
    for root in (BIN.parent / "peers", pathlib.Path("/"))
    for program in ("usr/lib/minetest/minetestserver", "usr/libexec/luanti/luantiserver")
]

MINETEST_SETTINGS = """\
bind_address = 127.0.0.1
port = {port}
ipv6_server = false
server_announce = false
mg_name = v7
fixed_map_seed = 41
num_emerge_threads = {threads}
"""

# Its unit of generation is a cube of 80 m, and these start at -32.
MINETEST_MOD = """\
minetest.after(0, function()
  minetest.emerge_area({{x = -32, y = -32, z = -32}}, {{x = {last}, y = 47, z = {last}}}, function(_, _, left)
    if left == 0 then
      io.open(minetest.get_worldpath() .. "/done", "w"):close()
      minetest.request_shutdown()
    end
  end)
end)
"""


def free_port(kind: int) -> int:
    with socket.socket(socket.AF_INET, kind) as trial:
        trial.bind(("127.0.0.1", 0))
        return int(trial.getsockname()[1])


def minetest(folder: pathlib.Path, side_m: int, threads: int) -> Optional[Finished]:
    """Generates and saves a square of ground, whose side is a multiple of 80 m."""
    program = next((path for path in MINETEST if path.exists()), None)
    if not program:
        return None
    world, settings = folder / "world", folder / "minetest.conf"
    (world / "worldmods" / "emerge").mkdir(parents=True)
    (world / "worldmods" / "emerge" / "init.lua").write_text(MINETEST_MOD.format(last=side_m - 33))
    (world / "world.mt").write_text("gameid = minetest\nbackend = sqlite3\n")
    settings.write_text(MINETEST_SETTINGS.format(port=free_port(socket.SOCK_DGRAM), threads=threads))
    done = run(program, "--world", world, "--config", settings, "--logfile", "", env={"HOME": str(folder)})
    require((world / "done").exists(), "Minetest stopped before it had finished")
    return done


def redis(
    folder: pathlib.Path, size: int, keys: int, count: int, connections: int, depth: int
) -> Optional[float]:
    """Bytes a second of pipelined GETs."""
    # The server and its checker are one program, and Debian's redis-tools has it without the service.
    server, client = shutil.which("redis-server") or shutil.which("redis-check-rdb"), shutil.which(
        "redis-benchmark"
    )
    if not server or not client:
        return None
    port = free_port(socket.SOCK_STREAM)
    options = "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder
    with background("redis-server", *options, executable=server, stdout=subprocess.PIPE) as process:
        assert process.stdout
        require(any("Ready to accept" in line for line in process.stdout), "Redis did not start")
        drive = client, "-h", "127.0.0.1", "-p", port, "-d", size, "-r", keys, "--csv"
        run(*drive, "-t", "set", "-n", keys * 20)
        gets = run(*drive, "-t", "get", "-n", count, "-c", connections, "-P", depth)
    return float(gets.output.splitlines()[-1].split(",")[1].strip('"')) * size

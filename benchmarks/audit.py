"""Time and peak memory of `kintag audit` on the labels of a synthetic collection.

python benchmarks/audit.py 2000000 [parquet|jsonl]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

photos, *suffix = sys.argv[1:]
MAKE = "import sys, synthetic; synthetic.table(int(sys.argv[1])).write_{}(sys.argv[2])"

with tempfile.TemporaryDirectory() as folder:
    table = Path(folder) / f"synthetic.{suffix[0] if suffix else 'parquet'}"
    # This process stays small, because a child's peak memory starts from its parent's.
    make = MAKE.format({".parquet": "parquet", ".jsonl": "ndjson"}[table.suffix])
    subprocess.run(
        [sys.executable, "-c", make, photos, table], cwd=Path(__file__).parent, check=True
    )
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "kintag", "audit", table], stdout=subprocess.PIPE
    ) as run:
        said = run.stdout.read().decode()
        _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    print(
        f"{said.splitlines()[0]}: {time.perf_counter() - start:.2f} s "
        f"({usage.ru_utime + usage.ru_stime:.2f} s of CPU), {usage.ru_maxrss / 2**20:.2f} GB"
    )

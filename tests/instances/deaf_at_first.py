"""A `folkmind` whose first start lives on and takes no connections, as after a closed listener."""

import json
import os
import socket
import time
from pathlib import Path

from folkmind.cli import main

note = Path(os.environ["DEAF_PORT_FILE"])
if note.exists():
    main()
else:
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        note.write_text(str(port))
        print(json.dumps({"url": f"ws://127.0.0.1:{port}", "token": ""}), flush=True)
        time.sleep(120)

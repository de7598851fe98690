"""Runs a sidecar with its log on this process's console, and prints what the console shows."""

import ctypes
import json
import msvcrt
import os
import subprocess
import sys
from ctypes import wintypes

from folkmind.own_command import own_command

command = own_command("serve", f"--data={sys.argv[1]}", f"--exit-with={os.getpid()}")
console = os.open("CONOUT$", os.O_RDWR)
with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=console) as it:
    it.stdout.readline()
    it.communicate()
shown, count = ctypes.create_unicode_buffer(4000), wintypes.DWORD()
handle = wintypes.HANDLE(msvcrt.get_osfhandle(console))
ctypes.windll.kernel32.ReadConsoleOutputCharacterW(handle, shown, 2000, 0, ctypes.byref(count))
print(json.dumps(shown.value))

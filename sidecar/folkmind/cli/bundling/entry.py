"""The module that a bundle's launcher runs. Its first argument is the launcher's path."""

import os
import sys
from importlib import import_module
from pathlib import Path

_SYSTEM_CERTIFICATES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
    "/etc/ssl/ca-bundle.pem",
)


def _point_to_certificates(libraries: Path) -> None:
    """The bundle's OpenSSL would look for them in a folder of the machine that compiled it."""
    # On Windows everything asks the system. On macOS the model providers do, unless this is set.
    if sys.platform == "win32" or (sys.platform == "darwin" and sys.argv[1:2] == ["serve"]):
        return
    found = (path for path in _SYSTEM_CERTIFICATES if Path(path).is_file())
    os.environ.setdefault("SSL_CERT_FILE", next(found, str(libraries / "certificates.pem")))


def _print_missing(modules: list[str]) -> None:
    """For the trial of a new bundle."""
    for module in modules:
        try:
            import_module(module)
        except ModuleNotFoundError as error:
            print(error.name)


def _run() -> None:
    del sys.argv[0]
    # The convention of packed programs, by which Folkmind knows how to start itself again.
    vars(sys).update(frozen=True, executable=str(Path(sys.argv[0]).absolute()))
    libraries = Path(sys.executable).with_name("_internal")
    _point_to_certificates(libraries)
    if (libraries / "embedding_model").is_dir():
        os.environ.setdefault("FOLKMIND_EMBEDDING_MODEL", str(libraries / "embedding_model"))
    if sys.argv[1:2] == ["--missing-modules"]:
        _print_missing(sys.argv[2:])
    else:
        import_module("folkmind.cli").main()


if __name__ == "__main__":
    _run()

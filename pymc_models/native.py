"""Machine code for a kernel, kept on disk, and nutpie's NUTS run on it.

`nutpie.compile_pymc_model` compiles afresh in every process, which takes longer than all the rest
of a comparison. Avoiding that takes private interfaces of numba and nutpie. They are used in this
module alone, their versions are capped, and the tests hold the result to the public path's.
"""

import hashlib
import math
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import version
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from typing import Any

import numba
import numpy as np
import pytensor
from numba.core import ccallback, compiler, serialize
from numba.extending import intrinsic

from pymc_models.batches import Values
from pymc_models.inputs import Array
from pymc_models.kernel import Kernel

MOST_KEPT = 300  # files on disk, of about 200 kB each
_LIBRARIES = ("conjucheck", "llvmlite", "numba", "numpy", "pymc", "pytensor", "scipy")
_DOUBLES, _TABLE = numba.types.CPointer(numba.float64), numba.types.CPointer(numba.int64)
# nutpie takes a positive status for a point to avoid, and a negative one for an error.
_LOGP = """
def function(size, point, gradient, logp, table):
    try:
        value, slopes = inner(carray(point, size), {data})
    except Exception:
        return 1
    logp[0] = value.item()
    finite = math.isfinite(logp[0])
    for index in range(size):  # an assignment to a slice would take seconds to compile
        gradient[index] = slopes[index]
        finite &= math.isfinite(slopes[index])
    return 0 if finite else 3
"""
_COPY = """
def function(size, length, point, draw, table):
    for index in range(size):
        draw[index] = point[index]
    return 0
"""
_loaded: dict[str, Any] = {}


def cache_folder() -> Path:
    return Path(pytensor.config.base_compiledir) / "conjucheck"


class _Store:
    """What numba asks of a cache. A file holds a checksum, so a damaged one is just a miss."""

    def __init__(self, key: str, on_miss: Callable[[], None]) -> None:
        self.key, self.on_miss = key, on_miss

    def _path(self, context: Any) -> Path:
        setting = (self.key, _versions(), context.codegen().magic_tuple())
        return cache_folder() / hashlib.sha256(repr(setting).encode()).hexdigest()

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self._path(context)
        with suppress(OSError):
            stored = path.read_bytes()
            if stored[:32] == hashlib.sha256(path.name.encode() + stored[32:]).digest():
                context.refresh()
                return compiler.CompileResult._rebuild(context, *pickle.loads(stored[32:]))
        self.on_miss()
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals or result.lifted:  # it holds this process's addresses
            return
        path, body = self._path(result.target_context), serialize.dumps(result._reduce())
        with suppress(OSError):  # with nowhere to write, the next run compiles again
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete_on_close=False) as file:
                file.write(hashlib.sha256(path.name.encode() + body).digest() + body)
                file.close()
                Path(file.name).replace(path)
            for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-MOST_KEPT]:
                old.unlink()


@cache
def _versions() -> tuple[Any, ...]:
    here = Path(__file__)
    sources = b"".join(
        here.with_name(name).read_bytes() for name in (here.name, "kernel.py", "products.py")
    )
    flags = (pytensor.config.floatX, pytensor.config.numba__fastmath)
    return sys.version, hashlib.sha256(sources).hexdigest(), flags, *map(version, _LIBRARIES)


def _cfunc(
    source: str, arguments: tuple[Any, ...], key: str | None, names: Callable[[], Any] = dict
) -> Any:
    """`names` gives what the source calls. Stored code does without it."""
    if key in _loaded:
        return _loaded[key]
    scope = {"__name__": __name__, "math": math, "np": np, "carray": numba.carray}
    # numba makes symbols from names, and two functions of one name must not meet in a process.
    name = f"function_{key or os.urandom(8).hex()}"
    exec(source.replace("function", name, 1), scope)
    function: Any = ccallback.CFunc(scope[name], (arguments, numba.int64), {}, {})
    if key:
        function._cache = _Store(key, lambda: scope.update(names()))
    else:
        scope.update(names())
    function.compile()
    if key:
        _loaded[key] = function
    return function


@intrinsic  # type: ignore[untyped-decorator]
def _pointer(typing: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(numba.types.voidptr))

    return numba.types.voidptr(address), build


def compile_kernel(kernel: Kernel) -> Any:
    """The log density and gradient as a C function, which finds its data through a table."""

    def names() -> dict[str, Any]:
        made = pytensor.function(*kernel.graph(), mode="NUMBA", on_unused_input="ignore").vm.jit_fn
        # Without its wrappers for Python, which would be compiled and never called.
        options = made.targetoptions | {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
        return {"inner": numba.jit(made.py_func, **options), "pointer": _pointer}

    data, slot = [], 0
    for var in kernel.data_inputs:
        shape = "".join(f"table[{slot + 1 + axis}], " for axis in range(var.ndim))
        data.append(
            f"carray(pointer(table[{slot}]), ({shape}), np.{np.dtype(var.dtype).type.__name__})"
        )
        slot += 1 + var.ndim
    arguments = (numba.int64, _DOUBLES, _DOUBLES, _DOUBLES, _TABLE)
    source = _LOGP.format(data=", ".join(data))
    return _cfunc(source, arguments, kernel.fingerprint, names)


@cache
def _nutpie() -> Any:
    """nutpie's extension, without the package around it, which imports all of ArviZ's plotting."""
    if "nutpie._lib" not in sys.modules:
        package = find_spec("nutpie")
        spec = package and PathFinder.find_spec("nutpie._lib", package.submodule_search_locations)
        if not (spec and spec.loader):
            raise ImportError("nutpie is not installed")
        sys.modules[spec.name] = module = module_from_spec(spec)
        spec.loader.exec_module(module)
    return sys.modules["nutpie._lib"]


class Running:
    """Chains that run on threads of their own, from now until `wait` returns."""

    def __init__(
        self,
        code: Any,
        data: Sequence[Values],
        start: Callable[[int], Array],
        *,
        seed: int,
        progress: bool,
        low_rank: bool,
        **settings: Any,
    ) -> None:
        lib, size = _nutpie(), len(start(0))
        table = np.array([n for array in data for n in (array.ctypes.data, *array.shape)] or [0])
        copy = _cfunc(_COPY, (numba.int64, numba.int64, _DOUBLES, _DOUBLES, _TABLE), "copy")
        alive = (code, copy, data, table)
        sizes: dict[str, int] = {}
        model = lib.PyMcModel(
            lib.LogpFunc(code.address, table.ctypes.data, alive),
            lib.ExpandFunc(size, size, copy.address, table.ctypes.data, alive),
            lib.PyVariable.new_variables(["point"], ["float64"], [(size,)], sizes, {}),
            size,
            sizes,
            {},
            start,
            None,
        )
        options = (lib.PyNutsSettings.LowRank if low_rank else lib.PyNutsSettings.Diag)(seed)
        options.update(settings)
        bars = lib.ProgressType.indicatif(100) if progress else lib.ProgressType.none()
        cores = min(settings["num_chains"], os.cpu_count() or 1)
        self._sampler = lib.PySampler.from_pymc(
            options, cores, model, bars, None, 100, lib.PyStorage.arrow()
        )
        self._draws = settings["num_draws"]

    def cancel(self) -> None:
        if not self._sampler.is_empty(ignore_error=True):
            self._sampler.abort()

    def wait(self) -> tuple[Array, Array, Array]:
        """The points (chain, draw, size) after tuning, their log densities and divergences."""
        try:
            self._sampler.wait(None)
        except KeyboardInterrupt:
            self.cancel()
            raise
        draws, statistics = self._sampler.take_results().get_arrow_trace()

        def column(batches: Any, name: str) -> Array:
            return np.stack([_numbers(batch.column(name), batch.num_rows) for batch in batches])[
                :, -self._draws :
            ]

        diverging = column(statistics, "diverging")
        return column(draws, "point"), column(statistics, "logp")[..., 0], diverging[..., 0]


def _numbers(column: Any, rows: int) -> Array:
    from arro3.core import list_flatten

    flat = list_flatten(column) if column.type.value_type is not None else column
    return np.asarray(flat.to_numpy(), dtype=float).reshape(rows, -1)

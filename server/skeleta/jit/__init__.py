"""Just-in-time compilation of numeric kernels, which run interpreted until a job is large.

`kernel` has the calling convention and the compilation policy. `compiler` has all uses of Numba,
`code_cache` stores its output, and `linker` makes that callable. Only a cache miss imports Numba.
"""

from skeleta.jit.kernel import (
    FINISHED,
    PAUSED,
    Kernel,
    force_mode,
    helper,
    set_compilation_listener,
    set_fallback_listener,
)

__all__ = [
    "FINISHED",
    "PAUSED",
    "Kernel",
    "force_mode",
    "helper",
    "set_compilation_listener",
    "set_fallback_listener",
]

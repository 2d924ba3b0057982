"""Windows's job objects, which limit processes and end them together; and its count of memory."""

import ctypes
import sys

assert sys.platform == "win32"  # On another system, the type checker reads no further.

_EXTENDED_LIMIT_INFORMATION = 9
_LIMIT_JOB_MEMORY = 0x200
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # A crash then opens no dialog.
_KILL_ON_JOB_CLOSE = 0x2000

_KERNEL = ctypes.WinDLL("kernel32")
_KERNEL.CreateJobObjectW.restype = ctypes.c_void_p
_KERNEL.GetCurrentProcess.restype = ctypes.c_void_p


class _BasicLimits(ctypes.Structure):
    """Windows's JOBOBJECT_BASIC_LIMIT_INFORMATION."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("active_processes", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("priority_class", ctypes.c_uint32),
        ("scheduling_class", ctypes.c_uint32),
    )


class _ExtendedLimits(ctypes.Structure):
    """Windows's JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("basic", _BasicLimits),
        ("io_counters", ctypes.c_uint64 * 6),
        ("process_memory", ctypes.c_size_t),
        ("job_memory", ctypes.c_size_t),
        ("peaks", ctypes.c_size_t * 2),
    )


class _MemoryCounters(ctypes.Structure):
    """Windows's PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size", ctypes.c_uint32),
        ("page_faults", ctypes.c_uint32),
        ("peak_working_set", ctypes.c_size_t),
        ("other_counters", ctypes.c_size_t * 7),
    )


class Job:
    """A job with so much memory, for a process and any that it starts.

    Only the job's maker holds its handle. So the job closes however the maker ends, and that ends
    every process in it. If Windows refuses a step, the process goes on without these limits.
    """

    def __init__(self, process_handle: int, memory_bytes: int) -> None:
        self._handle = ctypes.c_void_p(_KERNEL.CreateJobObjectW(None, None))
        limits = _ExtendedLimits(job_memory=memory_bytes)
        limits.basic.flags = _LIMIT_JOB_MEMORY | _DIE_ON_UNHANDLED_EXCEPTION | _KILL_ON_JOB_CLOSE
        _KERNEL.SetInformationJobObject(
            self._handle, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        _KERNEL.AssignProcessToJobObject(self._handle, ctypes.c_void_p(process_handle))

    def close(self) -> None:
        """End every process in the job. This may be called only once."""
        _KERNEL.CloseHandle(self._handle)


def peak_bytes() -> int:
    """The most memory that this process has held at once, or 0 if Windows does not say."""
    counters = _MemoryCounters(size=ctypes.sizeof(_MemoryCounters))
    process = ctypes.c_void_p(_KERNEL.GetCurrentProcess())
    _KERNEL.K32GetProcessMemoryInfo(process, ctypes.byref(counters), counters.size)
    return int(counters.peak_working_set)

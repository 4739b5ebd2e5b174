"""Lays operands out in memory, if need be with every page that BLAS does not need inaccessible."""

import ctypes
import mmap
from array import array

PAGE = mmap.PAGESIZE
PROT_NONE = 0

# tight: no padding. padded: a little. after, before: each line starts or ends at a page boundary,
# with a page between lines. diagonal: likewise, with the boundary where the triangle ends.
PLACEMENTS = ("tight", "padded", "after", "before", "diagonal")

_libc = ctypes.CDLL(None)
_libc.mprotect.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)


def address_of(mapping):
    return ctypes.addressof(ctypes.c_char.from_buffer(mapping))


def protect(address, size, protection):
    start = address - address % PAGE
    if _libc.mprotect(start, address + size - start, protection) != 0:
        raise OSError("mprotect failed")


_forbidden = mmap.mmap(-1, PAGE)
FORBIDDEN = address_of(_forbidden)
protect(FORBIDDEN, PAGE, PROT_NONE)


class Operand:
    """An operand's values, by line: a column, a row in row-major order, or a vector's element."""

    def __init__(self, case, shape, random):
        self.shape = shape
        self.code = "f" if case.precision in "sc" else "d"
        self.parts = 2 if case.is_complex else 1
        self.element_size = array(self.code).itemsize * self.parts
        by_rows = shape.vector or case.layout == "row"
        count, self.length = (shape.rows, shape.columns)[:: 1 if by_rows else -1]
        self.ends_at_diagonal = (shape.triangle == "U") != by_rows
        self.spans = [self._span(line) for line in range(count)]
        self.lines = [
            array(self.code, [random() + 0.5 for _ in range((end - start) * self.parts)])
            for start, end in self.spans
        ]

    def _span(self, line):
        if not self.shape.triangle:
            return 0, self.length
        unit = self.shape.diagonal == "unit"
        return (0, line + 1 - unit) if self.ends_at_diagonal else (line + unit, self.length)

    def positions(self, read):
        """The (line, index) of the stored numbers that BLAS reads, or of those that it ignores."""
        for line, values in enumerate(self.lines):
            imaginary_diagonal = (line - self.spans[line][0]) * 2 + 1
            for index in range(len(values)):
                ignored = self.shape.diagonal == "real" and index == imaginary_diagonal
                if (self.shape.read and not ignored) == read:
                    yield line, index

    def _geometry(self, placement):
        """The stride between lines and the first line's offset, in elements."""
        page = PAGE // self.element_size
        if placement == "tight":
            return max(self.length, 1), -len(self.lines) * self.length % page
        if placement == "padded":
            return self.length + 3, 1
        if placement == "diagonal" and self.shape.triangle:
            start, end = self.spans[0]
            return 2 * page - 1, -(end if self.ends_at_diagonal else start) % page
        return 2 * page, 0 if placement == "after" else page - self.length

    def place(self, placement, filler, guarded):
        """Copies the values to fresh memory, and sets address and stride."""
        stride, offset = self._geometry(placement)
        size = self.element_size
        total = (offset + len(self.lines) * stride) * size + 2 * PAGE
        self.mapping = mmap.mmap(-1, total, flags=mmap.MAP_PRIVATE)
        if placement in ("tight", "padded"):
            self.mapping.write(bytes([filler]) * total)
        self.offsets = [
            PAGE + (offset + line * stride + start) * size
            for line, (start, _) in enumerate(self.spans)
        ]
        # A negative increment walks the same memory backwards, from the same pointer.
        backwards = self.shape.vector and placement in ("padded", "before")
        if backwards:
            self.offsets.reverse()
        base = address_of(self.mapping)
        self.address, self.stride = base + PAGE + offset * size, -stride if backwards else stride
        self.store()
        if guarded:
            protect(base, total, PROT_NONE)
            access = mmap.PROT_READ | (mmap.PROT_WRITE if self.shape.written else 0)
            for start, values in zip(self.offsets, self.lines, strict=True):
                if values:
                    protect(base + start, len(values) * values.itemsize, access)

    def store(self):
        for start, values in zip(self.offsets, self.lines, strict=True):
            self.mapping[start : start + len(values) * values.itemsize] = values.tobytes()

    def load(self):
        return b"".join(
            self.mapping[start : start + len(values) * values.itemsize]
            for start, values in zip(self.offsets, self.lines, strict=True)
        )

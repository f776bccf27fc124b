"""The specific procedures behind the generic ones that take arrays, for each type and rank."""

from itertools import product

import allocators

# Each element's Fortran type, by the name that it gives to its procedures.
ELEMENTS = {
    "s": "real(c_float)",
    "d": "real(c_double)",
    "c": "complex(c_float_complex)",
    "z": "complex(c_double_complex)",
    "i8_": "integer(c_int8_t)",
    "i16_": "integer(c_int16_t)",
    "i32_": "integer(c_int32_t)",
    "i64_": "integer(c_int64_t)",
    "bool": "logical(c_bool)",
    "logical": "logical",
}
RANKS = range(1, 8)
# gfortran 12 ignores the rank of a c_ptr array when it chooses among procedures, so there can be only one.
ARRAYS = [*product(ELEMENTS.items(), RANKS), (("ptr", "type(c_ptr)"), 1)]

DEALLOCATE = """\
recursive subroutine deallocate_{suffix}(array, stream, stat, errmsg)
  {element}, pointer, intent(inout) :: array({colons})
  class(*), intent(in), optional :: stream
  integer, intent(out), optional :: stat
  character(len=*), intent(inout), optional :: errmsg
  type(layout) :: plan
  if (associated(array)) call locate_{rank}(plan, array, storage_size(array))
  call release(plan, associated(array), stream, stat, errmsg)
  if (plan%status == GPUMEM_SUCCESS) nullify(array)
end subroutine
"""

COPY = """\
recursive subroutine copy_{suffix}(to, from, stream, stat, errmsg)
  {element}, intent(inout), target :: to({colons})
  {element}, intent(in), target :: from({colons})
  class(*), intent(in), optional :: stream
  integer, intent(out), optional :: stat
  character(len=*), intent(inout), optional :: errmsg
  type(layout) :: plan, source
  call locate_{rank}(plan, to, storage_size(to))
  call locate_{rank}(source, from, storage_size(from))
  call copy_array(plan, source, {rank}, stream, stat, errmsg)
end subroutine
"""

# The dummy is type(*) because gfortran 12 takes every class(*) array for contiguous.
LOCATE = """\
recursive subroutine locate_{rank}(plan, array, element_bits)
  type(layout), intent(inout) :: plan
  type(*), intent(in), target :: array({colons})
  integer, intent(in) :: element_bits
  plan%extents(:{rank}) = shape(array, kind=c_int64_t)
  plan%bytes = element_bits / 8 * size(array, kind=c_int64_t)
  if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
end subroutine
"""

MAP = """\
recursive subroutine map_{rank}(array, label, stat, errmsg)
  class(*), intent(in), target :: array({colons})
  character(len=*), intent(in), optional :: label
  integer, intent(out), optional :: stat
  character(len=*), intent(inout), optional :: errmsg
  type(layout) :: plan
  if (size(array, kind=c_int64_t) > 0) call locate_{rank}(plan, array, bits_of(array({ones})))
  call map_array(plan, label, stat, errmsg)
end subroutine

recursive subroutine unmap_{rank}(array, stat, errmsg)
  class(*), intent(in), target :: array({colons})
  integer, intent(out), optional :: stat
  character(len=*), intent(inout), optional :: errmsg
  type(layout) :: plan
  if (size(array, kind=c_int64_t) > 0) call locate_{rank}(plan, array, bits_of(array({ones})))
  call unmap_array(plan, stat, errmsg)
end subroutine
"""


def rank_fields(rank: int) -> dict[str, str]:
    return {
        "rank": str(rank),
        "colons": ",".join(":" * rank),
        "ones": ",".join("1" * rank),
        "bounds": ", ".join(f"plan%lower({dimension}):" for dimension in range(1, rank + 1)),
        "extents": ", ".join(f"1:plan%extents({dimension})" for dimension in range(1, rank + 1)),
    }


def for_each_rank(template: str) -> list[str]:
    return [line for rank in RANKS for line in template.format(**rank_fields(rank)).split("\n")]


def sections() -> dict[str, list[str]]:
    generics: dict[str, list[str]] = {"allocators": [], "deallocators": [], "copiers": []}
    procedures = []
    for (letters, element), rank in ARRAYS:
        suffix = f"{letters}{rank}"
        fields = rank_fields(rank) | {"element": element, "suffix": suffix}
        procedures += [allocators.worker(fields), DEALLOCATE.format(**fields), COPY.format(**fields)]
        generics["deallocators"].append(f"deallocate_{suffix}")
        generics["copiers"].append(f"copy_{suffix}")
        for name, text in allocators.specifics(fields):
            generics["allocators"].append(name)
            procedures.append(text)
    generics["mappers"] = [f"map_{rank}" for rank in RANKS]
    generics["unmappers"] = [f"unmap_{rank}" for rank in RANKS]
    return {generic: [f"module procedure {', '.join(names)}"] for generic, names in generics.items()} | {
        "array_procedures": "\n".join(procedures).split("\n"),
        "locate_procedures": for_each_rank(LOCATE),
        "map_procedures": for_each_rank(MAP),
    }

"""The specific procedures behind gpumem_allocate and gpumem_deallocate, one for each type and rank."""

from itertools import product

# Each element's Fortran type and size in bytes.
ELEMENTS = {
    "s": ("real(c_float)", 4),
    "d": ("real(c_double)", 8),
    "c": ("complex(c_float_complex)", 8),
    "z": ("complex(c_double_complex)", 16),
    "i": ("integer(c_int32_t)", 4),
    "l": ("integer(c_int64_t)", 8),
}
RANKS = range(1, 8)
SHAPE_BITS = (32, 64)

ALLOCATE = """\
recursive subroutine {name}(array, shape, space, lower, stream, scratch, label, stat, errmsg)
  {element}, pointer, intent(inout) :: array({colons})
  integer(c_int{bits}_t), intent(in) :: shape(:)
  integer(c_int{bits}_t), intent(in), optional :: lower(:)
  integer(c_int32_t), intent(in), optional :: space
  type(c_ptr), intent(in), optional :: stream, scratch
  character(len=*), intent(in), optional :: label
  integer, intent(out), optional :: stat
  character(len=*), intent(inout), optional :: errmsg
  {element}, pointer :: from_one({colons})
  type(layout) :: plan
  call lay_out_{bits}(plan, {rank}, {size}, shape, lower)
  call acquire(plan, space, stream, scratch, label, stat, errmsg)
  if (.not. c_associated(plan%address)) return
  call c_f_pointer(plan%address, from_one, plan%extents(:{rank}))
  array({bounds}) => from_one
end subroutine
"""

DEALLOCATE = """\
recursive subroutine {name}(array, stream, stat, errmsg)
  {element}, pointer, intent(inout) :: array({colons})
  type(c_ptr), intent(in), optional :: stream
  integer, intent(out), optional :: stat
  character(len=*), intent(inout), optional :: errmsg
  type(layout) :: plan
  if (associated(array)) then
    plan%bytes = {size} * size(array, kind=c_int64_t)
    if (plan%bytes > 0 .and. is_contiguous(array)) plan%address = c_loc(array)
  end if
  call release(plan, associated(array), stream, stat, errmsg)
  if (plan%status == GPUMEM_SUCCESS) nullify(array)
end subroutine
"""


def sections() -> dict[str, list[str]]:
    allocators, deallocators, procedures = [], [], []
    for (letter, (element, size)), rank in product(ELEMENTS.items(), RANKS):
        fields = {
            "element": element,
            "size": size,
            "rank": rank,
            "colons": ",".join(":" * rank),
            "bounds": ", ".join(f"plan%lower({dimension}):" for dimension in range(1, rank + 1)),
        }
        for bits in SHAPE_BITS:
            allocators.append(f"allocate_{letter}{rank}_{bits}")
            procedures += ALLOCATE.format(name=allocators[-1], bits=bits, **fields).split("\n")
        deallocators.append(f"deallocate_{letter}{rank}")
        procedures += DEALLOCATE.format(name=deallocators[-1], **fields).split("\n")
    return {
        "allocators": [f"module procedure {', '.join(allocators)}"],
        "deallocators": [f"module procedure {', '.join(deallocators)}"],
        "array_procedures": procedures,
    }

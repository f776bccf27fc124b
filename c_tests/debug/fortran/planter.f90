! Bugs through the Fortran module, set out on stderr as planter.c does. The CPU must be able to reach the memory.
program planter
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  use, intrinsic :: ieee_arithmetic, only: ieee_is_nan
  use gpumem
  implicit none
  integer, parameter :: n = 125
  real(c_double), pointer :: a(:), alias(:)
  integer(c_int8_t), pointer :: bytes(:)
  character(len=40) :: padded
  integer :: stat

  call section("none")
  call gpumem_allocate(a, [n], label="correct")
  a = 1
  call gpumem_deallocate(a)
  ! An empty array takes no block, so its label must not be left over for the next one.
  call gpumem_allocate(a, [0], label="empty")

  call section("overrun")
  call gpumem_allocate(a, [n]) ! overrun allocated
  call c_f_pointer(c_loc(a), bytes, [8 * n + 1])
  bytes(8 * n + 1) = 1
  call gpumem_deallocate(a)

  call section("double_free")
  call gpumem_allocate(a, [n], GPUMEM_PINNED, label="pressure") ! double_free allocated
  alias => a
  call gpumem_deallocate(a) ! double_free freed
  call gpumem_deallocate(alias, stat=stat)
  if (stat /= GPUMEM_SUCCESS) call say("planter: refused")

  call section("write_after_free")
  call gpumem_allocate(a, [n], stream=c_null_ptr, label="velocity") ! write_after_free allocated
  alias => a
  call gpumem_deallocate(a, stream=c_null_ptr) ! write_after_free freed
  alias(4) = 0
  if (gpumem_check() == GPUMEM_ERROR_CORRUPTION) call say("planter: corrupt")

  call section("uninitialised")
  padded = "density"
  call gpumem_allocate(a, [n], GPUMEM_MANAGED, label=padded) ! leak allocated
  if (all(ieee_is_nan(a))) call say("planter: read NaN")
  call section("exit")

contains

  subroutine say(line)
    character(len=*), intent(in) :: line
    write (error_unit, '(a)') line
    flush (error_unit)
  end subroutine

  subroutine section(name)
    character(len=*), intent(in) :: name
    call say("== " // name)
  end subroutine
end program

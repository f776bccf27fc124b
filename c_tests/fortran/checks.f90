! Assertions for the Fortran tests. One that fails is printed, and the program goes on.
module checks
  use, intrinsic :: iso_c_binding
  use gpumem
  implicit none
  private
  public :: expect, expect_success, live_bytes, finish

  integer :: failures = 0

contains

  subroutine expect(holds, claim)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: claim
    if (holds) return
    print '("FAILED: ", a)', claim
    failures = failures + 1
  end subroutine

  subroutine expect_success(status)
    integer(c_int32_t), intent(in) :: status
    call expect(status == GPUMEM_SUCCESS, gpumem_last_error())
  end subroutine

  integer(c_int64_t) function live_bytes(space)
    integer(c_int32_t), intent(in) :: space
    type(gpumem_stats) :: stats
    call expect_success(gpumem_get_stats(space, GPUMEM_CURRENT_DEVICE, stats))
    live_bytes = stats%live_bytes
  end function

  subroutine finish()
    integer(c_int32_t) :: space
    do space = GPUMEM_DEVICE, GPUMEM_CPU
      call expect(live_bytes(space) == 0, "every array has been freed")
    end do
    if (failures > 0) error stop 1
  end subroutine

end module

! STOP in a subroutine, with one array live, one idle, and one that an exit handler frees.
module stopping
  use gpumem
  implicit none
  real, pointer :: live(:), idle(:), late(:)
contains
  subroutine free_late() bind(c)
    call gpumem_deallocate(late)
  end subroutine

  subroutine work_and_stop()
    call gpumem_allocate(live, [1000])
    call gpumem_allocate(idle, [1000])
    call gpumem_allocate(late, [1000])
    call gpumem_deallocate(idle)
    stop
  end subroutine
end module

program stops
  use, intrinsic :: iso_c_binding, only: c_funloc, c_funptr, c_int
  use stopping, only: free_late, work_and_stop
  implicit none
  interface
    integer(c_int) function atexit(handler) bind(c)
      import :: c_funptr, c_int
      type(c_funptr), value :: handler
    end function
  end interface
  if (atexit(c_funloc(free_late)) /= 0) error stop "atexit failed"
  call work_and_stop()
  error stop "STOP returned"
end program

! The smallest real use of the module.
program module_client
  use gpumem
  implicit none
  real, pointer :: a(:, :)
  integer :: ierr
  call gpumem_allocate(a, [3, 4], stat=ierr)
  if (ierr /= 0 .or. size(a) /= 12) error stop "gpumem_allocate failed"
  call gpumem_deallocate(a)
end program

! A failure without stat must stop the program, even with errmsg.
program stops
  use gpumem
  implicit none
  real, pointer :: a(:, :)
  character(len=80) :: message
  call gpumem_allocate(a, [3], label="grid", errmsg=message)
end program

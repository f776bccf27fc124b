! Ends with the status of a skipped test where there is no GPU.
program has_gpu
  use, intrinsic :: iso_c_binding
  use gpumem
  implicit none
  integer(c_int32_t) :: backend
  if (gpumem_get_backend(backend) == GPUMEM_ERROR_NO_GPU) stop 77
end program

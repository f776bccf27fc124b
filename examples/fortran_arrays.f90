! Sends a field with a halo to the GPU, shifts it by one column through a scratch array, and reads it back.
program fortran_arrays
  use, intrinsic :: iso_c_binding
  use gpumem
  implicit none

  integer, parameter :: n = 500, m = 300
  real(c_double), pointer, contiguous :: on_host(:, :), on_device(:, :), work(:, :)
  type(c_ptr) :: scratch
  integer(c_int32_t) :: device
  integer(c_size_t) :: column_bytes
  character(len=200) :: message
  integer :: j, ierr

  ! Without a GPU the program goes on, with ordinary memory in every space.
  call check(gpumem_select_device("optional", GPUMEM_SELECT_FREEST, device))
  print '("libgpumem ", a, ", device ", i0)', gpumem_version(), device

  call gpumem_allocate(on_host, [n, m + 2], lower=[1, 0], space=GPUMEM_PINNED)
  call gpumem_allocate(on_device, [n, m + 2], lower=[1, 0], label="field")
  column_bytes = n * c_sizeof(0.0_c_double)
  do j = 0, m + 1
    on_host(:, j) = j
  end do
  call check(gpumem_memcpy(c_loc(on_device), c_loc(on_host), (m + 2) * column_bytes))

  ! A scope with room for one working array: the second is refused, which is no reason to stop.
  call check(gpumem_scratch_create(scratch, GPUMEM_STREAM_LEGACY, m * column_bytes))
  call gpumem_allocate(work, [n, m], scratch=scratch)
  call gpumem_allocate(work, [n, m], scratch=scratch, label="second copy", stat=ierr, errmsg=message)
  if (ierr /= GPUMEM_ERROR_SCRATCH_LIMIT) error stop "the scope did not enforce its limit"
  print '(a)', trim(message)

  ! The host may take the address of a device element, but may not read or write it.
  call check(gpumem_memcpy_async(c_loc(work), c_loc(on_device(1, 0)), m * column_bytes, GPUMEM_STREAM_LEGACY))
  call check(gpumem_memcpy_async(c_loc(on_device(1, 1)), c_loc(work), m * column_bytes, GPUMEM_STREAM_LEGACY))
  call check(gpumem_scratch_destroy(scratch))
  nullify (work)

  call check(gpumem_memcpy(c_loc(on_host), c_loc(on_device), (m + 2) * column_bytes))
  do j = 1, m
    if (any(nint(on_host(:, j)) /= j - 1)) error stop "a column was not shifted"
  end do
  print '(i0, " columns shifted")', m

  call gpumem_deallocate(on_device)
  call gpumem_deallocate(on_host)

contains

  subroutine check(status)
    integer(c_int32_t), intent(in) :: status
    if (status /= GPUMEM_SUCCESS) error stop gpumem_last_error()
  end subroutine

end program

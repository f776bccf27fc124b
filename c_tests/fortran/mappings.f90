! gpumem_openacc and gpumem_openmp over a mock of their runtimes. The examples run on the real ones.
program mapped_arrays
  use, intrinsic :: iso_c_binding
  use checks
  use gpumem
  use gpumem_openacc
  use gpumem_openmp
  use mock_runtime
  implicit none

  real(c_double), target :: grid(6, 4), foreign(6, 4)
  character(len=200) :: message
  integer(c_int32_t) :: backend
  integer :: ierr, runtime
  logical :: openmp

  call expect_success(gpumem_get_backend(backend))
  do runtime = 1, 2
    openmp = runtime == 2
    call directives_on_the_host()
    if (backend == GPUMEM_BACKEND_HOST) then
      call map(grid)
      call expect_failure(GPUMEM_ERROR_NO_GPU, "libgpumem is on its host backend")
    else
      call copies_are_found_and_reused()
      call any_type()
      call strings()
      call refusals()
    end if
    call expect(all(mappings%bytes == 0), "every mapping has ended")
  end do
  call a_refused_association()
  call expect(transfer(gpumem_acc_stream(3), 0_c_intptr_t) == 103, "an unused queue has a stream")
  call finish()

contains

  subroutine map(array)
    class(*), intent(in), target :: array(:, :)
    if (openmp) then
      call gpumem_omp_map(array, label="grid", stat=ierr, errmsg=message)
    else
      call gpumem_acc_map(array, label="grid", stat=ierr, errmsg=message)
    end if
  end subroutine

  subroutine unmap(array)
    class(*), intent(in), target :: array(:, :)
    if (openmp) then
      call gpumem_omp_unmap(array, stat=ierr, errmsg=message)
    else
      call gpumem_acc_unmap(array, stat=ierr, errmsg=message)
    end if
  end subroutine

  subroutine expect_failure(status, cause)
    integer(c_int32_t), intent(in) :: status
    character(len=*), intent(in) :: cause
    call expect(ierr == status .and. index(message, cause) > 0, "'" // cause // "' in: " // trim(message))
    message = ""
  end subroutine

  subroutine expect_copy(host, bytes)
    type(c_ptr), intent(in) :: host
    integer, intent(in) :: bytes
    type(gpumem_pointer_info) :: info
    call expect(ierr == 0, message)
    call expect_success(gpumem_get_pointer_info(acc_deviceptr(host), info))
    call expect(info%kind == GPUMEM_DEVICE .and. info%bytes == bytes, "the copy is a device block of that size")
    call expect(mappings(find(host, 1_c_size_t))%bytes == bytes, "the whole array is mapped")
  end subroutine

  subroutine directives_on_the_host()
    has_device = .false.
    call map(grid)
    call expect(ierr == 0 .and. all(mappings%bytes == 0), "on the host there is nothing to map")
    call unmap(grid)
    call expect(ierr == 0, "or to unmap")
    call map(grid(::2, :))
    call expect_failure(GPUMEM_ERROR_INVALID_VALUE, "_map of 'grid': the array is not contiguous")
    call expect(.not. c_associated(gpumem_acc_stream(1)), "on the host a queue has the default stream")
    has_device = .true.
  end subroutine

  subroutine copies_are_found_and_reused()
    type(gpumem_stats) :: before, after
    integer :: j
    do j = 1, 4
      call map(grid(:, j:j))
      call expect_copy(c_loc(grid(1, j)), 48)
    end do
    do j = 1, 4
      call unmap(grid(:, j:j))
    end do
    call expect_success(gpumem_get_stats(GPUMEM_DEVICE, GPUMEM_CURRENT_DEVICE, before))
    call map(grid(:, :1))
    call unmap(grid(:, :1))
    call map(grid(:, :0))
    call unmap(grid(:, :0))
    call expect(ierr == 0, "an empty array is accepted")
    call expect_success(gpumem_get_stats(GPUMEM_DEVICE, GPUMEM_CURRENT_DEVICE, after))
    call expect(after%allocations == before%allocations + 1, "an empty array takes no block")
    call expect(after%driver_allocations == before%driver_allocations, "the copy comes from the pool")
  end subroutine

  subroutine any_type()
    type, bind(c) :: point
      real(c_double) :: x, y, z
    end type
    type(point), target :: points(5, 2)
    integer(c_int8_t), target :: bytes(3, 1, 1, 1, 1, 1, 3)
    call map(points)
    call expect_copy(c_loc(points), 240)
    call unmap(points)
    if (openmp) call gpumem_omp_map(bytes)
    if (.not. openmp) call gpumem_acc_map(bytes)
    call expect_copy(c_loc(bytes), 9)
    if (openmp) call gpumem_omp_unmap(bytes)
    if (.not. openmp) call gpumem_acc_unmap(bytes)
  end subroutine

  subroutine strings()
    integer, parameter :: wide = selected_char_kind("ISO_10646")
    character(len=8), target :: names(5, 2)
    character(len=3, kind=wide), target :: wide_names(5, 2)
    call map(names)
    call expect_copy(address_of(names), 80)
    call unmap(names)
    call map(wide_names)
    call expect_copy(address_of(wide_names), 120)
    call unmap(wide_names)
  end subroutine

  type(c_ptr) function address_of(array)
    type(*), intent(in), target :: array(:, :)
    address_of = c_loc(array)
  end function

  subroutine refusals()
    character(len=*), parameter :: not_ours = "not a whole array that gpumem_"
    call unmap(grid)
    call expect_failure(GPUMEM_ERROR_INVALID_POINTER, not_ours)

    call map(grid(:, 2:3))
    call map(grid(:, 2:3))
    call expect_failure(GPUMEM_ERROR_INVALID_VALUE, "has a device copy already")
    call map(grid(:, :2))
    call expect_failure(GPUMEM_ERROR_INVALID_VALUE, "has a device copy already")
    call unmap(grid(:, 2:2))
    call expect_failure(GPUMEM_ERROR_INVALID_POINTER, not_ours)
    call unmap(grid(:, 3:))
    call expect_failure(GPUMEM_ERROR_INVALID_POINTER, not_ours)
    call unmap(grid(:, 2:3))
    call expect(ierr == 0, "refusals leave the mapping as it was")

    call acc_map_data(c_loc(grid), c_loc(foreign), c_sizeof(grid))
    call unmap(grid)
    call expect_failure(GPUMEM_ERROR_INVALID_POINTER, not_ours)
    call acc_unmap_data(c_loc(grid))

    call expect_success(gpumem_set_option("limit", "100"))
    call map(grid)
    call expect_failure(GPUMEM_ERROR_OUT_OF_MEMORY, "'grid'")
    call expect_success(gpumem_set_option("limit", "1G"))
  end subroutine

  ! Only the association itself finds a mapping in the middle of the array. The block must not leak.
  subroutine a_refused_association()
    if (backend == GPUMEM_BACKEND_HOST) return
    call gpumem_omp_map(grid(:, 2))
    call gpumem_omp_map(grid, stat=ierr, errmsg=message)
    call expect_failure(GPUMEM_ERROR_INVALID_VALUE, "has a device copy already")
    call gpumem_omp_unmap(grid(:, 2))
  end subroutine

end program

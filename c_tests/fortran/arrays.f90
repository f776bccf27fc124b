! What gpumem_allocate gives: types, ranks, spaces, bounds and sizes.
program arrays
  use, intrinsic :: iso_c_binding
  use checks
  use gpumem
  implicit none

  call types_and_ranks()
  call spaces()
  call lower_bounds()
  call size_zero()
  call more_than_four_gigabytes()
  call streams_and_scopes()
  call finish()

contains

  subroutine expect_block(address, bytes, space)
    type(c_ptr), intent(in) :: address
    integer, intent(in) :: bytes
    integer(c_int32_t), intent(in) :: space
    type(gpumem_pointer_info) :: info
    call expect_success(gpumem_get_pointer_info(address, info))
    call expect(c_associated(info%base, address), "an array starts its block")
    call expect(info%bytes == bytes .and. info%kind == space, "a block has its array's size and space")
  end subroutine

  subroutine types_and_ranks()
    real(c_float), pointer :: s(:), s7(:, :, :, :, :, :, :)
    real(c_double), pointer :: d(:, :)
    complex(c_float_complex), pointer :: c(:, :, :)
    complex(c_double_complex), pointer :: z(:, :, :, :)
    integer(c_int32_t), pointer :: i(:, :, :, :, :)
    integer(c_int64_t), pointer :: l(:, :, :, :, :, :)
    call gpumem_allocate(s, [3])
    call gpumem_allocate(d, [integer(c_int64_t) :: 3, 5])
    call gpumem_allocate(c, [integer(c_int32_t) :: 3, 5, 2])
    call gpumem_allocate(z, [3, 5, 2, 1])
    call gpumem_allocate(i, [3, 5, 2, 1, 4])
    call gpumem_allocate(l, [3, 5, 2, 1, 4, 2])
    call gpumem_allocate(s7, [3, 5, 2, 1, 4, 2, 7])
    call expect_block(c_loc(s), 4 * 3, GPUMEM_DEVICE)
    call expect_block(c_loc(d), 8 * 15, GPUMEM_DEVICE)
    call expect_block(c_loc(c), 8 * 30, GPUMEM_DEVICE)
    call expect_block(c_loc(z), 16 * 30, GPUMEM_DEVICE)
    call expect_block(c_loc(i), 4 * 120, GPUMEM_DEVICE)
    call expect_block(c_loc(l), 8 * 240, GPUMEM_DEVICE)
    call expect_block(c_loc(s7), 4 * 1680, GPUMEM_DEVICE)
    call expect(all(ubound(s7) == [3, 5, 2, 1, 4, 2, 7]) .and. all(lbound(s7) == 1), "bounds start at 1")
    call gpumem_deallocate(s)
    call gpumem_deallocate(d)
    call gpumem_deallocate(c)
    call gpumem_deallocate(z)
    call gpumem_deallocate(i)
    call gpumem_deallocate(l)
    call gpumem_deallocate(s7)
    call expect(.not. associated(s7), "deallocation nullifies")
  end subroutine

  subroutine spaces()
    integer(c_int32_t), pointer, contiguous :: a(:, :)
    integer(c_int32_t) :: space
    character(len=9) :: message
    integer :: ierr
    do space = GPUMEM_DEVICE, GPUMEM_CPU
      message = "unchanged"
      ierr = -1
      call gpumem_allocate(a, [10, 20], space=space, stat=ierr, errmsg=message)
      call expect(ierr == 0 .and. message == "unchanged", "success sets stat alone")
      call expect_block(c_loc(a), 800, space)
      if (space /= GPUMEM_DEVICE) then
        call expect_success(gpumem_memset(c_loc(a), 1_c_int32_t, 800_c_size_t))
        call expect(all(a == int(z'01010101')), "the host reads the whole block")
      end if
      ierr = -1
      call gpumem_deallocate(a, stat=ierr, errmsg=message)
      call expect(ierr == 0 .and. message == "unchanged", "so does a deallocation")
    end do
  end subroutine

  subroutine lower_bounds()
    integer(c_int64_t), parameter :: far = 2_c_int64_t**40
    real(c_double), pointer :: a(:, :)
    call gpumem_allocate(a, [4, 3], lower=[-1, 0])
    call expect(all(lbound(a) == [-1, 0]) .and. all(ubound(a) == [2, 2]), "lower moves both bounds")
    call expect_block(c_loc(a(-1, 0)), 96, GPUMEM_DEVICE)
    call gpumem_deallocate(a)
    call gpumem_allocate(a, [4_c_int64_t, 3_c_int64_t], lower=[far, -far])
    call expect(all(ubound(a, kind=c_int64_t) == [far + 3, 2 - far]), "bounds have 64 bits")
    call gpumem_deallocate(a)
  end subroutine

  subroutine size_zero()
    real(c_double), pointer :: a(:, :, :)
    integer :: extent
    do extent = -2, 0
      call gpumem_allocate(a, [huge(0), extent, 5], lower=[1, 7, 3])
      call expect(associated(a), "an empty array is associated")
      call expect(all(shape(a) == [huge(0), 0, 5]), "a negative extent counts as zero")
      call expect(live_bytes(GPUMEM_DEVICE) == 0, "an empty array takes no memory")
      call gpumem_deallocate(a)
      call expect(.not. associated(a), "an empty array is nullified")
    end do
  end subroutine

  subroutine more_than_four_gigabytes()
    integer(c_int64_t), parameter :: bytes = 9437184000_c_int64_t
    real(c_double), pointer :: a(:, :, :)
    integer(c_int32_t), pointer :: many(:, :)
    integer(c_intptr_t) :: first, last
    call gpumem_allocate(a, [1024, 9600, 120])
    call expect(live_bytes(GPUMEM_DEVICE) == bytes, "byte counts have 64 bits")
    first = transfer(c_loc(a), first)
    last = transfer(c_loc(a(1024, 9600, 120)), last)
    call expect(last - first == bytes - 8, "the last element ends the block")
    call gpumem_deallocate(a)
    call gpumem_allocate(many, [1024 * 9600, 240])
    call expect(live_bytes(GPUMEM_DEVICE) == bytes, "element counts have 64 bits")
    call gpumem_deallocate(many)
  end subroutine

  subroutine streams_and_scopes()
    real(c_float), pointer :: a(:), b(:)
    type(c_ptr) :: scratch
    integer(c_size_t) :: used
    call gpumem_allocate(a, [100], stream=GPUMEM_STREAM_PER_THREAD)
    call expect_block(c_loc(a), 400, GPUMEM_DEVICE)
    call gpumem_deallocate(a, stream=GPUMEM_STREAM_PER_THREAD)
    call expect_success(gpumem_scratch_create(scratch, c_null_ptr, GPUMEM_NO_LIMIT))
    call gpumem_allocate(a, [100], scratch=scratch)
    call gpumem_allocate(b, [50], scratch=scratch)
    call expect_success(gpumem_scratch_get_usage(scratch, used_bytes=used))
    call expect(used == 600, "a scope counts its arrays")
    call expect_success(gpumem_scratch_destroy(scratch))
  end subroutine

end program

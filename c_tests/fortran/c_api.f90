! One call for each way in which the generator translates C: strings, structs, arrays, NULLs and callbacks.
module callbacks
  use, intrinsic :: iso_c_binding
  use gpumem
  implicit none

  ! No process has memory here, so any access by the host is a crash.
  integer(c_intptr_t), parameter :: unmapped = 512
  integer(c_size_t) :: managed_bytes = 0
  character(len=400) :: logged = ""
  real(c_float), pointer :: spare(:) => null()

contains

  integer(c_int32_t) function lend(user, ptr, bytes, device) bind(c)
    type(c_ptr), value :: user
    type(c_ptr), intent(out) :: ptr
    integer(c_size_t), value :: bytes
    integer(c_int32_t), value :: device
    ptr = transfer(unmapped, ptr)
    managed_bytes = managed_bytes + bytes
    lend = merge(GPUMEM_ERROR_INVALID_VALUE, GPUMEM_SUCCESS, c_associated(user) .or. device > 0)
  end function

  integer(c_int32_t) function take_back(user, ptr, bytes, device) bind(c)
    type(c_ptr), value :: user, ptr
    integer(c_size_t), value :: bytes
    integer(c_int32_t), value :: device
    if (transfer(ptr, unmapped) == unmapped) managed_bytes = managed_bytes - bytes
    take_back = merge(GPUMEM_ERROR_INVALID_VALUE, GPUMEM_SUCCESS, c_associated(user) .or. device > 0)
  end function

  subroutine keep_line(user, level, line) bind(c)
    type(c_ptr), value :: user
    integer(c_int32_t), value :: level
    character(kind=c_char), intent(in) :: line(*)
    if (level == GPUMEM_LOG_ERROR .and. .not. c_associated(user)) logged = gpumem_string(line)
  end subroutine

  integer(c_int32_t) function free_spare(user, bytes, space, device, attempt) bind(c)
    type(c_ptr), value :: user
    integer(c_size_t), value :: bytes
    integer(c_int32_t), value :: space, device, attempt
    free_spare = 0
    if (c_associated(user) .or. bytes == 0 .or. space /= GPUMEM_DEVICE .or. device > 0) return
    if (attempt > 1) return
    call gpumem_deallocate(spare)
    free_spare = 1
  end function

end module

program c_api
  use callbacks
  use checks
  implicit none

  call selection()
  call strings()
  call structs_and_arrays()
  call device_arrays_are_never_touched()
  call log_callback()
  call deallocation_inside_an_allocation()
  call finish()

contains

  subroutine selection()
    type(gpumem_device_info) :: info
    integer(c_int32_t) :: device, backend
    call expect_success(gpumem_select_device(how=GPUMEM_SELECT_FREEST, device=device))
    call expect_success(gpumem_get_backend(backend))
    call expect((device < 0) .eqv. (backend == GPUMEM_BACKEND_HOST), "an absent string is NULL")
    call expect(info%struct_size == c_sizeof(info), "a device's info knows its size")
    if (device < 0) return
    call expect_success(gpumem_get_device_info(device, info))
    call expect(len(gpumem_string(info%name)) > 0, "a device has a name")
  end subroutine

  subroutine strings()
    character(len=20) :: version
    character(len=5) :: exact
    character(len=4) :: short
    write (version, '(i0, ".", i0, ".", i0)') GPUMEM_VERSION_MAJOR, GPUMEM_VERSION_MINOR, GPUMEM_VERSION_PATCH
    call expect(gpumem_version() // "|" == trim(version) // "|", "a result has its exact length")
    call expect(gpumem_status_name(GPUMEM_ERROR_NO_GPU) == "GPUMEM_ERROR_NO_GPU", "a status has a name")
    call expect_success(gpumem_get_option("pool", exact))
    call expect(exact == "cache", "a value may fill its string")
    call expect(gpumem_get_option("pool", short) == GPUMEM_ERROR_INVALID_VALUE, "a value is never cut")
    call expect_success(gpumem_timer_start("solve   "))
    call expect_success(gpumem_timer_stop("solve"))
  end subroutine

  subroutine structs_and_arrays()
    type(gpumem_stats) :: stats
    type(gpumem_pointer_info) :: info
    type(gpumem_allocator) :: table
    type(c_ptr) :: parts(2), cube
    call expect(stats%struct_size == c_sizeof(stats), "statistics know their size")
    call expect(info%struct_size == c_sizeof(info), "a pointer's info knows its size")
    call expect(table%struct_size == c_sizeof(table), "an allocator knows its size")
    call expect_success(gpumem_carve_async(parts, [8_c_size_t, 8_c_size_t], 2_c_size_t, 64_c_size_t, &
        c_null_ptr))
    call expect(transfer(parts(2), unmapped) - transfer(parts(1), unmapped) == 64, "an array is written")
    call expect_success(gpumem_free(parts(1)))
    call expect_success(gpumem_malloc_dims(cube, [integer(c_size_t) :: 2, 3], 2_c_size_t, 4_c_size_t, &
        GPUMEM_CPU))
    call expect(live_bytes(GPUMEM_CPU) == 24, "an array is read")
    call expect_success(gpumem_free_cpu(cube))
  end subroutine

  subroutine device_arrays_are_never_touched()
    complex(c_double_complex), pointer :: a(:, :)
    call expect_success(gpumem_set_manager(gpumem_allocator(allocate=c_funloc(lend), &
        deallocate=c_funloc(take_back))))
    call gpumem_allocate(a, [4, 8], lower=[0, 0])
    call expect(managed_bytes == 512, "the manager makes the array")
    call expect_success(gpumem_set_manager())
    call gpumem_deallocate(a)
    call expect(managed_bytes == 0, "the array goes back to its manager")
  end subroutine

  subroutine log_callback()
    call expect_success(gpumem_set_log_callback(c_funloc(keep_line), c_null_ptr, GPUMEM_LOG_ERROR))
    call expect(gpumem_set_option("colour", "red") == GPUMEM_ERROR_INVALID_VALUE, "there is no such option")
    call expect(index(logged, "colour") > 0, "the log callback gets the line")
    call expect_success(gpumem_set_log_callback(c_null_funptr, c_null_ptr, GPUMEM_LOG_WARNING))
  end subroutine

  subroutine deallocation_inside_an_allocation()
    real(c_float), pointer :: a(:)
    call expect_success(gpumem_set_option("limit", "96M"))
    call expect_success(gpumem_set_oom_callback(c_funloc(free_spare), c_null_ptr))
    call gpumem_allocate(spare, [2**24])
    call gpumem_allocate(a, [2**24])
    call expect(.not. associated(spare), "the callback made room")
    call gpumem_deallocate(a)
  end subroutine

end program

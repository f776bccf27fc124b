! Multiplies two matrices with cuBLAS, and checks the product against MATMUL. Link with -lcublas.
program fortran_cublas
  use, intrinsic :: iso_c_binding
  use gpumem
  implicit none

  interface
    integer(c_int) function cublas_create(handle) bind(c, name="cublasCreate_v2")
      import
      type(c_ptr), intent(out) :: handle
    end function

    integer(c_int) function cublas_destroy(handle) bind(c, name="cublasDestroy_v2")
      import
      type(c_ptr), value :: handle
    end function

    integer(c_int) function cublas_dgemm(handle, op_a, op_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) &
        bind(c, name="cublasDgemm_v2")
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: op_a, op_b, m, n, k, lda, ldb, ldc
      real(c_double), intent(in) :: alpha, beta, a(*), b(*)
      real(c_double), intent(inout) :: c(*)
    end function
  end interface

  integer(c_int), parameter :: m = 300, n = 200, k = 100, as_is = 0
  real(c_double), parameter :: one = 1, zero = 0
  ! CONTIGUOUS tells the compiler to pass the arrays as they are, and never through a copy on the host.
  real(c_double), pointer, contiguous :: a(:, :), b(:, :), c(:, :)
  real(c_double), pointer, contiguous :: host_a(:, :), host_b(:, :), host_c(:, :)
  type(c_ptr) :: handle

  call gpumem_allocate(host_a, [m, k], space=GPUMEM_PINNED)
  call gpumem_allocate(host_b, [k, n], space=GPUMEM_PINNED)
  call gpumem_allocate(host_c, [m, n], space=GPUMEM_PINNED)
  call gpumem_allocate(a, [m, k])
  call gpumem_allocate(b, [k, n])
  call gpumem_allocate(c, [m, n])

  call random_number(host_a)
  call random_number(host_b)
  call copy(a, host_a)
  call copy(b, host_b)
  if (cublas_create(handle) /= 0) error stop "cublasCreate failed"
  if (cublas_dgemm(handle, as_is, as_is, m, n, k, one, a, m, b, k, zero, c, m) /= 0) then
    error stop "cublasDgemm failed"
  end if
  call copy(host_c, c)
  if (cublas_destroy(handle) /= 0) error stop "cublasDestroy failed"

  if (.not. all(abs(host_c - matmul(host_a, host_b)) < 1e-10_c_double)) error stop "the product is wrong"
  print '("the ", i0, " by ", i0, " product is right")', m, n

  call gpumem_deallocate(a)
  call gpumem_deallocate(b)
  call gpumem_deallocate(c)
  call gpumem_deallocate(host_a)
  call gpumem_deallocate(host_b)
  call gpumem_deallocate(host_c)

contains

  ! It runs on the legacy stream, as cuBLAS does by default, and so waits for the product.
  subroutine copy(to, from)
    real(c_double), pointer, contiguous, intent(in) :: to(:, :), from(:, :)
    if (gpumem_memcpy(c_loc(to), c_loc(from), size(from, kind=c_size_t) * c_sizeof(one)) /= 0) then
      error stop gpumem_last_error()
    end if
  end subroutine

end program

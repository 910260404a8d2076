! Each rank sends 5 doubles to the next, then all sum 3 in place. Built once for each binding.
program ring
#if defined(BINDING_f08)
  use mpi_f08
#elif defined(BINDING_module)
  use mpi
#endif
  implicit none
#if defined(BINDING_header)
  include 'mpif.h'
#endif
#if defined(BINDING_f08)
  type(MPI_Request) :: request
#else
  integer :: request
#endif
  integer :: rank, ranks, error
  double precision :: out(9), in(9)

  out = 1
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
  call MPI_Irecv(in, 9, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, request, error)
  call MPI_Send(out, 5, MPI_DOUBLE_PRECISION, mod(rank + 1, ranks), 0, MPI_COMM_WORLD, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, out, 3, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
  if (nint(out(1)) /= ranks) stop 9
end program

// One-sided calls and MPI-IO. What is put or written counts as sent, and what is got or read as
// received.
#include "instrumentation/pmpi/wrap.hpp"

namespace mdperf::pmpi {
namespace {

using Buffer = const void*;
using Type = MPI_Datatype;

void put(Call& call, Buffer, int count, Type type, int target) {
  if (call.run() && target != MPI_PROC_NULL) call.count({byte_count(count, type), 0});
}

void get(Call& call, Buffer, int count, Type type, int target) {
  if (call.run() && target != MPI_PROC_NULL) call.count({0, byte_count(count, type)});
}

void get_and_put(Call& call, Buffer, int count, Type type, Buffer, int result_count,
                 Type result_type, int target, MPI_Aint, int, Type, MPI_Op op) {
  if (!call.run() || target == MPI_PROC_NULL) return;
  call.count(
      {op == MPI_NO_OP ? 0 : byte_count(count, type), byte_count(result_count, result_type)});
}

void fetch(Call& call, Buffer out, Buffer in, Type type, int target, MPI_Aint place, MPI_Op op) {
  get_and_put(call, out, 1, type, in, 1, type, target, place, 1, type, op);
}

void swap_if_equal(Call& call, Buffer, Buffer, Buffer, Type type, int target) {
  if (!call.run() || target == MPI_PROC_NULL) return;
  call.count({byte_count(2, type), byte_count(1, type)});
}

void write(Call& call, MPI_File, Buffer, int count, Type type) {
  if (call.run()) call.count({byte_count(count, type), 0});
}

/// Counts what was asked for, which is more than is read at the end of a file.
void start_read(Call& call, MPI_File, Buffer, int count, Type type) {
  if (call.run()) call.count({0, byte_count(count, type)});
}

void write_at(Call& call, MPI_File file, MPI_Offset, Buffer out, int count, Type type) {
  write(call, file, out, count, type);
}

void start_read_at(Call& call, MPI_File file, MPI_Offset, Buffer in, int count, Type type) {
  start_read(call, file, in, count, type);
}

void read(Call& call) {
  const MPI_Status* const status = call.keep_statuses();
  if (call.run()) call.count({0, byte_count(*status)});
}

}  // namespace

MDPERF_WRAP_PAIR(Put, Rput, 8, one_sided, put)
MDPERF_WRAP_PAIR(Get, Rget, 8, one_sided, get)
MDPERF_WRAP_PAIR(Accumulate, Raccumulate, 9, one_sided, put)
MDPERF_WRAP_PAIR(Get_accumulate, Rget_accumulate, 12, one_sided, get_and_put)
MDPERF_WRAP(Fetch_and_op, 7, one_sided, fetch)
MDPERF_WRAP(Compare_and_swap, 7, one_sided, swap_if_equal)
MDPERF_WRAP(Win_create, 6, one_sided, timed)
MDPERF_WRAP(Win_create_dynamic, 3, one_sided, timed)
MDPERF_WRAP(Win_allocate, 6, one_sided, timed)
MDPERF_WRAP(Win_allocate_shared, 6, one_sided, timed)
MDPERF_WRAP(Win_free, 1, one_sided, timed)
MDPERF_WRAP(Win_fence, 2, one_sided, timed)
MDPERF_WRAP(Win_post, 3, one_sided, timed)
MDPERF_WRAP(Win_start, 3, one_sided, timed)
MDPERF_WRAP(Win_complete, 1, one_sided, timed)
MDPERF_WRAP(Win_wait, 1, one_sided, timed)
MDPERF_WRAP(Win_test, 2, one_sided, timed)
MDPERF_WRAP(Win_lock, 4, one_sided, timed)
MDPERF_WRAP(Win_unlock, 2, one_sided, timed)
MDPERF_WRAP(Win_lock_all, 2, one_sided, timed)
MDPERF_WRAP(Win_unlock_all, 1, one_sided, timed)
MDPERF_WRAP(Win_flush, 2, one_sided, timed)
MDPERF_WRAP(Win_flush_all, 1, one_sided, timed)
MDPERF_WRAP(Win_flush_local, 2, one_sided, timed)
MDPERF_WRAP(Win_flush_local_all, 1, one_sided, timed)

MDPERF_WRAP(File_open, 5, file, timed)
MDPERF_WRAP(File_close, 1, file, timed)
MDPERF_WRAP(File_delete, 2, file, timed)
MDPERF_WRAP(File_sync, 1, file, timed)
MDPERF_WRAP(File_set_size, 2, file, timed)
MDPERF_WRAP(File_preallocate, 2, file, timed)
MDPERF_WRAP(File_set_view, 6, file, timed)
MDPERF_WRAP(File_seek_shared, 3, file, timed)

MDPERF_WRAP(File_write, 5, file, write)
MDPERF_WRAP(File_write_all, 5, file, write)
MDPERF_WRAP(File_write_shared, 5, file, write)
MDPERF_WRAP(File_write_ordered, 5, file, write)
MDPERF_WRAP(File_write_at, 6, file, write_at)
MDPERF_WRAP(File_write_at_all, 6, file, write_at)
MDPERF_WRAP(File_iwrite, 5, file, write)
MDPERF_WRAP(File_iwrite_all, 5, file, write)
MDPERF_WRAP(File_iwrite_shared, 5, file, write)
MDPERF_WRAP(File_iwrite_at, 6, file, write_at)
MDPERF_WRAP(File_iwrite_at_all, 6, file, write_at)
MDPERF_WRAP(File_write_all_begin, 4, file, write)
MDPERF_WRAP(File_write_ordered_begin, 4, file, write)
MDPERF_WRAP(File_write_at_all_begin, 5, file, write_at)
MDPERF_WRAP(File_write_all_end, 3, file, timed)
MDPERF_WRAP(File_write_ordered_end, 3, file, timed)
MDPERF_WRAP(File_write_at_all_end, 3, file, timed)

MDPERF_WRAP(File_read, 5, file, read)
MDPERF_WRAP(File_read_all, 5, file, read)
MDPERF_WRAP(File_read_shared, 5, file, read)
MDPERF_WRAP(File_read_ordered, 5, file, read)
MDPERF_WRAP(File_read_at, 6, file, read)
MDPERF_WRAP(File_read_at_all, 6, file, read)
MDPERF_WRAP(File_iread, 5, file, start_read)
MDPERF_WRAP(File_iread_all, 5, file, start_read)
MDPERF_WRAP(File_iread_shared, 5, file, start_read)
MDPERF_WRAP(File_iread_at, 6, file, start_read_at)
MDPERF_WRAP(File_iread_at_all, 6, file, start_read_at)
MDPERF_WRAP(File_read_all_begin, 4, file, timed)
MDPERF_WRAP(File_read_ordered_begin, 4, file, timed)
MDPERF_WRAP(File_read_at_all_begin, 5, file, timed)
MDPERF_WRAP(File_read_all_end, 3, file, read)
MDPERF_WRAP(File_read_ordered_end, 3, file, read)
MDPERF_WRAP(File_read_at_all_end, 3, file, read)

}  // namespace mdperf::pmpi

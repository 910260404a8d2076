// MPI programs with known traffic, for four ranks. The first argument picks one.
#include <mpi.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

namespace {

int rank = 0;
int next = 0;
int previous = 0;
std::array<int, 4096> out;
std::array<int, 4096> in;
constexpr std::array counts{1, 2, 3, 4};
constexpr std::array starts{0, 16, 32, 48};

void send_in_every_mode() {
  static std::array<char, 4096> room;
  MPI_Buffer_attach(room.data(), room.size());
  std::array<MPI_Request, 4> requests{};
  for (int i = 0; i < 4; ++i) {
    MPI_Irecv(&in[100 * i], 100, MPI_INT, MPI_ANY_SOURCE, i, MPI_COMM_WORLD, &requests[i]);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Send(&out, 0, MPI_INT, next, 0, MPI_COMM_WORLD);
  MPI_Ssend(&out, 2, MPI_INT, next, 1, MPI_COMM_WORLD);
  MPI_Bsend(&out, 3, MPI_INT, next, 2, MPI_COMM_WORLD);
  MPI_Rsend(&out, 25, MPI_INT, next, 3, MPI_COMM_WORLD);
  MPI_Waitall(4, requests.data(), MPI_STATUSES_IGNORE);
}

void complete_in_every_form() {
  for (int form = 0; form < 6; ++form) {
    MPI_Request send = MPI_REQUEST_NULL;
    std::array<MPI_Request, 2> requests{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Irecv(&in, 100, MPI_INT, previous, 10, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(&out, form + 1, MPI_INT, next, 10, MPI_COMM_WORLD, &send);
    int done = 0;
    std::array<int, 2> which{};
    while (requests[1] != MPI_REQUEST_NULL) {
      if (form == 0) MPI_Waitany(2, requests.data(), which.data(), MPI_STATUS_IGNORE);
      if (form == 1) MPI_Waitsome(2, requests.data(), &done, which.data(), MPI_STATUSES_IGNORE);
      if (form == 2) MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);
      if (form == 3) MPI_Testany(2, requests.data(), which.data(), &done, MPI_STATUS_IGNORE);
      if (form == 4) MPI_Testsome(2, requests.data(), &done, which.data(), MPI_STATUSES_IGNORE);
      if (form == 5) MPI_Testall(2, requests.data(), &done, MPI_STATUSES_IGNORE);
    }
    MPI_Wait(&send, MPI_STATUS_IGNORE);
  }
}

void messages() {
  send_in_every_mode();
  complete_in_every_form();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Issend(&out, 7, MPI_INT, next, 20, MPI_COMM_WORLD, &request);
  MPI_Probe(previous, 20, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Mprobe(previous, 20, MPI_COMM_WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(&in, 100, MPI_INT, &message, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  MPI_Send(&out, 100, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  MPI_Irecv(&in, 100, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Irecv(&in, 100, MPI_INT, previous, 99, MPI_COMM_WORLD, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);

  std::array<MPI_Request, 2> plans{};
  MPI_Recv_init(&in, 100, MPI_INT, previous, 30, MPI_COMM_WORLD, plans.data());
  MPI_Send_init(&out, 10, MPI_INT, next, 30, MPI_COMM_WORLD, &plans[1]);
  for (int i = 0; i < 3; ++i) {
    MPI_Startall(2, plans.data());
    MPI_Waitall(2, plans.data(), MPI_STATUSES_IGNORE);
  }
  MPI_Waitall(2, plans.data(), MPI_STATUSES_IGNORE);
  for (MPI_Request& plan : plans) MPI_Request_free(&plan);
}

void communicators() {
  MPI_Comm pair = MPI_COMM_NULL;
  MPI_Comm between = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &pair);
  const int other = 1 - rank / 2;
  MPI_Sendrecv_replace(&in, rank % 2 + 1, MPI_INT, other, 0, other, 0, pair, MPI_STATUS_IGNORE);
  MPI_Intercomm_create(pair, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &between);
  if (rank == 0) MPI_Send(&out, 5, MPI_INT, 1, 0, between);
  if (rank == 3) MPI_Recv(&in, 9, MPI_INT, 0, 0, between, MPI_STATUS_IGNORE);
  MPI_Bcast(&in, 6, MPI_INT, rank == 0 ? MPI_ROOT : rank == 2 ? MPI_PROC_NULL : 0, between);
  MPI_Comm_free(&between);
  MPI_Comm_free(&pair);
  // This one is likely to get a freed handle.
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &pair);
  if (rank == 2) MPI_Send(&out, 1, MPI_INT, 1, 0, pair);
  if (rank == 3) MPI_Recv(&in, 1, MPI_INT, 0, 0, pair, MPI_STATUS_IGNORE);
}

void collectives() {
  MPI_Comm world = MPI_COMM_WORLD;
  in[rank] = rank + 1;
  MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, &in, 1, MPI_INT, world);
  if (in[0] != 1 || in[1] != 2 || in[2] != 3 || in[3] != 4) MPI_Abort(world, 9);
  const int own = counts[rank];
  const int* const root_counts = rank == 1 ? counts.data() : nullptr;
  MPI_Gatherv(&out, own, MPI_INT, &in, root_counts, starts.data(), MPI_INT, 1, world);
  MPI_Scatterv(&out, root_counts, starts.data(), MPI_INT, &in, own, MPI_INT, 1, world);
  MPI_Reduce_scatter(&out, &in, counts.data(), MPI_INT, MPI_SUM, world);
  MPI_Exscan(&out, &in, 2, MPI_INT, MPI_SUM, world);
  const std::array<MPI_Datatype, 4> types{MPI_CHAR, MPI_SHORT, MPI_INT, MPI_DOUBLE};
  const std::vector own_types(4, types[rank]);
  const std::vector ones(4, 1);
  MPI_Alltoallw(&out, ones.data(), starts.data(), types.data(), &in, ones.data(), starts.data(),
                own_types.data(), world);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ialltoall(&out, 3, MPI_INT, &in, 3, MPI_INT, world, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm line = MPI_COMM_NULL;
  const int length = 4;
  const int periodic = 0;
  MPI_Cart_create(world, 1, &length, &periodic, 0, &line);
  MPI_Neighbor_alltoall(&out, 5, MPI_INT, &in, 5, MPI_INT, line);
}

void storage() {
  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 400 * rank, &out, 100, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_File_read_at(file, 1500, &in, 100, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Win window = MPI_WIN_NULL;
  void* base = nullptr;
  MPI_Win_allocate(400, 4, MPI_INFO_NULL, MPI_COMM_WORLD, static_cast<void*>(&base), &window);
  MPI_Win_fence(0, window);
  MPI_Put(&out, 6, MPI_INT, next, 0, 6, MPI_INT, window);
  MPI_Get(&in, 2, MPI_INT, next, 50, 2, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

void threads() {
  std::vector<std::jthread> workers(3);
  for (int tag = 0; tag < 3; ++tag) {
    workers[tag] = std::jthread([tag] {
      for (int i = 0; i < 10; ++i) {
        std::array<MPI_Request, 2> requests{};
        MPI_Irecv(&in[8 * tag], 8, MPI_INT, previous, tag, MPI_COMM_WORLD, requests.data());
        MPI_Isend(&out, tag + 1, MPI_INT, next, tag, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
      }
    });
  }
}

void imbalance() {
  usleep(rank == 3 ? 1'600'000 : 800'000);
  MPI_Allreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

void children() {
  if (fork() == 0) std::exit(0);
  if (std::system("/bin/true") != 0) MPI_Abort(MPI_COMM_WORLD, 9);
  MPI_Barrier(MPI_COMM_WORLD);
}

void leave() {
  MPI_Barrier(MPI_COMM_WORLD);
  std::exit(3);
}

void give_up() {
  if (rank == 0) MPI_Abort(MPI_COMM_WORLD, 5);
  pause();
}

}  // namespace

// Not main, so that a test can also load it as a module.
extern "C" int run_traffic(const char* name) {
  const std::map<std::string, void (*)()> programs{
      {"messages", messages},       {"communicators", communicators},
      {"collectives", collectives}, {"storage", storage},
      {"threads", threads},         {"imbalance", imbalance},
      {"children", children},       {"leave", leave},
      {"give_up", give_up}};
  const auto program = programs.at(name);
  int size = 0;
  int provided = 0;
  if (program == threads) {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &provided);
  } else {
    MPI_Init(nullptr, nullptr);
  }
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;
  program();
  return MPI_Finalize();
}

int main(int /*argc*/, char** argv) { return run_traffic(argv[1]); }

// An MPI that no build of mdperf knows, with handles that fill a whole word and lead nowhere.
#include <cstring>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int MPI_Init(int* /*argc*/, char*** /*argv*/) { return 0; }
int MPI_Finalize() { return 0; }
int PMPI_Init(int* /*argc*/, char*** /*argv*/) { return 0; }

int PMPI_Get_library_version(char* text, int* length) {
  *length = static_cast<int>(std::strlen(std::strcpy(text, "Other MPI 1.0")));
  return 0;
}

int MPI_Recv(long buffer, int count, long type, int source, int tag, long comm, long status) {
  const bool is_untouched = buffer == 1 && count == 2 && type == 3L << 40 && source == -4 &&
                            tag == 5 && comm == 6L << 40 && status == 0;
  return is_untouched ? 0 : 9;
}

int run_traffic(const char* /*name*/) {
  return MPI_Init(nullptr, nullptr) + MPI_Recv(1, 2, 3L << 40, -4, 5, 6L << 40, 0) + MPI_Finalize();
}
}
// NOLINTEND(readability-identifier-naming)

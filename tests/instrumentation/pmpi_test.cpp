// Runs on four ranks. The waits are planted with sleeps, which can only run long, so each test asks
// where the time went and not how fast the machine is.
#include <gtest/gtest.h>
#include <mpi.h>

#include <array>
#include <chrono>
#include <functional>
#include <thread>

#include "instrumentation/pmpi/mpi_recording.hpp"
#include "instrumentation/region.hpp"
#include "tests/support/ranks.hpp"

namespace mdperf {
namespace {

constexpr double delay = 0.4;

void be_late() { std::this_thread::sleep_for(std::chrono::duration<double>(delay)); }

using Calls = std::map<std::string, MpiCalls>;

/// Runs `program` in a region on every rank, and `check` on rank 0 with that region's calls.
void record(const std::function<void(int rank)>& program,
            const std::function<void(Calls&)>& check) {
  static const RegionLabel label("traffic", Phase::halo);
  const int rank = testing::ranks().rank();
  start_mpi_recording();
  {
    const Region region(label);
    program(rank);
  }
  const auto profile = stop_mpi_recording();
  ASSERT_EQ(profile.has_value(), rank == 0);
  if (!profile) return;
  Calls calls;
  for (const MpiCalls& entry : profile->regions.front().mpi) calls[entry.name] = entry;
  check(calls);
}

TEST(Pmpi, CountsCallsAndBytesExactly) {
  record(
      [](int rank) {
        std::array<double, 100> out{};
        std::array<double, 100> in{};
        for (int i = 0; i < 3; ++i) {
          MPI_Sendrecv(out.data(), 10, MPI_DOUBLE, (rank + 1) % 4, 0, in.data(), 100, MPI_DOUBLE,
                       MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        MPI_Send(out.data(), 100, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
        MPI_Bcast(out.data(), 5, MPI_INT, 2, MPI_COMM_WORLD);
      },
      [](Calls& calls) {
        EXPECT_EQ(calls["MPI_Sendrecv"].count, 12);
        EXPECT_EQ(calls["MPI_Sendrecv"].bytes_sent, 960);
        EXPECT_EQ(calls["MPI_Sendrecv"].bytes_received, 960);
        EXPECT_EQ(calls["MPI_Send"].count, 4);
        EXPECT_EQ(calls["MPI_Send"].bytes_sent, 0);
        EXPECT_EQ(calls["MPI_Bcast"].bytes_sent, 20);
        EXPECT_EQ(calls["MPI_Bcast"].bytes_received, 60);
      });
}

TEST(Pmpi, LeavesAnInPlaceAllgatherAsItWas) {
  record(
      [](int rank) {
        std::array<int, 4> values{};
        values[rank] = rank + 1;
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, values.data(), 1, MPI_INT,
                      MPI_COMM_WORLD);
        EXPECT_EQ(values, (std::array{1, 2, 3, 4}));
      },
      [](Calls& calls) { EXPECT_EQ(calls["MPI_Allgather"].bytes_received, 64); });
}

TEST(Pmpi, ASlowRankBeforeAReductionIsWaitingAndNotTransfer) {
  record(
      [](int rank) {
        if (rank == 3) be_late();
        double value = 1;
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
      },
      [](Calls& calls) {
        const MpiCalls& sum = calls["MPI_Allreduce"];
        EXPECT_EQ(sum.wait_seconds.min, 0);
        EXPECT_GT(sum.wait_seconds.mean, 0.7 * sum.seconds.mean);
      });
}

TEST(Pmpi, ALateSenderOrReceiverIsWaiting) {
  record(
      [](int rank) {
        int value = 0;
        if (rank % 2 == 1) be_late();
        if (rank == 0) MPI_Recv(&value, 1, MPI_INT, 1, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1) MPI_Send(&value, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
        if (rank == 2) MPI_Ssend(&value, 1, MPI_INT, 3, 7, MPI_COMM_WORLD);
        if (rank == 3) MPI_Recv(&value, 1, MPI_INT, 2, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      },
      [](Calls& calls) {
        EXPECT_GT(calls["MPI_Recv"].wait_seconds.max, delay / 2);
        EXPECT_GT(calls["MPI_Ssend"].wait_seconds.max, delay / 2);
        EXPECT_EQ(calls["MPI_Send"].wait_seconds.max, 0);
      });
}

TEST(Pmpi, AMessageThatWasAlreadyPostedIsAllTransfer) {
  record(
      [](int rank) {
        std::vector<char> data(8 << 20);
        MPI_Request request = MPI_REQUEST_NULL;
        if (rank == 1) MPI_Isend(data.data(), 8 << 20, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 0)
          MPI_Recv(data.data(), 8 << 20, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
      },
      [](Calls& calls) {
        EXPECT_GT(calls["MPI_Recv"].seconds.max, 0);
        EXPECT_EQ(calls["MPI_Recv"].wait_seconds.max, 0);
      });
}

TEST(Pmpi, FollowsNonBlockingCallsOnASubCommunicatorThatIsThenFreed) {
  record(
      [](int rank) {
        MPI_Comm pair = MPI_COMM_NULL;
        MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &pair);
        const int other = 1 - rank / 2;
        std::array<float, 2> values{};
        std::array<MPI_Request, 2> requests{};
        if (rank >= 2) be_late();
        MPI_Irecv(values.data(), 1, MPI_FLOAT, other, 0, pair, requests.data());
        MPI_Isend(&values[1], 1, MPI_FLOAT, other, 0, pair, &requests[1]);
        MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
        if (rank >= 2) be_late();
        MPI_Barrier(pair);
        MPI_Comm_free(&pair);
      },
      [](Calls& calls) {
        EXPECT_EQ(calls["MPI_Isend"].bytes_sent, 16);
        EXPECT_EQ(calls["MPI_Waitall"].bytes_received, 16);
        EXPECT_GT(calls["MPI_Waitall"].wait_seconds.max, delay / 2);
        EXPECT_GT(calls["MPI_Barrier"].wait_seconds.max, delay / 2);
      });
}

TEST(Pmpi, CallsThatMeetNoOtherRankDoNotDiluteTheWaiting) {
  record(
      [](int rank) {
        for (int i = 0; i < 5000; ++i) MPI_Barrier(MPI_COMM_SELF);
        if (rank == 0) be_late();
        MPI_Barrier(MPI_COMM_WORLD);
      },
      [](Calls& calls) {
        EXPECT_EQ(calls["MPI_Barrier"].count, 4 * 5001);
        EXPECT_GT(calls["MPI_Barrier"].wait_seconds.max, delay / 2);
      });
}

}  // namespace
}  // namespace mdperf

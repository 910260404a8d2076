#pragma once

#include "core/messaging.hpp"
#include "core/profile_keys/range.hpp"

namespace mdperf::profile_keys {

void describe(auto& key, SizeBin& bin) {
  key("up_to_bytes", bin.up_to_bytes);
  key("count", bin.count);
  key("bytes", bin.bytes);
}

void describe(auto& key, MpiFunction& function) {
  key("name", function.name);
  key("count", function.count);
  key("bytes_sent", function.bytes_sent);
  key("bytes_received", function.bytes_received);
  key("seconds", function.seconds);
  key("seconds_by_rank", function.seconds_by_rank);
  key("sizes", function.sizes);
}

void describe(auto& key, RankTimes& rank) {
  key("node", rank.node);
  key("seconds", rank.seconds);
  key("mpi_seconds", rank.mpi_seconds);
  key("io_seconds", rank.io_seconds);
}

void describe(auto& key, RankPair& pair) {
  key("from", pair.from);
  key("to", pair.to);
  key("messages", pair.messages);
  key("bytes", pair.bytes);
}

void describe(auto& key, Efficiencies& efficiencies) {
  key("load_balance", efficiencies.load_balance, fraction);
  key("communication", efficiencies.communication, fraction);
  key("parallel", efficiencies.parallel, fraction);
}

void describe(auto& key, Messaging& messaging) {
  key("efficiencies", messaging.efficiencies);
  key("functions", messaging.functions);
  key("ranks", messaging.ranks);
  key("matrix", messaging.matrix);
}

void describe(auto& key, FileTraffic& files) {
  key("reads", files.reads);
  key("writes", files.writes);
  key("bytes_read", files.bytes_read);
  key("bytes_written", files.bytes_written);
  key("seconds", files.seconds);
}

}  // namespace mdperf::profile_keys

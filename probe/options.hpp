#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "core/backends.hpp"

namespace mdperf::probe {

struct Options {
  std::string output = "here.toml";
  std::string storage = ".";
  std::string gpu = "auto";
  bool quick = false;
};

inline void add_options(CLI::App& app, Options& options) {
  app.add_option("-o,--output", options.output, "The machine file to write")->capture_default_str();
  app.add_option("--storage", options.storage, "A folder on the storage to measure")
      ->capture_default_str()
      ->check(CLI::ExistingDirectory);
  std::vector<std::string> interfaces = backend_names(&BackendKind::is_gpu);
  interfaces.insert(interfaces.begin(), "auto");
  interfaces.emplace_back("off");
  app.add_option("--gpu", options.gpu, "The interface to measure a GPU through")
      ->capture_default_str()
      ->check(CLI::IsMember(interfaces));
  app.add_flag("--quick", options.quick, "Take fewer and shorter samples");
}

}  // namespace mdperf::probe

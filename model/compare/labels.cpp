#include "model/compare/labels.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace mdperf {
namespace {

/// Each with the separator that follows it. An extension is a word, but not the "3" of "2018.3".
std::vector<std::string> words_of(const std::string& path) {
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < path.size(); ++i) {
    words.back() += path[i];
    const bool starts_extension = path[i] == '.' && path[i + 1] >= 'a' && path[i + 1] <= 'z';
    if (path[i] == '/' || path[i] == '_' || starts_extension) words.emplace_back();
  }
  return words;
}

std::string bare(const std::string& word) {
  return word.substr(0, word.find_last_not_of("/_.") + 1);
}

}  // namespace

std::vector<std::string> distinguishing_labels(const std::vector<std::string>& paths) {
  const std::set<std::string> distinct(paths.begin(), paths.end());
  std::map<std::string, std::size_t> paths_with_word;
  for (const std::string& path : distinct) {
    std::set<std::string> own;
    for (const std::string& word : words_of(path)) own.insert(bare(word));
    for (const std::string& word : own) ++paths_with_word[word];
  }

  std::map<std::string, std::vector<std::string>> candidates;
  std::map<std::string, int> uses;
  for (const std::string& path : distinct) {
    std::string start;
    for (const std::string& word : words_of(path)) {
      if (bare(word).empty() || paths_with_word[bare(word)] == distinct.size()) continue;
      start += word;
      ++uses[candidates[path].emplace_back(bare(start))];
    }
    candidates[path].push_back(std::filesystem::path(path).filename());
    if (start.empty()) ++uses[candidates[path].back()];
  }

  std::vector<std::string> labels;
  for (const std::string& path : paths) {
    const auto& own = candidates[path];
    const auto unique =
        std::ranges::find_if(own, [&](const auto& label) { return uses[label] == 1; });
    labels.push_back(unique != own.end() ? *unique : path);
  }
  return labels;
}

}  // namespace mdperf

#include "miniapp/gpu/device_terms.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <vector>

#include "miniapp/mesh/counted.hpp"

namespace mdperf::md::gpu {
namespace {

/// As `ForceField::site` counts them.
int keys_per_molecule(const MoleculeBlock& block) {
  return static_cast<int>(block.kinds.size()) + exclusion_range;
}

}  // namespace

bool DeviceTerms::can_deal(const ForceField& field) {
  std::int64_t keys = 0;
  for (const MoleculeBlock& block : field.blocks) keys += keys_per_molecule(block) * block.count;
  return keys <= std::numeric_limits<int>::max();
}

DeviceTerms::DeviceTerms(Queue& queue, const BackendContext& context)
    : queue_(queue),
      context_(context),
      blocks_(queue.device()),
      table_(queue.device()),
      counts_(queue.device(), 3),
      index_(queue.device().kernel("terms", "index_atoms")),
      deal_(queue.device().kernel("terms", "deal_terms")) {
  std::vector<BondedBlock> blocks;
  int key = 0;
  int place = 0;
  for (const MoleculeBlock& block : context.field.blocks) {
    const auto keys = static_cast<int>(keys_per_molecule(block) * block.count);
    if (block.terms.size() > 0) {
      blocks.push_back({key, keys, keys_per_molecule(block), place});
      place += static_cast<int>(block.kinds.size());
    }
    key += keys;
  }
  blocks_.assign(blocks);
  add_patterns(&BondedTerms::bonds);
  add_patterns(&BondedTerms::angles);
  add_patterns(&BondedTerms::dihedrals);
}

template <int arity>
void DeviceTerms::add_patterns(std::vector<Term<arity>> BondedTerms::* list) {
  std::vector<int> first_terms{0};
  std::vector<BondedTerm> terms;
  std::size_t most = 0;
  for (const MoleculeBlock& block : context_.field.blocks) {
    if (block.terms.size() == 0) continue;
    std::vector<std::vector<BondedTerm>> by_place(block.kinds.size());
    for (const Term<arity>& term : block.terms.*list) {
      BondedTerm& pattern = by_place[term.atoms[0]].emplace_back();
      pattern.parameters = term.parameters;
      for (int k = 0; k < arity; ++k) pattern.atoms[k] = term.atoms[k] - term.atoms[0];
    }
    for (const std::vector<BondedTerm>& of_place : by_place) {
      terms.insert(terms.end(), of_place.begin(), of_place.end());
      first_terms.push_back(static_cast<int>(terms.size()));
      most = std::max(most, of_place.size());
    }
  }
  most_per_atom_ += most;
  patterns_.push_back(
      {DeviceArray<int>(queue_.device()), DeviceArray<BondedTerm>(queue_.device())});
  patterns_.back().first_terms.assign(first_terms);
  patterns_.back().terms.assign(terms);
}

void DeviceTerms::deal(const DeviceArray<AtomRecord>& atoms, DeviceBonded& bonded) {
  static const DeviceLabel label("assign bonded terms", Phase::search);
  constexpr Stream stream = Stream::local;
  const auto count = static_cast<int>(atoms.size());
  const auto blocks = static_cast<int>(blocks_.size());
  // The table stays under half full, so that a search in it is short.
  TermSearch search{.bits = static_cast<int>(std::bit_width(atoms.size())) + 1};
  for (int d = 0; d < 3; ++d) {
    search.farthest[d] = context_.domain.is_split(d)
                             ? static_cast<float>(context_.domain.box[d] / 2)
                             : std::numeric_limits<float>::max();
  }
  table_.resize(std::size_t{1} << search.bits);
  const DeviceArray<BondedTerm>& terms = bonded.room_for(most_per_atom_ * atoms.size());
  std::array<int, 3> counts{};
  queue_.run(label, streaming(atoms.size(), 0, (1 + counts.size()) * sizeof(AtomRecord)), [&] {
    table_.fill(stream, 0);
    counts_.fill(stream, 0);
    launch(index_, stream, count, plain_group, count, search.bits, blocks, blocks_, atoms, table_);
    search.arity = 2;
    for (const Patterns& patterns : patterns_) {
      launch(deal_, stream, count, reserve_group, count, search, blocks, blocks_,
             patterns.first_terms, patterns.terms, atoms, table_, terms, counts_);
      ++search.arity;
    }
    counts_.download(stream, counts);
  });
  queue_.wait(stream);
  bonded.set_counts(counts[0], counts[1], counts[2]);
}

}  // namespace mdperf::md::gpu

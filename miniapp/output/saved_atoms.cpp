// Whatever the layout, each rank reads one run of records, so the file is read once.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "miniapp/output/checkpoint.hpp"
#include "miniapp/output/placement.hpp"
#include "miniapp/output/records.hpp"

namespace mdperf::md {
namespace {

/// Whether the ids exist, and every water is its O, H and H in a row.
bool is_sound(std::span<const Atom> atoms, const ForceField& field, std::int64_t total) {
  const auto exists = [&](const Atom& atom) {
    return atom.id >= 0 && atom.id < total && std::isfinite(dot(atom.position, atom.position));
  };
  if (!std::ranges::all_of(atoms, exists)) return false;
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const Role role = field.site(atoms[i].id).role;
    if (role == Role::free) continue;
    if (role == Role::hydrogen || i + 2 >= atoms.size() || atoms[i + 1].id != atoms[i].id + 1 ||
        atoms[i + 2].id != atoms[i].id + 2) {
      return false;
    }
    i += 2;
  }
  return true;
}

/// The first record of a rank's equal share, moved on so that it cuts no water.
std::int64_t share_start(const SharedFile& file, const SavedAtoms& saved, const ForceField& field,
                         int rank, int ranks) {
  const std::int64_t total = saved.before(saved.counts.size());
  std::int64_t first = total / ranks * rank + std::min<std::int64_t>(rank, total % ranks);
  for (int moves = 0; rank > 0 && moves < 2 && first < total; ++moves, ++first) {
    Atom atom;
    read_records(file, saved.offset + record_bytes * first, {&atom, 1});
    if (atom.id < 0 || atom.id >= total || field.site(atom.id).role != Role::hydrogen) break;
  }
  return first;
}

/// `first` is the number of the first of these records in the file.
void measure_from_corner(std::span<Atom> atoms, std::int64_t first, const SavedAtoms& saved,
                         const Vec3& box) {
  const auto [nx, ny, nz] = saved.grid;
  std::int64_t start = -first;
  for (int rank = 0; rank < nx * ny * nz; start += saved.counts[rank++]) {
    const Domain writer{
        box, saved.grid, {rank / (ny * nz), rank / nz % ny, rank % nz}, saved.walls};
    const Vec3 centre = writer.centre();
    const std::int64_t end = std::min(start + saved.counts[rank], std::ssize(atoms));
    for (std::int64_t i = std::max<std::int64_t>(start, 0); i < end; ++i) {
      atoms[i].position = atoms[i].position + centre;
    }
  }
}

int owner_of(const Vec3& position, const Domain& domain) {
  int rank = 0;
  for (int d = 0; d < 3; ++d) {
    int layer = 0;
    while (layer + 1 < domain.grid[d] && position[d] >= domain.wall(d, layer + 1)) ++layer;
    rank = rank * domain.grid[d] + layer;
  }
  return rank;
}

std::vector<Atom> send_to_owners(std::vector<Atom> atoms, const ForceField& field,
                                 const Domain& domain, const Communicator& ranks) {
  if (ranks.size() == 1) return atoms;
  std::vector<int> owners(atoms.size());
  std::vector<int> counts(ranks.size());
  for (std::size_t i = 0; i < atoms.size(); ++i) {
    const bool follows = field.site(atoms[i].id).role == Role::hydrogen;
    owners[i] = follows ? owners[i - 1] : owner_of(atoms[i].position, domain);
    ++counts[owners[i]];
  }
  const auto starts_of = [](const std::vector<int>& sizes) {
    std::vector<int> starts(sizes.size() + 1);
    std::partial_sum(sizes.begin(), sizes.end(), starts.begin() + 1);
    return starts;
  };
  const std::vector<int> out_starts = starts_of(counts);
  const std::vector<int> in_starts = starts_of(ranks.all_to_all(counts));
  std::vector<Atom> sorted(atoms.size());
  std::vector<int> next = out_starts;
  for (std::size_t i = 0; i < atoms.size(); ++i) sorted[next[owners[i]]++] = atoms[i];
  atoms.resize(in_starts.back());
  ranks.all_to_all(sorted.data(), out_starts, atoms.data(), in_starts);
  return atoms;
}

}  // namespace

std::vector<Atom> read_atoms(const Communicator& ranks, const Checkpoint& checkpoint,
                             const ForceField& field, const Domain& domain) {
  const SavedAtoms& saved = checkpoint.atoms;
  const bool has_same_domains = saved.grid == domain.grid && saved.walls == domain.walls;
  const SharedFile file(ranks, checkpoint.path, SharedFile::Access::read);
  const auto start_of = [&](int rank) {
    return has_same_domains ? saved.before(rank)
                            : share_start(file, saved, field, rank, ranks.size());
  };
  std::vector<Atom> atoms;
  std::int64_t first = 0;
  ranks.together([&] {
    first = start_of(ranks.rank());
    atoms.resize(std::max<std::int64_t>(start_of(ranks.rank() + 1) - first, 0));
    read_records(file, saved.offset + record_bytes * first, atoms);
  });
  const bool is_whole = checksum(atoms, ranks) == saved.checksum;
  ranks.together([&] {
    if (is_whole && is_sound(atoms, field, saved.before(saved.counts.size()))) return;
    throw InputError(fmt::format("{}: is damaged: its atoms do not match its {}", checkpoint.path,
                                 is_whole ? "workload" : "checksum"));
  });
  if (has_same_domains) return atoms;

  measure_from_corner(atoms, first, saved, domain.box);
  wrap_into_box(atoms, field, domain.box);
  atoms = send_to_owners(std::move(atoms), field, domain, ranks);
  const Vec3 centre = domain.centre();
  for (Atom& atom : atoms) atom.position = atom.position - centre;
  return atoms;
}

}  // namespace mdperf::md

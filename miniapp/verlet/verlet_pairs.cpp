#include "miniapp/verlet/verlet_pairs.hpp"

#include <algorithm>
#include <utility>

#include "miniapp/cpu/threads.hpp"

namespace mdperf::md {
namespace {

template <class Real>
void move_sum(Quad<Real>& from, Quad<Real>& to) {
  for (int d = 0; d < 4; ++d) to[d] += std::exchange(from[d], 0);
}

Work streaming(double flops, double bytes) {
  return {.flops = flops, .bytes = bytes, .streamed_bytes = bytes};
}

}  // namespace

template <class Real>
VerletPairs<Real>::VerletPairs(const BackendContext& context, int threads, bool is_full)
    : context_(context),
      threads_(threads),
      is_full_(is_full),
      law_(make_pair_law<Real>(context.field, context.settings)),
      lists_(threads),
      thread_forces_(is_full ? 0 : threads - 1) {}

template <class Real>
void VerletPairs<Real>::for_each_slot(auto visit) {
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (int slot = 0; slot < slots().end; ++slot) visit(slot, cells_.slots[slot]);
}

template <class Real>
void VerletPairs<Real>::place(int slot, const std::array<Real, 3>& position) {
  for (int d = 0; d < 3; ++d) {
    positions_[slot][d] =
        position[d] + static_cast<Real>(cells_.slots[slot].image[d] * context_.domain.box[d]);
  }
}

/// Each thread gets as many atoms as the others, and the copies that lie among them.
template <class Real>
void VerletPairs<Real>::share_out_rows() {
  for (int thread = 0, slot = 0; thread < threads_; ++thread) {
    const int first = slot;
    for (int left = all_atoms().part(thread, threads_).size(); left > 0; ++slot) {
      if (!cells_.slots[slot].is_copy()) --left;
    }
    lists_[thread].rows = {first, slot};
  }
}

template <class Real>
Work VerletPairs<Real>::search(std::span<const Atom> home, std::span<const Ghost> ghosts) {
  const ForceField& field = context_.field;
  const double reach = context_.settings.list_cutoff();
  own_ = static_cast<int>(home.size());
  cells_ = sort_into_cells(home, ghosts, context_.domain, reach);
  positions_.make_room(slots().end);
  forces_.make_room(slots().end);
  if (field.ewald()) parameters_.make_room(slots().end);
  for (auto& forces : thread_forces_) forces.make_room(slots().end);
  for_each_slot([&](int slot, const AtomSlot& held) {
    const Ghost atom = held.atom < own_ ? Ghost{home[held.atom].position, 0, home[held.atom].id}
                                        : ghosts[held.atom - own_];
    place(slot, converted<Real>(atom.position));
    if (!field.ewald()) return;
    const Site site = field.site(atom.id);
    const AtomKind& kind = field.kinds[site.kind];
    positions_[slot][3] = static_cast<Real>(kind.charge);
    parameters_[slot] = {static_cast<Real>(kind.root_c6), static_cast<Real>(kind.root_c12),
                         site.exclusion_key};
  });
  share_out_rows();
  const double sorted = 3 * static_cast<double>(home.size_bytes() + ghosts.size_bytes()) +
                        (2.0 * sizeof(AtomSlot) + sizeof(Quad<Real>)) * slots().end;
  return streaming(0, sorted) += sum_over_threads(threads_, [&](int thread) {
           return list_neighbours(cells_, positions_.data(), reach, is_full_, lists_[thread]);
         });
}

template <class Real>
void VerletPairs<Real>::load(std::span<const Quad<Real>> atoms, IndexRange wanted) {
  if (wanted.size() == 0) return;
  static const RegionLabel label("positions to clusters", Phase::nonbonded);
  Region region(label);
  for_each_slot([&](int slot, const AtomSlot& held) {
    if (!wanted.contains(held.atom)) return;
    place(slot, converted<Real>(atoms[held.atom]));
    forces_[slot] = {};
  });
  const double count = 1.0 * slots().end * wanted.size() / all_atoms().size();
  region.count(streaming(6 * count, (3 * sizeof(Quad<Real>) + sizeof(AtomSlot)) * count));
}

/// Sums the threads' forces, and gives those on the copies to their atoms.
template <class Real>
Work VerletPairs<Real>::fold_forces() {
  if (is_full_) return {};
  const double spilled = sum_over_threads(threads_, [&](int thread) {
    const IndexRange share = slots().part(thread, threads_);
    double count = 0;
    for (int other = 1; other < threads_; ++other) {
      const int end = std::min(share.end, lists_[other].slots_end);
      for (int slot = std::max(share.begin, lists_[other].rows.begin); slot < end;
           ++slot, ++count) {
        move_sum(thread_forces_[other - 1][slot], forces_[slot]);
      }
    }
    return count;
  });
  on_each_thread(threads_, [&](int thread) {
    const auto atom_of = [&](int slot) { return cells_.slots[slot].atom; };
    const IndexRange share = all_atoms().part(thread, threads_);
    auto copy = std::ranges::lower_bound(cells_.copies, share.begin, {}, atom_of);
    for (; copy != cells_.copies.end() && atom_of(*copy) < share.end; ++copy) {
      move_sum(forces_[*copy], forces_[cells_.slot_of[atom_of(*copy)]]);
    }
  });
  const double moved = spilled + static_cast<double>(cells_.copies.size());
  return streaming(4 * moved, 4 * sizeof(Quad<Real>) * moved);
}

template <class Real>
VerletTotals VerletPairs<Real>::run_pass(Pass pass) {
  const auto cutoff2 = static_cast<Real>(context_.settings.cutoff * context_.settings.cutoff);
  VerletTotals totals = sum_over_threads(threads_, [&](int thread) {
    auto& forces = is_full_ || thread == 0 ? forces_ : thread_forces_[thread - 1];
    return run_verlet_pass<Real>({&law_, &lists_[thread], positions_.data(), parameters_.data(),
                                  forces.data(), cutoff2, is_full_},
                                 pass);
  });
  totals.work += fold_forces();
  // The forces are read and written.
  totals.work.streamed_bytes += resident_bytes() + 1.0 * sizeof(Quad<Real>) * slots().end;
  return totals;
}

template <class Real>
void VerletPairs<Real>::add_densities() {
  static const RegionLabel label("pair densities", Phase::nonbonded);
  Region region(label);
  region.count(run_pass(Pass::densities).work);
}

template <class Real>
double VerletPairs<Real>::embed() {
  static const RegionLabel label("embedding", Phase::nonbonded);
  Region region(label);
  const double bytes = (2.0 * sizeof(Quad<Real>) + sizeof(int)) * own_;
  region.count({20.0 * own_, 20.0 * own_, bytes + 4.0 * sizeof(double) * own_, bytes});
  return sum_over_threads(threads_, [&](int thread) {
    const IndexRange share = home().part(thread, threads_);
    double energy = 0;
    for (int atom = share.begin; atom < share.end; ++atom) {
      const SplinePoint point =
          spline_point(context_.field.embedded()->embedding, value(Field::density, atom, 0));
      value(Field::embedding_slope, atom, 0) = static_cast<Real>(point.slope);
      energy += point.value;
    }
    return energy;
  });
}

template <class Real>
ForceSums VerletPairs<Real>::add_forces(bool with_sums) {
  static const RegionLabel label("pair forces", Phase::nonbonded);
  Region region(label);
  if (context_.field.embedded()) {
#pragma omp parallel for num_threads(threads_) schedule(static)
    for (const int slot : cells_.copies) {
      positions_[slot][3] = value(Field::embedding_slope, cells_.slots[slot].atom, 0);
    }
  }
  const VerletTotals totals = run_pass(with_sums ? Pass::forces_and_sums : Pass::forces);
  region.count(totals.work);
  return totals.sums;
}

template <class Real>
void VerletPairs<Real>::unload(Field /*field*/, std::span<Quad<Real>> forces, Unloading /*how*/) {
  static const RegionLabel label("forces from clusters", Phase::nonbonded);
  Region region(label);
#pragma omp parallel for num_threads(threads_) schedule(static)
  for (std::size_t atom = 0; atom < forces.size(); ++atom) {
    forces[atom] = forces_[cells_.slot_of[atom]];
  }
  region.count(
      streaming(0, (2 * sizeof(Quad<Real>) + sizeof(int)) * static_cast<double>(forces.size())));
}

template <class Real>
double VerletPairs<Real>::listed_pairs() const {
  double entries = 0;
  for (const AtomList& list : lists_) entries += list.entries();
  return is_full_ ? entries / 2 : entries;
}

template <class Real>
double VerletPairs<Real>::resident_bytes() const {
  const double parameters = context_.field.ewald() ? sizeof(SlotParameters<Real>) : 0;
  double bytes = (2 * sizeof(Quad<Real>) + parameters) * slots().end;
  for (const AtomList& list : lists_) bytes += list.bytes();
  return bytes;
}

template class VerletPairs<float>;
template class VerletPairs<double>;

}  // namespace mdperf::md

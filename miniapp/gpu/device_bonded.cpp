#include "miniapp/gpu/device_bonded.hpp"

#include <algorithm>

#include "miniapp/physics/physics.hpp"

namespace mdperf::md::gpu {

DeviceBonded::DeviceBonded(Queue& queue, const BackendContext& context, const Slots& slots,
                           const Tally& sums)
    : queue_(queue),
      period_(period_of(context.domain)),
      slots_(slots),
      sums_(sums),
      parameters_(queue.device()),
      terms_(queue.device()),
      host_terms_(queue.device()),
      kernel_(queue.device().kernel("bonded", "bonded_forces")) {
  std::vector<Float4> parameters;
  parameters.reserve(context.field.term_parameters.size());
  for (const TermParameters& term : context.field.term_parameters) {
    parameters.push_back(narrow({term.reference, term.stiffness, 1.0 * term.multiplicity}, 0));
  }
  parameters_.assign(parameters);
}

void DeviceBonded::set_terms(const BondedTerms& terms) {
  static const DeviceLabel label("upload atoms", Phase::transfer);
  terms_.resize(terms.size());
  host_terms_.resize(terms.size());
  int count = 0;
  const auto add = [&](const auto& list) {
    for (const auto& term : list) {
      BondedTerm& copy = host_terms_.items()[count++] = {.parameters = term.parameters};
      std::ranges::copy(term.atoms, copy.atoms);
    }
    return count;
  };
  bonds_end_ = add(terms.bonds);
  angles_end_ = add(terms.angles);
  add(terms.dihedrals);
  queue_.run(label, {}, [&] { terms_.upload(Stream::local, host_terms_.items()); });
}

const DeviceArray<BondedTerm>& DeviceBonded::room_for(std::size_t most) {
  terms_.resize(most);
  return terms_;
}

void DeviceBonded::set_counts(int bonds, int angles, int dihedrals) {
  bonds_end_ = bonds;
  angles_end_ = bonds + angles;
  terms_.resize(angles_end_ + dihedrals);
}

void DeviceBonded::add_forces(Stream stream, bool with_sums) {
  static const DeviceLabel label("bonded forces", Phase::bonded);
  const auto count = static_cast<int>(terms_.size());
  const double bonds = bonds_end_;
  const double angles = angles_end_ - bonds_end_;
  const double dihedrals = count - angles_end_;
  const double members = 2 * bonds + 3 * angles + 4 * dihedrals;
  // Each separation takes 12 flops with its nearest image.
  const double flops = BOND_FLOPS * bonds + ANGLE_FLOPS * angles + DIHEDRAL_FLOPS * dihedrals +
                       12 * (members - count);
  const double per_member = sizeof(int) + 2 * sizeof(Float4);
  const Work work{flops, flops, bytes() + per_member * members,
                  bytes() + (per_member + sizeof(Float4)) * bonds};
  queue_.run(label, work, [&] {
    launch(kernel_, stream, count, plain_group, period_, bonds_end_, angles_end_, count,
           with_sums ? 1 : 0, terms_, parameters_, slots_.slot_of_atom, slots_.positions,
           slots_.forces, sums_.buckets());
  });
}

}  // namespace mdperf::md::gpu
